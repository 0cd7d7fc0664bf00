#include "cli/formats.h"

#include <glib/gi18n-lib.h>

#include "cli/output.h"
#include "cli/tiff.h"

static const GpufFileFormat formats[] = {
  { "png", { "png" }, .bits = 16 },
  { "jpeg", { "jpg", "jpeg", "jpe", "jfif" }, .bits = 8, .opaque = TRUE },
  { "tiff", { "tif", "tiff" }, .bits = 64, .layers = GPUF_LAYERS_PAGES },
  { "webp", { "webp" }, .bits = 0 },
  { "heif", { "heic", "heif" }, .bits = 0 },
  { "avif", { "avif" }, .bits = 0 },
  { "pnm", { "pnm", "ppm", "pgm" }, .opaque = TRUE },
  { "xcf", { "xcf" }, .layers = GPUF_LAYERS_DOCUMENT },
  { "psd", { "psd" }, .layers = GPUF_LAYERS_DOCUMENT },
  { "ora", { "ora" }, .layers = GPUF_LAYERS_DOCUMENT },
  { "palette", { "gif", "pbm", "xbm", "wbmp" }, .palette_only = TRUE },
};

static const GpufFileFormat other_format = { .name = "other" };

const GpufFileFormat *
gpuf_format_from_extension (const gchar *extension)
{
  g_autofree gchar *lower = g_ascii_strdown (extension, -1);

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (g_strv_contains (formats[i].extensions, lower))
      return &formats[i];

  return &other_format;
}

const gchar *
gpuf_get_extension (const gchar *path)
{
  const gchar *dot = strrchr (path, '.');

  return dot && ! strpbrk (dot, "/" G_DIR_SEPARATOR_S) ? dot + 1 : "";
}

gboolean
gpuf_refuse_damaged (GError **error)
{
  return gpuf_refuse (error, "%s", _ ("The file is damaged or cut short. Get a whole copy of it."));
}

gboolean
gpuf_refuse_color_model (GError **error)
{
  return gpuf_refuse (error, "%s",
                      _ ("It is in CMYK or Lab, which GIMP cannot keep. Convert it to RGB first."));
}

static gsize
read_big_endian (const guint8 *bytes, gsize count)
{
  gsize number = 0;

  for (gsize i = 0; i < count; i++)
    number = number << 8 | bytes[i];

  return number;
}

static gboolean
inspect_png (const guint8 *bytes, gsize size, GpufFileFacts *facts, GError **error)
{
  facts->format = gpuf_format_from_extension ("png");

  for (guint64 at = 8; at + 12 <= size; at += 12 + (guint64) read_big_endian (bytes + at, 4))
    {
      if (memcmp (bytes + at + 4, "acTL", 4) == 0)
        return gpuf_refuse (error, "%s",
                            _ ("It is an animation, of which GIMP would read only the first frame. "
                               "Save the frames as separate files."));
      if (memcmp (bytes + at + 4, "IEND", 4) == 0)
        return TRUE;
    }

  return gpuf_refuse_damaged (error);
}

/* Phones append things after the picture's end, so a missing end is left to the decoder. */
static gboolean
inspect_jpeg (const guint8 *bytes, gsize size, GpufFileFacts *facts, GError **error)
{
  facts->format   = gpuf_format_from_extension ("jpg");
  facts->is_whole = read_big_endian (bytes + size - 2, 2) == 0xffd9;

  for (gsize at = 2; at + 10 <= size && bytes[at] == 0xff && bytes[at + 1] != 0xda;
       at += bytes[at + 1] == 0xff ? 1 : 2 + read_big_endian (bytes + at + 2, 2))
    {
      const guint8   marker   = bytes[at + 1];
      const gboolean is_frame = (marker & 0xf0) == 0xc0 && (marker == 0xc0 || marker % 4 != 0);

      if (is_frame && bytes[at + 9] == 4)
        return gpuf_refuse_color_model (error);
      if (marker == 0xe2 && memcmp (bytes + at + 4, "MPF", 4) == 0)
        facts->has_extra_pictures = TRUE;
    }

  return TRUE;
}

static gboolean
inspect_bytes (const guint8 *bytes, gsize size, const gchar *extension, GpufFileFacts *facts,
               GError **error)
{
#define STARTS_WITH(text) (size >= 26 && memcmp (bytes, text, sizeof (text) - 1) == 0)

  if (size == 0)
    return gpuf_refuse_damaged (error);

  if (STARTS_WITH ("\x89PNG"))
    return inspect_png (bytes, size, facts, error);

  if (STARTS_WITH ("\xff\xd8\xff"))
    return inspect_jpeg (bytes, size, facts, error);

  if (STARTS_WITH ("II*\0") || STARTS_WITH ("MM\0*") || STARTS_WITH ("II+\0") ||
      STARTS_WITH ("MM\0+"))
    {
      /* Most raw formats are TIFF inside, and GIMP would read the preview. */
      const gboolean named_otherwise = facts->format == &other_format && strlen (extension) == 3 &&
                                       g_ascii_isalpha (extension[0]);

      facts->format = gpuf_format_from_extension ("tif");
      return gpuf_tiff_inspect (bytes, size, named_otherwise, facts, error);
    }

  if (STARTS_WITH ("%PDF") || STARTS_WITH ("%!PS"))
    return gpuf_refuse (error, "%s",
                        _ ("It is a document, not a picture. Turn its pages into pictures first, "
                           "with pdfimages or pdftoppm."));

  if (STARTS_WITH ("8BPS") && (bytes[25] == 4 || bytes[25] == 9))
    return gpuf_refuse_color_model (error);

  if (STARTS_WITH ("BM") &&
      (bytes[2] | bytes[3] << 8 | bytes[4] << 16 | (gsize) bytes[5] << 24) > size)
    return gpuf_refuse_damaged (error);

  facts->is_grey = STARTS_WITH ("P1") || STARTS_WITH ("P4");

  return TRUE;

#undef STARTS_WITH
}

gboolean
gpuf_file_inspect (const gchar *path, GpufFileFacts *facts, GError **error)
{
  const gchar *extension       = gpuf_get_extension (path);
  g_autoptr (GMappedFile) file = NULL;

  *facts = (GpufFileFacts){ .format = gpuf_format_from_extension (extension), .is_whole = TRUE };

  if (g_file_test (path, G_FILE_TEST_EXISTS) && ! g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return gpuf_refuse (error, "%s",
                        _ ("It is not a file. For a folder, name the files in it: FOLDER/*"));

  file = g_mapped_file_new (path, FALSE, error);

  return file && inspect_bytes ((const guint8 *) g_mapped_file_get_contents (file),
                                g_mapped_file_get_length (file), extension, facts, error);
}
