/* What the engine's parts share of a job. */

#pragma once

#include "gpu/core/method.h"

/* From 0 to n_then. */
const GpufSettings *gpuf_job_get_step (const GpufJob *job, guint index);

/* The pass that applies a job's filter to its region. */
GpufPass gpuf_job_get_pass (const GpufJob *job);

/* Checks all of a job but its source and sink. */
gboolean gpuf_job_validate (const GpufJob *job, GError **error);

/* Runs the job's first filter alone. Returns the number of tiles, or 0 on failure. */
guint gpuf_job_run_step (GpufRun *run, const GpufJob *job, GError **error);

/* Whether the CPU could succeed where this failed. */
gboolean gpuf_error_is_fault_of_gpu (const GError *error);

/* The job with its first filter's findings. Without a source they are only typical ones. */
GpufJob gpuf_job_survey (const GpufJob *job, const GpufSource *source);
