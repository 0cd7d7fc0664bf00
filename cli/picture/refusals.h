/* Why a file is not filtered, where several formats share the reason. Each returns FALSE. */

#pragma once

#include <glib.h>

gboolean gpuf_refuse_damaged (GError **error);
gboolean gpuf_refuse_color_model (const gchar *model, GError **error);
gboolean gpuf_refuse_raw (GError **error);
gboolean gpuf_refuse_animation (GError **error);
gboolean gpuf_refuse_pages (guint n_pages, GError **error);

/* The cause is in a library's words, or a system's. */
gboolean gpuf_refuse_to_decode (const gchar *cause, GError **error);
gboolean gpuf_refuse_to_encode (const gchar *cause, GError **error);
gboolean gpuf_refuse_to_write (const gchar *cause, GError **error);
