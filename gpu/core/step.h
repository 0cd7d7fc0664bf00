/* A step of a plan: described once, and run by whichever backend the run has. */

#pragma once

#include "gpu/core/run.h"

typedef void (*GpufStepFunc) (GpufRun *run, gconstpointer args);

typedef struct
{
  gconstpointer args;

  /* On the CPU. Set it together with args, by GPUF_ARGS(). */
  GpufStepFunc on_cpu;

  /* On a device that runs kernels. A step with neither a module nor passes declines such a device.
   */
  const gchar *module; /* the .cu file's name */
  const gchar *kernel;
  GpufFormat   format; /* if it has channels, they and its type end the kernel's name */
  gsize        n_items;
  guint        item_threads; /* 1, GPUF_WARP or GPUF_BLOCK */
  gdouble      cost;         /* instructions a thread, roughly */

  /* Instead, for work that takes several kernels: launches a step for each, which needs no on_cpu.
   */
  GpufStepFunc passes;
} GpufStep;

/* The function is one of cpu.h's GPUF_CPU_DECLARE(). The call is never made: it has the types
 * checked. */
#define GPUF_ARGS(function, arguments)                                                             \
  .args   = TRUE ? (arguments) : (function##_baseline (NULL, arguments), NULL),                    \
  .on_cpu = (GpufStepFunc) GPUF_CPU_BEST (function)

void gpuf_run_launch (GpufRun *run, const GpufStep *step);

/* For items that each need a block, and a slot of memory. */
typedef struct
{
  gsize slots; /* never more for fewer items, as the tiler measures only its largest tile */
  gsize size;  /* fills the device, and leaves no batch nearly empty */
} GpufBatch;

GpufBatch gpuf_run_get_batch (const GpufRun *run, gsize n_items);

/* As it stands in kernels' names. */
const gchar *gpuf_type_get_name (GpufType type);
