/* The plan of bilateral-fast.h: the size of the cells, and where they lie. */

#include "gpu/filters/bilateral/bilateral-fast.h"

/* Beyond this many sigmas lies a hundredth of the spatial weight. */
#define SIGMAS_THAT_COUNT 3.0

/* Instructions on a GPU: for a pixel of a cell, and for one cluster's part in one result. */
#define CLUSTER_COST(colors) (90.0 + 35.0 * (colors))
#define GATHER_COST(colors)  (6.0 + 8.0 * (colors))

typedef struct
{
  gint   iterations;   /* up to so many */
  gint   exact_radius; /* up to which the exact filter is no dearer */
  gint   cells;        /* the most to a radius */
  gint   bands;
  gfloat band_sigmas;
} Grade;

/* Each iteration magnifies the errors of those before it, so more of them need finer work. */
static const Grade grades[] = {
  { 3, 16, 4, 6, 1.0f },
  { 6, 24, 5, 16, 0.5f },
  { G_MAXINT, 32, 10, 16, 0.5f },
};

/* All divide 96, so an excerpt of a layer can start on a corner of every one. */
static const gint sides[] = { 4, 6, 8, 12, 16, 24, 32, 48 };

GpufBilateralLayout
gpuf_bilateral_fast_lay_out (gint radius, gdouble sigma_spatial, gint iterations)
{
  const gint   needed = (gint) ceil (SIGMAS_THAT_COUNT * sigma_spatial);
  const Grade *grade  = grades;
  const gint  *side   = sides;

  while (grade->iterations < iterations)
    grade++;

  radius = gpuf_min (radius, gpuf_max (needed, grade->exact_radius));
  if (radius <= grade->exact_radius)
    return (GpufBilateralLayout){ .radius = radius, .reach = radius };

  while (side < sides + G_N_ELEMENTS (sides) - 1 && *side * grade->cells < radius)
    side++;

  return (GpufBilateralLayout){ radius, radius + *side - 1, *side, grade->bands,
                                grade->band_sigmas };
}

gdouble
gpuf_bilateral_fast_count_taps (const GpufBilateralFastArgs *args)
{
  const gdouble across = 2.0 * args->radius / args->side + 1.0;
  const gdouble in_use = 3.0 + args->bands / 4.0;

  return in_use * across * across * (args->square ? 1.0 : G_PI / 4.0);
}

/* However the pixels lie on the cells. */
static gsize
count_most_cells (const GpufBilateralFastArgs *args, gint length)
{
  return (gsize) ((length + 2 * args->radius) / args->side) + 2;
}

GpufBilateralFastArgs
gpuf_bilateral_fast_prepare (GpufRun *run, const GpufTile *tile, const GpufBilateralLayout *layout,
                             const GpufBilateralArgs *exact)
{
  const GpufFormat format    = tile->src.format;
  const gint       colors    = gpuf_colors (format.channels);
  const gint       side      = layout->side;
  const gboolean   manhattan = exact->manhattan && colors > 1;
  const gfloat     range     = exact->range * (manhattan ? GPUF_BILATERAL_MANHATTAN_RATIO : 1.0f);
  const gfloat     sigma     = (gfloat) sqrt (-0.5 / G_LN2 / range);
  const gfloat     opaque    = gpuf_has_alpha (format.channels) ? gpuf_white (format.type) : 1.0f;

  GpufBilateralFastArgs args = {
    .side      = side,
    .bands     = layout->bands,
    .radius    = exact->radius,
    .square    = exact->extent[exact->radius] == exact->radius,
    .manhattan = manhattan,
    .spatial   = exact->spatial,
    .range     = range,
    .sigma     = sigma,
    .narrowest = layout->band_sigmas * sigma,
    .mass      = 1.0f / (opaque * (gfloat) (side * side)),
  };

  args.clusters = (gfloat *) gpuf_run_alloc (
      run, count_most_cells (&args, tile->src.width) * count_most_cells (&args, tile->src.height) *
               (gsize) (args.bands * GPUF_CLUSTER_FLOATS (colors)) * sizeof (gfloat));

  return args;
}

/* For a dst whose corner is at (x, y) of the layer. */
static void
filter_piece (GpufRun *run, GpufBilateralFastArgs *args, gint x, gint y)
{
  const GpufImage *dst    = &args->tile.dst;
  const gint       colors = gpuf_colors (dst->format.channels);
  const gint       side   = args->side;

  args->x       = x - side * gpuf_div_down (x - args->radius, side);
  args->y       = y - side * gpuf_div_down (y - args->radius, side);
  args->columns = gpuf_div_up (args->x + dst->width + args->radius, side);
  args->rows    = gpuf_div_up (args->y + dst->height + args->radius, side);

  gpuf_run_launch (run,
                   &(const GpufStep){
                       .module = "bilateral-fast",
                       .kernel = "cluster",
                       .format = args->tile.src.format,
                       GPUF_ARGS (gpuf_bilateral_cluster_cpu, args),
                       .n_items = (gsize) args->columns * (gsize) args->rows * (gsize) args->bands,
                       .item_threads = 1,
                       .cost         = CLUSTER_COST (colors) * side * side,
                   });

  gpuf_run_launch (
      run,
      &(const GpufStep){
          .module = "bilateral-fast",
          .kernel = colors == 1       ? "grey"
                    : args->manhattan ? "manhattan"
                                      : "euclidean",
          GPUF_ARGS (gpuf_bilateral_gather_cpu, args),
          .n_items = (gsize) gpuf_bilateral_count_patches (args->x, dst->width, GPUF_PATCH_WIDTH) *
                     (gsize) gpuf_bilateral_count_patches (args->y, dst->height, GPUF_PATCH_HEIGHT),
          .item_threads = GPUF_WARP,
          .cost = GATHER_COST (colors) * gpuf_bilateral_fast_count_taps (args) * GPUF_PATCH_WIDTH *
                  GPUF_PATCH_HEIGHT / GPUF_WARP,
      });
}

/* Under `wrap`, an early iteration's dst may run over the layer's edge. What lies beyond must meet
 * the cells as it does in its own place, so it is a piece of its own.
 */
void
gpuf_bilateral_fast_iterate (GpufRun *run, const GpufBilateralFastArgs *prepared,
                             const GpufTile *tile)
{
  GpufBilateralFastArgs args = *prepared;
  GpufSpan              rows, columns;

  for (gint y = 0; y < tile->dst.height; y += rows.length)
    {
      rows = gpuf_wrap_span (tile->y - tile->layer.y + y, tile->dst.height - y, tile->layer.height);

      for (gint x = 0; x < tile->dst.width; x += columns.length)
        {
          columns =
              gpuf_wrap_span (tile->x - tile->layer.x + x, tile->dst.width - x, tile->layer.width);

          args.tile = *tile;
          args.tile.x += x;
          args.tile.y += y;
          args.tile.dst =
              gpuf_image_crop (&tile->dst, &(GpufRect){ x, y, columns.length, rows.length });
          filter_piece (run, &args, columns.start, rows.start);
        }
    }
}
