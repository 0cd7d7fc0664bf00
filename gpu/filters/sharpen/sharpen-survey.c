/* How blurred and how noisy a photo is, from its spectrum.
 *
 * A sharp scene's power falls as a power of the frequency f, and a Gaussian blur multiplies it by
 * exp (-(2 pi sigma f)^2). So its logarithm is linear in log f and f^2, as far as it stands above
 * the noise, and a least-squares fit gives sigma. The patches' powers are added, so the sharpest
 * parts decide, and a blurred background does not.
 */

#include "gpu/filters/sharpen/sharpen.h"
#include "gpu/primitives/pixels/patch.h"

#define SIDE GPUF_SURVEY_SIDE

/* Rings of the cosine transform, by their distance from its corner. The window smears the lowest.
 * Those from SIDE on hold only noise, unless the camera has smoothed that.
 */
#define N_RINGS       42
#define FIRST_FITTED  5
#define FIRST_MIDDLE  10
#define END_OF_MIDDLE 22

/* The usual exponent, and how firmly the fit is held to it. */
#define USUAL_FALL        2.2
#define USUAL_FALL_WEIGHT 0.05

/* No sharp scene's is higher, so the rest is blur. A real lens's is not quite Gaussian, and would
 * otherwise pass for a steep fall.
 */
#define STEEPEST_FALL 2.6

#define LEAST_POWER 1e-10

/* For a layer too small or too transparent to tell, which is also taken to be sharp. */
#define USUAL_NOISE 0.004

#define MOST_BLUR   3.0
#define LEAST_NOISE 0.002
#define MOST_NOISE  0.03

#define MOST_PATCHES (GPUF_SURVEY_PATCHES * GPUF_SURVEY_PATCHES)

typedef struct
{
  gdouble basis[SIDE][SIDE]; /* by position, then frequency; under a Hann window */
  guint8  rings[SIDE][SIDE];
  gint    ring_sizes[N_RINGS + 1]; /* the last takes the far corner */

  gdouble powers[N_RINGS]; /* summed over the patches */
  gdouble middles[MOST_PATCHES];
  gdouble highs[MOST_PATCHES];
  gsize   n_patches;
} Spectrum;

static void
prepare (Spectrum *spectrum)
{
  for (gint f = 0; f < SIDE; f++)
    {
      gdouble squares = 0.0;

      for (gint i = 0; i < SIDE; i++)
        {
          const gdouble angle = G_PI * (i + 0.5) / SIDE;

          spectrum->basis[i][f] = cos (f * angle) * sin (angle) * sin (angle);
          squares += spectrum->basis[i][f] * spectrum->basis[i][f];
          spectrum->rings[i][f] = (guint8) MIN (round (sqrt (i * i + f * f)), N_RINGS);
          spectrum->ring_sizes[spectrum->rings[i][f]]++;
        }
      for (gint i = 0; i < SIDE; i++)
        spectrum->basis[i][f] /= sqrt (squares);
    }
}

/* Transforms each row, and writes it as a column. */
static void
transform_rows (const Spectrum *spectrum, gdouble in[SIDE][SIDE], gdouble out[SIDE][SIDE])
{
  for (gint y = 0; y < SIDE; y++)
    {
      gdouble sums[SIDE] = { 0 };

      for (gint x = 0; x < SIDE; x++)
        for (gint f = 0; f < SIDE; f++)
          sums[f] += in[y][x] * spectrum->basis[x][f];
      for (gint f = 0; f < SIDE; f++)
        out[f][y] = sums[f];
    }
}

/* Near enough to sRGB's curve, and much quicker. */
static gdouble
roughly_light (gdouble tone)
{
  return tone * (0.0125 + tone * (0.6825 + tone * 0.305));
}

/* Luminance around its mean, divided by the curve's slope there, so that it is in tones. */
static void
get_ripples (const GpufPatch *patch, gboolean is_linear, gdouble ripples[SIDE][SIDE])
{
  static const gdouble weights[] = { 0.2126, 0.7152, 0.0722 };
  gdouble              mean      = 0.0, slope;

  for (gint y = 0; y < SIDE; y++)
    for (gint x = 0; x < SIDE; x++)
      {
        gdouble light = 0.0;

        for (gint c = 0; c < 3; c++)
          {
            const gdouble color = CLAMP (patch->colors[y][x][c], 0.0f, 1.0f);

            light += weights[c] * (is_linear ? color : roughly_light (color));
          }
        ripples[y][x] = light;
        mean += light / (SIDE * SIDE);
      }

  slope = 2.275 * pow (mean + 0.003, 0.583);
  for (gint y = 0; y < SIDE; y++)
    for (gint x = 0; x < SIDE; x++)
      ripples[y][x] = (ripples[y][x] - mean) / slope;
}

