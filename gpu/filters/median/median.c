#include <glib/gi18n-lib.h>

#include "gpu/core/cpu.h"
#include "gpu/filters/median/median-layout.h"
#include "gpu/primitives/pixels/shape.h"
#include "gpu/core/method.h"

/* Larger patches sort less halo, but their bins take longer to search. */
#define PATCH_SIDE (2 * GPUF_MEDIAN_STRIP)

enum
{
  RADIUS,
  WINDOW,
  PERCENTILE,
  THRESHOLD
};

static const GpufParam params[] = {
  [RADIUS] = {
    .name    = "radius",
    .label   = N_ ("R_adius"),
    .tooltip = N_ ("Specks and lines up to about this wide disappear"),
    .type    = GPUF_PARAM_INT,
    .unit    = GPUF_UNIT_PIXELS,
    GPUF_RANGE (1, GPUF_MEDIAN_MAX_RADIUS, 3),
    GPUF_SLIDER (1, GPUF_MEDIAN_MAX_RADIUS, 2),
  },
  [WINDOW] = GPUF_WINDOW_SHAPE_PARAM,
  [PERCENTILE] = {
    .name    = "percentile",
    .label   = N_ ("Percen_tile"),
    .tooltip = N_ ("50 takes the middle tone; less spreads the dark areas, and more the light ones"),
    .type    = GPUF_PARAM_DOUBLE,
    .digits  = 1,
    GPUF_RANGE (0, 100, 50),
    GPUF_SLIDER (0, 100, 1),
  },
  [THRESHOLD] = {
    .name    = "threshold",
    .label   = N_ ("Thr_eshold"),
    .tooltip = N_ ("Change only pixels that stand out by more than this, to remove dust and "
                   "keep the grain"),
    .type    = GPUF_PARAM_DOUBLE,
    .unit    = GPUF_UNIT_LEVELS,
    .digits  = 1,
    GPUF_RANGE (0, 255, 0),
    GPUF_SLIDER (0, 255, 2),
  },
};

static gint
get_reach (const GpufSettings *settings)
{
  return gpuf_integer (settings, RADIUS);
}

static void
launch (GpufRun *run, const gchar *kernel, gconstpointer args, gsize n_items, guint item_threads,
        gdouble cost)
{
  const GpufStep step = {
    .module       = "median",
    .kernel       = kernel,
    .args         = args,
    .n_items      = n_items,
    .item_threads = item_threads,
    .cost         = cost,
  };

  gpuf_run_launch (run, &step);
}

/* A kernel that comes in one version for each type, with a thread for each item. */
static void
launch_typed (GpufRun *run, const gchar *kernel, GpufType type, gconstpointer args, gsize n_items,
              gdouble cost)
{
  g_autofree gchar *name = g_strconcat (kernel, "_", gpuf_type_get_name (type), NULL);

  launch (run, name, args, n_items, 1, cost);
}

static gsize
count_words (const GpufMedianPlanes *planes, GpufType type)
{
  return (gsize) planes->samples * (gsize) planes->bands * (gsize) gpuf_type_size (type) * 8;
}

static GpufMedianPlanes
alloc_planes (GpufRun *run, GpufFormat format, gint width, gint bands)
{
  GpufMedianPlanes planes = { NULL, gpuf_round_up (width, 4) * format.channels, bands };

  planes.words =
      (guint32 *) gpuf_run_alloc (run, count_words (&planes, format.type) * sizeof (guint32));
  return planes;
}

static void
select_in_words (GpufRun *run, const GpufMedianPlanesArgs *args)
{
  const GpufMedian *median = &args->median;
  const GpufImage  *dst    = &median->tile.dst;
  g_autofree gchar *kernel =
      g_strdup_printf ("%s_%d", median->square ? "square" : "disc", median->radius);

  launch (run, kernel, args,
          (gsize) dst->width * (gsize) gpuf_colors (dst->format.channels) *
              (gsize) args->found.bands,
          1, (10.0 * median->area + 60.0) * 8 * gpuf_type_size (dst->format.type));
}

