#include "ui/previewer.h"

#include <glib/gi18n-lib.h>

#include "ui/canvas.h"

struct GpufPreviewer
{
  const GpufSubject *subject;
  GpufSettings       settings;
  GpufRenderer      *renderer;
  GpufCanvas         canvas;
  GtkWidget         *widget; /* NULL once destroyed */
  GtkWidget         *zoom;
  GtkWidget         *split;
  GtkWidget         *status;
  guint              idle;
};

static gchar *
describe_report (const GpufReport *report)
{
  const gdouble milliseconds = report->seconds * 1000.0;

  g_autofree gchar *time = milliseconds >= 1000.0 ? g_strdup_printf (_ ("%.1f s"), report->seconds)
                                                  : g_strdup_printf (_ ("%.1f ms"), milliseconds);

  /* Translators: a device, such as a graphics card's name, then a time. */
  g_autofree gchar *done = g_strdup_printf (_ ("Previewed on %s in %s."), report->device, time);

  return g_strchomp (g_strjoin (" ", done, report->why_not_gpu, NULL));
}

/* NULL while the last words are still good enough. */
static gchar *
describe (const GpufRendering *rendering)
{
  const gint percent = (gint) (rendering->progress * 100.0);

  if (rendering->phase == GPUF_RENDERER_DONE)
    return describe_report (&rendering->report);
  if (rendering->phase == GPUF_RENDERER_FAILED)
    return g_strdup (rendering->error->message);
  if (! rendering->is_late)
    return NULL;

  return rendering->phase == GPUF_RENDERER_READING
             ? g_strdup_printf (_ ("Reading the layer… %d%%"), percent)
             : g_strdup_printf (_ ("Filtering… %d%%"), percent);
}

static gboolean
set_text (GtkWidget *label, const gchar *text)
{
  if (! text || g_str_equal (text, gtk_label_get_text (GTK_LABEL (label))))
    return FALSE;

  gtk_label_set_text (GTK_LABEL (label), text);
  return TRUE;
}

static void
show_rendering (gpointer data)
{
  const GpufPreviewer *previewer = data;
  g_autofree gchar    *status    = describe (previewer->canvas.rendering);

  if (! previewer->widget)
    return;

  /* A long reason is cut short on the line. */
  if (set_text (previewer->status, status))
    gtk_widget_set_tooltip_text (previewer->status, status);
  gtk_widget_queue_draw (previewer->canvas.area);
}

static gboolean
request (gpointer data)
{
  GpufPreviewer    *previewer = data;
  const GpufCanvas *canvas    = &previewer->canvas;
  const GpufView    view      = gpuf_viewport_get_view (&canvas->viewport);
  const gdouble     percent   = canvas->viewport.zoom * 100.0;

  /* Translators: the zoom. */
  g_autofree gchar *zoom = g_strdup_printf (_ ("%.0f%%"), percent);

  previewer->idle = 0;
  if (previewer->widget && canvas->has_size)
    {
      set_text (previewer->zoom, zoom);
      gpuf_renderer_request (previewer->renderer, &previewer->settings, &view,
                             canvas->is_split || canvas->shows_original);
    }

  return G_SOURCE_REMOVE;
}

/* Not at once: labels must not change while GTK hands out sizes, and changes come in bursts. */
static void
queue_request (gpointer data)
{
  GpufPreviewer *previewer = data;

  if (! previewer->idle)
    previewer->idle = g_idle_add_full (G_PRIORITY_DEFAULT, request, previewer, NULL);
}

static void
change_monitor (GtkWidget *area, GpufPreviewer *previewer)
{
  gpuf_renderer_set_monitor (previewer->renderer, area);
}

static void
toggle_split (GtkToggleButton *button, GpufCanvas *canvas)
{
  gpuf_canvas_set_split (canvas, gtk_toggle_button_get_active (button));
}

static GtkWidget *
add_tool (GtkWidget *bar, GtkWidget *tool, const gchar *tooltip)
{
  gimp_help_set_help_data (tool, tooltip, NULL);
  gtk_box_pack_start (GTK_BOX (bar), tool, FALSE, FALSE, 0);

  return tool;
}

static void
add_zoom_button (GtkWidget *bar, GtkWidget *button, const gchar *tooltip,
                 void (*zoom) (GpufCanvas *canvas), GpufCanvas *canvas)
{
  g_signal_connect_swapped (add_tool (bar, button, tooltip), "clicked", G_CALLBACK (zoom), canvas);
}

/* GIMP 2.10's usual icons all but vanish in its light theme. */
static GtkWidget *
new_sign_button (const gchar *sign)
{
  GtkWidget *button = gtk_button_new_with_label (sign);

  gtk_label_set_width_chars (GTK_LABEL (gtk_bin_get_child (GTK_BIN (button))), 2);
  return button;
}

