/* Keeps the pipe to GIMP busy while a job computes, or waits for the GPU to start. */

#pragma once

#include "plugin/buffer-io.h"

/* As gpuf_job_run(), for a job that the io is connected to. Meanwhile another thread fetches the
 * tiles that the job will read next, and sends those that it has written. The output must still
 * be flushed.
 */
gboolean gpuf_courier_run (const GpufBufferIo *io, const GpufJob *job, GpufReport *report,
                           GError **error);
