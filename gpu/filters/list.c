#include "gpu/filters/names.h"
#include "gpu/include/gpuf-filter.h"

#define DECLARE(name)  extern const GpufFilter gpuf_##name##_filter;
#define POINT_TO(name) &gpuf_##name##_filter,

GPUF_EACH_FILTER (DECLARE)

const GpufFilter *const gpuf_filters[] = { GPUF_EACH_FILTER (POINT_TO) NULL };

const GpufFilter *
gpuf_filter_find (const gchar *name)
{
  for (const GpufFilter *const *filter = gpuf_filters; *filter; filter++)
    if (g_strcmp0 ((*filter)->name, name) == 0)
      return *filter;

  return NULL;
}
