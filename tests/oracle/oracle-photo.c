#include "tests/oracle/oracle-photo.h"

OraclePixel
oracle_read (const OracleImage *image, GpufBorder border, gint x, gint y)
{
  const gdouble white  = oracle_white (image->format.type);
  const gint    colors = oracle_image_colors (image);
  OraclePixel   pixel  = { 0 };

  x = oracle_border (border, x, image->width);
  y = oracle_border (border, y, image->height);

  pixel.alpha      = oracle_image_alpha (image, x, y) / white;
  pixel.is_present = pixel.alpha > 0.0;
  for (gint c = 0; c < 3; c++)
    {
      pixel.colors[c] = c < colors ? oracle_image_sample (image, x, y, c) / white : pixel.colors[0];
      pixel.is_present &= fabs (pixel.colors[c]) <= 64.0;
    }

  return pixel;
}

OraclePixel
oracle_read_guide (const OracleImage *image, GpufBorder border, gint x, gint y)
{
  OraclePixel pixel = oracle_read (image, border, x, y);

  for (gint c = 0; c < 3; c++)
    pixel.colors[c] = fmin (fmax (pixel.colors[c], 0.0), 1.0);

  return pixel;
}

gdouble
oracle_luma (const gdouble *colors)
{
  return (299 * colors[0] + 587 * colors[1] + 114 * colors[2]) / 1000;
}

gdouble
oracle_luminance (const gdouble *lights)
{
  return (2126 * lights[0] + 7152 * lights[1] + 722 * lights[2]) / 10000;
}

gdouble
oracle_tone (gdouble light)
{
  return light <= 0.0031308 ? 12.92 * light : 1.055 * pow (light, 1 / 2.4) - 0.055;
}

gdouble
oracle_light (gdouble tone)
{
  return tone <= 0.04045 ? tone / 12.92 : pow ((tone + 0.055) / 1.055, 2.4);
}

gdouble
oracle_ease (gdouble value)
{
  return value <= 0.0   ? 0.0
         : value >= 1.0 ? 1.0
                        : 3.0 * value * value - 2.0 * value * value * value;
}

GArray *
oracle_survey_patches (const OracleImage *image)
{
  const gint width = MIN (image->width, 32), across = MIN ((image->width + 31) / 32, 12);
  const gint height = MIN (image->height, 32), down = MIN ((image->height + 31) / 32, 12);
  GArray    *patches = g_array_new (FALSE, FALSE, sizeof (GpufRect));

  for (gint j = 0; j < down; j++)
    for (gint i = 0; i < across; i++)
      {
        const GpufRect patch = { (gint) ((image->width - width) * (i + 0.5) / across),
                                 (gint) ((image->height - height) * (j + 0.5) / down), width,
                                 height };

        g_array_append_val (patches, patch);
      }

  return patches;
}

static gint
compare (gconstpointer a, gconstpointer b)
{
  const gdouble difference = *(const gdouble *) a - *(const gdouble *) b;

  return difference < 0.0 ? -1 : difference > 0.0;
}

gdouble
oracle_quantile (GArray *values, gdouble fraction)
{
  g_array_sort (values, compare);
  return g_array_index (values, gdouble, (guint) floor (fraction * (values->len - 1)));
}

void
oracle_expect_colors (OracleResult *result, gint x, gint y, const gdouble *colors, gdouble doubt)
{
  const GpufType type  = result->source.format.type;
  const gdouble  white = oracle_white (type);

  for (gint c = 0; c < oracle_image_colors (&result->source); c++)
    oracle_expect (result, oracle_pixel (result, x, y), c, colors[c] * white,
                   type == GPUF_TYPE_U8 ? ceil (doubt * white) : doubt * white);
}

typedef struct
{
  const GpufRect *rect;
  OraclePlaceFunc func;
  gpointer        data;
} Places;

static void
visit_row (gint row, gpointer data)
{
  const Places *places = data;

  for (gint x = 0; x < places->rect->width; x++)
    places->func (places->rect->x + x, places->rect->y + row, places->data);
}

void
oracle_for_each_place (const GpufRect *rect, OraclePlaceFunc func, gpointer data)
{
  oracle_for_each_line (rect->height, visit_row, &(Places){ rect, func, data });
}

OracleCells *
oracle_cells_new (const OracleImage *image, gint step, gint margin)
{
  const GpufRect rect = { -margin, -margin, (image->width + step - 1) / step + 2 * margin,
                          (image->height + step - 1) / step + 2 * margin };

  return oracle_cells_new_like (&(OracleCells){ rect, step, GPUF_BORDER_CLAMP, NULL });
}

OracleCells *
oracle_cells_new_like (const OracleCells *cells)
{
  OracleCells *fresh = g_memdup2 (cells, sizeof *cells);

  fresh->values = g_new0 (gdouble, (gsize) cells->rect.width * cells->rect.height);
  return fresh;
}

void
oracle_cells_free (OracleCells *cells)
{
  g_free (cells->values);
  g_free (cells);
}

typedef struct
{
  const OracleCells *in;
  const OracleCells *out;
  const gdouble     *heights; /* from the centre outwards */
  gint               radius;
  gboolean           is_down;
} Pass;

static void
blur_cell (gint x, gint y, gpointer data)
{
  const Pass *pass = data;
  gdouble     sum = 0.0, total = 0.0;

  for (gint i = -pass->radius; i <= pass->radius; i++)
    {
      sum += pass->heights[ABS (i)] *
             *oracle_cell (pass->in, pass->is_down ? x : x + i, pass->is_down ? y + i : y);
      total += pass->heights[ABS (i)];
    }

  *oracle_cell (pass->out, x, y) = sum / total;
}

void
oracle_cells_blur (OracleCells *cells, gdouble sigma)
{
  const gint          radius     = (gint) ceil (4.0 * sigma);
  g_autofree gdouble *heights    = g_new (gdouble, radius + 1);
  g_autoptr (OracleCells) across = oracle_cells_new_like (cells);

  for (gint i = 0; i <= radius; i++)
    heights[i] = exp (-i * i / (2.0 * sigma * sigma));

  oracle_for_each_place (&cells->rect, blur_cell, &(Pass){ cells, across, heights, radius, FALSE });
  oracle_for_each_place (&cells->rect, blur_cell, &(Pass){ across, cells, heights, radius, TRUE });
}

gdouble
oracle_cells_between (const OracleCells *cells, gdouble x, gdouble y)
{
  const gint left = (gint) floor (x), top = (gint) floor (y);
  gdouble    sum = 0.0;

  for (gint j = top; j <= top + 1; j++)
    for (gint i = left; i <= left + 1; i++)
      sum += (1.0 - fabs (x - i)) * (1.0 - fabs (y - j)) * *oracle_cell (cells, i, j);

  return sum;
}

gdouble
oracle_cells_locate (const OracleCells *cells, gint pixel)
{
  return (pixel + 0.5) / cells->step - 0.5;
}

gdouble
oracle_cells_under (const OracleCells *cells, gint x, gint y)
{
  return oracle_cells_between (cells, oracle_cells_locate (cells, x),
                               oracle_cells_locate (cells, y));
}

gint
oracle_cells_sample (const OracleCells *cells, gint cell, gint i, gint count)
{
  return cell * cells->step + (gint) floor (cells->step * (i + 0.5) / count);
}
