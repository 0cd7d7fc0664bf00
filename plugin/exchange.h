/* The two procedures by which the command gets a layer's pixels, and gives them back filtered. */

#pragma once

#include "common/layer-file.h"
#include "plugin/apply.h"

#define GPUF_EXCHANGE_BLURB "For the command gpu-filters alone, and no stable interface"

gboolean gpuf_is_exchange_procedure (const gchar *name);

gboolean gpuf_exchange_run (const gchar *name, const GpufTarget *target, const gchar *path,
                            GError **error);
