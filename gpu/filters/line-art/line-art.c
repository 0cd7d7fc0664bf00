#include <glib/gi18n-lib.h>

#include "gpu/core/method.h"
#include "gpu/filters/line-art/line-art.h"
#include "gpu/primitives/gaussian/gaussian.h"

/* On a layer with a longer side the pen grows with it, up to so many times. */
#define USUAL_SIDE   700.0
#define LARGEST_ZOOM 16.0

/* The pen is at least this many cells wide, unless they are pixels. */
#define LEAST_CELLS 1.25

/* In pen sizes. The wide blur comes on top of the narrow one. */
#define NARROW_SIGMA    0.7
#define WIDE_SIGMA      0.9
#define DIRECTION_SIGMA 1.6
#define SPACING         0.65

#define N_COMBS 2

enum
{
  SIZE,
  DETAIL
};

/* The findings. */
enum
{
  ZOOM
};

static const GpufParam params[] = {
  [SIZE] = {
    .name    = "size",
    .label   = N_ ("Si_ze"),
    .tooltip = N_ ("How bold the lines are; they grow with the picture, so one setting suits any size"),
    .type    = GPUF_PARAM_DOUBLE,
    .digits  = 2,
    GPUF_RANGE (0.3, 10, 1.5),
    GPUF_SLIDER (0.3, 5, 1.5),
  },
  [DETAIL] = {
    .name    = "detail",
    .label   = N_ ("D_etail"),
    .tooltip = N_ ("Low draws only the main outlines; high adds faint lines and texture"),
    .type    = GPUF_PARAM_DOUBLE,
    .digits  = 2,
    GPUF_RANGE (0, 1, 0.5),
    GPUF_SLIDER (0, 1, 1),
  },
};

static void
survey (G_GNUC_UNUSED const GpufSettings *settings, const GpufSurvey *layer, GpufFindings *findings)
{
  findings->numbers[ZOOM] = CLAMP (gpuf_survey_get_side (layer) / USUAL_SIDE, 1.0, LARGEST_ZOOM);
}

/* The last two are in cells. */
typedef struct
{
  gint    step;
  gdouble size;
  gint    margin;
} Pen;

static Pen
get_pen (const GpufSettings *settings)
{
  const gdouble pixels = gpuf_number (settings, SIZE) * settings->findings.numbers[ZOOM];
  const gint    step   = MAX ((gint) (pixels / LEAST_CELLS), 1);
  const gdouble size   = pixels / step;
  const gint    comb   = (gint) (GPUF_LINE_TEETH * SPACING * size) + 2;

  /* The slopes take one more cell, and the spline two. */
  return (Pen){ step, size,
                gpuf_gaussian_get_radius (NARROW_SIGMA * size) +
                    gpuf_gaussian_get_radius (DIRECTION_SIGMA * size) + N_COMBS * comb + 3 };
}

static gint
get_reach (const GpufSettings *settings)
{
  const Pen pen = get_pen (settings);

  return gpuf_grid_get_reach (pen.step, pen.margin);
}

static void
apply (GpufRun *run, const GpufSettings *settings, const GpufTile *tile)
{
  const Pen      pen  = get_pen (settings);
  const GpufGrid luma = gpuf_grid_new (run, tile, pen.step, pen.margin, 1);

  GpufLineArgs args = {
    .plain     = gpuf_plain_over (luma.width, luma.height, 80.0f * (gfloat) (pen.step * pen.step)),
    .tile      = *tile,
    .narrow    = luma,
    .size      = (gfloat) pen.size,
    .spacing   = (gfloat) (SPACING * pen.size),
    .threshold = (gfloat) (0.003 * pow (4.0, 1.0 - 2.0 * gpuf_number (settings, DETAIL))),
  };

  args.plain.format = tile->dst.format;
  GPUF_PLAIN_LAUNCH (run, "line-art", "gather", gpuf_line_gather_cpu, &args);

  args.narrow    = gpuf_grid_blur (run, &luma, NARROW_SIGMA * pen.size);
  args.wide      = gpuf_grid_blur (run, &args.narrow, WIDE_SIGMA * pen.size);
  args.darkness  = luma;
  args.direction = gpuf_grid_new_like (run, &luma, GPUF_LINE_PLANES);
  args.plain     = gpuf_plain_over (luma.width, luma.height, 150);
  GPUF_PLAIN_LAUNCH (run, "line-art", "differ", gpuf_line_differ_cpu, &args);

  args.direction = gpuf_grid_blur (run, &args.direction, DIRECTION_SIGMA * pen.size);
  args.combed    = args.wide;
  args.plain     = gpuf_plain_over (luma.width, luma.height, 800);
  for (gint i = 0; i < N_COMBS; i++)
    {
      const GpufGrid used = args.darkness;

      args.thinning = i == 0 ? GPUF_LINE_THINNING : 0.0f;
      GPUF_PLAIN_LAUNCH (run, "line-art", "comb", gpuf_line_comb_cpu, &args);
      args.darkness = args.combed;
      args.combed   = used;
    }

  args.plain = gpuf_plain (&tile->dst, 300);
  GPUF_PLAIN_LAUNCH (run, "line-art", "finish", gpuf_line_finish_cpu, &args);
}

static const GpufSuppliedPreset presets[] = {
  { N_ ("Fine pen"), "size=0.9 detail=0.45" },
  { N_ ("Bold ink"), "size=2 detail=0.45" },
  { N_ ("Detailed sketch"), "size=1.2 detail=0.65" },
  { NULL, NULL },
};

const GpufFilter gpuf_line_art_filter = {
  .name       = "line-art",
  .title      = N_ ("Line Art"),
  .menu_label = N_ ("Line A_rt..."),
  .blurb      = N_ ("Turn a photo into an ink drawing"),
  .known_as   = N_ ("Sketch, Photocopy, Stamp, Ink Outlines, Cartoon, Coloring Page"),
  .task       = GPUF_TASK_EDGES,
  .help    = N_ ("Draws smooth, antialiased lines along the dark side of each edge, which keep a "
                    "face's likeness."),
  .alpha   = GPUF_ALPHA_OVER_WHITE,
  .method  = &(const GpufMethod){ .survey = survey, .get_reach = get_reach, .apply = apply },
  .presets = presets,
  GPUF_OWN_PARAMS (params),
};
