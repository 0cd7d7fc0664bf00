/* Outside the engine, a guide's value is the number of one of GIMP's drawables. */

#pragma once

#include "gpu/include/gpuf-filter.h"

/* GIMP counts from 1. */
#define GPUF_NO_GUIDE 0

/* The index of the filter's guide among its parameters, or -1. */
static inline gint
gpuf_filter_find_guide (const GpufFilter *filter)
{
  for (guint i = 0; i < filter->n_own_params; i++)
    if (filter->own_params[i].type == GPUF_PARAM_GUIDE)
      return (gint) i;

  return -1;
}

static inline gint
gpuf_settings_get_guide_id (const GpufSettings *settings)
{
  const gint index = gpuf_filter_find_guide (settings->filter);

  return index < 0 ? GPUF_NO_GUIDE : MAX ((gint) settings->values[index].number, GPUF_NO_GUIDE);
}

/* A filter that needs a guide and is given none takes the layer of the mask that it filters. */
static inline gboolean
gpuf_settings_use_guide (const GpufSettings *settings)
{
  return settings->filter->needs_guide || gpuf_settings_get_guide_id (settings) != GPUF_NO_GUIDE;
}

/* These two do nothing for a filter that takes no guide. */

static inline void
gpuf_settings_set_guide_id (GpufSettings *settings, gint id)
{
  const gint index = gpuf_filter_find_guide (settings->filter);

  if (index >= 0)
    settings->values[index].number = id;
}

static inline void
gpuf_settings_set_guide_pixels (GpufSettings *settings, const GpufGuide *guide)
{
  const gint index = gpuf_filter_find_guide (settings->filter);

  if (index >= 0)
    settings->values[index].guide = guide;
}
