/* The bar at the bottom of a terminal. Anywhere else, these do nothing. */

#pragma once

#include <glib.h>

typedef struct
{
  gboolean is_wanted;
  gboolean is_shown;
  gint64   start;
} GpufProgressBar;

void gpuf_progress_bar_init (GpufProgressBar *bar, gboolean quiet);
void gpuf_progress_bar_show (GpufProgressBar *bar, gdouble fraction, guint n_ended, guint n_files);

/* Before any line is printed. */
void gpuf_progress_bar_hide (GpufProgressBar *bar);
