/* The bare paper of a page. Each colour is opened by a 3×3 square, which takes off the peaks of its
 * noise, and then closed, which fills in the ink. Neither step moves or softens the edge of a
 * shadow.
 */

#pragma once

#include "gpu/primitives/page/closing-words.h"

#define GPUF_PAPER_OPENING_REACH 2

/* The side of the square that a GPU block opens. With its margins it is two warps wide. */
#define GPUF_PAPER_SQUARE 60

/* Opens as many colours as fit in a word. The tile's dst is those words. */
typedef struct
{
  GpufTile tile;
  int      first_color;
} GpufPaperOpenArgs;

/* Images of words, over a tile's dst. */
typedef struct
{
  GpufImage words[3];
} GpufPaper;

/* A sample that is hidden, negative or not finite is black, and so never passes for paper. */
GPUF_INLINE uint32_t
gpuf_paper_pack (GpufFormat format, const uint8_t *row, ptrdiff_t x, int first_color)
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

/* How many images of words hold the colours. */
GPUF_INLINE int
gpuf_paper_count_words (GpufFormat format)
{
  return gpuf_div_up (gpuf_colors (format.channels), gpuf_word_format (format.type).channels);
}

/* With white as 1, and grey in all three. The format is the tile's. */
GPUF_INLINE void
gpuf_paper_read (GpufFormat format, const GpufPaper *paper, int x, int y, float *colors)
{
  const int per_word = gpuf_word_format (format.type).channels, bits = 32 / per_word;

  GPUF_UNROLL
  for (int i = 0; i < 3; i++)
    {
      const int      c    = i % gpuf_colors (format.channels);
      const uint32_t word = ((const uint32_t *) gpuf_row (&paper->words[c / per_word], y))[x];

      colors[i] = gpuf_decode (format.type, word >> (c % per_word * bits) & ~0u >> (32 - bits)) *
                  (1.0f / gpuf_white (format.type));
    }
}

#ifndef __cplusplus
#define GPUF_PAPER_MAX_RADIUS 1500

GPUF_CPU_DECLARE (gpuf_paper_open_cpu, (GpufRun * run, const GpufPaperOpenArgs *args));

/* For a layer of that size. */
gint gpuf_paper_pick_radius (gint width, gint height);

/* Marks up to the radius wide are ink. Its reach is that and the opening's. */
GpufPaper gpuf_paper_find (GpufRun *run, const GpufTile *tile, gint radius);
#endif
