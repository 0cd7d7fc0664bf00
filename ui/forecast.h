/* How long OK will take, in words. */

#pragma once

#include "ui/subject.h"

/* NULL for a run that is too short to mention. */
gchar *gpuf_describe_forecast (const GpufSubject *subject, const GpufSettings *settings);
