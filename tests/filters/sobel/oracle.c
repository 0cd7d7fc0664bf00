#include "tests/oracle/oracle-filter.h"

static const OracleParam params[] = {
  { .name = "component", .choices = "magnitude|x|y|signed-x|signed-y" },
  { .name = "gain", .minimum = 0, .maximum = 1000, .default_value = 0.25 },
  { .name = "grayscale", .choices = ORACLE_BOOLEAN },
  { 0 },
};

typedef struct
{
  OracleResult  *result;
  const gdouble *magnitudes;
  const gdouble *plane;
  gint           channel;
} Sobel;

static void
sobel_row (gint y, gpointer data)
{
  const Sobel   *sobel     = data;
  OracleResult  *result    = sobel->result;
  const gchar   *component = oracle_text (result, "component");
  const gboolean is_length = g_str_equal (component, "magnitude");
  const gboolean is_signed = g_str_has_prefix (component, "signed-");
  const gboolean is_x      = g_str_has_suffix (component, "x");
  const gdouble  gain      = oracle_number (result, "gain");
  const gdouble  middle    = oracle_white (result->source.format.type) / 2.0;

  for (gint x = 0; x < result->source.width; x++)
    {
      const gsize          pixel    = oracle_pixel (result, x, y);
      const OracleGradient gradient = oracle_plane_sobel (result, sobel->plane, x, y);
      gdouble              g        = is_x ? gradient.x : gradient.y;

      if (is_length)
        g = sqrt (gradient.x * gradient.x + gradient.y * gradient.y);

      oracle_expect (result, pixel, sobel->channel, is_signed ? middle + gain * g : gain * fabs (g),
                     oracle_tolerance (result, sobel->magnitudes[pixel], gain));
    }
}

static void
compute (OracleResult *result)
{
  const gint          colors     = oracle_image_colors (&result->source);
  const gboolean      of_luma    = colors == 3 && oracle_is (result, "grayscale", "true");
  g_autofree gdouble *magnitudes = oracle_window_magnitudes (result, 1);

  for (gint c = 0; c < colors; c++)
    {
      g_autofree gdouble *plane = oracle_plane_over_white (result, of_luma ? ORACLE_LUMA : c);
      Sobel               sobel = { result, magnitudes, plane, c };

      oracle_for_each_line (result->source.height, sobel_row, &sobel);
    }
}

const OracleFilter oracle_sobel = {
  .name        = "sobel",
  .params      = params,
  .keeps_alpha = TRUE,
  .compute     = compute,
};
