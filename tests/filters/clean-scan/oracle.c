/* The page divided by its light, as the manual defines that. */

#include "tests/oracle/oracle-page.h"

/* How near a half an 8-bit value must be for either rounding to be right. Quotients of small
 * integers often lie exactly on one, and the stretch magnifies their error.
 */
#define NEAR_TIE 2e-4

static const OracleParam params[] = {
  { .name = "radius", .minimum = 0, .maximum = 1500, .default_value = 0 },
  { .name = "white-point", .minimum = 1, .maximum = 255, .default_value = 235 },
  { .name = "black-point", .minimum = 0, .maximum = 254, .default_value = 0 },
  { .name = "keep-color", .default_value = 1, .choices = ORACLE_BOOLEAN },
  { 0 },
};

/* With white as 1. */
typedef struct
{
  OracleResult *result;
  OraclePage   *page;
  gdouble      *paper[3];
  gboolean      is_page;
  gboolean      is_linear;
  gboolean      to_grey;
  gdouble       white;
  gdouble       black;
  gdouble       dim;
} Cleaning;

static gdouble
encode (const Cleaning *cleaning, gdouble tone)
{
  return cleaning->is_linear ? oracle_light (tone) : tone;
}

static gdouble *
find_paper (const OracleResult *result, gint color)
{
  const gdouble given = oracle_number (result, "radius");
  gdouble      *plane = g_new0 (gdouble, oracle_n_pixels (result));

  for (gint y = 0; y < result->source.height; y++)
    for (gint x = 0; x < result->source.width; x++)
      {
        const OraclePixel pixel = oracle_read (&result->source, result->border, x, y);

        if (pixel.alpha > 0.0 && isfinite (pixel.colors[color]))
          plane[oracle_pixel (result, x, y)] = fmax (pixel.colors[color], 0.0);
      }

  oracle_find_paper (result, plane, given > 0.0 ? (gint) given : oracle_pick_paper_radius (result));
  return plane;
}

/* Returns the black point there. */
static gdouble
find_light (const Cleaning *cleaning, gint x, gint y, gdouble *light)
{
  const gdouble fill = oracle_page_under (cleaning->page, &cleaning->result->source, x, y, light);
  const gdouble darkening = fmin (encode (cleaning, CLAMP (cleaning->page->ink - 0.12, 0.0, 0.45)),
                                  cleaning->white / 2.0);

  for (gint c = 0; c < 3; c++)
    {
      const gdouble paper = cleaning->paper[c][oracle_pixel (cleaning->result, x, y)];

      light[c] = fmax (paper + fill * fmax (encode (cleaning, light[c] / 255.0) - paper, 0.0),
                       encode (cleaning, 3.0 / 255.0));
    }

  return cleaning->black + (1.0 - fill) * fmax (darkening - cleaning->black, 0.0);
}

static void
expect_pixel (gint x, gint y, gpointer data)
{
  const Cleaning   *cleaning = data;
  OracleResult     *result   = cleaning->result;
  const OraclePixel pixel    = oracle_read (&result->source, result->border, x, y);
  const gdouble     unit     = oracle_white (result->source.format.type);
  gdouble           light[3] = { 1.0, 1.0, 1.0 }, magnitude = 1.0;
  const gdouble black   = cleaning->is_page ? find_light (cleaning, x, y, light) : cleaning->black;
  const gdouble stretch = 1.0 / (cleaning->white - black);
  const gdouble grey    = oracle_luma (pixel.colors) / oracle_luma (light);
  const gdouble colorful =
      cleaning->to_grey ? 0.0
                        : oracle_ease (-1.0 + 2.0 * fmin (fmin (light[0], light[1]), light[2]) /
                                                  encode (cleaning, cleaning->dim));

  for (gint c = 0; c < 3; c++)
    magnitude = isfinite (pixel.colors[c])
                    ? fmax (magnitude, fabs (pixel.colors[c]) / fmin (light[c], 1.0))
                    : INFINITY;

  for (gint c = 0; c < (oracle_image_colors (&result->source) == 1 ? 1 : 3) && pixel.alpha > 0.0;
       c++)
    {
      const gdouble share     = colorful * pixel.colors[c] / light[c] + (1.0 - colorful) * grey;
      const gdouble value     = unit * (share - black) * stretch;
      gdouble       tolerance = oracle_tolerance (result, unit * magnitude, stretch);

      /* Any other tolerance than 1 keeps a sample out of the count of unequal ones. */
      if (result->source.format.type == GPUF_TYPE_U8 &&
          fabs (value - floor (value) - 0.5) < NEAR_TIE * stretch)
        tolerance = 1.5;

      oracle_expect (result, oracle_pixel (result, x, y), c, value, tolerance);
    }
}

static void
compute (OracleResult *result)
{
  const gint    colors        = oracle_image_colors (&result->source);
  const gdouble white         = oracle_number (result, "white-point");
  g_autoptr (OraclePage) page = oracle_page_new (result, TRUE);
  const gdouble paper         = fmax (fmax (page->paper[0], page->paper[1]), page->paper[2]);

  Cleaning cleaning = {
    .result    = result,
    .page      = page,
    .is_page   = ! page->is_inverted && (page->has_marks || paper >= 51.0),
    .is_linear = oracle_is (result, "encoding", "linear"),
    .to_grey   = oracle_is (result, "keep-color", "false"),
    .dim       = fmax (48.0, 0.4 * paper) / 255.0,
    .white     = white / 255.0,
    .black     = fmin (oracle_number (result, "black-point"), white - 1.0) / 255.0,
  };

  for (gint c = 0; c < 3; c++)
    cleaning.paper[c] = c < colors ? find_paper (result, c) : cleaning.paper[0];

  oracle_for_each_place (&result->region, expect_pixel, &cleaning);

  for (gint c = 0; c < 3; c++)
    g_free (c < colors ? cleaning.paper[c] : NULL);
}

const OracleFilter oracle_clean_scan = {
  .name        = "clean-scan",
  .params      = params,
  .keeps_alpha = TRUE,
  .compute     = compute,
};
