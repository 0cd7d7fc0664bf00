/* How long OK will take, in words. */

#pragma once

#include "ui/subject.h"

/* NULL for a run that is too short to mention. */
gchar *gpuf_describe_forecast (const GpufSubject *subject, const GpufSettings *settings);

/* Whether the run is slow, and the filter has a fast quality that would cure that. */
gboolean gpuf_find_faster_settings (const GpufSubject *subject, const GpufSettings *settings,
                                    GpufSettings *faster);
