/* Setting values by name. The filter must have such a parameter. */

#pragma once

#include "gpu/include/gpuf-filter.h"

static inline guint
settings_find (const GpufSettings *settings, const gchar *name)
{
  const gint index = gpuf_filter_find_param (settings->filter, name);

  if (index < 0)
    g_error ("%s has no parameter %s", settings->filter->name, name);

  return (guint) index;
}

/* An unknown nick becomes -1, which validation refuses. */
static inline void
gpuf_settings_set_choice (GpufSettings *settings, const gchar *name, const gchar *nick)
{
  const GpufParam *param = gpuf_filter_get_param (settings->filter, settings_find (settings, name));

  gpuf_settings_set (settings, name, gpuf_param_find_choice (param, nick));
}

static inline void
gpuf_settings_set_path (GpufSettings *settings, const gchar *name, const gchar *path)
{
  settings->values[settings_find (settings, name)].path = path;
}

static inline void
gpuf_settings_set_guide (GpufSettings *settings, const gchar *name, const GpufGuide *guide)
{
  settings->values[settings_find (settings, name)].guide = guide;
}
