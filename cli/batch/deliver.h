/* A result is written in a hidden folder beside its place, and renamed once it is on the disk. */

#pragma once

#include "cli/batch/task.h"

typedef struct
{
  GPtrArray *folders; /* of GpufScratch, one for each of the task's outputs */
  GPtrArray *staged;  /* where to write them */
  GPtrArray *places;  /* where they go: for a symbolic link, its target */
} GpufDelivery;

/* Makes the folders that the outputs need. Clear it even after a failure. */
gboolean gpuf_delivery_open (GpufDelivery *delivery, const GpufTask *task, GError **error);

/* Refuses to put a result that lacks something in its own original's place. */
gboolean gpuf_delivery_finish (const GpufDelivery *delivery, const GpufTask *task,
                               const GpufRequest *request, GError **error);

void gpuf_delivery_clear (GpufDelivery *delivery);

/* Makes it if need be, and sees that files can be written there. */
gboolean gpuf_prepare_output_folder (const gchar *folder, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GpufDelivery, gpuf_delivery_clear)
