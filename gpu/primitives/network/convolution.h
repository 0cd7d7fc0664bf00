/* One layer of a network: each cell of an area, as a row, times a matrix. */

#pragma once

#include "gpu/primitives/network/features.h"

typedef enum
{
  GPUF_CONVOLUTION_SAME, /* from the 3 × 3 cells around, with zeros beyond the edges */
  GPUF_CONVOLUTION_DOWN, /* from 2 × 2 cells to one */
  GPUF_CONVOLUTION_UP    /* from one cell to 2 × 2 */
} GpufConvolutionKind;

typedef struct
{
  GpufFeatures        in;
  GpufFeatures        out;
  GpufRect            area; /* in the coarser of the two; other cells of out may be spoilt */
  GpufConvolutionKind kind;
  bool                rectifies; /* negative results become 0; never together with adds */
  bool                adds;      /* to what out holds */
  bool                on_tensor_cores;

  /* Halves, a row for each input and a column for each output. Both go cell by cell in reading
   * order, and within a cell by channel.
   */
  const uint16_t *matrix;
  int             n_inputs;
  int             n_outputs;

  uint8_t *arranged; /* room for the matrix as the device wants it */
} GpufConvolutionArgs;

/* A warp of a kernel makes so many outputs, at most, for so many columns and rows of cells. */
#define GPUF_CONVOLUTION_WARP_OUTPUTS 32
#define GPUF_CONVOLUTION_COLUMNS      16
#define GPUF_CONVOLUTION_WARP_ROWS    4

/* The rows of a block, whose warps first share out the outputs. */
#define GPUF_CONVOLUTION_ROWS(n_outputs)                                                           \
  (GPUF_CONVOLUTION_WARP_ROWS * (GPUF_BLOCK / GPUF_WARP) /                                         \
   (((n_outputs) + GPUF_CONVOLUTION_WARP_OUTPUTS - 1) / GPUF_CONVOLUTION_WARP_OUTPUTS))

#ifndef __cplusplus
#include "gpu/core/cpu.h"

GPUF_CPU_DECLARE (gpuf_convolution_cpu, (GpufRun * run, const GpufConvolutionArgs *args));
#endif
