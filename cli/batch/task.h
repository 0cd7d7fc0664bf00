/* One input file: the names of its results, and how it went. */

#pragma once

#include "cli/picture/notes.h"
#include "cli/request.h"

typedef struct
{
  gchar     *input;
  GPtrArray *outputs; /* paths; any picture is first, and tables follow in the steps' order */
  gboolean   replaces_input; /* one of them is the input itself */
  gdouble    weight;         /* its share of the batch's work, in any unit */

  gint      done; /* atomic, up to GPUF_ALL_DONE */
  GError   *error;
  GpufNotes notes;
  gchar    *device;
  gdouble   seconds;
} GpufTask;

/* In the inputs' order. A task whose results may not be written has its error already. Those whose
 * results exist, under --skip-existing, are only counted.
 */
GPtrArray *gpuf_plan_tasks (const GpufRequest *request, guint *n_skipped);
