#include "cli/gimp/formats.h"

#include <glib/gi18n-lib.h>

#include "cli/codecs/codec.h"
#include "cli/file-names.h"
#include "cli/gimp/plain.h"
#include "cli/metadata/tags.h"
#include "cli/output.h"
#include "cli/picture/bytes.h"

#define PSD_HEADER_SIZE 26
#define PSD_CMYK        4
#define PSD_LAB         9

/* Where "acsp" stands in a profile. */
#define ICC_SIGNATURE_OFFSET 36

static const GpufGimpFormat formats[] = {
  { "xcf", { "xcf" }, .has_layers = TRUE },
  { "psd", { "psd" }, .has_layers = TRUE },
  { "ora", { "ora" }, .has_layers = TRUE },
  { "pnm", { "pnm", "ppm", "pgm" }, .is_opaque = TRUE },
  { "bmp", { "bmp" }, .has_layers = FALSE },
  { "pcx", { "pcx", "pcc" }, .is_opaque = TRUE },
  { "heif", { "heic", "heif" }, .has_layers = FALSE },
  { "avif", { "avif" }, .has_layers = FALSE },
  { "palette", { "gif", "pbm", "xbm", "wbmp" }, .has_few_tones = TRUE },
  { "other",
    { "tga", "pam", "pfm", "exr", "jp2", "j2k", "jxl", "qoi", "sgi", "ras", "dds", "xpm", "xwd",
      "psb" },
    .has_layers = FALSE },
};

static const GpufGimpFormat unlisted_format = { .name = "other" };

const GpufGimpFormat *
gpuf_gimp_format_for_extension (const gchar *extension)
{
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (gpuf_extension_is_among (extension, formats[i].extensions))
      return &formats[i];

  return &unlisted_format;
}

gchar *
gpuf_make_plain_extension (const gchar *extension)
{
  return g_strcanon (g_ascii_strdown (extension, MIN ((gssize) strlen (extension), 16)),
                     G_CSET_a_2_z G_CSET_DIGITS, '_');
}

void
gpuf_facts_clear (GpufFacts *facts)
{
  g_clear_pointer (&facts->extension, g_free);
  g_clear_pointer (&facts->profile_id, g_free);
}

/* The keys are four letters each. */
static gboolean
is_among (const guint8 *key, const gchar *keys)
{
  for (; *keys; keys += 4)
    if (memcmp (key, keys, 4) == 0)
      return TRUE;

  return FALSE;
}

/* Each of a layer's extras is a signature and a key, which pixels are all but certain not to spell.
 */
static gboolean
inspect_psd (const guint8 *bytes, gsize size, GpufFacts *facts, GError **error)
{
  const guint8 *end = bytes + size;

  if (bytes[25] == PSD_CMYK || bytes[25] == PSD_LAB)
    return gpuf_refuse_color_model (bytes[25] == PSD_CMYK ? "CMYK" : "Lab", error);

  facts->has_composite = TRUE;

  for (const guint8 *at = bytes;
       (at = GPUF_FIND_TEXT (at, (gsize) (end - at), "8BIM")) && end - at > 16; at += 4)
    {
      facts->has_adjustments |=
          is_among (at + 4, "britlevlcurvexpAvibAhue hue2blncblwhphflmixrclrLnvrtpostthrsgrdm"
                            "selcSoCoGdFlPtFllfx2lmfxvmskvsms");
      facts->has_live_layers |= is_among (at + 4, "TyShSoLdSoLEPlLd");

      /* The resource that says whether "Maximize Compatibility" was on. */
      if (memcmp (at + 4, "\x04\x21\0\0", 4) == 0)
        facts->has_composite = at[16] != 0;
    }

  return gpuf_check_size (gpuf_get_number (bytes + 18, 4, TRUE),
                          gpuf_get_number (bytes + 14, 4, TRUE), error);
}

