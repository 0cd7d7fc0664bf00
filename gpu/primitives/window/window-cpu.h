/* The CPU's window sums, which call back a filter's own vector loops. */

#pragma once

#include "gpu/primitives/pixels/rows.h"
#include "gpu/primitives/window/window.h"

/* One plane of integers for each term. */
typedef struct
{
  guint8  *sums;
  gsize    pitch; /* in sums */
  gboolean wide;  /* 64 bits each, or 32 */
} GpufSumPlanes;

typedef struct
{
  /* Adds one row's terms, and takes away another's unless that is NULL. */
  void (*accumulate) (GpufFormat format, const guint8 *entering, const guint8 *leaving, gint count,
                      GpufSumPlanes columns);

  /* A window's sum is the difference of two prefix sums, one side apart. */
  void (*finish) (const GpufWindow *window, gint x, gint y, gint count, GpufSumPlanes prefixes);

  void (*finish_float) (const GpufWindow *window, gint x, gint y, gint count, GpufPlanes means);
} GpufWindowLoops;

void GPUF_CPU (gpuf_sum_integers) (GpufRun *run, const GpufWindow *window,
                                   const GpufWindowLoops *loops);
void GPUF_CPU (gpuf_sum_floats) (GpufRun *run, const GpufWindow *window,
                                 const GpufWindowLoops *loops);

GPUF_INLINE guint64
gpuf_get_sum (bool wide, GpufSumPlanes planes, gint k, gssize x)
{
  const gssize i = k * (gssize) planes.pitch + x;

  return wide ? ((const guint64 *) planes.sums)[i] : ((const guint32 *) planes.sums)[i];
}

GPUF_INLINE void
gpuf_put_sum (bool wide, GpufSumPlanes planes, gint k, gssize x, guint64 sum)
{
  const gssize i = k * (gssize) planes.pitch + x;

  if (wide)
    ((guint64 *) planes.sums)[i] = sum;
  else
    ((guint32 *) planes.sums)[i] = (guint32) sum;
}
