/* Running a step on the GPU. */

#pragma once

#include "gpu/device/run.h"

typedef struct
{
  const gchar  *module; /* the .cu file's name */
  const gchar  *kernel;
  GpufFormat    format; /* if it has channels, they and its type end the kernel's name */
  gconstpointer args;
  gsize         n_items;
  guint         item_threads; /* 1, GPUF_WARP or GPUF_BLOCK */
  gdouble       cost;         /* instructions a thread, roughly */
} GpufCudaStep;

/* Cuts long work into launches short enough for a display's watchdog, and to cancel between. */
void gpuf_cuda_run (GpufRun *run, const GpufCudaStep *step);

/* For items that each need a block, and a slot of memory. */
typedef struct
{
  gsize slots; /* never more for fewer items, as the tiler measures only its largest tile */
  gsize size;  /* fills the card, and leaves no batch nearly empty */
} GpufCudaBatch;

GpufCudaBatch gpuf_cuda_get_batch (gsize n_items);

/* As it stands in kernels' names. */
const gchar *gpuf_cuda_get_type_name (GpufType type);

/* Whether using the GPU would not have to wait for it to start. */
gboolean gpuf_cuda_is_started (void);

/* Whether there is an NVIDIA driver with a card, usable or not. Valid once started. */
gboolean gpuf_cuda_is_present (void);

/* For good. No run may be left. */
void gpuf_cuda_stop (void);
