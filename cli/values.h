/* Filters and their values, as people type them. */

#pragma once

#include "gpu/include/gpuf.h"

const GpufFilter *gpuf_parse_filter (const gchar *name, GError **error);

/* 1, 0, or -1 for a word that is neither. */
gint gpuf_parse_boolean (const gchar *text);

/* For a number, boolean or choice. */
gboolean gpuf_parse_value (const GpufParam *param, const gchar *text, gdouble *number,
                           GError **error);

/* Such as "0.1..100" or "disc|square". */
gchar *gpuf_describe_values (const GpufParam *param);
gchar *gpuf_describe_default (const GpufParam *param);
