#include "cli/batch/fit.h"

#include <glib/gi18n-lib.h>

#include "cli/output.h"
#include "cli/picture/levels.h"
#include "cli/picture/profile.h"

#define TAG_X_RESOLUTION 282

/* What readers take for a file that does not say. */
#define ASSUMED_DPI 72

static gboolean
holds (const GpufWriter *writer, GpufHolds what)
{
  return (writer->codec->holds & what) != 0;
}

static void
drop_extras (GpufPage *page, GpufNotes *notes)
{
  if (page->n_extras > 0)
    gpuf_note_loss (notes, "%s",
                    _ ("The result lacks the extra channels, such as saved selections."));

  g_clear_pointer (&page->extras, gpuf_buffer_free);
  page->n_extras = 0;
}

static void
note_transparency (const GpufPage *page, GpufNotes *notes)
{
  if (! gpuf_page_is_opaque (page))
    gpuf_note_loss (notes, "%s", _ ("The result has no transparency."));
}

static gboolean
make_bitmap (GpufPage *page, const GpufWriter *writer, GError **error)
{
  if (! holds (writer, GPUF_HOLDS_FEW_BITS))
    return gpuf_refuse (error, _ ("This format cannot hold --depth %d. Use --format png or tif."),
                        1);

  if (! gpuf_page_is_black_and_white (page))
    return gpuf_refuse (error, "%s",
                        _ ("The result is not black and white, as --depth 1 needs. End with --then "
                           "adaptive-threshold."));

  note_transparency (page, writer->notes);
  drop_extras (page, writer->notes);
  g_clear_pointer (&page->palette, g_byte_array_unref);

  /* Black and white are the same in any profile, and one for RGB would make the file invalid. */
  if (page->channels >= 3)
    g_clear_pointer (&page->profile, g_bytes_unref);

  if (! gpuf_page_convert (page, GPUF_SAMPLE_U8, 1, error))
    return FALSE;

  for (gsize i = 0, count = gpuf_page_count_samples (page); i < count; i++)
    page->pixels[i] = page->pixels[i] > G_MAXUINT8 / 2 ? G_MAXUINT8 : 0;
  page->bits = 1;

  return TRUE;
}

/* The nearest that the format has. */
static GpufSampleType
choose_type (const GpufPage *page, const GpufWriter *writer, gint depth)
{
  static const GpufSampleType best_first[] = { GPUF_SAMPLE_FLOAT, GPUF_SAMPLE_U16, GPUF_SAMPLE_U8 };

  if (depth > 0)
    return depth == 8 ? GPUF_SAMPLE_U8 : GPUF_SAMPLE_U16;

  for (gsize i = 0;
       ! (writer->codec->types & GPUF_TYPE_BIT (page->type)) && i < G_N_ELEMENTS (best_first); i++)
    if (writer->codec->types & GPUF_TYPE_BIT (best_first[i]))
      return best_first[i];

  return page->type;
}

/* Radiance's numbers are light itself, and every other format's follow a curve. */
static gboolean
fit_curve (GpufPage *page, const GpufWriter *writer, GError **error)
{
  const GpufCurve curve =
      holds (writer, GPUF_HOLDS_LIGHT) ? GPUF_CURVE_LINEAR : GPUF_CURVE_OF_SPACE;

  if (writer->source || page->curve == curve)
    return TRUE;

  if (! gpuf_page_convert (page, GPUF_SAMPLE_FLOAT, page->channels, error))
    return FALSE;

  gpuf_page_recode (page, curve);
  return TRUE;
}

static void
fit_profile (GpufPage *page, const GpufWriter *writer, gint channels)
{
  g_autoptr (GBytes) old = page->profile ? g_bytes_ref (page->profile) : NULL;

  if (! old || (holds (writer, GPUF_HOLDS_PROFILE) &&
                gpuf_colors (channels) == gpuf_colors (page->channels)))
    return;

  g_bytes_unref (page->profile);
  page->profile = holds (writer, GPUF_HOLDS_PROFILE) ? gpuf_profile_from_grey (old) : NULL;
  if (! page->profile)
    gpuf_note_lost_metadata (writer->notes, "ICC");
}

/* A palette, or fewer than 8 bits, stays where it holds the result exactly. Growing loses nothing.
 */
