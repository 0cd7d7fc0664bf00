/* From the staging folder to the user. */

#pragma once

#include "cli/task.h"

/* Once GIMP is done with the task: checks that nothing was lost, and names the files. */
gboolean gpuf_task_deliver (GpufTask *task, const GpufWorkplace *place, GError **error);

/* Removes whatever GIMP wrote that was not delivered. */
void gpuf_task_discard (const GpufTask *task, const GpufWorkplace *place);

/* For a result that is missing or cut short, when GIMP has given no cause. */
const gchar *gpuf_describe_unwritten (void);
