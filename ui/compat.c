#include "ui/compat.h"

#include <math.h>

#include <glib/gi18n-lib.h>

/* The opacity of a control that has no effect. */
#define FADED 0.35

typedef struct
{
  GpufDrawFunc func;
  gpointer     data;
} Painter;

static void
free_closure_data (gpointer data, G_GNUC_UNUSED GClosure *closure)
{
  g_free (data);
}

static gint
get_check_size (void)
{
  return 4 << gimp_check_size ();
}

#if GTK_MAJOR_VERSION >= 3

#define DRAW_SIGNAL  "draw"
#define cursor_unref g_object_unref

static gboolean
draw (G_GNUC_UNUSED GtkWidget *widget, cairo_t *cr, const Painter *painter)
{
  painter->func (cr, painter->data);
  return TRUE;
}

gint
gpuf_widget_get_scale (GtkWidget *widget)
{
  return gtk_widget_get_scale_factor (widget);
}

void
gpuf_widget_track_monitor (GtkWidget *widget, GCallback moved, gpointer data)
{
  gimp_widget_track_monitor (widget, moved, data, NULL);
}

static GimpColorTransform *
get_transform (GtkWidget *widget, GimpColorConfig *config, GimpColorProfile *profile,
               const Babl *format)
{
  return gimp_widget_get_color_transform (widget, config, profile, format, format, NULL,
                                          GIMP_COLOR_RENDERING_INTENT_RELATIVE_COLORIMETRIC, FALSE);
}

GdkRectangle
gpuf_get_work_area (void)
{
  GdkRectangle area;

  gdk_monitor_get_workarea (gimp_get_monitor_at_pointer (), &area);
  return area;
}

cairo_pattern_t *
gpuf_checkerboard_new (cairo_t *cr)
{
  GeglColor       *light = gegl_color_duplicate ((GeglColor *) gimp_check_custom_color1 ());
  GeglColor       *dark  = gegl_color_duplicate ((GeglColor *) gimp_check_custom_color2 ());
  cairo_pattern_t *pattern;

  gimp_checks_get_colors (gimp_check_type (), &light, &dark);
  pattern = gimp_cairo_checkerboard_create (cr, get_check_size (), light, dark);
  g_object_unref (light);
  g_object_unref (dark);

  return pattern;
}

GtkWidget *
gpuf_slider_new (const GpufParam *param, GtkAdjustment *adjustment, GtkSpinButton **entry)
{
  GtkWidget *scale = gimp_spin_scale_new (adjustment, _ (param->label), param->digits);

  gimp_spin_scale_set_scale_limits (GIMP_SPIN_SCALE (scale), param->slider_minimum,
                                    param->slider_maximum);
  gimp_spin_scale_set_gamma (GIMP_SPIN_SCALE (scale), param->slider_gamma);
  *entry = GTK_SPIN_BUTTON (scale);

  return scale;
}

static gboolean
can_guide (G_GNUC_UNUSED GimpImage *image, GimpItem *item, G_GNUC_UNUSED gpointer data)
{
  return ! gimp_item_is_group (item) && ! gimp_drawable_is_indexed (GIMP_DRAWABLE (item));
}

GtkWidget *
gpuf_guide_combo_box_new (void)
{
  return gimp_drawable_combo_box_new (can_guide, NULL, NULL);
}

void
gpuf_ui_init (const gchar *name)
{
  gimp_ui_init (name);
}

void
gpuf_dialog_order_buttons (GtkDialog *dialog, gint first)
{
  gimp_dialog_set_alternative_button_order (dialog, first, GTK_RESPONSE_OK, GTK_RESPONSE_CANCEL,
                                            -1);
}

/* GimpSpinScale draws its bar and its label the same, sensitive or not. */
void
gpuf_widget_set_enabled (GtkWidget *widget, gboolean enabled)
{
  gtk_widget_set_sensitive (widget, enabled);
  gtk_widget_set_opacity (widget, enabled ? 1.0 : FADED);
}

void
gpuf_widget_open_menu (GtkWidget *widget, GtkMenu *menu)
{
  gtk_menu_popup_at_widget (menu, widget, GDK_GRAVITY_SOUTH_WEST, GDK_GRAVITY_NORTH_WEST, NULL);
}

