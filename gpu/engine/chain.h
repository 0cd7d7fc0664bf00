/* A job of several filters, one after another. */

#pragma once

#include "gpu/core/run.h"

gboolean gpuf_chain_is_allowed (const GpufJob *job);

/* Returns the number of tiles, or 0 on failure. */
guint gpuf_chain_run (GpufRun *run, const GpufJob *job, GpufProgressFunc progress, gpointer data,
                      GError **error);
