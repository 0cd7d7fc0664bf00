/* libgimp 2.10 has no GimpProcedureDialog, so this adds the buttons that GIMP 3's has. */

#include "plugin/gimp2/dialog.h"

#include <glib/gi18n-lib.h>

#include "plugin/drawable-subject.h"
#include "plugin/gimp2/saved-settings.h"
#include "plugin/procedure.h"
#include "ui/panel.h"

enum
{
  RESPONSE_RESET = 1,
  RESPONSE_LOAD,
  RESPONSE_SAVE
};

static GtkWidget *
new_dialog (const GpufFilter *filter)
{
  GtkWidget *dialog =
      gimp_dialog_new (_ (filter->title), GPUF_PLUG_IN_NAME, NULL, 0, NULL, NULL,
                       /* Translators: use the words and the mnemonic of GIMP 3's own button. */
                       _ ("_Reset"), RESPONSE_RESET,
                       /* Translators: use the words and the mnemonic of GIMP 3's own button. */
                       _ ("_Cancel"), GTK_RESPONSE_CANCEL,
                       /* Translators: use the words and the mnemonic of GIMP 3's own button. */
                       _ ("_OK"), GTK_RESPONSE_OK, NULL);

  gimp_window_set_transient (GTK_WINDOW (dialog));
  gtk_widget_grab_focus (gtk_dialog_get_widget_for_response (GTK_DIALOG (dialog), GTK_RESPONSE_OK));

  return dialog;
}

static void
respond (GtkWidget *button, gpointer response)
{
  gtk_dialog_response (GTK_DIALOG (gtk_widget_get_toplevel (button)), GPOINTER_TO_INT (response));
}

/* Not among the dialog's own buttons, which all take the width of the widest. */
static GtkWidget *
add_button (GpufPanel *panel, const gchar *label, gint response)
{
  GtkWidget *button = gtk_button_new_with_mnemonic (label);

  g_signal_connect (button, "clicked", G_CALLBACK (respond), GINT_TO_POINTER (response));
  gpuf_panel_add_option (panel, button);

  return button;
}

/* Until OK or Cancel. */
static gboolean
serve_buttons (GtkDialog *dialog, GpufPanel *panel, GStringChunk *paths)
{
  GpufControls       *controls = gpuf_panel_get_controls (panel);
  const GpufSettings *shown    = gpuf_controls_get_settings (controls);
  GtkWidget          *load;

  /* Translators: use the words and the mnemonic of GIMP 3's own button. */
  add_button (panel, _ ("_Save Settings"), RESPONSE_SAVE);
  /* Translators: use the words and the mnemonic of GIMP 3's own button. */
  load = add_button (panel, _ ("_Load Saved Settings"), RESPONSE_LOAD);

  for (;;)
    {
      g_autoptr (GError) error = NULL;
      GpufSettings other;
      gint         response;

      gpuf_settings_init (&other, shown->filter);
      gtk_widget_set_sensitive (load, gpuf_saved_settings_exist (shown->filter));
      response = gimp_dialog_run (GIMP_DIALOG (dialog));
      gpuf_controls_commit (controls);

      if (response == RESPONSE_LOAD)
        gpuf_settings_set_guide_id (&other, gpuf_settings_get_guide_id (shown));

      if (response == RESPONSE_SAVE)
        gpuf_saved_settings_save (shown, &error);
      else if (response != RESPONSE_RESET && response != RESPONSE_LOAD)
        return response == GTK_RESPONSE_OK;
      else if (response == RESPONSE_RESET || gpuf_saved_settings_load (&other, paths, &error))
        gpuf_controls_set_settings (controls, &other);

      if (error)
        gimp_message (error->message);
    }
}

gboolean
gpuf_dialog_run (const GpufTarget *target, GpufSettings *settings, GStringChunk *paths)
{
  const GpufFilter *filter              = settings->filter;
  g_auto (GpufDrawableSubject) drawable = { 0 };
  GtkDialog *dialog;
  GpufPanel *panel;
  gboolean   confirmed;

  gimp_ui_init (GPUF_PLUG_IN_NAME, FALSE);

  dialog = GTK_DIALOG (new_dialog (filter));
  panel  = gpuf_panel_new (dialog, settings, gpuf_drawable_subject_init (&drawable, target, filter),
                           NULL, NULL);
  confirmed = serve_buttons (dialog, panel, paths);

  *settings = *gpuf_controls_get_settings (gpuf_panel_get_controls (panel));
  for (guint i = 0; i < gpuf_filter_get_n_params (filter); i++)
    if (settings->values[i].path)
      settings->values[i].path = g_string_chunk_insert (paths, settings->values[i].path);

  gpuf_panel_free (panel);

  return confirmed;
}
