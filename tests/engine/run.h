/* Runs the engine on a test image, checking on the way what every run must obey. */

#pragma once

#include "tests/support/resident.h"
#include "tests/engine/layer.h"

#define TINY_BUDGET 1

typedef struct
{
  GpufSettings        settings;
  const GpufSettings *then;
  guint               n_then;
  const Layer        *source;
  GpufRect            region; /* all zero for the whole layer */
  gsize               budget;
  gboolean            read_by_callback;
  gboolean            write_by_callback;
  Layout              result_layout;
  GCancellable       *cancellable;
  gboolean            cancel_on_progress;
  GpufReport          report; /* filled in by the run */
} Run;

Layer *run_new_result (const Run *run);

gboolean run_job (Run *run, Layer *result, GError **error);
gboolean run_resident (const Run *run, Layer *result, GError **error);
gboolean run_judge (const Run *run, const Layer *result, GError **error);

/* Such as "u8x3 31x33 box-blur radius=3 border=clamp ...". */
gchar *run_describe (const Run *run);

/* These fail the test if the run does, and return the result all the same. */
Layer *run_expecting_success (Run *run);
Layer *run_expecting_oracle (Run *run);

/* Fails the test unless the run fails so, with the text in its message and the result untouched. */
void run_expecting_error (Run *run, GQuark domain, gint code, const gchar *text);

/* Fails the test unless the run gives the pixels of the plain one. */
void run_expecting_same (Run *run, const Layer *plain);

/* Takes the error, which may be NULL. */
void run_report_failure (const Run *run, GError *error);
