#include "gpu/primitives/pixels/map.h"
#include "gpu/core/cpu.h"
#include "gpu/primitives/pixels/map-pixel.h"

static void
map (GpufRun *run, const GpufMapArgs *args)
{
  static const gchar *const kernels[] = { "WIDEN", "NARROW", "LUMA", "SPREAD" };

  const GpufStep step = {
    .module = "map",
    .kernel = kernels[args->kind],
    .format = args->format,
    GPUF_ARGS (gpuf_map_cpu, args),
    .n_items      = (gsize) gpuf_div_up (args->out.width, 4) * (gsize) args->out.height,
    .item_threads = 1,
    .cost         = 100.0 * args->format.channels,
  };

  gpuf_run_launch (run, &step);
}

gboolean
gpuf_is_working_type (GpufType type)
{
  return type != GPUF_TYPE_HALF && type != GPUF_TYPE_U32;
}

/* With each sample for a pixel, a warp stores one stretch of a row at a time. */
static GpufImage
as_one_channel (GpufImage image)
{
  image.width *= image.format.channels;
  image.format.channels = 1;

  return image;
}

static void
map_from (GpufRun *run, GpufMapKind kind, GpufImage in, GpufImage out)
{
  map (run, &(const GpufMapArgs){ .in = in, .out = out, .kind = kind, .format = in.format });
}

static void
map_into (GpufRun *run, GpufMapKind kind, const GpufImage *image, const GpufTile *tile,
          gboolean keep_colors)
{
  GpufMapArgs args = {
    .in          = *image,
    .out         = tile->dst,
    .kind        = kind,
    .format      = tile->dst.format,
    .keep_colors = keep_colors,
  };

  if (gpuf_map_needs_original (kind, args.format))
    args.original = gpuf_tile_get_original (tile);
  map (run, &args);
}

GpufImage
gpuf_widen (GpufRun *run, const GpufImage *image)
{
  GpufImage wide;

  if (gpuf_is_working_type (image->format.type))
    return *image;

  wide = gpuf_run_image (run, image->width, image->height,
                         gpuf_format (GPUF_TYPE_FLOAT, image->format.channels));
  map_from (run, GPUF_MAP_WIDEN, as_one_channel (*image), as_one_channel (wide));
  return wide;
}

void
gpuf_in_working_type (GpufRun *run, const GpufTile *tile, gboolean keep_colors, GpufTileFunc func,
                      gconstpointer data)
{
  GpufTile wide = *tile;

  if (gpuf_is_working_type (tile->src.format.type))
    {
      func (run, tile, data);
      return;
    }

  wide.src = gpuf_widen (run, &tile->src);
  wide.dst = gpuf_run_image (run, tile->dst.width, tile->dst.height, wide.src.format);
  func (run, &wide, data);
  map_into (run, GPUF_MAP_NARROW, &wide.dst, tile, keep_colors);
}

GpufTile
gpuf_tile_with_guide (GpufRun *run, const GpufTile *tile, const GpufGuide *guide)
{
  GpufTile guided = *tile;

  if (guide)
    {
      const GpufImage fetched = gpuf_tile_fetch_guide (run, tile, guide);

      guided.src = gpuf_widen (run, &fetched);
    }

  return guided;
}

GpufImage
gpuf_get_gray_target (GpufRun *run, const GpufTile *tile)
{
  const GpufImage *dst = &tile->dst;

  if (dst->format.channels == 1)
    return *dst;

  return gpuf_run_image (run, dst->width, dst->height, gpuf_format (dst->format.type, 1));
}

void
gpuf_spread_gray (GpufRun *run, const GpufTile *tile, const GpufImage *gray)
{
  if (tile->dst.format.channels > 1)
    map_into (run, GPUF_MAP_SPREAD, gray, tile, FALSE);
}

GpufImage
gpuf_get_luma (GpufRun *run, const GpufImage *image)
{
  GpufImage luma;

  if (image->format.channels == 1)
    return *image;

  luma = gpuf_run_image (run, image->width, image->height, gpuf_format (image->format.type, 1));
  map_from (run, GPUF_MAP_LUMA, *image, luma);
  return luma;
}

void
gpuf_in_luma (GpufRun *run, const GpufTile *tile, GpufTileFunc func, gconstpointer data)
{
  GpufTile gray = *tile;

  gray.src = gpuf_get_luma (run, &tile->src);
  gray.dst = gpuf_get_gray_target (run, tile);

  func (run, &gray, data);
  gpuf_spread_gray (run, tile, &gray.dst);
}
