#pragma once

#include "gpu/primitives/window/window-maths.h"

typedef struct
{
  GpufWindow window;
} GpufBoxBlurArgs;

#define GPUF_BOX_BLUR_WINDOW(X)                                                                    \
  X (GPUF_SUM_PIXELS, GpufBoxBlurArgs, gpuf_box_blur_finish, gpuf_box_blur_finish_float)

GPUF_INLINE void
gpuf_box_blur_finish (GpufFormat format, bool wide, const GpufBoxBlurArgs *args,
                      const uint64_t *sums, const uint8_t *original, uint32_t *result)
{
  const int last = format.channels - 1;

  GPUF_UNROLL
  for (int c = 0; c < format.channels; c++)
    if (c == last || ! gpuf_has_alpha (format.channels))
      result[c] = gpuf_divide_sum (wide, false, sums[c], args->window.area,
                                   gpuf_underestimate (args->window.per_area));

  if (gpuf_has_alpha (format.channels))
    {
      const float    weight      = gpuf_sum_to_float (wide, sums[last]);
      const float    per_weight  = gpuf_underestimate (1.0f) / weight;
      const uint32_t transparent = gpuf_mask_if_zero (weight);

      GPUF_UNROLL
      for (int c = 0; c < last; c++)
        result[c] =
            gpuf_divide_sum (wide, format.type == GPUF_TYPE_U16, sums[c], sums[last], per_weight);

      /* A wholly transparent window has no mean colour, so the pixel keeps its own. */
      if (GPUF_RARELY (transparent))
        {
          GPUF_UNROLL
          for (int c = 0; c < last; c++)
            result[c] ^= (result[c] ^ gpuf_get_bits (format.type, original, c)) & transparent;
        }
    }
}

GPUF_INLINE void
gpuf_box_blur_finish_float (int channels, const GpufBoxBlurArgs *args, const GpufMoments *moments,
                            const float *original, float *result)
{
  const float weight = moments[channels - 1].mean;

  (void) args;

  GPUF_UNROLL
  for (int c = 0; c < channels; c++)
    {
      const bool  weighted = gpuf_has_alpha (channels) && c < channels - 1;
      const float before   = original[c];
      const float mean =
          gpuf_settle (weighted ? moments[c].mean / weight : moments[c].mean, before);

      result[c] = weighted && weight == 0.0f ? before : mean;
    }
}

#ifndef __cplusplus
#include "gpu/core/cpu.h"

GPUF_CPU_DECLARE (gpuf_box_blur_cpu, (GpufRun * run, const GpufBoxBlurArgs *args));
#endif
