/* Numbers a channel's values in order, and keeps a tally of the numbers in the window. */

#include "tests/oracle/oracle-filter.h"

#include <stdlib.h>

#define TRANSPARENT (-1)
#define BAND        32

/* The tally counts single numbers, and runs of 64 and of 4096, to find a rank in few steps. */
#define LEVELS     3
#define LEVEL_BITS 6

static const OracleParam params[] = {
  { .name = "radius", .minimum = 1, .maximum = 100, .default_value = 3 },
  { .name = "window", .choices = "disc|square" },
  { .name = "percentile", .minimum = 0, .maximum = 100, .default_value = 50 },
  { .name = "threshold", .minimum = 0, .maximum = 255, .default_value = 0 },
  { 0 },
};

typedef struct
{
  gdouble value;
  gsize   pixel;
} Sample;

typedef struct
{
  OracleResult *result;
  gint          radius;
  gint         *half_widths; /* of the window's rows, from the top */
  gdouble       percentile;
  gdouble       threshold;
  gint          channel;
  gdouble      *values; /* by number */
  gint          n_values;
  gint         *numbers; /* of the region and a radius around it */
  gsize         pitch;
} Median;

typedef struct
{
  gint *counts[LEVELS];
  gint  total;
} Tally;

static gint
compare_samples (gconstpointer first, gconstpointer second)
{
  const gdouble a = ((const Sample *) first)->value, b = ((const Sample *) second)->value;

  if (isnan (a) || isnan (b))
    return (isnan (a) != 0) - (isnan (b) != 0);
  return (a > b) - (a < b);
}

/* Returns the plane of numbers. 8 and 16-bit values are their own. */
static gint *
number_values (Median *median)
{
  const OracleImage *source   = &median->result->source;
  const gsize        n_pixels = oracle_n_pixels (median->result);
  const gboolean     shallow  = oracle_image_is_shallow (source);
  g_autofree Sample *samples  = g_new (Sample, n_pixels);
  gint              *numbers  = g_new (gint, n_pixels);

  for (gsize i = 0; i < n_pixels; i++)
    samples[i] = (Sample){ oracle_image_sample (source, (gint) (i % source->width),
                                                (gint) (i / source->width), median->channel),
                           i };
  if (! shallow)
    qsort (samples, n_pixels, sizeof *samples, compare_samples);

  median->n_values = shallow ? (gint) oracle_white (source->format.type) + 1 : 0;
  median->values   = g_new (gdouble, shallow ? (gsize) median->n_values : n_pixels);

  for (gsize i = 0; i < n_pixels; i++)
    {
      gint *number = &numbers[samples[i].pixel];

      if (! shallow && (i == 0 || compare_samples (&samples[i - 1], &samples[i]) != 0))
        median->n_values++;
      *number                 = shallow ? (gint) samples[i].value : median->n_values - 1;
      median->values[*number] = samples[i].value;
    }

  for (gint y = 0; y < source->height; y++)
    for (gint x = 0; x < source->width; x++)
      if (oracle_image_alpha (source, x, y) <= 0.0)
        numbers[oracle_pixel (median->result, x, y)] = TRANSPARENT;

  return numbers;
}

static inline void
tally_add (Tally *tally, gint number, gint change)
{
  if (number == TRANSPARENT)
    return;

  tally->counts[0][number] += change;
  tally->counts[1][number >> LEVEL_BITS] += change;
  tally->counts[2][number >> 2 * LEVEL_BITS] += change;
  tally->total += change;
}

static gint
tally_find (const Tally *tally, gint rank)
{
  gint number = 0;

  for (gint level = LEVELS - 1; level >= 0; level--)
    for (number <<= LEVEL_BITS; tally->counts[level][number] <= rank; number++)
      rank -= tally->counts[level][number];

  return number;
}

/* Positions are in the region. */
static const gint *
get_window_row (const Median *median, gint x, gint y, gint row)
{
  return median->numbers + (y + row) * median->pitch + x + median->radius;
}

