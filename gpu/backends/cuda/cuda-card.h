/* Which card is used, and what it can do. */

#pragma once

#include "gpu/backends/cuda/cuda-build.h"

typedef struct
{
  gint    device;
  gchar   name[128];
  gint    capability; /* such as 86 for 8.6 */
  gint    target;     /* of the code that the driver will load */
  gint    multiprocessors;
  gint    shared_bytes;                /* on each of them */
  gdouble instructions_per_nanosecond; /* a cautious guess */
} GpufCudaCard;

/* The strongest that can be used, of those that GPU_FILTERS_DEVICE names, or of all. The driver
 * must be open. `refusing` holds the devices to leave out.
 */
gboolean gpuf_cuda_choose_card (GpufCudaCard *card, const GArray *refusing, GError **error);

/* Sets the card's target, or says why a driver for that version of CUDA cannot run the build. */
gboolean gpuf_cuda_card_find_target (GpufCudaCard *card, const GpufCudaBuild *build, gint driver,
                                     GError **error);

gboolean gpuf_cuda_card_has_tensor_cores (const GpufCudaCard *card);
gsize    gpuf_cuda_card_get_resident_blocks (const GpufCudaCard *card);
