#pragma once

#include "gpu/core/run.h"

/* Adds to the strong pixels every candidate that is joined to one. The candidates are used up. See
 * hysteresis-words.h.
 */
void gpuf_hysteresis (GpufRun *run, const GpufImage *candidates, const GpufImage *strong);

/* Whether a bitmap of this many words can be handled at all. */
gboolean gpuf_hysteresis_check_size (gint width, gint height, GError **error);
