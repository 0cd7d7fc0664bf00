#include "tests/filters/bilateral/oracle-fast.h"

#define BAND_OVERLAP    0.25
#define LEAST_SPREAD    1e-3
#define MANHATTAN_RATIO 2.5
#define LARGEST         1e6
#define FAINTEST        1e-12

/* Grey is a colour whose other two channels are 0. */
typedef struct
{
  gdouble color[3];
  gdouble mass;
} Pixel;

typedef struct
{
  gdouble weight;
  gdouble mean[3];
  gdouble shrink[3][3]; /* (1 + covariance / variance)⁻¹ */
} Cluster;

typedef struct
{
  OracleResult  *result;
  const gdouble *previous;
  GpufRect       area;
  GpufRect       cells;
  Cluster       *clusters;
  gint           colors;
  gint           radius;
  gint           side;
  gint           bands;
  gboolean       is_disc;
  gboolean       is_manhattan;
  gdouble        largest;
  gdouble        sigma_spatial;
  gdouble        sigma_range;
  gdouble        variance; /* of the Gaussian that stands for the range weight */
} Fast;

typedef struct
{
  gint    bands;
  gdouble least_band_width; /* in sigmas */
  gint    cells_to_a_radius;
  gint    exact_radius;
} Grade;

static Grade
get_grade (const OracleResult *result)
{
  const gdouble iterations = oracle_number (result, "iterations");

  if (iterations <= 3)
    return (Grade){ 6, 1.0, 4, 16 };

  return iterations <= 6 ? (Grade){ 16, 0.5, 5, 24 } : (Grade){ 16, 0.5, 10, 32 };
}

gint
oracle_bilateral_fast_radius (const OracleResult *result, gint radius)
{
  const gdouble enough = ceil (3.0 * oracle_number (result, "sigma-spatial"));

  return (gint) fmin (radius, fmax (enough, get_grade (result).exact_radius));
}

gint
oracle_bilateral_fast_side (const OracleResult *result, gint radius)
{
  static const gint sides[] = { 48, 32, 24, 16, 12, 8, 6, 4 };
  const Grade       grade   = get_grade (result);
  gint              side    = sides[0];

  for (gsize i = 0; i < G_N_ELEMENTS (sides); i++)
    if (radius <= grade.cells_to_a_radius * sides[i])
      side = sides[i];

  return radius > grade.exact_radius ? side : 0;
}

static Pixel
read_pixel (const Fast *fast, gint x, gint y)
{
  const gint     channels = fast->result->source.format.channels;
  const gdouble *samples  = fast->previous + oracle_pixel (fast->result, x, y) * channels;
  Pixel          pixel    = { .mass = channels > fast->colors ? samples[fast->colors] : 1.0 };
  gboolean       counts   = pixel.mass >= FAINTEST && pixel.mass <= fast->largest;

  for (gint c = 0; c < fast->colors; c++)
    {
      pixel.color[c] = samples[c];
      counts         = counts && fabs (samples[c]) <= fast->largest;
    }

  return counts ? pixel : (Pixel){ .mass = 0.0 };
}

static gdouble
get_luma (const Fast *fast, const Pixel *pixel)
{
  const gdouble *color = pixel->color;

  return fast->colors == 1 ? color[0] : (299 * color[0] + 587 * color[1] + 114 * color[2]) / 1000;
}

/* How much of a pixel lies above the lower edge of a band. Its place is in bands. */
static gdouble
get_part_above (const Fast *fast, gdouble place, gint band)
{
  const gdouble t = CLAMP ((place - band) / BAND_OVERLAP + 0.5, 0.0, 1.0);

  return band == 0 ? 1.0 : band == fast->bands ? 0.0 : t * t * (3.0 - 2.0 * t);
}

/* Returns the determinant. */
static gdouble
invert (gdouble matrix[3][3], gdouble inverse[3][3])
{
  gdouble determinant = 0.0;

  for (gint i = 0; i < 3; i++)
    for (gint j = 0; j < 3; j++)
      inverse[j][i] = matrix[(i + 1) % 3][(j + 1) % 3] * matrix[(i + 2) % 3][(j + 2) % 3] -
                      matrix[(i + 1) % 3][(j + 2) % 3] * matrix[(i + 2) % 3][(j + 1) % 3];

  for (gint j = 0; j < 3; j++)
    determinant += matrix[0][j] * inverse[j][0];
  for (gint i = 0; i < 9; i++)
    inverse[i / 3][i % 3] /= determinant;

  return determinant;
}

