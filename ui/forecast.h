/* How long OK will take, in words. */

#pragma once

#include "ui/subject.h"

/* NULL for a run that is too short to mention. A slow one that the filter's fast quality would cure
 * should be hastened.
 */
gchar *gpuf_forecast (const GpufSubject *subject, const GpufSettings *settings,
                      gboolean *should_hasten);
