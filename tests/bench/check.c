#include <glib/gstdio.h>
#include <string.h>

#include "tests/bench/check.h"
#include "tests/oracle/oracle-npy.h"
#include "tests/oracle/oracle-settings.h"
#include "tests/oracle/oracle.h"

#define MAX_WHOLE_PIXELS 32e6
#define EXCERPT_SIDE     400

/* The oracle's time grows with the reach, so fewer and smaller patches go with a longer one. */
#define SHORT_REACH     50
#define LONG_REACH      200
#define PATCH_SIDE      64
#define SMALL_SIDE      24
#define STRIP_THICKNESS 8

/* Its cells are anchored to the corner, and every size of them divides this. */
#define FAST_BILATERAL_GRID 96

typedef struct
{
  GpufRect rect;
  guint8  *pixels;
  gsize    stride;
} Patch;

typedef struct
{
  gsize pixel_size;
  guint count;
  Patch items[8];
} Patches;

static void
patches_clear (Patches *patches)
{
  for (guint i = 0; i < patches->count; i++)
    g_free (patches->items[i].pixels);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Patches, patches_clear)

/* The position runs from 0, at the region's left or top, to 2. */
static const Patch *
add_patch (Patches *patches, const GpufRect *region, gint across, gint down, gint width,
           gint height)
{
  Patch *patch = &patches->items[patches->count++];

  patch->rect.width  = MIN (width, region->width);
  patch->rect.height = MIN (height, region->height);
  patch->rect.x      = (region->width - patch->rect.width) * across / 2;
  patch->rect.y      = (region->height - patch->rect.height) * down / 2;
  patch->stride      = patch->rect.width * patches->pixel_size;
  patch->pixels      = g_malloc0_n (patch->rect.height, patch->stride);
  return patch;
}

static void
choose_patches (Patches *patches, const GpufRect *region, gint reach, BenchEffort effort)
{
  const gint side = reach <= SHORT_REACH ? PATCH_SIDE : SMALL_SIDE;

  add_patch (patches, region, 2, 2, side, side);
  if (effort == BENCH_THOROUGH || reach <= LONG_REACH)
    add_patch (patches, region, 0, 0, side, side);

  if (effort == BENCH_QUICK)
    return;

  add_patch (patches, region, 2, 0, side, side);
  add_patch (patches, region, 0, 2, side, side);
  add_patch (patches, region, 1, 1, side, side);

  /* These cross every seam between blocks. */
  if (reach <= SHORT_REACH)
    {
      add_patch (patches, region, 1, 1, G_MAXINT, STRIP_THICKNESS);
      add_patch (patches, region, 1, 1, STRIP_THICKNESS, G_MAXINT);
    }
}

static void
fill_patches (const GpufRect *rect, const guint8 *pixels, gsize stride, gpointer data)
{
  const Patches *patches = data;
  const gsize    size    = patches->pixel_size;

  for (const Patch *patch = patches->items; patch < patches->items + patches->count; patch++)
    {
      const gint left   = MAX (rect->x, patch->rect.x);
      const gint right  = MIN (rect->x + rect->width, patch->rect.x + patch->rect.width);
      const gint bottom = MIN (rect->y + rect->height, patch->rect.y + patch->rect.height);

      for (gint y = MAX (rect->y, patch->rect.y); y < bottom && left < right; y++)
        memcpy (patch->pixels + (y - patch->rect.y) * patch->stride + (left - patch->rect.x) * size,
                pixels + (y - rect->y) * stride + (left - rect->x) * size, (right - left) * size);
    }
}

static gboolean
judge (const GpufSettings *settings, const OracleImage *source, const GpufRect *region,
       const guint8 *pixels, gsize stride, GError **error)
{
  g_auto (GStrv) arguments = oracle_arguments_from_settings (settings);
  g_autoptr (OracleResult) result =
      oracle_run (settings->filter->name, (const gchar *const *) arguments, source, region, error);

  return result && oracle_check (result, pixels, stride, error);
}

/* Along one axis, what is kept of the layer: from `start`, less a gap. */
typedef struct
{
  gint start;
  gint length;
  gint gap_start;
  gint gap_length;
} Cut;

