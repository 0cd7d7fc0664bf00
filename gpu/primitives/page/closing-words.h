/* What the closing's two backends share. Its pixels are 32-bit words: four 8-bit samples, two
 * 16-bit ones, or a float that is not negative, and so ranks as its bits do.
 */

#pragma once

#ifdef __cplusplus
#include "gpu/core/kernel.cuh"
#else
#include "gpu/core/cpu.h"
#endif

#include "gpu/primitives/passes/slide-layout.h"

/* One step down the columns of an image. */
typedef struct
{
  GpufImage  in;
  GpufImage  out;
  int        first; /* the row of in at which the first window starts; it may lie beyond the edge */
  int        length; /* of a window */
  GpufBorder border;
  uint8_t   *dilated; /* memory for the kernels alone */
  uint8_t   *totals;
} GpufClosingArgs;

typedef struct
{
  GpufSlide slide;
  GpufImage in;
  GpufImage out;
} GpufClosingPassArgs;

GPUF_INLINE GpufFormat
gpuf_word_format (GpufType type)
{
  return gpuf_format (type, 4 / gpuf_type_size (type));
}

#ifdef __cplusplus
/* The greater or lesser of each sample. */
template <GpufType kType, bool kGreater>
static GPUF_DEVICE uint32_t
gpuf_word_extreme (uint32_t a, uint32_t b)
{
  if (kType == GPUF_TYPE_U8)
    return kGreater ? __vmaxu4 (a, b) : __vminu4 (a, b);
  if (kType == GPUF_TYPE_U16)
    return kGreater ? __vmaxu2 (a, b) : __vminu2 (a, b);
  return (a > b) == kGreater ? a : b;
}
#else
/* The same for rows of words. The output may be an input, or start before it. */
GPUF_INLINE void
gpuf_words_extreme (GpufType type, bool greater, const uint8_t *a, const uint8_t *b, int count,
                    uint8_t *out)
{
  GPUF_VECTORIZE
  for (ptrdiff_t i = 0; i < count * (ptrdiff_t) gpuf_word_format (type).channels; i++)
    {
      const uint32_t one = gpuf_get_bits (type, a, i), other = gpuf_get_bits (type, b, i);

      gpuf_put_bits (type, out, i, greater ? MAX (one, other) : MIN (one, other));
    }
}

/* Closes the columns of in, and makes them the rows of out. */
GPUF_CPU_DECLARE (gpuf_close_columns_cpu, (GpufRun * run, const GpufClosingArgs *args));
#endif
