#pragma once

#include "gpu/device/sample.h"

#define GPUF_GAUSSIAN_MAX_RADIUS 40

/* Rows that a GPU block makes. */
#define GPUF_GAUSSIAN_ROWS 8

typedef struct
{
  GpufTile tile;
  int      radius;
  float    weights[GPUF_GAUSSIAN_MAX_RADIUS + 1];
} GpufGaussianArgs;

#ifdef GPUF_CPU_DECLARE
GPUF_CPU_DECLARE (gpuf_gaussian_cpu, (GpufRun * run, const GpufGaussianArgs *args));
#endif