static gdouble
average (const gdouble *powers, gint first, gint end)
{
  gdouble sum = 0.0;

  for (gint ring = first; ring < end; ring++)
    sum += powers[ring];

  return sum / (end - first);
}

static void
add_patch (Spectrum *spectrum, const GpufPatch *patch, gboolean is_linear)
{
  gdouble values[SIDE][SIDE], turned[SIDE][SIDE], powers[N_RINGS + 1] = { 0 };

  get_ripples (patch, is_linear, values);
  transform_rows (spectrum, values, turned);
  transform_rows (spectrum, turned, values);

  for (gint y = 0; y < SIDE; y++)
    for (gint x = 0; x < SIDE; x++)
      powers[spectrum->rings[y][x]] += values[y][x] * values[y][x];

  for (gint ring = 0; ring < N_RINGS; ring++)
    {
      powers[ring] /= spectrum->ring_sizes[ring];
      spectrum->powers[ring] += powers[ring];
    }

  spectrum->middles[spectrum->n_patches] = average (powers, FIRST_MIDDLE, END_OF_MIDDLE);
  spectrum->highs[spectrum->n_patches++] = average (powers, SIDE, N_RINGS);
}

/* Fits log power = a - b log f - c (2 pi f)^2, and returns c, which is sigma squared. */
static gdouble
fit_variance (const Spectrum *spectrum, gdouble noise)
{
  gdouble system[3][4] = { { 1e-6, 0, 0, 0 },
                           { 0, USUAL_FALL_WEIGHT, 0, USUAL_FALL_WEIGHT * USUAL_FALL },
                           { 0, 0, 1e-6, 0 } };
  gdouble trust        = 1.0, fall;

  for (gint ring = FIRST_FITTED; ring < SIDE; ring++)
    {
      const gdouble power   = spectrum->powers[ring] / (gdouble) spectrum->n_patches + LEAST_POWER;
      const gdouble terms[] = { 1.0, -log (ring), -pow (G_PI * ring / SIDE, 2.0),
                                log (MAX (power - noise, 1e-3 * power)) };

      /* From where it first nears the noise, nothing counts. */
      trust = MIN (trust, pow (MAX (1.0 - 3.0 * noise / power, 0.0), 4.0));
      for (gint i = 0; i < 3; i++)
        for (gint j = 0; j < 4; j++)
          system[i][j] += trust * FIRST_FITTED / ring * terms[i] * terms[j];
    }

  /* Takes a out of the other two equations. */
  for (gint i = 1; i < 3; i++)
    for (gint j = 1; j < 4; j++)
      system[i][j] -= system[0][j] * system[i][0] / system[0][0];

  fall = (system[1][3] * system[2][2] - system[1][2] * system[2][3]) /
         (system[1][1] * system[2][2] - system[1][2] * system[2][1]);

  return (system[2][3] - MIN (fall, STEEPEST_FALL) * system[2][1]) / system[2][2];
}

static gdouble
choose_blur (gdouble variance)
{
  /* Even a sharp photo shows a little blur, which is left alone. The window hides some of a wide
   * one. */
  const gdouble undone = variance - 0.12 * MAX (1.0 - variance, 0.0);

  return MIN (sqrt (MAX (undone, 0.0)) * (0.97 + 0.08 * CLAMP (undone - 1.0, 0.0, 1.0)), MOST_BLUR);
}

void
gpuf_sharpen_survey (const GpufSettings *settings, const GpufSurvey *survey, GpufFindings *findings)
{
  const gboolean is_linear = gpuf_settings_get_encoding (settings) == GPUF_ENCODING_LINEAR;
  Spectrum       spectrum  = { 0 };
  GpufPatch      patch;
  gdouble        high, middle;

  prepare (&spectrum);
  for (gint i = 0; i < gpuf_survey_count_patches (survey); i++)
    {
      gpuf_patch_read (&patch, survey, i);
      if (patch.is_whole && patch.width == SIDE && patch.height == SIDE)
        add_patch (&spectrum, &patch, is_linear);
    }

  findings->numbers[GPUF_SHARPEN_BLUR]  = 0.0;
  findings->numbers[GPUF_SHARPEN_NOISE] = USUAL_NOISE;
  if (spectrum.n_patches == 0)
    return;

  /* The quietest patches show the noise. In the middle rings that may still be texture. */
  high   = gpuf_survey_quantile (spectrum.highs, spectrum.n_patches, 0.25) + LEAST_POWER;
  middle = gpuf_survey_quantile (spectrum.middles, spectrum.n_patches, 0.25);

  findings->numbers[GPUF_SHARPEN_BLUR] = choose_blur (fit_variance (&spectrum, high));
  findings->numbers[GPUF_SHARPEN_NOISE] =
      CLAMP (sqrt (MIN (middle, 25.0 * high)), LEAST_NOISE, MOST_NOISE);
}
