#include "ui/loader.h"

#include <string.h>

#include <glib/gi18n-lib.h>

#include "common/guide-id.h"

/* Whole tiles of GIMP's, and few enough to take a millisecond or two. */
#define BLOCK_WIDTH  1024
#define BLOCK_HEIGHT 128

#define STEP_TIME (8 * G_TIME_SPAN_MILLISECOND)

struct GpufLoader
{
  const GpufSubject       *subject;
  const GpufSubjectPixels *wanted;
  GpufSettings             settings;
  GpufPreviewLayer         layer;
  guint8                  *pixels;
  guint16                 *coverage;
  const GpufGuide         *in_gimp; /* NULL without a guide */
  GpufGuide                guide;
  guint8                  *guide_pixels;
  gint                     x; /* of the next block */
  gint                     y;
  guint                    idle;
  GHookFunc                loaded;
  gpointer                 data;
};

static void
tabulate_light (GpufPreviewLayer *layer, const Babl *format)
{
  const gsize       channels = (gsize) layer->format.channels;
  const gsize       colors   = (gsize) gpuf_colors (layer->format.channels);
  const gchar      *encoding = babl_format_get_encoding (format);
  g_autofree gchar *model    = g_strndup (encoding, strcspn (encoding, " "));
  g_autofree gchar *as_float = g_strconcat (model, " float", NULL);
  const Babl       *fish =
      babl_fish (babl_format_with_space (as_float, format),
                 babl_format_with_space (colors == 3 ? "RGB float" : "Y float", format));

  g_autofree gfloat *values = g_new (gfloat, (GPUF_CURVE_STEPS + 1) * channels);
  g_autofree gfloat *light  = g_new (gfloat, (GPUF_CURVE_STEPS + 1) * colors);

  for (gsize i = 0; i <= GPUF_CURVE_STEPS; i++)
    for (gsize c = 0; c < channels; c++)
      values[i * channels + c] = c < colors ? (gfloat) i / GPUF_CURVE_STEPS : 1.0F;

  babl_process (fish, values, light, GPUF_CURVE_STEPS + 1);

  for (gsize i = 0; i <= GPUF_CURVE_STEPS; i++)
    for (gsize c = 0; c < colors; c++)
      layer->light[c][i] = CLAMP (light[i * colors + c], 0.0F, 1.0F);
}

static void
load_block (GpufLoader *loader)
{
  const GpufSubject *subject = loader->subject;
  const GpufSource  *source  = &loader->wanted->source;
  const gsize        size    = (gsize) gpuf_format_size (loader->layer.format);
  const gsize        width   = (gsize) subject->width;
  const gsize        first   = (gsize) loader->y * width + (gsize) loader->x;

  const GpufRect block = { loader->x, loader->y, MIN (BLOCK_WIDTH, subject->width - loader->x),
                           MIN (BLOCK_HEIGHT, subject->height - loader->y) };

  source->read (&block, loader->pixels + first * size, width * size, source->data);

  if (loader->in_gimp)
    loader->in_gimp->source.read (
        &block, loader->guide_pixels + first * (gsize) gpuf_format_size (loader->guide.format),
        loader->guide.source.stride, loader->in_gimp->source.data);

  if (loader->coverage)
    gegl_buffer_get (subject->selection,
                     GEGL_RECTANGLE (subject->offset_x + block.x, subject->offset_y + block.y,
                                     block.width, block.height),
                     1.0, babl_format ("Y u16"), loader->coverage + first,
                     (gint) (width * sizeof (guint16)), GEGL_ABYSS_NONE);

  loader->x = (block.x + block.width) % subject->width;
  if (loader->x == 0)
    loader->y += block.height;
}

static gboolean
load_some (gpointer data)
{
  GpufLoader  *loader   = data;
  const gint64 deadline = g_get_monotonic_time () + STEP_TIME;

  do
    load_block (loader);
  while (loader->y < loader->layer.height && g_get_monotonic_time () < deadline);

  if (loader->y < loader->layer.height)
    return G_SOURCE_CONTINUE;

  tabulate_light (&loader->layer, loader->wanted->babl);
  loader->idle = 0;
  loader->loaded (loader->data);

  return G_SOURCE_REMOVE;
}