static void
fit_few_bits (GpufPage *page, const GpufWriter *writer, gboolean may_keep)
{
  const gint full = 8 * (gint) gpuf_sample_size (page->type);

  may_keep = may_keep && holds (writer, GPUF_HOLDS_FEW_BITS) && page->type == GPUF_SAMPLE_U8 &&
             (writer->source || ! gpuf_has_alpha (page->channels));

  if (page->palette && ! (may_keep && gpuf_page_fits_palette (page)))
    {
      gpuf_note (writer->notes, "%s", _ ("The result has 8 bits a sample instead of a palette."));
      g_clear_pointer (&page->palette, g_byte_array_unref);
      page->bits = full;
    }
  else if (! page->palette && page->bits < 8 &&
           ! (may_keep && page->channels == 1 && gpuf_page_fits_bits (page, page->bits)))
    {
      gpuf_note (writer->notes, _ ("The result has %d bits a sample instead of %d."), full,
                 page->bits);
      page->bits = full;
    }
}

gboolean
gpuf_fit_page (GpufPage *page, const GpufWriter *writer, gint depth, gboolean keeps_few_bits,
               GError **error)
{
  const gint     bits      = page->bits;
  const gboolean has_alpha = gpuf_has_alpha (page->channels) && holds (writer, GPUF_HOLDS_ALPHA);
  const gint     channels =
      (holds (writer, GPUF_HOLDS_GREY) ? gpuf_colors (page->channels) : 3) + has_alpha;
  GpufSampleType type;

  if (depth == 1)
    return make_bitmap (page, writer, error);

  if (! fit_curve (page, writer, error))
    return FALSE;

  type = choose_type (page, writer, depth);
  if (! (writer->codec->types & GPUF_TYPE_BIT (type)))
    return gpuf_refuse (error, _ ("This format cannot hold --depth %d. Use --format png or tif."),
                        depth);

  if (! writer->source)
    drop_extras (page, writer->notes);
  else if (page->n_extras > 0)
    gpuf_note (writer->notes, "%s", _ ("Its extra channels are kept unfiltered."));
  if (! has_alpha)
    note_transparency (page, writer->notes);

  if (8 * (gint) gpuf_sample_size (type) < bits)
    gpuf_note_fewer_bits (writer->notes, 8 * (gint) gpuf_sample_size (type), bits);
  else if (gpuf_sample_is_integer (type) && ! gpuf_sample_is_integer (page->type))
    gpuf_note_loss (writer->notes, "%s",
                    _ ("The result is in integers, with nothing beyond black or white."));

  fit_profile (page, writer, channels);
  if (! gpuf_page_convert (page, type, channels, error))
    return FALSE;

  if (depth > 0)
    {
      g_clear_pointer (&page->palette, g_byte_array_unref);
      page->bits = depth;
    }

  fit_few_bits (page, writer, keeps_few_bits);

  return TRUE;
}

static void
drop (GByteArray **field, gboolean has_place, const gchar *name, GpufNotes *notes)
{
  if (*field && ! has_place)
    {
      gpuf_note_lost_metadata (notes, name);
      g_clear_pointer (field, g_byte_array_unref);
    }
}

void
gpuf_fit_metadata (GpufMetadata *metadata, const GpufWriter *writer)
{
  drop (&metadata->exif, holds (writer, GPUF_HOLDS_PROFILE), "Exif", writer->notes);
  drop (&metadata->xmp, holds (writer, GPUF_HOLDS_PROFILE), "XMP", writer->notes);
  drop (&metadata->resources, holds (writer, GPUF_HOLDS_RESOURCES), "IPTC", writer->notes);
  drop (&metadata->comment, holds (writer, GPUF_HOLDS_COMMENT), _ ("comment"), writer->notes);
}

void
gpuf_fit_resolution (const GpufPage *page, const GpufMetadata *metadata, const GpufWriter *writer)
{
  g_autoptr (GArray) tags = NULL;
  GpufTagFile file;

  if (page->x_dpi <= 0.0 || holds (writer, GPUF_HOLDS_DPI) ||
      ((gint64) (page->x_dpi + 0.5) == ASSUMED_DPI && (gint64) (page->y_dpi + 0.5) == ASSUMED_DPI))
    return;

  if (metadata->exif && gpuf_tag_file_open (&file, metadata->exif->data, metadata->exif->len))
    tags = gpuf_tags_read (&file, file.first, NULL);

  if (! gpuf_tags_find (tags, TAG_X_RESOLUTION))
    gpuf_note_lost_metadata (writer->notes, "DPI");
}
