#include "plugin/dialog.h"

#include <glib/gi18n-lib.h>

#include "plugin/help.h"
#include "plugin/memory.h"
#include "plugin/procedure.h"
#include "plugin/snippets.h"
#include "ui/notes.h"

#define RESPONSE_RESET 1
#define LAST_PLACE     "last-place"

static void
copy (GpufDialog *dialog, gchar *(*write) (const GpufSnippet *snippet), const gchar *note)
{
  GpufControls     *controls  = gpuf_panel_get_controls (dialog->panel);
  GtkClipboard     *clipboard = gtk_widget_get_clipboard (dialog->window, GDK_SELECTION_CLIPBOARD);
  g_autofree gchar *text      = NULL;

  gpuf_controls_commit (controls);
  text = write (&(GpufSnippet){ gpuf_controls_get_settings (controls),
                                gimp_image_get_id (dialog->target->image), dialog->adds_effect });

  /* The plug-in will soon have quit, and X keeps no copy unless asked. */
  gtk_clipboard_set_text (clipboard, text, -1);
  gtk_clipboard_store (clipboard);
  gpuf_note_set (dialog->copied, note);
}

static void
copy_command (GpufDialog *dialog)
{
  const GpufSettings *settings =
      gpuf_controls_get_settings (gpuf_panel_get_controls (dialog->panel));

  copy (dialog, gpuf_snippet_to_command,
        gpuf_settings_use_guide (settings)
            ? _ ("Copied. It filters whole pictures in the folder “photos”. Export the guide as "
                 "“guide.png”.")
            : _ ("Copied. It filters whole pictures in the folder “photos”."));
}

static void
copy_scheme (GpufDialog *dialog)
{
  copy (dialog, gpuf_snippet_to_scheme, _ ("Copied. In GIMP's console, it filters this image."));
}

static void
copy_python (GpufDialog *dialog)
{
  copy (dialog, gpuf_snippet_to_python, _ ("Copied. In GIMP's console, it filters this image."));
}

static void
add_copy_button (GpufDialog *dialog)
{
  GtkWidget *menu = gtk_menu_new ();

  gpuf_menu_add (menu, _ ("Copy as Command"), G_CALLBACK (copy_command), dialog);
  gpuf_menu_add (menu, _ ("Copy as Script-Fu"), G_CALLBACK (copy_scheme), dialog);
  gpuf_menu_add (menu, _ ("Copy as Python"), G_CALLBACK (copy_python), dialog);

  /* Translators: a short button, whose menu copies the settings as a command or a script. */
  gpuf_panel_add_button (dialog->panel, gpuf_menu_button_new (_ ("Copy"), menu));
  dialog->copied = gpuf_note_new (NULL);
  gpuf_panel_add_option (dialog->panel, dialog->copied);
}

static void
announce (gpointer data)
{
  const GpufDialog *dialog = data;

  gpuf_note_set (dialog->copied, NULL);
  if (dialog->changed)
    dialog->changed (dialog->data);
}

static GtkWidget *
new_window (const GpufFilter *filter)
{
  g_autofree gchar *help_id = gpuf_procedure_name (filter);
  GtkWidget        *window =
      gimp_dialog_new (_ (filter->title), GPUF_PLUG_IN_NAME, NULL, 0, gpuf_help_show, help_id,
                       /* Translators: use the words and the mnemonic of GIMP 3's own button. */
                       _ ("_Reset"), RESPONSE_RESET,
                       /* Translators: use the words and the mnemonic of GIMP 3's own button. */
                       _ ("_Cancel"), GTK_RESPONSE_CANCEL,
                       /* Translators: use the words and the mnemonic of GIMP 3's own button. */
                       _ ("_OK"), GTK_RESPONSE_OK, NULL);

  gpuf_dialog_order_buttons (GTK_DIALOG (window), RESPONSE_RESET);
  gimp_window_set_transient (GTK_WINDOW (window));
  gtk_widget_grab_focus (gtk_dialog_get_widget_for_response (GTK_DIALOG (window), GTK_RESPONSE_OK));

  return window;
}

void
gpuf_dialog_open (GpufDialog *dialog, const GpufSettings *settings)
{
  const GpufSubject *subject;
  GpufPlace          place;

  gpuf_ui_init (GPUF_PLUG_IN_NAME);
  subject        = gpuf_drawable_subject_init (&dialog->drawable, dialog->target, settings->filter);
  dialog->window = new_window (settings->filter);
  dialog->panel  = gpuf_panel_new (GTK_DIALOG (dialog->window), settings, dialog->saved, subject,
                                   announce, dialog);
  add_copy_button (dialog);

  if (subject && gpuf_recall (dialog->target->image, LAST_PLACE, &place, sizeof place))
    gpuf_previewer_set_place (gpuf_panel_get_previewer (dialog->panel), &place);
}

gboolean
gpuf_dialog_wait (GpufDialog *dialog)
{
  GpufControls *controls = gpuf_panel_get_controls (dialog->panel);
  GpufSettings  defaults;
  gint          response;

  gpuf_settings_init (&defaults, gpuf_controls_get_settings (controls)->filter);

  while ((response = gimp_dialog_run (GIMP_DIALOG (dialog->window))) == RESPONSE_RESET)
    {
      gpuf_controls_commit (controls);
      gpuf_controls_set_settings (controls, &defaults);
    }

  gpuf_controls_commit (controls);
  return response == GTK_RESPONSE_OK;
}

void
gpuf_dialog_close (GpufDialog *dialog, GpufSettings *settings, GStringChunk *paths)
{
  const GpufPreviewer *previewer = gpuf_panel_get_previewer (dialog->panel);

  *settings = *gpuf_controls_get_settings (gpuf_panel_get_controls (dialog->panel));
  for (guint i = 0; i < gpuf_filter_get_n_params (settings->filter); i++)
    if (settings->values[i].path)
      settings->values[i].path = g_string_chunk_insert (paths, settings->values[i].path);

  if (previewer)
    {
      const GpufPlace place = gpuf_previewer_get_place (previewer);

      gpuf_remember (dialog->target->image, LAST_PLACE, &place, sizeof place);
    }

  g_clear_pointer (&dialog->panel, gpuf_panel_free);
  gpuf_drawable_subject_clear (&dialog->drawable);
}
