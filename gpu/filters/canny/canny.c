#include <glib/gi18n-lib.h>

#include "gpu/core/cpu.h"
#include "gpu/filters/canny/canny.h"
#include "gpu/core/method.h"
#include "gpu/primitives/gaussian/gaussian.h"
#include "gpu/filters/canny/hysteresis.h"
#include "gpu/primitives/passes/strip.h"
#include "gpu/primitives/pixels/map.h"
#include "gpu/primitives/pixels/mix.h"

enum
{
  SIGMA,
  LOW,
  HIGH,
  NORM,
  INVERT
};

enum
{
  L2,
  L1
};

/* Thinning compares neighbours' gradients, which look one pixel further. */
#define THINNING_REACH 2

/* The rows that a GPU's warp marks. */
#define LEAST_BAND 4
#define MOST_BAND  16

static const GpufFormat word_format = { GPUF_TYPE_U32, 1 };

static const GpufChoice norms[] = {
  { "l2", N_ ("Euclidean") },
  { "l1", N_ ("Manhattan") },
  { NULL, NULL },
};

static const GpufParam params[] = {
  [SIGMA] = {
    .name    = "sigma",
    .label   = N_ ("S_moothing"),
    .tooltip = N_ ("Blurs first, so that noise and fine texture make no lines"),
    .type    = GPUF_PARAM_DOUBLE,
    .unit    = GPUF_UNIT_PIXELS,
    .digits  = 1,
    GPUF_RANGE (0, 10, 1.4),
    GPUF_SLIDER (0, 10, 1.5),
  },
  [LOW] = {
    .name    = "low",
    .label   = N_ ("Lo_w threshold"),
    .tooltip = N_ ("A line goes on for as long as its edge is stronger than this"),
    .type    = GPUF_PARAM_DOUBLE,
    .unit    = GPUF_UNIT_LEVELS,
    .digits  = 1,
    GPUF_RANGE (0, 2040, 20),
    GPUF_SLIDER (0, 400, 2),
  },
  [HIGH] = {
    .name    = "high",
    .label   = N_ ("Hi_gh threshold"),
    .tooltip = N_ ("A line is drawn only if its edge is somewhere stronger than this"),
    .type    = GPUF_PARAM_DOUBLE,
    .unit    = GPUF_UNIT_LEVELS,
    .digits  = 1,
    GPUF_RANGE (0, 2040, 60),
    GPUF_SLIDER (0, 400, 2),
  },
  [NORM] = {
    .name     = "norm",
    .label    = N_ ("_Edge strength"),
    .tooltip  = N_ ("How an edge's strength is measured; Manhattan favors diagonal edges"),
    .type     = GPUF_PARAM_CHOICE,
    .advanced = TRUE,
    .choices  = norms,
  },
  [INVERT] = {
    .name    = "invert",
    .label   = N_ ("_Invert"),
    .tooltip = N_ ("Swap black and white"),
    .type    = GPUF_PARAM_BOOLEAN,
  },
};

/* Bitmaps of the whole layer. */
typedef struct
{
  const GpufSettings *settings;
  GpufImage           candidates;
  GpufImage           strong;
} Edges;

static gint
get_reach (G_GNUC_UNUSED const GpufSettings *settings)
{
  return GPUF_REACH_WHOLE_LAYER;
}

static gint
count_words (gint pixels)
{
  return gpuf_div_up (pixels, 32);
}