/* Under `wrap` both edges stay, and the middle goes. The layer's edge must remain the excerpt's, as
 * a filter may see less beyond it than within.
 */
static Cut
cut_axis (const GpufSettings *settings, gint reach, gint first, gint length, gint size)
{
  const gint grid = gpuf_settings_approximate (settings) ? FAST_BILATERAL_GRID : GPUF_EXCERPT_GRID;
  const gint low = first - reach, high = first + length + reach;
  const gint start = MAX (low, 0) / grid * grid;

  if (gpuf_settings_get_border (settings) == GPUF_BORDER_WRAP && (low < 0 || high > size))
    {
      const gint gap_start  = ((low < 0 ? high : reach) + grid - 1) / grid * grid;
      const gint gap_end    = high > size ? start : (size - reach) / grid * grid;
      const gint gap_length = MAX (gap_end - gap_start, 0);

      return (Cut){ 0, size - gap_length, gap_start, gap_length };
    }

  return (Cut){ start, MIN (high, size) - start, 0, 0 };
}

static gint
place_in_layer (const Cut *cut, gint position)
{
  return cut->start + position + (position >= cut->gap_start ? cut->gap_length : 0);
}

static gint
place_in_excerpt (const Cut *cut, gint position)
{
  return position - cut->start - (position >= cut->gap_start ? cut->gap_length : 0);
}

/* Gives the oracle only what lies within reach of the patch. */
static gboolean
judge_patch (const GpufSettings *settings, const OracleImage *layer, const Patch *patch,
             GError **error)
{
  const gint     reach  = gpuf_settings_get_reach (settings, layer->width, layer->height);
  const GpufRect rect   = patch->rect;
  const Cut      across = cut_axis (settings, reach, rect.x, rect.width, layer->width);
  const Cut      down   = cut_axis (settings, reach, rect.y, rect.height, layer->height);
  const gsize    size   = gpuf_format_size (layer->format);
  const GpufRect inside = { place_in_excerpt (&across, rect.x), place_in_excerpt (&down, rect.y),
                            rect.width, rect.height };

  const GpufSettings fitted = gpuf_settings_fit (settings, layer->width, layer->height);
  g_autofree guint8 *pixels = g_malloc_n (down.length, across.length * size);
  const OracleImage  crop   = { layer->format, across.length, down.length, pixels,
                                across.length * size };

  for (gint y = 0; y < crop.height; y++)
    for (gint x = 0; x < crop.width; x++)
      memcpy (
          pixels + y * crop.stride + x * size,
          oracle_image_address (layer, place_in_layer (&across, x), place_in_layer (&down, y), 0),
          size);

  if (judge (&fitted, &crop, &inside, patch->pixels, patch->stride, error))
    return TRUE;

  g_prefix_error (error, "counting from %d, %d: ", rect.x - inside.x, rect.y - inside.y);
  return FALSE;
}

static void
keep_corner (BenchCorner *corner, const Patch *patch, GpufFormat format)
{
  const gsize size = gpuf_type_size (format.type);

  corner->width  = patch->rect.width;
  corner->height = patch->rect.height;
  for (gint y = 0; y < corner->height; y++)
    for (gint i = 0; i < corner->width * format.channels; i++)
      corner->samples[y][i] =
          oracle_load (format.type, patch->pixels + y * patch->stride + i * size) * 255 /
          oracle_white (format.type);
}

static gboolean
check_resident (GpufResident *resident, const GpufSettings *settings, const OracleImage *layer,
                const GpufRect *region, BenchEffort effort, BenchCorner *corner, GError **error)
{
  const gint reach         = gpuf_settings_get_reach (settings, layer->width, layer->height);
  g_auto (Patches) patches = { .pixel_size = gpuf_format_size (layer->format) };
  const GpufSink sink      = { .write = fill_patches, .data = &patches };
  const Patch *top_left = add_patch (&patches, region, 0, 0, BENCH_CORNER_SIDE, BENCH_CORNER_SIDE);
  const Patch *first    = top_left + 1;

  if (reach == GPUF_REACH_WHOLE_LAYER)
    add_patch (&patches, region, 0, 0, G_MAXINT, G_MAXINT);
  else
    choose_patches (&patches, region, reach, effort);

  if (! gpuf_resident_fetch (resident, &sink, error))
    return FALSE;

  if (corner)
    keep_corner (corner, top_left, layer->format);

  if (reach == GPUF_REACH_WHOLE_LAYER)
    return judge (settings, layer, NULL, first->pixels, first->stride, error);

  for (const Patch *patch = first; patch < patches.items + patches.count; patch++)
    if (! judge_patch (settings, layer, patch, error))
      return FALSE;

  return TRUE;
}