GtkWidget *
gpuf_rule_new (void)
{
  return gtk_separator_new (GTK_ORIENTATION_HORIZONTAL);
}

#else

#define DRAW_SIGNAL  "expose-event"
#define cursor_unref gdk_cursor_unref
#define get_transform(widget, config, profile, format)                                             \
  gimp_widget_get_color_transform (widget, config, profile, format, format)

static gboolean
draw (G_GNUC_UNUSED GtkWidget *widget, const GdkEventExpose *event, const Painter *painter)
{
  cairo_t *cr = gdk_cairo_create (event->window);

  gdk_cairo_region (cr, event->region);
  cairo_clip (cr);
  painter->func (cr, painter->data);
  cairo_destroy (cr);

  return TRUE;
}

gint
gpuf_widget_get_scale (G_GNUC_UNUSED GtkWidget *widget)
{
  return 1;
}

void
gpuf_widget_track_monitor (GtkWidget *widget, GCallback moved, gpointer data)
{
  gimp_widget_track_monitor (widget, moved, data);
}

GdkRectangle
gpuf_get_work_area (void)
{
  GdkScreen   *screen;
  const gint   monitor = gimp_get_monitor_at_pointer (&screen);
  GdkRectangle area;

  gdk_screen_get_monitor_geometry (screen, monitor, &area);
  return area;
}

cairo_pattern_t *
gpuf_checkerboard_new (cairo_t *cr)
{
  guchar  shades[2];
  GimpRGB colors[2];

  gimp_checks_get_shades (gimp_check_type (), &shades[0], &shades[1]);
  for (gsize i = 0; i < 2; i++)
    gimp_rgba_set_uchar (&colors[i], shades[i], shades[i], shades[i], 255);

  return gimp_cairo_checkerboard_create (cr, get_check_size (), &colors[0], &colors[1]);
}

/* libgimp 2.10 has no GimpSpinScale, so a plain scale from 0 to 1 stands beside an entry. */

static void
move_scale (GtkAdjustment *adjustment, GtkRange *scale)
{
  const GpufParam *param = g_object_get_data (G_OBJECT (scale), "param");
  const gdouble    share = (gtk_adjustment_get_value (adjustment) - param->slider_minimum) /
                        (param->slider_maximum - param->slider_minimum);

  gtk_range_set_value (scale, pow (CLAMP (share, 0.0, 1.0), 1.0 / param->slider_gamma));
}

static gboolean
drag_scale (GtkRange *scale, GtkScrollType scroll, gdouble position, GtkAdjustment *adjustment)
{
  const GpufParam *param = g_object_get_data (G_OBJECT (scale), "param");
  const gdouble    step  = gtk_adjustment_get_step_increment (adjustment);
  const gdouble    unit  = pow (10.0, param->digits);
  const gdouble    now   = gtk_adjustment_get_value (adjustment);
  gdouble          value = param->slider_minimum + (param->slider_maximum - param->slider_minimum) *
                                              pow (CLAMP (position, 0.0, 1.0), param->slider_gamma);

  /* A click beside the handle must move it, even where the curve is flat. */
  if (scroll != GTK_SCROLL_JUMP && fabs (value - now) < step)
    value = now + (position > gtk_range_get_value (scale) ? step : -step);

  gtk_adjustment_set_value (adjustment, round (value * unit) / unit);
  return TRUE;
}

GtkWidget *
gpuf_slider_new (const GpufParam *param, GtkAdjustment *adjustment, GtkSpinButton **entry)
{
  GtkWidget *table = gtk_table_new (2, 2, FALSE);
  GtkWidget *label = gtk_label_new_with_mnemonic (_ (param->label));
  GtkWidget *scale = gtk_hscale_new_with_range (0.0, 1.0, 0.01);
  GtkWidget *spin  = gimp_spin_button_new (adjustment, 1.0, (guint) param->digits);

  gtk_label_set_xalign (GTK_LABEL (label), 0.0F);
  gtk_label_set_mnemonic_widget (GTK_LABEL (label), spin);
  gtk_entry_set_width_chars (GTK_ENTRY (spin), 6);
  gtk_scale_set_draw_value (GTK_SCALE (scale), FALSE);
  gtk_widget_set_can_focus (scale, FALSE);

  gtk_table_set_col_spacings (GTK_TABLE (table), 6);
  gtk_table_attach_defaults (GTK_TABLE (table), label, 0, 1, 0, 1);
  gtk_table_attach_defaults (GTK_TABLE (table), scale, 0, 1, 1, 2);
  gtk_table_attach (GTK_TABLE (table), spin, 1, 2, 0, 2, 0, 0, 0, 0);

  g_object_set_data (G_OBJECT (scale), "param", (gpointer) param);
  g_signal_connect (scale, "change-value", G_CALLBACK (drag_scale), adjustment);
  g_signal_connect_object (adjustment, "value-changed", G_CALLBACK (move_scale), scale, 0);
  move_scale (adjustment, GTK_RANGE (scale));
  *entry = GTK_SPIN_BUTTON (spin);

  return table;
}