/* Returns whether there is memory for it. */
static gboolean
make_room_for_guide (GpufLoader *loader, gsize width, gsize height)
{
  const GpufFormat format = loader->in_gimp->format;
  const gsize      stride = width * (gsize) gpuf_format_size (format);

  loader->guide_pixels = g_try_malloc_n (height, stride);
  loader->guide = (GpufGuide){ format, { .pixels = loader->guide_pixels, .stride = stride } };

  return loader->guide_pixels != NULL;
}

GpufLoader *
gpuf_loader_new (const GpufSubject *subject, const GpufSettings *settings, GHookFunc loaded,
                 gpointer data, GError **error)
{
  const GpufSubjectPixels *wanted = &subject->pixels[gpuf_settings_get_encoding (settings)];
  const gsize              count  = (gsize) subject->width * (gsize) subject->height;
  GpufLoader              *loader = g_new0 (GpufLoader, 1);
  GpufPreviewLayer        *layer  = &loader->layer;

  if (gpuf_settings_use_guide (settings))
    {
      loader->in_gimp = subject->open_guide (settings, subject->data, error);
      if (! loader->in_gimp)
        {
          gpuf_loader_free (loader);
          return NULL;
        }
    }

  loader->pixels   = g_try_malloc_n (count, (gsize) gpuf_format_size (wanted->format));
  loader->coverage = subject->selection ? g_try_new (guint16, count) : NULL;

  if (! loader->pixels || (subject->selection && ! loader->coverage) ||
      (loader->in_gimp && ! make_room_for_guide (loader, subject->width, subject->height)))
    {
      g_set_error_literal (
          error, GPUF_ERROR, GPUF_ERROR_MEMORY,
          _ ("There is not enough memory for a preview. The filter can still be applied."));
      gpuf_loader_free (loader);
      return NULL;
    }

  layer->format     = wanted->format;
  layer->width      = subject->width;
  layer->height     = subject->height;
  layer->pixels     = loader->pixels;
  layer->coverage   = loader->coverage;
  layer->bounds     = subject->bounds;
  layer->is_cropped = subject->is_cropped;
  layer->locked     = subject->locked;
  layer->bounded    = subject->bounded;

  loader->subject  = subject;
  loader->settings = *settings;
  loader->wanted   = wanted;
  loader->loaded   = loaded;
  loader->data     = data;
  loader->idle     = g_idle_add (load_some, loader);

  return loader;
}

void
gpuf_loader_free (GpufLoader *loader)
{
  g_clear_handle_id (&loader->idle, g_source_remove);
  g_free (loader->pixels);
  g_free (loader->coverage);
  g_free (loader->guide_pixels);
  g_free (loader);
}

gboolean
gpuf_loader_serves (const GpufLoader *loader, const GpufSubject *subject,
                    const GpufSettings *settings)
{
  const GpufEncoding encoding = gpuf_settings_get_encoding (settings);

  if (subject != loader->subject ||
      gpuf_settings_get_guide_id (settings) != gpuf_settings_get_guide_id (&loader->settings))
    return FALSE;

  return loader->in_gimp ? encoding == gpuf_settings_get_encoding (&loader->settings)
                         : loader->subject->pixels[encoding].babl == loader->wanted->babl;
}

gdouble
gpuf_loader_get_progress (const GpufLoader *loader)
{
  return (gdouble) loader->y / loader->layer.height;
}

const GpufPreviewLayer *
gpuf_loader_get_layer (const GpufLoader *loader)
{
  return loader->idle ? NULL : &loader->layer;
}

const GpufGuide *
gpuf_loader_get_guide (const GpufLoader *loader)
{
  return loader->in_gimp ? &loader->guide : NULL;
}
