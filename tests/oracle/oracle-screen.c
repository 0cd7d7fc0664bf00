#include "tests/oracle/oracle-screen.h"

#include <math.h>

/* Rounding, and a little for tables and float sums. So an 8-bit pixel at 100% must be exact. */
#define TOLERANCE 0.6

gdouble
oracle_srgb_to_light (gdouble value)
{
  return value <= 0.04045 ? value / 12.92 : pow ((value + 0.055) / 1.055, 2.4);
}

static gdouble
light_to_srgb (gdouble light)
{
  return light <= 0.04045 / 12.92 ? light * 12.92 : pow (light, 1 / 2.4) * 1.055 - 0.055;
}

static gdouble
clip (gdouble value)
{
  return isnan (value) ? 0 : CLAMP (value, 0, 1);
}

static gdouble
get_light (const OracleScreen *screen, const OracleImage *image, gint x, gint y, gint channel)
{
  const gdouble value =
      clip (oracle_image_sample (image, x, y, channel) / oracle_white (image->format.type));

  return screen->linear ? value : oracle_srgb_to_light (value);
}

/* Adds a pixel's premultiplied light and its alpha. */
static void
add_pixel (const OracleScreen *screen, gint x, gint y, gdouble area, gdouble *sums)
{
  const OracleImage *before = &screen->before;
  const gint         colors = oracle_image_colors (before);
  const gdouble      white  = oracle_white (before->format.type);

  const gdouble selected =
      screen->coverage ? screen->coverage[(gsize) y * before->width + x] / 65535.0 : 1;
  const OracleImage *alphas = screen->locked & 1U << colors ? before : &screen->after;
  const gdouble      kept   = (1 - selected) * clip (oracle_image_alpha (before, x, y) / white);
  const gdouble      taken  = selected * clip (oracle_image_alpha (alphas, x, y) / white);

  for (gint c = 0; c < 3; c++)
    {
      const gint         channel = MIN (c, colors - 1);
      const OracleImage *after   = screen->locked & 1U << channel ? before : &screen->after;

      sums[c] += area * (kept * get_light (screen, before, x, y, channel) +
                         taken * get_light (screen, after, x, y, channel));
    }
  sums[3] += area * (kept + taken);
}

static gdouble
overlap (gint pixel, gdouble from, gdouble size)
{
  return MAX (MIN (pixel + 1, from + size) - MAX (pixel, from), 0) / size;
}

static gboolean
check_pixel (const OracleScreen *screen, gint x, gint y, guint32 argb, GError **error)
{
  const gdouble width   = (gdouble) screen->before.width / screen->scaled_width;
  const gdouble height  = (gdouble) screen->before.height / screen->scaled_height;
  const gdouble left    = x * width;
  const gdouble top     = y * height;
  const guint   alpha   = argb >> 24;
  gdouble       sums[4] = { 0 };

  for (gint j = (gint) top; j < MIN (top + height, screen->before.height); j++)
    for (gint i = (gint) left; i < MIN (left + width, screen->before.width); i++)
      add_pixel (screen, i, j, overlap (i, left, width) * overlap (j, top, height), sums);

  for (gint c = 3; c >= 0; c--)
    {
      const guint   got  = c == 3 ? alpha : argb >> (16 - 8 * c) & 0xff;
      const gdouble want = c == 3       ? 255 * sums[3]
                           : alpha == 0 ? 0
                                        : alpha * light_to_srgb (sums[c] / sums[3]);

      if (! (fabs (got - want) <= TOLERANCE))
        {
          g_set_error (error, ORACLE_ERROR, ORACLE_ERROR_WRONG,
                       "the preview's %c at %d,%d of %dx%d is %u, not %.2f", "RGBA"[c], x, y,
                       screen -> scaled_width, screen -> scaled_height, got, want);
          return FALSE;
        }
    }

  return TRUE;
}

gboolean
oracle_screen_check (const OracleScreen *screen, const guint32 *pixels, gint row_step,
                     GError **error)
{
  const GpufRect *rect = &screen->rect;

  for (gint y = 0; y < rect->height; y++)
    for (gint x = 0; x < rect->width && (y % row_step == 0 || y == rect->height - 1); x++)
      if (! check_pixel (screen, rect->x + x, rect->y + y, pixels[(gsize) y * rect->width + x],
                         error))
        return FALSE;

  return TRUE;
}
