/* Each colour is opened by a 3×3 square, which takes off the peaks of its noise, and then closed,
 * which fills in the ink. What is left is the bare paper, and the layer is divided by it. Neither
 * step moves or softens the edge of a shadow.
 */

#pragma once

#include "gpu/filters/clean-scan/closing-words.h"

#define GPUF_CLEAN_SCAN_OPENING_REACH 2

/* The side of the square that a GPU block opens. With its margins it is two warps wide. */
#define GPUF_CLEAN_SCAN_SQUARE 60

/* Opens as many colours as fit in a word. The tile's dst is those words. */
typedef struct
{
  GpufTile tile;
  int      first_color;
} GpufCleanScanOpenArgs;

/* Goes from 0 to 1 as a value rises from one bound to another. */
typedef struct
{
  float from;
  float to;
  float slope;
} GpufRamp;

typedef struct
{
  GpufTile  tile;
  GpufImage paper[3]; /* words, over dst */

  /* What is too dark or too colourful to be paper is not divided. These go by its brightest colour,
   * and by its darkest over its brightest.
   */
  GpufRamp brightness;
  GpufRamp paleness;

  float black;
  float stretch;
  bool  keep_color;
} GpufCleanScanArgs;

/* A sample that is hidden, negative or not finite is black, and so never passes for paper. */
GPUF_INLINE uint32_t
gpuf_clean_scan_pack (GpufFormat format, const uint8_t *row, ptrdiff_t x, int first_color)
{
  const int       per_word = gpuf_word_format (format.type).channels;
  const int       colors   = gpuf_colors (format.channels);
  const ptrdiff_t first    = x * format.channels;
  uint32_t        word     = 0;

  GPUF_UNROLL
  for (int i = 0; i < gpuf_min (per_word, colors); i++)
    word |= gpuf_get_bits (format.type, row, first + gpuf_min (first_color + i, colors - 1))
            << (32 / per_word * i);

  if (format.type == GPUF_TYPE_FLOAT)
    word = word < gpuf_float_bits (INFINITY) ? word : 0;
  if (gpuf_has_alpha (format.channels))
    word = gpuf_get_sample (format.type, row, first + colors) > 0.0f ? word : 0;

  return word;
}

GPUF_INLINE float
gpuf_ramp (GpufRamp ramp, float value)
{
  const float height = (value - ramp.from) * ramp.slope;
  const float above  = height > 0.0f ? height : 0.0f;

  return above < 1.0f ? above : 1.0f;
}

/* Takes a word from each image of paper that there is, and changes the pixel's samples. */
GPUF_INLINE void
gpuf_clean_scan_divide (GpufFormat format, const GpufCleanScanArgs *args, const uint32_t *words,
                        uint32_t *pixel)
{
  const int  per_word = gpuf_word_format (format.type).channels;
  const int  colors   = gpuf_colors (format.channels);
  const bool visible  = ! gpuf_has_alpha (format.channels) ||
                       gpuf_decode (format.type, pixel[format.channels - 1]) > 0.0f;
  float paper[3], divided[3], share, least;
  float brightest = args->brightness.from, darkest = INFINITY;

  GPUF_UNROLL
  for (int c = 0; c < colors; c++)
    {
      const int bits = 32 / per_word;

      paper[c]  = gpuf_decode (format.type,
                               words[c / per_word] >> (c % per_word * bits) & ~0u >> (32 - bits));
      brightest = paper[c] > brightest ? paper[c] : brightest;
      darkest   = paper[c] < darkest ? paper[c] : darkest;
    }

  share = gpuf_ramp (args->brightness, brightest);
  if (colors > 1)
    share *= gpuf_ramp (args->paleness, darkest / brightest);
  least = args->paleness.to * brightest;

  GPUF_UNROLL
  for (int c = 0; c < colors; c++)
    divided[c] =
        gpuf_decode (format.type, pixel[c]) *
        (share * gpuf_white (format.type) / (paper[c] > least ? paper[c] : least) + (1.0f - share));

  GPUF_UNROLL
  for (int c = 0; c < colors; c++)
    {
      const float value =
          colors == 1
              ? divided[0]
              : gpuf_select (args->keep_color, divided[c],
                             0.299f * divided[0] + 0.587f * divided[1] + 0.114f * divided[2]);
      const uint32_t result = gpuf_encode (format.type, (value - args->black) * args->stretch);

      pixel[c] = visible ? result : pixel[c];
    }
}

/* How many images of words hold the colours. */
GPUF_INLINE int
gpuf_clean_scan_count_words (GpufFormat format)
{
  return gpuf_div_up (gpuf_colors (format.channels), gpuf_word_format (format.type).channels);
}

#ifndef __cplusplus
#include "gpu/core/cpu.h"

GPUF_CPU_DECLARE (gpuf_clean_scan_open_cpu, (GpufRun * run, const GpufCleanScanOpenArgs *args));
GPUF_CPU_DECLARE (gpuf_clean_scan_divide_cpu, (GpufRun * run, const GpufCleanScanArgs *args));
#endif
