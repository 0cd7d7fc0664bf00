/* Which device a job gets, and when the GPU starts and stops. */

#pragma once

#include "gpu/include/gpuf.h"

/* The settings' device, or for auto the one that GPU_FILTERS_DEVICE names. */
gboolean gpuf_settings_resolve_device (const GpufSettings *settings, GpufDevice *device,
                                       GError **error);

gboolean gpuf_job_wants_gpu (const GpufJob *job, GpufDevice device);

/* For a job that is one of many, and is about to run on the CPU. */
void gpuf_count_time_lost_on_cpu (const GpufJob *job);