/* Marks the pixels under the tile's dst in new bitmaps. */
static Edges
mark (GpufRun *run, const GpufSettings *settings, const GpufTile *tile)
{
  const GpufImage *dst   = &tile->dst;
  const gdouble    sigma = gpuf_number (settings, SIGMA);
  const gdouble    a     = gpuf_levels (settings, LOW, tile->src.format.type);
  const gdouble    b     = gpuf_levels (settings, HIGH, tile->src.format.type);
  GpufCannyArgs    args  = { .l1 = gpuf_integer (settings, NORM) == L1 };
  GpufStrips       strips;
  GpufStep         step;
  gdouble          power;

  args.tile       = sigma > 0.0 ? gpuf_blur_shades (run, tile, sigma, THINNING_REACH) : *tile;
  args.candidates = gpuf_run_image (run, count_words (dst->width), dst->height, word_format);
  args.strong     = gpuf_run_image (run, count_words (dst->width), dst->height, word_format);

  power     = args.l1 || args.tile.src.format.type == GPUF_TYPE_FLOAT ? 1.0 : 2.0;
  args.low  = (gfloat) pow (MIN (a, b), power);
  args.high = (gfloat) pow (MAX (a, b), power);

  strips = (GpufStrips){
    .strips         = gpuf_div_up (32 * args.strong.width, GPUF_CANNY_STRIP),
    .height         = dst->height,
    .least_rows     = LEAST_BAND,
    .most_rows      = MOST_BAND,
    .resident_items = GPUF_CANNY_BLOCKS (args.tile.src.format.channels) * GPUF_BLOCK / GPUF_WARP,
  };
  args.band = gpuf_strips_get_band (run, &strips);

  step = (GpufStep){
    .module = "canny",
    .kernel = "mark",
    .format = args.tile.src.format,
    GPUF_ARGS (gpuf_canny_mark_cpu, &args),
    .n_items      = (gsize) strips.strips * (gsize) gpuf_div_up (dst->height, args.band),
    .item_threads = GPUF_WARP,
    .cost = (200.0 + 100.0 * args.tile.src.format.channels) * (args.band + 2 * THINNING_REACH),
  };

  gpuf_run_launch (run, &step);

  return (Edges){ settings, args.candidates, args.strong };
}

static void
paint (GpufRun *run, const GpufTile *tile, gconstpointer data)
{
  const Edges *edges = data;

  const GpufCannyPaintArgs args = {
    .edges  = edges->strong,
    .out    = gpuf_get_gray_target (run, tile),
    .x      = tile->x - tile->layer.x,
    .y      = tile->y - tile->layer.y,
    .invert = gpuf_integer (edges->settings, INVERT),
  };
  const GpufStep step = {
    .module = "canny",
    .kernel = "paint",
    .format = args.out.format,
    GPUF_ARGS (gpuf_canny_paint_cpu, &args),
    .n_items = (gsize) gpuf_div_up (args.out.width * gpuf_type_size (args.out.format.type),
                                    GPUF_CANNY_PAINT) *
               (gsize) args.out.height,
    .item_threads = 1,
    .cost         = 100.0,
  };

  gpuf_run_launch (run, &step);

  gpuf_spread_gray (run, tile, &args.out);
}

static void
link_edges (GpufRun *run, gpointer data)
{
  const Edges *edges = data;

  gpuf_hysteresis (run, &edges->candidates, &edges->strong);
}

static void
apply (GpufRun *run, const GpufSettings *settings, const GpufTile *tile)
{
  const GpufTile all   = gpuf_tile_with_target (tile, &tile->src, &tile->layer);
  Edges          edges = mark (run, settings, &all);

  link_edges (run, &edges);
  paint (run, tile, &edges);
}

static void
download_bitmap (GpufRun *run, const GpufImage *part, const GpufTile *tile, const GpufImage *whole)
{
  const GpufRect rect = { (tile->x - tile->layer.x) / 32, tile->y - tile->layer.y, part->width,
                          part->height };
  const GpufSink sink = { .pixels = gpuf_pixel (whole, rect.x, rect.y), .stride = whole->stride };

  gpuf_run_download (run, part, &sink, &rect);
}

static void
mark_tile (GpufRun *run, const GpufTile *tile, gconstpointer data)
{
  const Edges *whole = data;
  GpufTile     wide  = *tile;
  Edges        part;

  wide.src = gpuf_widen (run, &tile->src);
  part     = mark (run, whole->settings, &wide);
  download_bitmap (run, &part.candidates, tile, &whole->candidates);
  download_bitmap (run, &part.strong, tile, &whole->strong);
}

