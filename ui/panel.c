#include "ui/panel.h"

#include <glib/gi18n-lib.h>

#include "ui/forecast.h"
#include "ui/notes.h"
#include "ui/preferences.h"
#include "ui/preset-bar.h"

#define GROUP "window"

#define USUAL_WIDTH    1200
#define USUAL_HEIGHT   800
#define CONTROLS_WIDTH 330
#define HELP_CHARS     60
#define SPACING        12

/* A forecast takes a dry run, which a moving slider should not wait for. */
#define FORECAST_MILLISECONDS 250

struct GpufPanel
{
  GtkDialog         *dialog;
  GtkWidget         *column;
  GpufControls      *controls;
  GpufPresetBar     *presets;
  GpufPreviewer     *previewer;
  const GpufSubject *subject;
  GtkWidget         *forecast;
  GtkWidget         *hasten;
  guint              forecasting;
  GHookFunc          changed;
  gpointer           data;
};

static gboolean
has_work (const GpufSettings *settings)
{
  for (guint i = 0; i < settings->filter->n_own_params; i++)
    if (settings->values[i].path)
      return TRUE;

  return ! settings->filter->writes_files;
}

static gboolean
show_forecast (gpointer data)
{
  GpufPanel          *panel    = data;
  const GpufSettings *settings = gpuf_controls_get_settings (panel->controls);
  g_autofree gchar   *text     = NULL;
  gboolean            should_hasten;

  /* The preview is finding out whether there is one. */
  if (gpuf_preview_awaits_gpu (settings))
    return G_SOURCE_CONTINUE;

  text = gpuf_forecast (panel->subject, settings, &should_hasten);
  gpuf_note_set (panel->forecast, text);
  gtk_widget_set_visible (panel->hasten, should_hasten);
  if (should_hasten)
    g_debug ("offer: %s", gtk_button_get_label (GTK_BUTTON (panel->hasten)));

  panel->forecasting = 0;

  return G_SOURCE_REMOVE;
}

static void
hasten (GpufPanel *panel)
{
  GpufSettings faster;

  gpuf_controls_commit (panel->controls);
  faster = *gpuf_controls_get_settings (panel->controls);
  if (gpuf_settings_hasten (&faster))
    gpuf_controls_set_settings (panel->controls, &faster);
}

static void
add_hasten_button (GpufPanel *panel)
{
  panel->hasten = gtk_button_new_with_label (_ ("Switch to Fast Quality"));
  gimp_help_set_help_data (
      panel->hasten, _ ("It looks nearly the same, and takes far less time at this size"), NULL);
  g_signal_connect_swapped (panel->hasten, "clicked", G_CALLBACK (hasten), panel);
  gtk_widget_set_no_show_all (panel->hasten, TRUE);
  gpuf_panel_add_option (panel, panel->hasten);
}

static void
follow_controls (GpufPanel *panel)
{
  const GpufSettings *settings = gpuf_controls_get_settings (panel->controls);

  gtk_dialog_set_response_sensitive (panel->dialog, GTK_RESPONSE_OK, has_work (settings));
  if (! panel->previewer)
    return;

  gpuf_previewer_set_settings (panel->previewer, settings);
  if (! panel->forecasting)
    panel->forecasting = g_timeout_add (FORECAST_MILLISECONDS, show_forecast, panel);
}

static void
announce (gpointer data)
{
  GpufPanel *panel = data;

  gpuf_preset_bar_follow (panel->presets);
  follow_controls (panel);
  if (panel->changed)
    panel->changed (panel->data);
}

static gint
choose_length (GKeyFile *preferences, const gchar *key, gint usual, gint most)
{
  const gint kept = g_key_file_get_integer (preferences, GROUP, key, NULL);

  return kept > 0 ? MIN (kept, most) : MIN (usual, most * 9 / 10);
}

static void
restore_size (GtkWindow *window)
{
  g_autoptr (GKeyFile) preferences = gpuf_preferences_load ();
  const GdkRectangle area          = gpuf_get_work_area ();

  gtk_window_set_default_size (window,
                               choose_length (preferences, "width", USUAL_WIDTH, area.width),
                               choose_length (preferences, "height", USUAL_HEIGHT, area.height));
}

static void
remember_size (GtkWindow *window)
{
  g_autoptr (GKeyFile) preferences = gpuf_preferences_load ();
  gint width, height;

  gtk_window_get_size (window, &width, &height);
  g_key_file_set_integer (preferences, GROUP, "width", width);
  g_key_file_set_integer (preferences, GROUP, "height", height);

  /* A forgotten size is not worth a message. */
  gpuf_preferences_save (preferences, NULL);
}

