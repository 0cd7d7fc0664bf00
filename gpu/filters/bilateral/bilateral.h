#pragma once

#include "gpu/core/sample.h"

#define GPUF_BILATERAL_MAX_RADIUS 200

/* One iteration. Between iterations pixels are floats, but keep the layer's unit. */
typedef struct
{
  GpufTile tile;
  int      radius;
  bool     manhattan;

  /* A weight is 2 ^ (spatial * offset² + range * difference²). */
  float spatial;
  float range;

  /* How far the window extends at each offset along the other axis. */
  uint8_t extent[GPUF_BILATERAL_MAX_RADIUS + 1];
} GpufBilateralArgs;

/* With less weight than this, or a NaN or an infinity in its window, a pixel stays as it is. */
#define GPUF_BILATERAL_LEAST_WEIGHT 1e-21f

/* A GPU block makes a warp's width by so many rows, from windows that are at most so large. */
#define GPUF_BILATERAL_BYTES_ROWS(channels) ((channels) == 4 ? 64 : 96)
#define GPUF_BILATERAL_BYTES_RADIUS         24
#define GPUF_BILATERAL_FLOATS_ROWS          32

/* From this range sigma up, the GPU's shortcut for 8-bit colour keeps weights within 0.04%. */
#define GPUF_BILATERAL_FOLDED_SIGMA 20.0

#ifndef __cplusplus
#include "gpu/core/cpu.h"

GPUF_CPU_DECLARE (gpuf_bilateral_cpu, (GpufRun * run, const GpufBilateralArgs *args));
#endif
