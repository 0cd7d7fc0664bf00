/* Canny is run three times, with every close comparison made against an edge, as it falls, and
 * for an edge. The first and the last bound what is right.
 */

#include "tests/oracle/oracle-filter.h"

#define TAN_22_5 (13573.0 / 32768.0)
#define TAN_67_5 (TAN_22_5 + 2.0)

static const OracleParam params[] = {
  { .name = "sigma", .minimum = 0, .maximum = 10, .default_value = 1.4 },
  { .name = "low", .minimum = 0, .maximum = 2040, .default_value = 20 },
  { .name = "high", .minimum = 0, .maximum = 2040, .default_value = 60 },
  { .name = "norm", .choices = "l2|l1" },
  { .name = "invert", .choices = ORACLE_BOOLEAN },
  { 0 },
};

typedef enum
{
  LEAN_AGAINST = -1,
  LEAN_NOWHERE,
  LEAN_FOR
} Lean;

typedef enum
{
  MARK_NONE,
  MARK_WEAK,
  MARK_STRONG,
  MARK_EDGE
} Mark;

typedef enum
{
  SECTOR_ACROSS,
  SECTOR_DOWN,
  SECTOR_FALLING,
  SECTOR_RISING,
  N_SECTORS
} Sector;

typedef struct
{
  const OracleResult *result;
  const gdouble      *weights; /* centred */
  gint                radius;
  gint                dx;
  gint                dy;
  const gdouble      *from;
  gdouble            *to;
} Blur;

typedef struct
{
  const OracleResult *result;
  gdouble            *planes[3];
  gboolean            is_l1;
  gboolean            exact_gradients;
  gboolean            exact_thresholds;
  gdouble             low;
  gdouble             high;
  const gdouble      *magnitudes;
  gdouble            *strengths;
  Lean                lean;
  guint8             *marks;
} Canny;

static void
blur_row (gint y, gpointer data)
{
  const Blur *blur = data;

  for (gint x = 0; x < blur->result->source.width; x++)
    {
      gdouble sum = 0.0;

      for (gint i = -blur->radius; i <= blur->radius; i++)
        sum += blur->weights[i] *
               blur->from[oracle_pixel (blur->result, x + i * blur->dx, y + i * blur->dy)];

      blur->to[oracle_pixel (blur->result, x, y)] = sum;
    }
}

static void
blur_plane (const OracleResult *result, gdouble *plane, gdouble sigma, gint radius)
{
  g_autofree gdouble *weights = g_new (gdouble, 2 * radius + 1);
  g_autofree gdouble *between = g_new (gdouble, oracle_n_pixels (result));
  Blur                across  = { result, weights + radius, radius, 1, 0, plane, between };
  Blur                down    = { result, weights + radius, radius, 0, 1, between, plane };
  gdouble             total   = 0.0;

  for (gint i = -radius; i <= radius; i++)
    total += weights[radius + i] = exp (-0.5 * (i / sigma) * (i / sigma));
  for (gint i = -radius; i <= radius; i++)
    weights[radius + i] /= total;

  oracle_for_each_line (result->source.height, blur_row, &across);
  oracle_for_each_line (result->source.height, blur_row, &down);
}

static gdouble
strength_of (const Canny *canny, OracleGradient g)
{
  return canny->is_l1 ? fabs (g.x) + fabs (g.y) : sqrt (g.x * g.x + g.y * g.y);
}

static void
strengths_row (gint y, gpointer data)
{
  const Canny *canny = data;

  for (gint x = 0; x < canny->result->source.width; x++)
    {
      gdouble strongest = 0.0;

      for (gint c = 0; c < oracle_image_colors (&canny->result->source); c++)
        strongest =
            fmax (strongest,
                  strength_of (canny, oracle_plane_sobel (canny->result, canny->planes[c], x, y)));

      canny->strengths[oracle_pixel (canny->result, x, y)] = strongest;
    }
}

static gdouble
strength_at (const Canny *canny, gint x, gint y)
{
  if (x < 0 || y < 0 || x >= canny->result->source.width || y >= canny->result->source.height)
    return 0.0;

  return canny->strengths[oracle_pixel (canny->result, x, y)];
}

static gboolean
may_point_to (Sector sector, OracleGradient g, gdouble doubt)
{
  const gdouble  above_low  = fabs (g.y) - TAN_22_5 * fabs (g.x);
  const gdouble  above_high = fabs (g.y) - TAN_67_5 * fabs (g.x);
  const gboolean falls      = (g.x < 0.0) == (g.y < 0.0);

  if (sector == SECTOR_ACROSS)
    return above_low < doubt;
  if (sector == SECTOR_DOWN)
    return above_high > -doubt;

  return above_low >= -doubt && above_high <= doubt &&
         (falls == (sector == SECTOR_FALLING) || fmin (fabs (g.x), fabs (g.y)) < doubt);
}

static gboolean
is_peak (const Canny *canny, gint x, gint y, Sector sector, gdouble bonus)
{
  static const gint steps[N_SECTORS][2] = { { 1, 0 }, { 0, 1 }, { 1, 1 }, { -1, 1 } };
  const gdouble     here                = strength_at (canny, x, y) + bonus;
  const gdouble     before = strength_at (canny, x - steps[sector][0], y - steps[sector][1]);
  const gdouble     after  = strength_at (canny, x + steps[sector][0], y + steps[sector][1]);

  return here > before &&
         (sector == SECTOR_ACROSS || sector == SECTOR_DOWN ? here >= after : here > after);
}