static Cluster
fit_cluster (const Fast *fast, const Pixel *pixels, const gdouble *masses, gint count)
{
  Cluster cluster      = { 0 };
  gdouble spread[3][3] = { { 0.0 } };
  gdouble mass         = 0.0, trace;

  for (gint i = 0; i < count; i++)
    mass += masses[i];
  if (mass == 0.0)
    return cluster;

  for (gint i = 0; i < count; i++)
    for (gint c = 0; c < 3; c++)
      cluster.mean[c] += masses[i] / mass * pixels[i].color[c];

  for (gint i = 0; i < count; i++)
    for (gint a = 0; a < 3 && masses[i] > 0.0; a++)
      for (gint b = 0; b < 3; b++)
        spread[a][b] += masses[i] / mass * (pixels[i].color[a] - cluster.mean[a]) *
                        (pixels[i].color[b] - cluster.mean[b]) / fast->variance;

  trace = spread[0][0] + spread[1][1] + spread[2][2];
  for (gint c = 0; c < 3; c++)
    spread[c][c] += 1.0 + (c < fast->colors ? LEAST_SPREAD * trace : 0.0);

  cluster.weight = mass / sqrt (invert (spread, cluster.shrink));
  return cluster;
}

static Cluster *
get_cell (const Fast *fast, gint column, gint row)
{
  return fast->clusters + ((gsize) row * fast->cells.width + column) * fast->bands;
}

static void
fit_cell (const Fast *fast, gint column, gint row)
{
  const gint          count   = fast->side * fast->side;
  g_autofree Pixel   *pixels  = g_new (Pixel, count);
  g_autofree gdouble *masses  = g_new (gdouble, count);
  gdouble             darkest = 2 * fast->largest, lightest = -darkest, width;

  for (gint i = 0; i < count; i++)
    {
      pixels[i] = read_pixel (fast, (fast->cells.x + column) * fast->side + i % fast->side,
                              (fast->cells.y + row) * fast->side + i / fast->side);
      if (pixels[i].mass > 0.0)
        {
          darkest  = fmin (darkest, get_luma (fast, &pixels[i]));
          lightest = fmax (lightest, get_luma (fast, &pixels[i]));
        }
    }

  width = fmax ((lightest - darkest) / fast->bands,
                get_grade (fast->result).least_band_width * sqrt (fast->variance));

  for (gint band = 0; band < fast->bands; band++)
    {
      for (gint i = 0; i < count; i++)
        {
          const gdouble place = (get_luma (fast, &pixels[i]) - darkest) / width;

          masses[i] = pixels[i].mass *
                      (get_part_above (fast, place, band) - get_part_above (fast, place, band + 1));
        }

      get_cell (fast, column, row)[band] = fit_cluster (fast, pixels, masses, count);
    }
}

static void
fit_row (gint row, gpointer data)
{
  const Fast *fast = data;

  for (gint column = 0; column < fast->cells.width; column++)
    fit_cell (fast, column, row);
}

static gdouble
weigh_cell (const Fast *fast, gdouble dx, gdouble dy)
{
  const gdouble radius = fast->radius, away = dx * dx + dy * dy;
  const gdouble inside =
      fast->is_disc ? CLAMP (0.5 + (radius * radius - away) / (2 * radius * fast->side), 0.0, 1.0)
                    : CLAMP (0.5 + (radius + 0.5 - fabs (dx)) / fast->side, 0.0, 1.0) *
                          CLAMP (0.5 + (radius + 0.5 - fabs (dy)) / fast->side, 0.0, 1.0);

  return inside > 0.0 ? inside * exp (-0.5 * away / (fast->sigma_spatial * fast->sigma_spatial))
                      : 0.0;
}

/* The pull leads to the point of the cluster that counts most. The range weight is taken there, and
 * so is the cluster's own density.
 */