static GtkWidget *
add_preview (GpufPanel *panel, const GpufSubject *subject)
{
  GtkWidget *row   = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, SPACING);
  GtkWidget *rows  = gtk_box_new (GTK_ORIENTATION_VERTICAL, SPACING / 2);
  GtkWidget *strut = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);

  panel->previewer = gpuf_previewer_new (subject, gpuf_controls_get_settings (panel->controls));

  /* GTK 2 would take a size request on the column itself as its greatest width too. */
  gtk_widget_set_size_request (strut, CONTROLS_WIDTH, 0);
  gtk_box_pack_end (GTK_BOX (panel->column), strut, FALSE, FALSE, 0);

  gtk_box_pack_start (GTK_BOX (row), gpuf_previewer_get_widget (panel->previewer), TRUE, TRUE, 0);
  gtk_box_pack_start (GTK_BOX (row), panel->column, FALSE, FALSE, 0);
  gtk_box_pack_start (GTK_BOX (rows), row, TRUE, TRUE, 0);
  gtk_box_pack_start (GTK_BOX (rows), gpuf_previewer_get_status (panel->previewer), FALSE, FALSE,
                      0);

  restore_size (GTK_WINDOW (panel->dialog));
  return rows;
}

/* With no picture to show what the filter does, words must. */
static GtkWidget *
add_help (const GpufPanel *panel, const GpufFilter *filter)
{
  GtkWidget *rows = gtk_box_new (GTK_ORIENTATION_VERTICAL, SPACING);
  GtkWidget *help = gpuf_note_new (_ (filter->help));

  gtk_label_set_width_chars (GTK_LABEL (help), HELP_CHARS);
  gtk_label_set_max_width_chars (GTK_LABEL (help), HELP_CHARS);
  gtk_box_pack_start (GTK_BOX (rows), help, FALSE, FALSE, 0);
  gtk_box_pack_start (GTK_BOX (rows), panel->column, TRUE, TRUE, 0);

  return rows;
}

GpufPanel *
gpuf_panel_new (GtkDialog *dialog, const GpufSettings *settings, const GpufSettings *saved,
                const GpufSubject *subject, GHookFunc changed, gpointer data)
{
  GpufPanel *panel = g_new0 (GpufPanel, 1);
  GtkWidget *area  = gtk_dialog_get_content_area (dialog);
  GtkWidget *content;

  panel->dialog   = dialog;
  panel->column   = gtk_box_new (GTK_ORIENTATION_VERTICAL, SPACING / 2);
  panel->controls = gpuf_controls_new (settings, subject, announce, panel);
  panel->changed  = changed;
  panel->data     = data;
  panel->subject  = subject;
  panel->presets  = gpuf_preset_bar_new (panel->controls, saved);
  panel->forecast = gpuf_note_new (NULL);
  gtk_box_pack_start (GTK_BOX (panel->column), gpuf_preset_bar_get_widget (panel->presets), FALSE,
                      FALSE, 0);
  gtk_box_pack_start (GTK_BOX (panel->column), gpuf_rule_new (), FALSE, FALSE, 0);
  add_hasten_button (panel);
  gpuf_panel_add_option (panel, panel->forecast);
  gtk_box_pack_start (GTK_BOX (panel->column), gpuf_controls_get_widget (panel->controls), FALSE,
                      FALSE, 0);

  content = subject ? add_preview (panel, subject) : add_help (panel, settings->filter);

  gtk_container_set_border_width (GTK_CONTAINER (content), SPACING);
  gtk_box_pack_start (GTK_BOX (area), content, TRUE, TRUE, 0);
  gtk_widget_show_all (content);
  follow_controls (panel);

  return panel;
}

void
gpuf_panel_free (GpufPanel *panel)
{
  g_clear_handle_id (&panel->forecasting, g_source_remove);
  if (panel->previewer)
    remember_size (GTK_WINDOW (panel->dialog));

  /* No main loop runs while the filter does, so the window would linger. */
  gtk_widget_destroy (GTK_WIDGET (panel->dialog));
  gdk_display_flush (gdk_display_get_default ());

  g_clear_pointer (&panel->previewer, gpuf_previewer_free);
  gpuf_preset_bar_free (panel->presets);
  gpuf_controls_free (panel->controls);
  g_free (panel);
}

GpufControls *
gpuf_panel_get_controls (const GpufPanel *panel)
{
  return panel->controls;
}

GpufPreviewer *
gpuf_panel_get_previewer (const GpufPanel *panel)
{
  return panel->previewer;
}

void
gpuf_panel_set_subject (GpufPanel *panel, const GpufSubject *subject)
{
  panel->subject = subject;
  gpuf_previewer_set_subject (panel->previewer, subject);
  follow_controls (panel);
}

void
gpuf_panel_add_button (GpufPanel *panel, GtkWidget *button)
{
  gpuf_preset_bar_add_button (panel->presets, button);
}

void
gpuf_panel_add_option (GpufPanel *panel, GtkWidget *option)
{
  gtk_box_pack_end (GTK_BOX (panel->column), option, FALSE, FALSE, 0);
  gtk_widget_show_all (option);
}
