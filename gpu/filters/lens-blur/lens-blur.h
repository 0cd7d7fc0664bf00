/* The weighted mean of linear light over a disc or a polygon.
 *
 * Each row holds running sums, so a row of the shape costs one subtraction, and the whole grows
 * only with the radius. The sums are 64-bit integers that may wrap: their differences are exact,
 * and so the same in every tile.
 */

#pragma once

#include "gpu/primitives/grid/grid.h"

/* A "term" is what a pixel adds to a sum: each colour times the weight, then the weight. With alpha
 * there follow alpha times the pixel's share, and that share.
 */
#define GPUF_LENS_MOST_TERMS 6

/* What a term of 1 counts as. With the largest light, weight and shape, a sum stays below 2^63. */
#define GPUF_LENS_UNIT          0x1p28f
#define GPUF_LENS_LARGEST_LIGHT 1024.0f

/* Highlights count from this brightness on. */
#define GPUF_LENS_HIGHLIGHT 0.55f

/* The share of a pixel that its guide keeps sharp. */
#define GPUF_LENS_SHARP_SHARE 0x1p-16f

/* Two terms' sums, which one instruction loads. */
typedef struct
{
  uint64_t first;
  uint64_t second;
} __attribute__ ((aligned (16))) GpufLensPair;

/* The columns of a shape's row. */
typedef struct
{
  int16_t start;
  int16_t end;
} __attribute__ ((aligned (4))) GpufLensSpan;

typedef struct
{
  GpufPlain plain;
  GpufTile  tile;
  GpufTile  guide;
  GpufTile  selection;
  bool      has_guide;
  bool      has_selection;
  bool      is_linear;
  float     radius;
  float     boost;  /* of a white pixel's weight */
  int       margin; /* of terms and sums, around dst */
  GpufImage terms;  /* floats: for each row of pixels, a row for each term */
  GpufImage sums;   /* likewise a row for each pair, of the pixels before each */
  GpufImage spans;  /* one row: those of radius r start at r * r, less first_span */
  int       first_span;
} GpufLensArgs;

GPUF_INLINE int
gpuf_lens_count_terms (int channels)
{
  return channels + 1 + gpuf_has_alpha (channels);
}

/* The guide's luma, from 0 to 1. Around green, so that white is exactly 1. */
GPUF_INLINE float
gpuf_lens_get_scale (const GpufLensArgs *args, int x, int y)
{
  float colors[3] = { 0.0f };

  if (! args->has_guide)
    return 1.0f;

  gpuf_read_guide (&args->guide, x, y, colors);
  return gpuf_clamp (
      colors[1] + 0.299f * (colors[0] - colors[1]) + 0.114f * (colors[2] - colors[1]), 0.0f, 1.0f);
}

GPUF_INLINE bool
gpuf_lens_is_visible (GpufFormat format, const float *samples)
{
  bool is_visible = ! gpuf_has_alpha (format.channels) || samples[format.channels - 1] > 0.0f;

  GPUF_UNROLL
  for (int c = 0; c < gpuf_colors (format.channels); c++)
    is_visible &= format.type != GPUF_TYPE_FLOAT || fabsf (samples[c]) < INFINITY;

  return is_visible;
}

/* (x, y) is in the terms. Sharp and unselected pixels have no share, so they give no glow. */
GPUF_INLINE void
gpuf_lens_weigh (GpufFormat format, const GpufLensArgs *args, int x, int y)
{
  const int colors  = gpuf_colors (format.channels),
            n_terms = gpuf_lens_count_terms (format.channels);
  const int   at_x = x - args->margin, at_y = y - args->margin;
  const float scale      = gpuf_lens_get_scale (args, at_x, at_y);
  float       share      = gpuf_mix (GPUF_LENS_SHARP_SHARE, 1.0f, scale * scale);
  float       samples[4] = { 0.0f }, lights[3] = { 0.0f }, terms[GPUF_LENS_MOST_TERMS] = { 0.0f };

  if (args->has_selection)
    {
      gpuf_read_guide (&args->selection, at_x, at_y, lights);
      share *= lights[0];
    }

  gpuf_read_source (format, &args->tile, at_x, at_y, samples);
  gpuf_get_colors (format, samples, lights);

  if (gpuf_lens_is_visible (format, samples))
    {
      const float cover =
          gpuf_has_alpha (format.channels)
              ? share * gpuf_clamp (samples[colors] / gpuf_white (format.type), 0.0f, 1.0f)
              : share;
      float brightest = 0.0f, glare;

      GPUF_UNROLL
      for (int c = 0; c < colors; c++)
        {
          lights[c] = gpuf_clamp (args->is_linear ? lights[c] : gpuf_tone_to_light (lights[c]),
                                  -GPUF_LENS_LARGEST_LIGHT, GPUF_LENS_LARGEST_LIGHT);
          brightest = lights[c] > brightest ? lights[c] : brightest;
        }

      /* A clipped light was brighter than the file can say. Halfway to luminance spares paint. */
      glare = colors == 1 ? brightest : 0.5f * (brightest + gpuf_luminance (lights));
      glare = gpuf_clamp ((glare - GPUF_LENS_HIGHLIGHT) * (1.0f / (1.0f - GPUF_LENS_HIGHLIGHT)),
                          0.0f, 1.0f);

      terms[colors] = cover * (1.0f + args->boost * scale * (glare * glare) * (glare * glare));
      GPUF_UNROLL
      for (int c = 0; c < colors; c++)
        terms[c] = terms[colors] * lights[c];
      terms[colors + 1] = cover;
    }
  terms[colors + 2] = share;

  GPUF_UNROLL
  for (int i = 0; i < n_terms; i++)
    gpuf_floats_at (&args->terms, y * n_terms + i)[x] = terms[i];
}