static gdouble
weigh_cluster (const Fast *fast, const Cluster *cluster, const Pixel *own, gdouble *pull)
{
  gdouble squares = 0.0, length = 0.0, off_centre = 0.0;

  for (gint a = 0; a < 3; a++)
    {
      pull[a] = 0.0;
      for (gint b = 0; b < 3; b++)
        pull[a] += cluster->shrink[a][b] * (cluster->mean[b] - own->color[b]);

      squares += pull[a] * pull[a];
      length += fabs (pull[a]);
      off_centre += (cluster->mean[a] - own->color[a] - pull[a]) * pull[a] / fast->variance;
    }

  if (fast->is_manhattan)
    squares = length * length;

  return cluster->weight *
         exp (-0.5 * (squares / (fast->sigma_range * fast->sigma_range) + off_centre));
}

static gint
find_cell (const Fast *fast, gint position)
{
  return (gint) floor ((gdouble) position / fast->side);
}

static void
filter_pixel (const Fast *fast, gint x, gint y)
{
  const Pixel   own     = read_pixel (fast, x, y);
  const gdouble middle  = (fast->side - 1) / 2.0;
  gdouble       sums[3] = { 0.0, 0.0, 0.0 };
  gdouble       total   = own.mass;

  if (own.mass == 0.0)
    return;

  for (gint j = find_cell (fast, y - fast->radius); j <= find_cell (fast, y + fast->radius); j++)
    for (gint i = find_cell (fast, x - fast->radius); i <= find_cell (fast, x + fast->radius); i++)
      {
        const Cluster *cell = get_cell (fast, i - fast->cells.x, j - fast->cells.y);
        const gdouble  spatial =
            weigh_cell (fast, i * fast->side + middle - x, j * fast->side + middle - y);

        for (gint band = 0; band < fast->bands && spatial > 0.0; band++)
          if (cell[band].weight > 0.0)
            {
              gdouble       pull[3];
              const gdouble weight = spatial * weigh_cluster (fast, &cell[band], &own, pull);

              total += weight;
              for (gint c = 0; c < 3; c++)
                sums[c] += weight * pull[c];
            }
      }

  for (gint c = 0; c < fast->colors; c++)
    fast->result
        ->values[oracle_pixel (fast->result, x, y) * fast->result->source.format.channels + c] =
        own.color[c] + sums[c] / total;
}

static void
filter_row (gint line, gpointer data)
{
  const Fast *fast = data;

  for (gint x = 0; x < fast->area.width; x++)
    filter_pixel (fast, fast->area.x + x, fast->area.y + line);
}

void
oracle_bilateral_fast_iterate (OracleResult *result, const gdouble *previous, gint radius,
                               GpufRect area)
{
  const gint colors = oracle_image_colors (&result->source);

  Fast fast = {
    .result        = result,
    .previous      = previous,
    .area          = area,
    .colors        = colors,
    .radius        = radius,
    .side          = oracle_bilateral_fast_side (result, radius),
    .bands         = get_grade (result).bands,
    .is_disc       = oracle_is (result, "window", "disc"),
    .is_manhattan  = oracle_is (result, "distance", "manhattan") && colors > 1,
    .largest       = LARGEST * oracle_white (result->source.format.type),
    .sigma_spatial = oracle_number (result, "sigma-spatial"),
    .sigma_range   = oracle_levels (result, "sigma-range"),
  };

  fast.variance = fast.sigma_range * fast.sigma_range / (fast.is_manhattan ? MANHATTAN_RATIO : 1.0);
  fast.cells.x  = find_cell (&fast, area.x - radius);
  fast.cells.y  = find_cell (&fast, area.y - radius);
  fast.cells.width  = find_cell (&fast, area.x + area.width - 1 + radius) + 1 - fast.cells.x;
  fast.cells.height = find_cell (&fast, area.y + area.height - 1 + radius) + 1 - fast.cells.y;
  fast.clusters     = g_new (Cluster, (gsize) fast.cells.width * fast.cells.height * fast.bands);

  oracle_for_each_line (fast.cells.height, fit_row, &fast);
  oracle_for_each_line (area.height, filter_row, &fast);
  g_free (fast.clusters);
}