static gboolean
keep_table_corner (BenchCorner *corner, const gchar *path, GError **error)
{
  g_autoptr (OracleNpy) table = oracle_npy_open (path, error);

  if (! table)
    return FALSE;

  corner->height = (gint) MIN (table->shape[0], BENCH_CORNER_SIDE);
  corner->width  = (gint) MIN (table->shape[1], BENCH_CORNER_SIDE);
  for (gint y = 0; y < corner->height; y++)
    for (gsize i = 0; i < corner->width * table->shape[2]; i++)
      corner->samples[y][i] =
          (gdouble) oracle_npy_entry (table, y, i / table->shape[2], i % table->shape[2]);

  return TRUE;
}

static gboolean
check_files (GpufJob *job, const OracleImage *layer, BenchCorner *corner, GError **error)
{
  const GpufFilter *filter    = job->settings.filter;
  g_autofree gchar *folder    = g_dir_make_tmp ("gpu-filters-bench-XXXXXX", error);
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  gboolean is_right;

  if (! folder)
    return FALSE;

  for (guint i = 0; i < filter->n_own_params; i++)
    if (filter->own_params[i].type == GPUF_PARAM_FILE)
      {
        g_ptr_array_add (paths, g_build_filename (folder, filter->own_params[i].name, NULL));
        job->settings.values[i].path = paths->pdata[paths->len - 1];
      }

  is_right = gpuf_job_run (job, NULL, error) &&
             judge (&job->settings, layer, NULL, NULL, 0, error) &&
             (! corner || keep_table_corner (corner, paths->pdata[0], error));

  for (guint i = 0; i < paths->len; i++)
    g_remove (paths->pdata[i]);
  g_rmdir (folder);
  return is_right;
}

static gboolean
check_job (GpufDevice device, const GpufSettings *settings, const OracleImage *layer,
           BenchCorner *corner, GError **error)
{
  g_autofree guint8 *pixels = NULL;

  GpufJob job = {
    .settings = *settings,
    .format   = layer->format,
    .width    = layer->width,
    .height   = layer->height,
    .source   = { .pixels = layer->pixels, .stride = layer->stride },
  };

  gpuf_settings_set (&job.settings, "device", device);
  if (settings->filter->writes_files)
    return check_files (&job, layer, corner, error);

  job.sink.stride = (gsize) layer->width * gpuf_format_size (layer->format);
  job.sink.pixels = pixels = g_malloc0_n (layer->height, job.sink.stride);
  return gpuf_job_run (&job, NULL, error) &&
         judge (settings, layer, NULL, pixels, job.sink.stride, error);
}

gboolean
bench_check (const Bench *bench, const BenchCase *subject, const GpufRect *region,
             BenchEffort effort, BenchCorner *corner, GError **error)
{
  const GpufSettings *settings = &subject->settings;
  const BenchShape   *shape    = &subject->shape;
  OracleImage         layer = { shape->format, shape->width, shape->height, bench->picture->pixels,
                                bench->picture->stride };

  if (bench_case_needs_whole_layer (subject) &&
      (effort == BENCH_QUICK || (gdouble) layer.width * layer.height > MAX_WHOLE_PIXELS))
    {
      layer.width  = MIN (layer.width, EXCERPT_SIDE);
      layer.height = MIN (layer.height, EXCERPT_SIDE);
      return check_job (bench->device, settings, &layer, corner, error);
    }

  if (settings->filter->writes_files)
    return check_job (bench->device, settings, &layer, corner, error);

  return check_resident (bench->resident, settings, &layer, region, effort, corner, error);
}
