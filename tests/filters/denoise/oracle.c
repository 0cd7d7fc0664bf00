/* Non-local means as the manual defines it. For speed it takes one offset at a time, over bands of
 * rows.
 */

#include "tests/oracle/oracle-filter.h"

#define BAND_ROWS 32

static const OracleParam params[] = {
  { .name = "strength", .minimum = 0.001, .maximum = 100, .default_value = 10 },
  { .name = "patch-radius", .minimum = 1, .maximum = 5, .default_value = 2 },
  { .name = "search-radius", .minimum = 1, .maximum = 20, .default_value = 7 },
  { 0 },
};

typedef struct
{
  gdouble colors[3]; /* zero where there is none */
  gdouble alpha;     /* zero if hidden */
} Pixel;

typedef struct
{
  OracleResult  *result;
  gdouble        sigma;
  gint           patch;
  gint           search;
  gint           reach;
  gint           colors;
  const gdouble *magnitudes;
} Denoise;

/* Rows of the region. The arrays of pixels and cells share a pitch, and have a margin. */
typedef struct
{
  GpufRect rect;
  gssize   pitch;
  Pixel   *pixels;
  gdouble *cells;
  gdouble *spare;
  Pixel   *sums; /* the weighted colours, and the weight */
} Band;

static Pixel
read_pixel (const Denoise *denoise, gint x, gint y)
{
  const OracleImage *source = &denoise->result->source;
  Pixel              pixel  = { 0 };

  x = oracle_border (denoise->result->border, x, source->width);
  y = oracle_border (denoise->result->border, y, source->height);

  if (oracle_image_alpha (source, x, y) > 1e-20)
    {
      pixel.alpha = oracle_image_alpha (source, x, y);
      for (gint c = 0; c < denoise->colors; c++)
        pixel.colors[c] = oracle_image_sample (source, x, y, c);
    }

  return pixel;
}

#define FOR_EACH_CELL(band, margin_x, margin_y, i)                                                 \
  for (gssize y_ = -(margin_y); y_ < (band)->rect.height + (margin_y); y_++)                       \
    for (gssize (i) = y_ * (band)->pitch - (margin_x);                                             \
         (i) < y_ * (band)->pitch + (band)->rect.width + (margin_x); (i)++)

/* Each cell, as far out as the margin, becomes the mean of those around it. */
static void
take_means (const Band *band, gint radius, gint margin)
{
  const gdouble share = 1.0 / ((2 * radius + 1) * (2 * radius + 1));

  FOR_EACH_CELL (band, margin + radius, margin, i)
    {
      gdouble sum = 0.0;

      for (gint dy = -radius; dy <= radius; dy++)
        sum += band->cells[i + dy * band->pitch];
      band->spare[i] = sum;
    }

  FOR_EACH_CELL (band, margin, margin, i)
    {
      gdouble sum = 0.0;

      for (gint dx = -radius; dx <= radius; dx++)
        sum += band->spare[i + dx];
      band->cells[i] = sum * share;
    }
}

static void
add_pixel (Pixel *sum, const Pixel *pixel, gdouble weight)
{
  sum->alpha += weight * pixel->alpha;
  for (gint c = 0; c < 3; c++)
    sum->colors[c] += weight * pixel->alpha * pixel->colors[c];
}

