/* Filters and their values, as people type them. */

#pragma once

#include "gpu/include/gpuf.h"

const GpufFilter *gpuf_parse_filter (const gchar *name, GError **error);

/* The parameter's index, or -1. */
gint gpuf_parse_param (const GpufFilter *filter, const gchar *name, GError **error);

/* 1, 0, or -1 for a word that is neither. */
gint gpuf_parse_boolean (const gchar *text);

/* For a number, boolean or choice. */
gboolean gpuf_parse_value (const GpufParam *param, const gchar *text, gdouble *number,
                           GError **error);

/* Changes those that the text names, such as "radius=2 window=square". */
gboolean gpuf_parse_settings (GpufSettings *settings, const gchar *text, GError **error);

/* The text that gpuf_parse_value() reads as that very number. */
gchar *gpuf_format_value (const GpufParam *param, gdouble number);

/* Such as "0.1..100" or "disc|square". */
gchar *gpuf_describe_values (const GpufParam *param);
gchar *gpuf_describe_default (const GpufParam *param);

/* The command's options for all but a guide and the defaults, each after a space. */
gchar *gpuf_describe_options (const GpufSettings *settings);
