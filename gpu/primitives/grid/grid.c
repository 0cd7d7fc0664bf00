#include "gpu/primitives/grid/grid.h"

#include "gpu/primitives/gaussian/gaussian.h"

/* `origin` is where dst starts in the layer. The count must not depend on it, as the tiler measures
 * only one tile.
 */
static GpufSpan
lay_out_axis (gint origin, gint length, gint step, gint margin)
{
  return (GpufSpan){ -(origin % step) - margin * step,
                     gpuf_div_up (length, step) + 1 + 2 * margin };
}

GpufGrid
gpuf_grid_new (GpufRun *run, const GpufTile *tile, gint step, gint margin, gint n_planes)
{
  const GpufSpan x     = lay_out_axis (tile->x - tile->layer.x, tile->dst.width, step, margin);
  const GpufSpan y     = lay_out_axis (tile->y - tile->layer.y, tile->dst.height, step, margin);
  const GpufGrid cells = {
    .step = step, .x = x.start, .y = y.start, .width = x.length, .height = y.length
  };

  return gpuf_grid_new_like (run, &cells, n_planes);
}

gint
gpuf_grid_get_reach (gint step, gint margin)
{
  return (margin + 1) * step;
}

GpufGrid
gpuf_grid_new_like (GpufRun *run, const GpufGrid *grid, gint n_planes)
{
  GpufGrid fresh = *grid;

  fresh.planes =
      gpuf_run_image (run, grid->width, grid->height * n_planes, gpuf_format (GPUF_TYPE_FLOAT, 1));
  return fresh;
}

GpufGrid
gpuf_grid_blur (GpufRun *run, const GpufGrid *grid, gdouble sigma)
{
  const GpufGrid blurred = gpuf_grid_new_like (run, grid, grid->planes.height / grid->height);

  gpuf_blur_plane (run, &grid->planes, &blurred.planes, sigma, GPUF_BORDER_CLAMP);
  return blurred;
}