static void
add_offset (const Denoise *denoise, const Band *band, gint dx, gint dy)
{
  const Pixel  *others   = band->pixels + dy * band->pitch + dx;
  const gdouble noise    = 2.0 * denoise->sigma * denoise->sigma;
  const gdouble h        = 0.8 * denoise->sigma;
  const gdouble nearness = 10.0 / (4 + dx * dx + dy * dy);

  FOR_EACH_CELL (band, denoise->patch + 1, denoise->patch + 1, i)
    {
      const Pixel *a = &band->pixels[i], *b = &others[i];
      gdouble      sum = 0.0;

      for (gint c = 0; c < 3; c++)
        sum += (a->colors[c] - b->colors[c]) * (a->colors[c] - b->colors[c]);
      band->cells[i] = a->alpha > 0.0 && b->alpha > 0.0 ? sum / denoise->colors : noise;
    }

  take_means (band, denoise->patch, 1);

  FOR_EACH_CELL (band, 1, 1, i)
    {
      const gdouble excess = (band->cells[i] - noise) / (h * h);

      /* The second case only spares the time that exp() takes to underflow. */
      band->cells[i] = excess <= 0.0 ? 1.0 : excess > 200.0 ? 0.0 : exp (-excess);
    }

  take_means (band, 1, 0);

  FOR_EACH_CELL (band, 0, 0, i)
    {
      add_pixel (&band->sums[i], &others[i], nearness * band->cells[i]);
    }
}

static void
expect_band (const Denoise *denoise, const Band *band)
{
  OracleResult *result = denoise->result;

  for (gint y = 0; y < band->rect.height; y++)
    for (gint x = 0; x < band->rect.width; x++)
      {
        const gsize  pixel = oracle_pixel (result, band->rect.x + x, band->rect.y + y);
        const Pixel *own   = &band->pixels[y * band->pitch + x];
        Pixel        sum   = band->sums[y * band->pitch + x];

        add_pixel (&sum, own, 1.0);
        for (gint c = 0; c < denoise->colors && own->alpha > 0.0; c++)
          oracle_expect (result, pixel, c, sum.colors[c] / sum.alpha,
                         oracle_tolerance (result, denoise->magnitudes[pixel], 1.0));
      }
}

static void
filter_band (gint index, gpointer data)
{
  const Denoise  *denoise = data;
  const GpufRect *region  = &denoise->result->region;
  const gint      reach   = denoise->reach;
  const gint      top     = index * BAND_ROWS;
  const gint      height  = MIN (BAND_ROWS, region->height - top);
  const gssize    pitch   = region->width + 2 * reach;
  const gssize    count   = pitch * (height + 2 * reach);
  const gssize    corner  = reach * pitch + reach;

  g_autofree Pixel   *pixels = g_new0 (Pixel, count);
  g_autofree Pixel   *sums   = g_new0 (Pixel, count);
  g_autofree gdouble *cells  = g_new0 (gdouble, count);
  g_autofree gdouble *spare  = g_new0 (gdouble, count);

  const Band band = {
    .rect   = { region->x, region->y + top, region->width, height },
    .pitch  = pitch,
    .pixels = pixels + corner,
    .cells  = cells + corner,
    .spare  = spare + corner,
    .sums   = sums,
  };

  for (gint y = -reach; y < height + reach; y++)
    for (gint x = -reach; x < region->width + reach; x++)
      band.pixels[y * pitch + x] = read_pixel (denoise, band.rect.x + x, band.rect.y + y);

  for (gint dy = -denoise->search; dy <= denoise->search; dy++)
    for (gint dx = -denoise->search; dx <= denoise->search; dx++)
      if (dx != 0 || dy != 0)
        add_offset (denoise, &band, dx, dy);

  expect_band (denoise, &band);
}

static void
compute (OracleResult *result)
{
  const gint          patch      = (gint) oracle_number (result, "patch-radius");
  const gint          search     = (gint) oracle_number (result, "search-radius");
  g_autofree gdouble *magnitudes = oracle_window_magnitudes (result, search + patch + 1);

  Denoise denoise = {
    .result     = result,
    .sigma      = oracle_levels (result, "strength"),
    .patch      = patch,
    .search     = search,
    .reach      = search + patch + 1,
    .colors     = oracle_image_colors (&result->source),
    .magnitudes = magnitudes,
  };

  oracle_for_each_line ((result->region.height + BAND_ROWS - 1) / BAND_ROWS, filter_band, &denoise);
}

const OracleFilter oracle_denoise = {
  .name              = "denoise",
  .params            = params,
  .keeps_alpha       = TRUE,
  .keeps_flat_images = TRUE,
  .is_costly         = TRUE,
  .compute           = compute,
};
