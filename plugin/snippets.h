/* A dialog's settings, as text that does the same elsewhere. */

#pragma once

#include "plugin/apply.h"

typedef struct
{
  const GpufSettings *settings;
  gint                image_id;
  gboolean            as_effect;
} GpufSnippet;

/* For a folder of photos. */
gchar *gpuf_snippet_to_command (const GpufSnippet *snippet);

/* For the consoles of this version of GIMP, on the image's chosen drawables. */
gchar *gpuf_snippet_to_scheme (const GpufSnippet *snippet);
gchar *gpuf_snippet_to_python (const GpufSnippet *snippet);
