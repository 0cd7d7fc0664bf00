#pragma once

#include "gpu/core/sample.h"
#include "gpu/primitives/passes/scan-layout.h"

enum
{
  GPUF_TABLE_SUMS,
  GPUF_TABLE_SQUARES,
  GPUF_N_TABLES
};

/* The tables' samples are 64-bit integers for 8 and 16-bit pixels, and doubles for others. They
 * leave out the first row and column, which are zero.
 */
typedef struct
{
  GpufImage src;
  GpufImage tables[GPUF_N_TABLES];
  GpufImage above[GPUF_N_TABLES]; /* the row before them; without pixels at the top */
  GpufScan  scan;
} GpufIntegralArgs;

GPUF_INLINE bool
gpuf_integral_is_real (GpufType type)
{
  return type != GPUF_TYPE_U8 && type != GPUF_TYPE_U16;
}

GPUF_INLINE double
gpuf_integral_real (GpufType type, uint32_t bits)
{
  return type == GPUF_TYPE_FLOAT ? (double) gpuf_bits_float (bits) : (double) bits;
}

#ifndef __cplusplus
#include "gpu/core/cpu.h"

GPUF_CPU_DECLARE (gpuf_integral_cpu, (GpufRun * run, const GpufIntegralArgs *args));
#endif