static void
paint_any_type (GpufRun *run, const GpufTile *tile, gconstpointer data)
{
  gpuf_in_working_type (run, tile, FALSE, paint, data);
}

static void
paint_tile (GpufRun *run, const GpufTile *tile, gconstpointer data)
{
  gpuf_mixed (run, ((const Edges *) data)->settings, tile, paint_any_type, data);
}

/* Marks tile by tile into bitmaps on the host, where the CPU then links and paints them. */
static guint
run_in_tiles (GpufRun *run, GpufRun *host, const GpufJob *job, const GpufPass *usual, Edges *edges,
              GError **error)
{
  const GpufPass marking = {
    .func        = mark_tile,
    .data        = edges,
    .region      = { 0, 0, job->width, job->height },
    .reach       = gpuf_gaussian_get_radius (gpuf_number (&job->settings, SIGMA)) + THINNING_REACH,
    .no_output   = TRUE,
    .progress_to = 0.6,
  };
  const GpufPass painting = {
    .func     = paint_tile,
    .data     = edges,
    .region   = usual->region,
    .no_input = ! gpuf_has_alpha (job->format.channels) &&
                gpuf_is_working_type (job->format.type) && ! gpuf_settings_mix (&job->settings),
    .progress_from = 0.75,
    .progress_to   = 1.0,
  };
  const guint n_tiles = gpuf_tiler_run (run, job, &marking, error);

  gpuf_run_watch_like (host, run);
  gpuf_run_set_progress_span (host, marking.progress_to, painting.progress_from);

  return n_tiles > 0 && gpuf_run_execute (host, link_edges, edges, error) &&
                 gpuf_tiler_run (host, job, &painting, error) > 0
             ? n_tiles
             : 0;
}

static guint
run_job (GpufRun *run, const GpufJob *job, const GpufPass *usual, GError **error)
{
  g_autoptr (GpufRun) host = NULL;
  const gint words         = count_words (job->width);
  Edges      edges         = { .settings = &job->settings };
  guint      n_tiles       = 0;

  if (! gpuf_hysteresis_check_size (words, job->height, error))
    return 0;
  if (gpuf_tiler_fits (run, job, usual))
    return gpuf_tiler_run (run, job, usual, error);

  host = gpuf_run_acquire (GPUF_DEVICE_CPU, error);
  if (gpuf_run_keep_image (host, &edges.candidates, words, job->height, word_format, error) &&
      gpuf_run_keep_image (host, &edges.strong, words, job->height, word_format, error) &&
      gpuf_run_reserve (host, link_edges, &edges, error))
    n_tiles = run_in_tiles (run, host, job, usual, &edges, error);

  gpuf_run_drop_image (host, &edges.candidates);
  gpuf_run_drop_image (host, &edges.strong);

  return n_tiles;
}

static const GpufSuppliedPreset presets[] = {
  { N_ ("Black on white"), "invert=true" },
  { N_ ("Main outlines"), "sigma=3 low=15 high=45 invert=true" },
  { N_ ("Every detail"), "sigma=1 low=12 high=35 invert=true" },
  { NULL, NULL },
};

const GpufFilter gpuf_canny_filter = {
  .name       = "canny",
  .title      = N_ ("Canny Edges"),
  .menu_label = N_ ("_Canny Edges..."),
  .blurb      = N_ ("Trace outlines as thin, unbroken lines"),
  .known_as   = N_ ("Find Edges, Trace Contour, Edge Detection"),
  .task       = GPUF_TASK_EDGES,
  .help    = N_ ("Blurs, finds the crest of each edge, and follows it from wherever it is strong "
                    "for as long as it is not too faint. The lines are white on black."),
  .alpha   = GPUF_ALPHA_OVER_WHITE,
  .method  = &(const GpufMethod){ .get_reach = get_reach, .apply = apply, .run_job = run_job },
  .presets = presets,
  GPUF_OWN_PARAMS (params),
};
