#pragma once

#include "gpu/primitives/passes/separable-layout.h"
#include "gpu/primitives/pixels/sharpen.h"

#define GPUF_GAUSSIAN_MAX_RADIUS GPUF_SEPARABLE_MAX_RADIUS

typedef struct
{
  GpufTile    tile;
  bool        shades; /* or else whole pixels, premultiplied */
  GpufSharpen sharpen;
  int         radius;
  float       weights[2 * GPUF_GAUSSIAN_MAX_RADIUS + 1];
} GpufGaussianArgs;

#ifndef __cplusplus
#include "gpu/core/cpu.h"

GPUF_CPU_DECLARE (gpuf_gaussian_cpu, (GpufRun * run, const GpufGaussianArgs *args));
#endif
