/* How steep a page's strokes are, how steep its grain, and how dark the middle of an edge. */

#include "gpu/filters/adaptive-threshold/document.h"
#include "gpu/primitives/pixels/patch.h"

#define SIDE GPUF_SURVEY_SIDE

/* Of a patch's pixels, along each axis; and those at its edges that smoothing and slopes spoil. */
#define SAMPLE_EVERY 2
#define SPOILED      3

/* GPUF_DOCUMENT_FLOOR, in the smoothing's sums. */
#define FLOOR (8 * 256)

/* An edge of weight 1 lies between a share of the strokes' slope and a multiple of the grain's. */
#define OF_STROKES  0.25
#define OF_GRAIN    7.0
#define GRAINS_SAY  0.4
#define LEAST_SLOPE 0.006

/* Where the patches have missed all writing, the grain must still not pass for it. */
#define LEAST_OF_GRAIN 3.0

/* Solid ink is this much deeper than the middle of an edge; but from half to so much of the paper.
 */
#define SOLID_DEPTH  1.43
#define PALEST_SOLID 0.8

/* The Gaussians are exact up to this. */
#define WIDEST_EDGE 5.0

/* Slopes and shares are counted in so many bins, which is quicker than sorting them. */
#define N_BINS 4096

typedef struct
{
  gint shares[N_BINS];
  gint slopes[N_BINS];
  gint count;

  /* Sums that the steepest places decide. */
  gdouble weight;
  gdouble slope;
  gdouble share;
} Tally;

static gint
get_luma (const guint8 *levels)
{
  return (299 * levels[0] + 587 * levels[1] + 114 * levels[2] + 500) / 1000;
}

/* By 1 4 6 4 1, along the rows, which become columns. */
static void
smooth_rows (gint in[SIDE][SIDE], gint out[SIDE][SIDE])
{
  for (gint y = 0; y < SIDE; y++)
    for (gint x = 2; x < SIDE - 2; x++)
      out[x][y] = in[y][x - 2] + 4 * in[y][x - 1] + 6 * in[y][x] + 4 * in[y][x + 1] + in[y][x + 2];
}

static void
add_sample (Tally *tally, gdouble share, gdouble slope)
{
  const gdouble weight = slope * slope * slope * slope;

  /* The small offset keeps round ratios off the bins' edges. */
  tally->shares[(gint) (share * (N_BINS - 1) + 1e-6)]++;
  tally->slopes[(gint) (slope * (N_BINS - 1) + 1e-6)]++;
  tally->count++;

  tally->weight += weight;
  tally->slope += weight * slope;
  tally->share += weight * share;
}

/* Its light is the map's, or its own brightest if that is more. */
static void
add_patch (Tally *tally, const GpufPatch *patch, gboolean is_linear, gboolean is_light_on_dark,
           gint light)
{
  gint    sums[SIDE][SIDE] = { 0 }, turned[SIDE][SIDE] = { 0 }, brightest = 256 * light;
  gdouble scale;

  for (gint y = 0; y < patch->height; y++)
    {
      guint8 levels[SIDE * 3];

      gpuf_patch_to_levels ((const gfloat *) patch->colors[y], 3 * (gsize) patch->width, is_linear,
                            levels);
      for (gint x = 0; x < patch->width; x++)
        {
          const gint luma = get_luma (&levels[3 * (gsize) x]);

          sums[y][x] = is_light_on_dark ? 255 - luma : luma;
        }
    }

  smooth_rows (sums, turned);
  smooth_rows (turned, sums);

  for (gint y = 2; y < patch->height - 2; y++)
    for (gint x = 2; x < patch->width - 2; x++)
      brightest = MAX (brightest, sums[y][x]);

  scale = 1.0 / (brightest + FLOOR);
  for (gint y = SPOILED; y < patch->height - SPOILED; y += SAMPLE_EVERY)
    for (gint x = SPOILED; x < patch->width - SPOILED; x += SAMPLE_EVERY)
      {
        const gdouble across = sums[y][x + 1] - sums[y][x - 1],
                      down   = sums[y + 1][x] - sums[y - 1][x];

        add_sample (tally, scale * (sums[y][x] + FLOOR),
                    0.5 * scale * sqrt (across * across + down * down));
      }
}

static gdouble
get_quantile (const gint *bins, gint count, gdouble fraction)
{
  gint bin = 0;

  for (gint left = (gint) (fraction * (count - 1)); left >= bins[bin]; bin++)
    left -= bins[bin];

  return (gdouble) bin / (N_BINS - 1);
}

static void
conclude (const Tally *tally, gdouble *found)
{
  const gboolean has_edges = tally->weight > 0.0;
  const gdouble  bare    = tally->count > 0 ? get_quantile (tally->shares, tally->count, 0.5) : 1.0;
  const gdouble  grain   = tally->count > 0 ? get_quantile (tally->slopes, tally->count, 0.4) : 0.0;
  const gdouble  strokes = has_edges ? tally->slope / tally->weight : 1.0;
  const gdouble  depth   = has_edges ? bare - tally->share / tally->weight : 1.0;
  const gdouble  slope =
      pow (OF_STROKES * strokes, 1.0 - GRAINS_SAY) * pow (OF_GRAIN * grain, GRAINS_SAY);

  found[GPUF_DOCUMENT_BARE]  = bare;
  found[GPUF_DOCUMENT_SOLID] = CLAMP (bare - SOLID_DEPTH * depth, 0.5 * bare, PALEST_SOLID * bare);
  found[GPUF_DOCUMENT_SLOPE] = MAX (slope, MAX (LEAST_OF_GRAIN * grain, LEAST_SLOPE));

  /* In quarters of a pixel, so that no rounding error changes a window's size. */
  found[GPUF_DOCUMENT_EDGE_WIDTH] = round (4.0 * CLAMP (depth / strokes, 1.0, WIDEST_EDGE)) / 4.0;
}

void
gpuf_document_survey (const GpufSettings *settings, const GpufSurvey *survey,
                      GpufFindings *findings)
{
  const gboolean    is_linear = gpuf_settings_get_encoding (settings) == GPUF_ENCODING_LINEAR;
  const GpufPage    page  = gpuf_page_survey (survey, is_linear, GPUF_FILLS_UNWRITTEN, findings);
  GpufMap          *map   = &findings->map;
  g_autofree Tally *tally = g_new0 (Tally, 1);
  GpufPatch         patch;

  for (gint i = 0; i < map->width * map->height; i++)
    map->cells[i][0] = (guint8) get_luma (map->cells[i]);

  for (gint i = 0; i < gpuf_survey_count_patches (survey); i++)
    {
      const GpufRect rect = gpuf_survey_get_patch (survey, i);
      const gint64   x    = (gint64) (rect.x + rect.width / 2) * map->width / survey->width;
      const gint64   y    = (gint64) (rect.y + rect.height / 2) * map->height / survey->height;

      gpuf_patch_read (&patch, survey, i);
      if (patch.is_whole)
        add_patch (tally, &patch, is_linear, page.is_light_on_dark,
                   map->cells[y * map->width + x][0]);
    }

  findings->numbers[GPUF_DOCUMENT_IS_LIGHT_ON_DARK] = page.is_light_on_dark;
  findings->numbers[GPUF_DOCUMENT_RADIUS] = gpuf_paper_pick_radius (survey->width, survey->height);
  conclude (tally, findings->numbers);
}