static gboolean
can_guide (G_GNUC_UNUSED gint32 image, gint32 item, G_GNUC_UNUSED gpointer data)
{
  return ! gimp_item_is_group (item) && ! gimp_drawable_is_indexed (item);
}

GtkWidget *
gpuf_guide_combo_box_new (void)
{
  return gimp_drawable_combo_box_new (can_guide, NULL);
}

void
gpuf_ui_init (const gchar *name)
{
  gimp_ui_init (name, FALSE);
}

void
gpuf_dialog_order_buttons (GtkDialog *dialog, gint first)
{
  gtk_dialog_set_alternative_button_order (dialog, first, GTK_RESPONSE_OK, GTK_RESPONSE_CANCEL, -1);
}

static gboolean
draw_veil (GtkWidget *widget, const GdkEventExpose *event)
{
  cairo_t      *cr = gdk_cairo_create (event->window);
  GtkAllocation area;

  gtk_widget_get_allocation (widget, &area);
  gdk_cairo_region (cr, event->region);
  cairo_clip (cr);
  gdk_cairo_rectangle (cr, &area);
  cairo_clip (cr);
  gdk_cairo_set_source_color (cr, &gtk_widget_get_style (widget)->bg[GTK_STATE_NORMAL]);
  cairo_paint_with_alpha (cr, 1.0 - FADED);
  cairo_destroy (cr);

  return FALSE;
}

/* GTK 2 embosses an insensitive label in white, which on a dark theme makes it bolder. */
void
gpuf_widget_set_enabled (GtkWidget *widget, gboolean enabled)
{
  gtk_widget_set_sensitive (widget, enabled);
  g_signal_handlers_disconnect_by_func (widget, draw_veil, NULL);
  if (! enabled)
    g_signal_connect_after (widget, "expose-event", G_CALLBACK (draw_veil), NULL);
}

static void
place_menu (G_GNUC_UNUSED GtkMenu *menu, gint *x, gint *y, gboolean *push_in, gpointer widget)
{
  GtkAllocation area;

  gtk_widget_get_allocation (widget, &area);
  gdk_window_get_origin (gtk_widget_get_window (widget), x, y);
  *x += area.x;
  *y += area.y + area.height;
  *push_in = TRUE;
}

void
gpuf_widget_open_menu (GtkWidget *widget, GtkMenu *menu)
{
  gtk_menu_popup (menu, NULL, NULL, place_menu, widget, 0, gtk_get_current_event_time ());
}

GtkWidget *
gpuf_rule_new (void)
{
  return gtk_hseparator_new ();
}

#endif

void
gpuf_widget_connect_draw (GtkWidget *widget, GpufDrawFunc func, gpointer data)
{
  Painter *painter = g_new (Painter, 1);

  *painter = (Painter){ func, data };
  g_signal_connect_data (widget, DRAW_SIGNAL, G_CALLBACK (draw), painter, free_closure_data, 0);
}

void
gpuf_widget_set_cursor (GtkWidget *widget, GdkCursorType type)
{
  GdkCursor *cursor = gdk_cursor_new_for_display (gtk_widget_get_display (widget), type);

  gdk_window_set_cursor (gtk_widget_get_window (widget), cursor);
  g_clear_pointer (&cursor, cursor_unref);
}

GimpColorTransform *
gpuf_widget_get_transform (GtkWidget *widget, GimpColorProfile *profile, const Babl *format)
{
  GimpColorConfig    *config    = gimp_get_color_configuration ();
  GimpColorTransform *transform = config ? get_transform (widget, config, profile, format) : NULL;

  g_clear_object (&config);
  return transform;
}
