/* A filter as a GEGL operation. */

#pragma once

#include <glib-object.h>

#include "gpu/include/gpuf-filter.h"

void gpuf_operation_register (GTypeModule *module, const GpufFilter *filter);
