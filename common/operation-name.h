/* How a filter is named as a GEGL operation. XCF files store these names. */

#pragma once

#include "gpu/include/gpuf-filter.h"

static inline gboolean
gpuf_filter_has_operation (const GpufFilter *filter)
{
  return ! filter->writes_files && ! filter->needs_guide;
}

static inline gchar *
gpuf_operation_name (const GpufFilter *filter)
{
  return g_strconcat ("gpu-filters:", filter->name, NULL);
}

/* An XCF file moves between machines, so it names no device. A guide would need an aux pad, which
 * bars an operation from being a layer effect.
 */
static inline gboolean
gpuf_param_is_property (const GpufParam *param)
{
  return param != &gpuf_device_param && param->type != GPUF_PARAM_FILE &&
         param->type != GPUF_PARAM_GUIDE;
}