static void
tally_window (Tally *tally, const Median *median, gint x, gint y, gint change)
{
  for (gint row = 0; row <= 2 * median->radius; row++)
    for (gint dx = -median->half_widths[row]; dx <= median->half_widths[row]; dx++)
      tally_add (tally, get_window_row (median, x, y, row)[dx], change);
}

static void
expect (const Median *median, const Tally *tally, gint x, gint y)
{
  OracleResult *result = median->result;

  /* A percentile such as 0.3 is not quite that in binary, but its halves go up too. */
  const gint    rank  = (gint) floor (median->percentile * (tally->total - 1) / 100.0 + 0.5 + 1e-9);
  const gdouble found = median->values[tally_find (tally, rank)];
  const gdouble before = oracle_image_sample (&result->source, x, y, median->channel);
  const gdouble change = fabs (found - before);

  /* Floats are subtracted as floats. */
  const gboolean in_doubt = ! oracle_type_is_integer (result->source.format.type) &&
                            fabs (change - median->threshold) < 1e-6 * median->threshold;

  oracle_expect (result, oracle_pixel (result, x, y), median->channel,
                 change <= median->threshold ? before : found, in_doubt ? 1.001 * change : 0.0);
}

static void
filter_band (gint band, gpointer data)
{
  const Median   *median = data;
  const GpufRect *region = &median->result->region;
  Tally           tally  = { .total = 0 };

  for (gint level = 0; level < LEVELS; level++)
    tally.counts[level] = g_new0 (gint, (median->n_values >> level * LEVEL_BITS) + 1);

  for (gint y = band * BAND; y < MIN ((band + 1) * BAND, region->height); y++)
    {
      tally_window (&tally, median, 0, y, 1);

      for (gint x = 0; x < region->width; x++)
        {
          for (gint row = 0; x > 0 && row <= 2 * median->radius; row++)
            {
              const gint *middle = get_window_row (median, x, y, row);

              tally_add (&tally, middle[-median->half_widths[row] - 1], -1);
              tally_add (&tally, middle[median->half_widths[row]], 1);
            }
          if (tally.total > 0)
            expect (median, &tally, region->x + x, region->y + y);
        }

      tally_window (&tally, median, region->width - 1, y, -1);
    }

  for (gint level = 0; level < LEVELS; level++)
    g_free (tally.counts[level]);
}

static void
compute (OracleResult *result)
{
  const GpufRect  *region      = &result->region;
  const gint       radius      = (gint) oracle_number (result, "radius");
  const gboolean   is_disc     = oracle_is (result, "window", "disc");
  const gsize      pitch       = (gsize) region->width + 2 * (gsize) radius;
  g_autofree gint *half_widths = g_new (gint, 2 * radius + 1);
  g_autofree gint *numbers     = g_new (gint, (region->height + 2 * radius) * pitch);

  Median median = {
    .result      = result,
    .radius      = radius,
    .half_widths = half_widths,
    .percentile  = oracle_number (result, "percentile"),
    .threshold   = oracle_levels (result, "threshold"),
    .numbers     = numbers,
    .pitch       = pitch,
  };

  for (gint dy = -radius; dy <= radius; dy++)
    for (gint dx = 0; dx <= radius && (! is_disc || dx * dx + dy * dy <= radius * radius); dx++)
      half_widths[dy + radius] = dx;

  for (; median.channel < oracle_image_colors (&result->source); median.channel++)
    {
      g_autofree gint *plane = number_values (&median);

      for (gint y = 0; y < region->height + 2 * radius; y++)
        for (gint x = 0; x < region->width + 2 * radius; x++)
          numbers[y * pitch + x] =
              plane[oracle_pixel (result, region->x + x - radius, region->y + y - radius)];

      oracle_for_each_line ((region->height + BAND - 1) / BAND, filter_band, &median);
      g_free (median.values);
    }
}

const OracleFilter oracle_median = {
  .name              = "median",
  .params            = params,
  .keeps_alpha       = TRUE,
  .keeps_flat_images = TRUE,
  .compute           = compute,
};