static void
select_by_masks (GpufRun *run, GpufMedianPlanesArgs *args)
{
  const GpufMedian *median = &args->median;
  const GpufImage  *dst    = &median->tile.dst;

  for (gint i = 0; i <= 2 * median->radius; i++)
    {
      const gint    extent = median->extent[i];
      const guint32 rows   = ((2u << 2 * extent) - 1) << (median->radius - extent);

      for (gint half = 0; half < 2; half++)
        args->masks[half][(half + i) / 2] |= rows << (half + i) % 2 * 16;
    }

  launch (run, "masks", args,
          (gsize) gpuf_div_up (dst->width, GPUF_MEDIAN_MASK_PIXELS) *
              (gsize) gpuf_colors (dst->format.channels) * (gsize) args->found.bands,
          GPUF_WARP, 500.0 * 8 * gpuf_type_size (dst->format.type));
}

static void
rank_in_planes (GpufRun *run, const GpufMedian *median)
{
  const GpufImage *dst    = &median->tile.dst;
  const GpufType   type   = dst->format.type;
  const gint       radius = median->radius;
  const gint       bands  = gpuf_div_up (dst->height, GPUF_MEDIAN_BAND);

  /* The keys start at a multiple of four pixels of src, so that they are read as whole words. */
  const gint margin = median->tile.x - gpuf_div_down (median->tile.x - radius, 4) * 4;

  GpufMedianPlanesArgs args = { .median = *median, .margin = margin };

  args.keys  = alloc_planes (run, dst->format, margin + dst->width + radius, bands + 1);
  args.found = alloc_planes (run, dst->format, dst->width, bands);

  launch_typed (run, "slice", type, &args, count_words (&args.keys, type) / GPUF_MEDIAN_BAND, 900);
  if (median->area <= GPUF_MEDIAN_PLANES_AREA)
    select_in_words (run, &args);
  else
    select_by_masks (run, &args);
  launch_typed (run, "join", type, &args, count_words (&args.found, type) / GPUF_MEDIAN_BAND, 900);
}

static GpufMedianPatchArgs
lay_out_patches (const GpufMedian *median)
{
  const GpufImage    *dst  = &median->tile.dst;
  const gsize         unit = (gsize) GPUF_MEDIAN_BINS * GPUF_MEDIAN_GROUP;
  GpufMedianPatchArgs args = {
    .median = *median,
    .width  = gpuf_round_up (dst->width, GPUF_MEDIAN_STRIP),
    .height = dst->height,
    .run    = MAX (3 * median->radius, 64),
  };

  if (dst->format.type != GPUF_TYPE_U8)
    {
      args.width  = MIN (args.width, PATCH_SIDE);
      args.height = args.run = MIN (dst->height, PATCH_SIDE);
    }

  args.size =
      (gsize) (args.width + 2 * median->radius) * (gsize) (args.height + 2 * median->radius);
  args.size     = (args.size + unit - 1) / unit * unit;
  args.bin_size = (gint) (args.size / GPUF_MEDIAN_BINS);

  return args;
}

static void
rank_in_patches (GpufRun *run, const GpufMedian *median)
{
  const GpufImage    *dst  = &median->tile.dst;
  const GpufType      type = dst->format.type;
  GpufMedianPatchArgs args = lay_out_patches (median);
  const gsize         pixels =
      (gsize) args.width * (gsize) gpuf_round_up (args.height, GPUF_MEDIAN_PICK_HEIGHT);
  const gsize blocks =
      (gsize) (args.width / GPUF_MEDIAN_STRIP) * (gsize) gpuf_div_up (args.height, args.run);
  const gsize n_patches = (gsize) gpuf_div_up (dst->width, args.width) *
                          (gsize) gpuf_div_up (dst->height, args.height) *
                          (gsize) gpuf_colors (dst->format.channels);
  GpufBatch batch = { n_patches, n_patches };

  if (type != GPUF_TYPE_U8)
    {
      batch = gpuf_run_get_batch (run, n_patches);
      args.items =
          (GpufMedianItem *) gpuf_run_alloc (run, 2 * batch.slots * args.size * sizeof *args.items);
      args.found = (guint32 *) gpuf_run_alloc (run, batch.slots * pixels * sizeof *args.found);
    }
  args.bins = (guint16 *) gpuf_run_alloc (run, batch.slots * args.size * sizeof *args.bins);

  for (; args.first < n_patches; args.first += (guint) batch.size)
    {
      const gsize count = MIN (batch.size, n_patches - args.first);

      launch_typed (run, "gather", type, &args, count * args.size / GPUF_MEDIAN_GROUP, 500);
      if (type != GPUF_TYPE_U8)
        launch (run, "sort", &args, count, GPUF_BLOCK,
                300.0 * args.bin_size * gpuf_type_size (type));
      launch (run, "slide", &args, count * blocks, GPUF_BLOCK,
              3.0 * median->area + MIN (args.run, args.height) * (12.0 * median->radius + 100.0));
      if (type != GPUF_TYPE_U8)
        launch_typed (run, "pick", type, &args, count * pixels, 200.0 + 10.0 * args.bin_size);
    }
}

