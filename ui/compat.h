/* What differs between GTK 3 with libgimp 3, and GTK 2 with libgimp 2.10. */

#pragma once

#include <gdk/gdkkeysyms.h>
#include <libgimp/gimp.h>
#include <libgimp/gimpui.h>

#include "gpu/include/gpuf-filter.h"

typedef void (*GpufDrawFunc) (cairo_t *cr, gpointer data);

/* The function draws in the widget's own units, which on a HiDPI screen are several pixels. */
void gpuf_widget_connect_draw (GtkWidget *widget, GpufDrawFunc func, gpointer data);
gint gpuf_widget_get_scale (GtkWidget *widget);
void gpuf_widget_set_cursor (GtkWidget *widget, GdkCursorType type);

/* Calls back, with the widget and the data, when its window moves to another monitor. */
void gpuf_widget_track_monitor (GtkWidget *widget, GCallback moved, gpointer data);

/* From a profile to the widget's monitor, in one format; NULL if that would change nothing. */
GimpColorTransform *gpuf_widget_get_transform (GtkWidget *widget, GimpColorProfile *profile,
                                               const Babl *format);

/* Of the monitor that the pointer is on. */
GdkRectangle gpuf_get_work_area (void);

/* As GIMP's preferences have it. */
cairo_pattern_t *gpuf_checkerboard_new (cairo_t *cr);

/* A labelled slider over the parameter's useful range, and an entry for all of the adjustment's. */
GtkWidget *gpuf_slider_new (const GpufParam *param, GtkAdjustment *adjustment,
                            GtkSpinButton **entry);

/* A GimpIntComboBox of the drawables, in any image, that can be a guide. */
GtkWidget *gpuf_guide_combo_box_new (void);

void gpuf_ui_init (const gchar *name);

/* Where the desktop puts OK before Cancel. */
void gpuf_dialog_order_buttons (GtkDialog *dialog, gint first);

/* One that is not looks it in every theme. */
void gpuf_widget_set_enabled (GtkWidget *widget, gboolean enabled);

void gpuf_widget_open_menu (GtkWidget *widget, GtkMenu *menu);

/* A horizontal line. */
GtkWidget *gpuf_rule_new (void);