static gboolean
inspect_bmp (const guint8 *bytes, gsize size, GError **error)
{
  const gboolean is_os2 = gpuf_get_number (bytes + 14, 4, FALSE) == 12;
  const gint64   height = (gint32) gpuf_get_number (bytes + 22, 4, FALSE);

  if (! is_os2 &&
      ! gpuf_check_size (gpuf_get_number (bytes + 18, 4, FALSE), (guint64) ABS (height), error))
    return FALSE;

  return gpuf_get_number (bytes + 2, 4, FALSE) <= size || gpuf_refuse_damaged (error);
}

static gchar *
identify_profile (const guint8 *bytes, gsize size)
{
  const guint8 *signature = NULL;

  for (const guint8 *at = bytes;
       ! signature && (at = GPUF_FIND_TEXT (at, size - (gsize) (at - bytes), "acsp")); at += 4)
    if (at - bytes >= ICC_SIGNATURE_OFFSET && memcmp (at - 16, "XYZ ", 4) == 0)
      signature = at;

  if (! signature)
    return NULL;

  signature -= ICC_SIGNATURE_OFFSET;
  return g_compute_checksum_for_data (
      G_CHECKSUM_SHA256, signature,
      MIN (gpuf_get_number (signature, 4, TRUE), size - (gsize) (signature - bytes)));
}

static gboolean
has_metadata (const guint8 *bytes, gsize size)
{
  GpufTagFile file;

  if (gpuf_tag_file_open (&file, bytes, size))
    {
      g_autoptr (GArray) tags = gpuf_tags_read (&file, file.first, NULL);

      return gpuf_tags_find (tags, GPUF_TAG_EXIF) || gpuf_tags_find (tags, GPUF_TAG_GPS) ||
             gpuf_tags_find (tags, GPUF_TAG_XMP) || gpuf_tags_find (tags, GPUF_TAG_PHOTOSHOP);
    }

  return GPUF_FIND_TEXT (bytes, size, "Exif\0\0") || GPUF_FIND_TEXT (bytes, size, "<x:xmpmeta") ||
         GPUF_FIND_TEXT (bytes, size, "8BIM\x04\x22") ||
         GPUF_FIND_TEXT (bytes, size, "8BIM\x04\x04") ||
         GPUF_FIND_TEXT (bytes, size, "<tag name=\"Exif.Photo.");
}

gboolean
gpuf_inspect (GMappedFile *file, const gchar *extension, GpufFacts *facts, GError **error)
{
  const guint8 *bytes = (const guint8 *) g_mapped_file_get_contents (file);
  const gsize   size  = g_mapped_file_get_length (file);

  if (size == 0)
    return gpuf_refuse_damaged (error);

  if (gpuf_extension_is_raw (extension))
    return gpuf_refuse_raw (error);

  if (GPUF_STARTS_WITH (bytes, size, "%PDF") || GPUF_STARTS_WITH (bytes, size, "%!PS"))
    return gpuf_refuse (error, "%s",
                        _ ("It is a document, not a picture. Turn its pages into pictures first, "
                           "with pdfimages or pdftoppm."));

  facts->extension =
      gpuf_make_plain_extension (GPUF_STARTS_WITH (bytes, size, "8BPS\0\1") ? "psd" : extension);
  facts->format       = gpuf_gimp_format_for_extension (facts->extension);
  facts->profile_id   = identify_profile (bytes, size);
  facts->has_metadata = has_metadata (bytes, size);
  gpuf_inspect_flat (bytes, size, facts);

  if (size < PSD_HEADER_SIZE)
    return TRUE;

  if (GPUF_STARTS_WITH (bytes, size, "8BPS"))
    return inspect_psd (bytes, size, facts, error);

  if (GPUF_STARTS_WITH (bytes, size, "gimp xcf "))
    return gpuf_check_size (gpuf_get_number (bytes + 14, 4, TRUE),
                            gpuf_get_number (bytes + 18, 4, TRUE), error);

  return ! GPUF_STARTS_WITH (bytes, size, "BM") || inspect_bmp (bytes, size, error);
}