/* Before it is summed, each term is spread over its 3 x 3 neighbours, which antialiases the shape.
 * So the outermost pixels have no sums. This spreads down a column; `row` is one of the terms'.
 */
GPUF_INLINE float
gpuf_lens_spread_column (const GpufLensArgs *args, int row, int x)
{
  const int n_terms = gpuf_lens_count_terms (args->tile.dst.format.channels);

  return gpuf_floats_at (&args->terms, row - n_terms)[x] +
         gpuf_floats_at (&args->terms, row + n_terms)[x] +
         6.0f * gpuf_floats_at (&args->terms, row)[x];
}

/* From three such columns, what the middle one adds to its row's sum. */
GPUF_INLINE uint64_t
gpuf_lens_spread_row (float left, float middle, float right)
{
  return (uint64_t) (int64_t) ((left + right + 6.0f * middle) * (GPUF_LENS_UNIT / 64.0f));
}

GPUF_INLINE const GpufLensSpan *
gpuf_lens_get_spans (const GpufLensArgs *args, int radius)
{
  return (const GpufLensSpan *) args->spans.pixels + (radius * radius - args->first_span);
}

/* Of a term with an even index, and the next. (x, y) is in dst. */
GPUF_INLINE const GpufLensPair *
gpuf_lens_get_sums (int n_terms, const GpufLensArgs *args, int term, int x, int y)
{
  return (const GpufLensPair *) gpuf_row (&args->sums, ((y + args->margin) * n_terms + term) / 2) +
         x + args->margin;
}

GPUF_INLINE float
gpuf_lens_share_of_mean (uint64_t total, int area, float share)
{
  return (float) (int64_t) total * (share / (GPUF_LENS_UNIT * (float) area));
}

/* Adds a share of each term's mean over the shape of a whole radius. That of 0 is the pixel. */
GPUF_INLINE void
gpuf_lens_add_means (int n_terms, const GpufLensArgs *args, int x, int y, int radius, float share,
                     float *means)
{
  const GpufLensSpan *spans                        = gpuf_lens_get_spans (args, radius);
  uint64_t            totals[GPUF_LENS_MOST_TERMS] = { 0 };
  int                 area                         = 0;

  if (radius == 0)
    {
      GPUF_UNROLL
      for (int i = 0; i < n_terms; i++)
        means[i] += share * gpuf_floats_at (&args->terms,
                                            (y + args->margin) * n_terms + i)[x + args->margin];
      return;
    }

  for (int row = 0; row <= 2 * radius; row++)
    {
      const GpufLensSpan span = spans[row];

      area += span.end - span.start;

      GPUF_UNROLL
      for (int i = 0; i < n_terms; i += 2)
        {
          const GpufLensPair *sums  = gpuf_lens_get_sums (n_terms, args, i, x, y - radius + row);
          const GpufLensPair  start = sums[span.start], end = sums[span.end];

          totals[i] += end.first - start.first;
          totals[i + 1] += end.second - start.second;
        }
    }

  GPUF_UNROLL
  for (int i = 0; i < n_terms; i++)
    means[i] += gpuf_lens_share_of_mean (totals[i], area, share);
}

/* What has no weight stays as it is. */
GPUF_INLINE void
gpuf_lens_write (GpufFormat format, const GpufLensArgs *args, int x, int y, const float *means)
{
  const int   colors     = gpuf_colors (format.channels);
  const float white      = gpuf_white (format.type);
  float       samples[4] = { 0.0f };

  gpuf_read_source (format, &args->tile, x, y, samples);

  if (means[colors] > 0.0f)
    {
      GPUF_UNROLL
      for (int c = 0; c < colors; c++)
        {
          const float light = means[c] / means[colors];

          samples[c] = gpuf_settle (white * (args->is_linear ? light : gpuf_light_to_tone (light)),
                                    samples[c]);
        }
    }

  if (gpuf_has_alpha (format.channels) && means[colors + 2] > 0.0f)
    samples[colors] = gpuf_settle (white * means[colors + 1] / means[colors + 2], samples[colors]);

  gpuf_write_result (format, &args->tile, x, y, samples);
}

/* A radius between two whole ones blends their means. */
GPUF_INLINE void
gpuf_lens_finish (GpufFormat format, const GpufLensArgs *args, int x, int y)
{
  const float radius                      = args->radius * gpuf_lens_get_scale (args, x, y);
  const int   whole                       = (int) radius;
  const float beyond                      = radius - (float) whole;
  float       means[GPUF_LENS_MOST_TERMS] = { 0.0f };

  for (int i = 0; radius > 0.0f && i < (beyond > 0.0f ? 2 : 1); i++)
    gpuf_lens_add_means (gpuf_lens_count_terms (format.channels), args, x, y, whole + i,
                         i == 0 ? 1.0f - beyond : beyond, means);

  gpuf_lens_write (format, args, x, y, means);
}

/* On the GPU, a block's pixels. Their rows of sums overlap, and so are found in its cache. */
#define GPUF_LENS_BLOCK_ROWS (GPUF_BLOCK / GPUF_WARP)

#ifndef __cplusplus
#include "gpu/core/cpu.h"

GPUF_CPU_DECLARE (gpuf_lens_weigh_cpu, (GpufRun * run, const GpufLensArgs *args));
GPUF_CPU_DECLARE (gpuf_lens_sum_cpu, (GpufRun * run, const GpufLensArgs *args));
GPUF_CPU_DECLARE (gpuf_lens_finish_cpu, (GpufRun * run, const GpufLensArgs *args));
#endif
