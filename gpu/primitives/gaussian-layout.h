#pragma once

#include "gpu/device/sample.h"
#include "gpu/primitives/separable-layout.h"

#define GPUF_GAUSSIAN_MAX_RADIUS GPUF_SEPARABLE_MAX_RADIUS

typedef struct
{
  GpufTile tile;
  int      radius;
  float    weights[GPUF_GAUSSIAN_MAX_RADIUS + 1];
} GpufGaussianArgs;

#ifdef GPUF_CPU_DECLARE
GPUF_CPU_DECLARE (gpuf_gaussian_cpu, (GpufRun * run, const GpufGaussianArgs *args));
#endif
