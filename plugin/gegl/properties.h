/* A filter's parameters as the properties of its operation. */

#pragma once

#include <glib-object.h>

#include "gpu/include/gpuf-filter.h"

void gpuf_properties_install (GObjectClass *klass, const GpufFilter *filter);

void gpuf_properties_set (GpufSettings *settings, guint id, const GValue *value);
void gpuf_properties_get (const GpufSettings *settings, guint id, GValue *value);

/* The id of a blur's own switch, which is not among its settings. */
#define GPUF_PROPERTY_CLIP_EXTENT (GPUF_MAX_PARAMS + 1)