static GtkWidget *
new_tool_bar (GpufPreviewer *previewer)
{
  GpufCanvas *canvas = &previewer->canvas;
  GtkWidget  *bar    = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget  *tool;

  add_zoom_button (bar, new_sign_button ("−"), _ ("Zoom out"), gpuf_canvas_zoom_out, canvas);
  previewer->zoom = add_tool (bar, gtk_label_new (NULL),
                              _ ("Turn the wheel over the preview to zoom, and drag it to pan"));
  gtk_label_set_width_chars (GTK_LABEL (previewer->zoom), 6);
  add_zoom_button (bar, new_sign_button ("+"), _ ("Zoom in"), gpuf_canvas_zoom_in, canvas);

  add_zoom_button (bar, gtk_button_new_with_mnemonic (_ ("_Fit")), _ ("Show the whole layer"),
                   gpuf_canvas_fit, canvas);
  add_zoom_button (bar, gtk_button_new_with_mnemonic (_ ("_1:1")),
                   _ ("Show each pixel of the layer as one pixel of the screen"),
                   gpuf_canvas_zoom_to_actual_size, canvas);

  gtk_box_pack_start (GTK_BOX (bar), gtk_label_new (NULL), TRUE, TRUE, 0);

  tool = add_tool (bar, gtk_check_button_new_with_mnemonic (_ ("S_plit view")),
                   _ ("Show before and after side by side; drag the line between them"));
  g_signal_connect (tool, "toggled", G_CALLBACK (toggle_split), canvas);
  previewer->split = tool;

  tool = add_tool (
      bar, gtk_button_new_with_label (_ ("Original")),
      _ ("Hold this, or the right mouse button on the preview, to see the layer unfiltered"));
  gpuf_canvas_hold_original_with (canvas, tool, 1);

  return bar;
}

GpufPreviewer *
gpuf_previewer_new (const GpufSubject *subject, const GpufSettings *settings)
{
  GpufPreviewer *previewer = g_new0 (GpufPreviewer, 1);
  GtkWidget     *box       = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);
  GtkWidget     *area;

  previewer->subject  = subject;
  previewer->settings = *settings;
  previewer->renderer = gpuf_renderer_new (subject, show_rendering, previewer);
  gpuf_canvas_init (&previewer->canvas, subject, gpuf_renderer_get_rendering (previewer->renderer),
                    queue_request, previewer);

  area = previewer->canvas.area;
  atk_object_set_name (gtk_widget_get_accessible (area), _ ("Preview"));
  g_signal_connect_after (area, "realize", G_CALLBACK (change_monitor), previewer);
  gpuf_widget_track_monitor (area, G_CALLBACK (change_monitor), previewer);

  gtk_box_pack_start (GTK_BOX (box), area, TRUE, TRUE, 0);
  gtk_box_pack_start (GTK_BOX (box), new_tool_bar (previewer), FALSE, FALSE, 0);
  previewer->widget = box;
  g_signal_connect (box, "destroy", G_CALLBACK (gtk_widget_destroyed), &previewer->widget);

  previewer->status = gtk_label_new (NULL);
  gtk_label_set_xalign (GTK_LABEL (previewer->status), 0.0F);
  gtk_label_set_ellipsize (GTK_LABEL (previewer->status), PANGO_ELLIPSIZE_END);

  return previewer;
}

void
gpuf_previewer_free (GpufPreviewer *previewer)
{
  g_clear_handle_id (&previewer->idle, g_source_remove);
  gpuf_renderer_free (previewer->renderer);
  gpuf_canvas_clear (&previewer->canvas);
  g_free (previewer);
}

GtkWidget *
gpuf_previewer_get_widget (const GpufPreviewer *previewer)
{
  return previewer->widget;
}

GtkWidget *
gpuf_previewer_get_status (const GpufPreviewer *previewer)
{
  return previewer->status;
}

void
gpuf_previewer_set_settings (GpufPreviewer *previewer, const GpufSettings *settings)
{
  previewer->settings = *settings;
  queue_request (previewer);
}

/* From the layer's coordinates to the image's, or with a sign of -1 back. */
static void
shift (GpufViewport *viewport, const GpufSubject *subject, gint sign)
{
  viewport->center_x += sign * subject->offset_x;
  viewport->center_y += sign * subject->offset_y;
  viewport->home_x += sign * subject->offset_x;
  viewport->home_y += sign * subject->offset_y;
}

GpufPlace
gpuf_previewer_get_place (const GpufPreviewer *previewer)
{
  const GpufCanvas *canvas = &previewer->canvas;
  GpufPlace         place  = { canvas->viewport, canvas->is_split, canvas->split };

  shift (&place.viewport, previewer->subject, 1);
  return place;
}

static gboolean
shows_any_of (const GpufViewport *viewport, const GpufRect *rect)
{
  const gdouble across = viewport->width / viewport->zoom / 2.0;
  const gdouble down   = viewport->height / viewport->zoom / 2.0;

  return viewport->center_x + across > rect->x && viewport->center_y + down > rect->y &&
         viewport->center_x - across < rect->x + rect->width &&
         viewport->center_y - down < rect->y + rect->height;
}

void
gpuf_previewer_set_place (GpufPreviewer *previewer, const GpufPlace *place)
{
  const GpufSubject *subject  = previewer->subject;
  const GpufRect    *bounds   = &subject->bounds;
  GpufViewport       viewport = place->viewport;

  shift (&viewport, subject, -1);
  viewport.layer_width  = subject->width;
  viewport.layer_height = subject->height;

  /* A place where the filter does nothing would look like a filter that does nothing. */
  if (bounds->width > 0 && ! shows_any_of (&viewport, bounds))
    {
      viewport.center_x = viewport.home_x = bounds->x + bounds->width / 2.0;
      viewport.center_y = viewport.home_y = bounds->y + bounds->height / 2.0;
    }

  previewer->canvas.split = place->split;
  gpuf_canvas_set_viewport (&previewer->canvas, &viewport);
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (previewer->split), place->is_split);
}

void
gpuf_previewer_set_subject (GpufPreviewer *previewer, const GpufSubject *subject)
{
  const GpufPlace place = gpuf_previewer_get_place (previewer);

  if (subject == previewer->subject)
    return;

  previewer->subject = subject;
  gpuf_renderer_set_subject (previewer->renderer, subject);
  if (gtk_widget_get_realized (previewer->canvas.area))
    change_monitor (previewer->canvas.area, previewer);
  gpuf_previewer_set_place (previewer, &place);
}