static void
rank_on_gpu (GpufRun *run, gconstpointer args)
{
  const GpufMedian *median = args;

  (median->radius <= GPUF_MEDIAN_MASK_RADIUS ? rank_in_planes : rank_in_patches) (run, median);
}

static guint32
get_threshold (const GpufSettings *settings, GpufType type)
{
  const gdouble levels = gpuf_number (settings, THRESHOLD);
  const guint32 white  = G_MAXUINT32 >> (32 - 8 * gpuf_type_size (type));

  if (gpuf_median_sign (type) != 0)
    return gpuf_float_bits ((gfloat) fabs (levels / 255.0));

  return (guint32) (levels * (white / 255.0));
}

static void
apply (GpufRun *run, const GpufSettings *settings, const GpufTile *tile)
{
  const gint            radius   = gpuf_integer (settings, RADIUS);
  const GpufWindowShape shape    = (GpufWindowShape) gpuf_integer (settings, WINDOW);
  const gdouble         fraction = gpuf_number (settings, PERCENTILE) / 100.0;

  GpufMedian median = {
    .tile      = *tile,
    .radius    = radius,
    .square    = shape == GPUF_SHAPE_SQUARE,
    .fraction  = (guint64) ldexp (fraction, GPUF_MEDIAN_FRACTION_BITS) + 2,
    .threshold = get_threshold (settings, tile->src.format.type),
  };

  for (gint i = -radius; i <= radius; i++)
    {
      const gint extent = gpuf_shape_get_extent (shape, radius, i);

      median.extent[radius + i] = (guint8) extent;
      median.area += 2 * extent + 1;
    }

  gpuf_run_launch (
      run, &(const GpufStep){ GPUF_ARGS (gpuf_median_cpu, &median), .passes = rank_on_gpu });
}

static const GpufSuppliedPreset presets[] = {
  { N_ ("Remove dust"), "radius=4 threshold=20" },
  { N_ ("Spots on a plain area"), "radius=10 threshold=12" },
  { N_ ("Remove hot pixels"), "radius=1 window=square threshold=40" },
  { N_ ("Thicken dark lines"), "radius=1 percentile=0" },
  { NULL, NULL },
};

const GpufFilter gpuf_median_filter = {
  .name         = "median",
  .title        = N_ ("Median"),
  .menu_label   = N_ ("_Median (Dust and Scratches)..."),
  .blurb        = N_ ("Remove dust, scratches and specks, and keep edges sharp"),
  .known_as     = N_ ("Dust & Scratches, Despeckle, Hot Pixels, Minimum, Maximum, Erode, Dilate"),
  .task         = GPUF_TASK_NOISE,
  .help         = N_ ("Replaces each color of a pixel with the median of its neighbors, or another "
                              "percentile. With a threshold, only pixels that stand out are replaced."),
  .alpha        = GPUF_ALPHA_WEIGHT,
  .is_symmetric = TRUE,
  .method       = &(const GpufMethod){ .get_reach = get_reach, .apply = apply, .any_type = TRUE },
  .presets      = presets,
  GPUF_OWN_PARAMS (params),
};