/* Tries every channel that may be the strongest, in every direction that it may have. */
static gboolean
survives_thinning (const Canny *canny, gint x, gint y, gdouble doubt)
{
  gboolean in_some = FALSE;
  gboolean in_all  = TRUE;

  for (gint c = 0; c < oracle_image_colors (&canny->result->source); c++)
    {
      const OracleGradient g = oracle_plane_sobel (canny->result, canny->planes[c], x, y);

      if (strength_of (canny, g) < strength_at (canny, x, y) - doubt)
        continue;

      for (Sector sector = 0; sector < N_SECTORS; sector++)
        if (may_point_to (sector, g, doubt))
          {
            const gboolean peak = is_peak (canny, x, y, sector, canny->lean * doubt);

            in_some = in_some || peak;
            in_all  = in_all && peak;
          }

      if (doubt == 0.0)
        break;
    }

  return canny->lean == LEAN_AGAINST ? in_all : in_some;
}

static Mark
mark_pixel (const Canny *canny, gint x, gint y)
{
  const gdouble magnitude = canny->magnitudes[oracle_pixel (canny->result, x, y)];
  const gdouble doubt     = canny->lean == LEAN_NOWHERE ? 0.0 : oracle_doubt (magnitude);
  gdouble       strength  = strength_at (canny, x, y);

  if (isinf (magnitude))
    return canny->lean == LEAN_FOR ? MARK_STRONG : MARK_NONE;

  if (! canny->exact_thresholds)
    strength += canny->lean * doubt;

  if (strength <= canny->low ||
      ! survives_thinning (canny, x, y, canny->exact_gradients ? 0.0 : doubt))
    return MARK_NONE;

  return strength > canny->high ? MARK_STRONG : MARK_WEAK;
}

static void
marks_row (gint y, gpointer data)
{
  const Canny *canny = data;

  for (gint x = 0; x < canny->result->source.width; x++)
    canny->marks[oracle_pixel (canny->result, x, y)] = mark_pixel (canny, x, y);
}

static void
follow_chains (const OracleResult *result, guint8 *marks)
{
  const gint        width   = result->source.width;
  g_autofree gsize *pending = g_new (gsize, oracle_n_pixels (result));
  gsize             count   = 0;

  for (gsize i = 0; i < oracle_n_pixels (result); i++)
    if (marks[i] == MARK_STRONG)
      {
        marks[i]         = MARK_EDGE;
        pending[count++] = i;
      }

  while (count > 0)
    {
      const gsize pixel = pending[--count];
      const gint  x     = (gint) (pixel % width);
      const gint  y     = (gint) (pixel / width);

      for (gint v = MAX (y - 1, 0); v <= MIN (y + 1, result->source.height - 1); v++)
        for (gint u = MAX (x - 1, 0); u <= MIN (x + 1, width - 1); u++)
          if (marks[oracle_pixel (result, u, v)] == MARK_WEAK)
            {
              pending[count]          = oracle_pixel (result, u, v);
              marks[pending[count++]] = MARK_EDGE;
            }
    }
}

static guint8 *
find_edges (Canny *canny, Lean lean)
{
  canny->lean  = lean;
  canny->marks = g_new (guint8, oracle_n_pixels (canny->result));

  oracle_for_each_line (canny->result->source.height, marks_row, canny);
  follow_chains (canny->result, canny->marks);

  return g_steal_pointer (&canny->marks);
}

static void
expect_edges (OracleResult *result, Canny *canny)
{
  const gboolean     invert = oracle_is (result, "invert", "true");
  g_autofree guint8 *fewest = find_edges (canny, LEAN_AGAINST);
  g_autofree guint8 *edges  = find_edges (canny, LEAN_NOWHERE);
  g_autofree guint8 *most   = find_edges (canny, LEAN_FOR);

  for (gsize i = 0; i < oracle_n_pixels (result); i++)
    oracle_expect_white (result, i, (edges[i] == MARK_EDGE) != invert,
                         (fewest[i] == MARK_EDGE) != (most[i] == MARK_EDGE));
}

static void
compute (OracleResult *result)
{
  const OracleImage  *source     = &result->source;
  const gdouble       sigma      = oracle_number (result, "sigma");
  const gint          radius     = (gint) ceil (4.0 * sigma);
  g_autofree gdouble *magnitudes = oracle_window_magnitudes (result, radius + 2);
  g_autofree gdouble *strengths  = g_new (gdouble, oracle_n_pixels (result));
  Canny               canny      = {
                       .result = result,
                       .is_l1  = oracle_is (result, "norm", "l1"),
                       .low    = fmin (oracle_levels (result, "low"), oracle_levels (result, "high")),
                       .high   = fmax (oracle_levels (result, "low"), oracle_levels (result, "high")),
                       .magnitudes = magnitudes,
                       .strengths  = strengths,
  };

  canny.exact_gradients =
      sigma == 0.0 && source->format.type == GPUF_TYPE_U8 && oracle_image_is_opaque (source);
  canny.exact_thresholds =
      canny.exact_gradients && canny.low == floor (canny.low) && canny.high == floor (canny.high);

  for (gint c = 0; c < oracle_image_colors (source); c++)
    {
      canny.planes[c] = oracle_plane_over_white (result, c);
      if (radius > 0)
        blur_plane (result, canny.planes[c], sigma, radius);
    }

  oracle_for_each_line (source->height, strengths_row, &canny);
  expect_edges (result, &canny);

  for (gsize c = 0; c < G_N_ELEMENTS (canny.planes); c++)
    g_free (canny.planes[c]);
}

const OracleFilter oracle_canny = {
  .name            = "canny",
  .params          = params,
  .keeps_alpha     = TRUE,
  .black_and_white = TRUE,
  .compute         = compute,
};
