/* Bands run side by side, each starting from the totals of those above it. */

#include "gpu/core/cpu.h"
#include "gpu/filters/integral-image/integral-image.h"

typedef union
{
  guint64 whole;
  gdouble real;
} Sum;

typedef struct
{
  const GpufIntegralArgs *args;
  gint                    band;
  gsize                   samples; /* in a row */
  Sum                    *starts;  /* for each band and table, the row above it */
} Plan;

GPUF_INLINE Sum
add (bool real, Sum a, Sum b)
{
  return real ? (Sum){ .real = a.real + b.real } : (Sum){ .whole = a.whole + b.whole };
}

GPUF_INLINE Sum
get_term (GpufType type, const guint8 *row, gsize i, gint table)
{
  const guint32 bits = gpuf_get_bits (type, row, (gssize) i);
  const gdouble real = gpuf_integral_real (type, bits);

  if (gpuf_integral_is_real (type))
    return (Sum){ .real = table == GPUF_TABLE_SUMS ? real : real * real };
  return (Sum){ .whole = table == GPUF_TABLE_SUMS ? bits : bits * bits };
}

static Sum *
get_start (const Plan *plan, gint band, gint table)
{
  return plan->starts + ((gsize) band * GPUF_N_TABLES + (gsize) table) * plan->samples;
}

#define SPECIALIZE(format, ...)                                                                    \
  ((format).type == GPUF_TYPE_U32                                                                  \
       ? GPUF_SPECIALIZE_CHANNELS (GPUF_TYPE_U32, (format).channels, __VA_ARGS__)                  \
       : GPUF_SPECIALIZE (format, __VA_ARGS__))

/* Leaves the band's own last row where the next band starts. */
GPUF_INLINE void
total_rows (GpufFormat format, const Plan *plan, const GpufRect *block)
{
  const bool  real    = gpuf_integral_is_real (format.type);
  const gsize samples = plan->samples;
  Sum        *sums    = get_start (plan, block->y / plan->band + 1, GPUF_TABLE_SUMS);
  Sum        *squares = sums + samples;

  memset (sums, 0, sizeof (Sum) * GPUF_N_TABLES * samples);
  for (gint y = block->y; y < block->y + block->height; y++)
    {
      const guint8 *row = gpuf_row (&plan->args->src, y);

      GPUF_VECTORIZE
      for (gsize i = 0; i < samples; i++)
        {
          sums[i]    = add (real, sums[i], get_term (format.type, row, i, GPUF_TABLE_SUMS));
          squares[i] = add (real, squares[i], get_term (format.type, row, i, GPUF_TABLE_SQUARES));
        }
    }

  for (gsize i = (gsize) format.channels; i < samples; i++)
    {
      sums[i]    = add (real, sums[i], sums[i - (gsize) format.channels]);
      squares[i] = add (real, squares[i], squares[i - (gsize) format.channels]);
    }
}

static void
total_band (gconstpointer data, const GpufRect *block, G_GNUC_UNUSED guint8 *scratch)
{
  const Plan *plan = data;

  SPECIALIZE (plan->args->src.format, total_rows, plan, block);
}

/* Its block is some samples of every band. */
static void
carry_down (gconstpointer data, const GpufRect *block, G_GNUC_UNUSED guint8 *scratch)
{
  const Plan *plan = data;
  const bool  real = gpuf_integral_is_real (plan->args->src.format.type);

  for (gint table = 0; table < GPUF_N_TABLES; table++)
    for (gint band = 0; band < block->height; band++)
      {
        const Sum *above = band > 0 ? get_start (plan, band - 1, table)
                                    : (const Sum *) plan->args->above[table].pixels;
        Sum       *start = get_start (plan, band, table);

        for (gint i = block->x; i < block->x + block->width; i++)
          start[i] = band > 0 ? add (real, start[i], above[i]) : above ? above[i] : (Sum){ 0 };
      }
}

GPUF_INLINE void
sum_rows (GpufFormat format, const Plan *plan, const GpufRect *block)
{
  const bool  real    = gpuf_integral_is_real (format.type);
  const gsize samples = plan->samples;
  const Sum  *above[GPUF_N_TABLES];

  for (gint table = 0; table < GPUF_N_TABLES; table++)
    above[table] = get_start (plan, block->y / plan->band, table);

  for (gint y = block->y; y < block->y + block->height; y++)
    {
      const guint8 *row                     = gpuf_row (&plan->args->src, y);
      Sum           along[GPUF_N_TABLES][4] = { 0 };
      Sum          *out[GPUF_N_TABLES];

      for (gint table = 0; table < GPUF_N_TABLES; table++)
        out[table] = (Sum *) gpuf_row (&plan->args->tables[table], y);

      for (gsize first = 0; first < samples; first += (gsize) format.channels)
        {
          GPUF_UNROLL
          for (gint k = 0; k < GPUF_N_TABLES * format.channels; k++)
            {
              const gint  table = k / format.channels, c = k % format.channels;
              const gsize i = first + (gsize) c;

              along[table][c] = add (real, along[table][c], get_term (format.type, row, i, table));
              out[table][i]   = add (real, above[table][i], along[table][c]);
            }
        }

      for (gint table = 0; table < GPUF_N_TABLES; table++)
        above[table] = out[table];
    }
}

static void
sum_band (gconstpointer data, const GpufRect *block, G_GNUC_UNUSED guint8 *scratch)
{
  const Plan *plan = data;

  SPECIALIZE (plan->args->src.format, sum_rows, plan, block);
}

void
GPUF_CPU (gpuf_integral_cpu) (GpufRun *run, const GpufIntegralArgs *args)
{
  const GpufImage *src      = &args->src;
  const gint       channels = src->format.channels;
  const gint       samples  = src->width * channels;
  const gint       band     = MAX (gpuf_div_up (src->height, gpuf_cpu_get_threads ()), 16);
  const gint       bands    = gpuf_div_up (src->height, band);

  const Plan plan = {
    .args    = args,
    .band    = band,
    .samples = (gsize) samples,
    .starts  = (Sum *) gpuf_run_alloc (run, sizeof (Sum) * GPUF_N_TABLES * (gsize) samples *
                                                (gsize) bands),
  };
  const GpufCpuStep totals = { total_band, &plan, src->width, (bands - 1) * band,
                               src->width, band,  0,          0.4 * channels };
  const GpufCpuStep carry  = { carry_down, &plan, samples, bands, 1024, bands, 0, 2.0 };
  const GpufCpuStep sums   = { sum_band,   &plan, src->width, src->height,
                               src->width, band,  0,          2.0 * channels };

  if (bands > 1)
    gpuf_cpu_run (run, &totals);
  gpuf_cpu_run (run, &carry);
  gpuf_cpu_run (run, &sums);
}
