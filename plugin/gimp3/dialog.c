#include "plugin/gimp3/dialog.h"

#include <glib/gi18n-lib.h>

#include "common/operation-name.h"
#include "plugin/dialog.h"
#include "plugin/gimp3/arguments.h"
#include "plugin/gimp3/effect.h"
#include "plugin/gimp3/rasterize.h"
#include "plugin/gimp3/saved-settings.h"
#include "plugin/gimp3/under-effect.h"
#include "ui/notes.h"

#define KEEP_EDITABLE "keep-editable"

/* For the window to be drawn, before GIMP holds the plug-in up by rendering effects. */
#define DRAWING_MILLISECONDS 200

static const gchar keep_editable_tip[] =
    N_ ("Add a layer effect that can be changed or removed later, instead of changing the pixels");

typedef struct
{
  GpufDialog      dialog;
  GpufUnderEffect under_effect;
  GtkWidget      *keep_editable; /* NULL where that could never be had */
  GtkWidget      *note;
  guint           rendering;
} Editor;

static const GpufSettings *
get_settings (const Editor *editor)
{
  return gpuf_controls_get_settings (gpuf_panel_get_controls (editor->dialog.panel));
}

static gboolean
show_subject (gpointer data)
{
  Editor            *editor  = data;
  GpufDialog        *dialog  = &editor->dialog;
  const GpufSubject *subject = NULL;

  editor->rendering = 0;
  if (dialog->adds_effect)
    subject = gpuf_under_effect_get (&editor->under_effect, &dialog->drawable,
                                     get_settings (editor)->filter);

  gpuf_panel_set_subject (dialog->panel, subject ? subject : &dialog->drawable.subject);
  gpuf_note_set (editor->note,
                 ! subject && gpuf_drawable_shows_effects (dialog->drawable.drawable)
                     ? _ ("The preview leaves out the layer's effects. Unless you tick “Keep "
                          "editable”, they go on top of this result.")
                     : NULL);

  return G_SOURCE_REMOVE;
}

static void
follow_keep_editable (Editor *editor)
{
  GpufDialog *dialog = &editor->dialog;

  dialog->adds_effect = editor->keep_editable &&
                        gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (editor->keep_editable));
  g_clear_handle_id (&editor->rendering, g_source_remove);
  if (! gpuf_panel_get_previewer (dialog->panel))
    return;

  if (dialog->adds_effect && ! editor->under_effect.is_made &&
      gpuf_drawable_shows_effects (dialog->drawable.drawable))
    {
      gpuf_note_set (editor->note, _ ("GIMP is rendering the layer's effects…"));
      editor->rendering = g_timeout_add (DRAWING_MILLISECONDS, show_subject, editor);
    }
  else
    show_subject (editor);
}

static void
follow_guide (gpointer data)
{
  const Editor *editor     = data;
  g_autoptr (GError) error = NULL;
  gboolean possible;

  if (! editor->keep_editable)
    return;

  possible = gpuf_effect_check_settings (get_settings (editor), &error);
  gpuf_widget_set_enabled (editor->keep_editable, possible);
  gimp_help_set_help_data (editor->keep_editable, possible ? _ (keep_editable_tip) : error->message,
                           NULL);
  if (! possible)
    gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (editor->keep_editable), FALSE);
}

void
gpuf_dialog_add_options (GimpProcedure *procedure)
{
  gimp_procedure_add_boolean_aux_argument (procedure, KEEP_EDITABLE, _ ("_Keep editable"),
                                           _ (keep_editable_tip), FALSE, G_PARAM_READWRITE);
}

static void
add_keep_editable (Editor *editor, GimpProcedureConfig *config, const GpufFilter *filter)
{
  g_autoptr (GError) error = NULL;
  GtkWidget *button;

  if (gpuf_effect_check (editor->dialog.target, filter, &error))
    {
      button                = gimp_prop_check_button_new (G_OBJECT (config), KEEP_EDITABLE, NULL);
      editor->keep_editable = button;
      follow_guide (editor);
      g_signal_connect_swapped (button, "toggled", G_CALLBACK (follow_keep_editable), editor);
    }
  else
    {
      button = gtk_check_button_new_with_mnemonic (_ ("_Keep editable"));
      gpuf_widget_set_enabled (button, FALSE);
      gimp_help_set_help_data (button, error->message, NULL);
    }

  gpuf_panel_add_option (editor->dialog.panel, button);
}

gboolean
gpuf_dialog_wants_effect (GimpProcedureConfig *config, const GpufTarget *target,
                          const GpufSettings *settings)
{
  gboolean wanted;

  g_object_get (config, KEEP_EDITABLE, &wanted, NULL);
  return wanted && gpuf_effect_check_settings (settings, NULL) &&
         gpuf_effect_check (target, settings->filter, NULL);
}

gboolean
gpuf_dialog_run (GimpProcedureConfig *config, const GpufTarget *target, GpufSettings *settings,
                 GStringChunk *paths, gboolean *adds_effect)
{
  const GpufFilter *filter = settings->filter;
  g_autoptr (GError) error = NULL;
  Editor      editor = { .dialog = { .target = target, .changed = follow_guide, .data = &editor } };
  GpufDialog *dialog = &editor.dialog;
  GpufSettings saved;
  gboolean     confirmed;

  gpuf_settings_init (&saved, filter);
  if (gpuf_saved_settings_load (config, &saved, paths, &error))
    dialog->saved = &saved;

  gpuf_dialog_open (dialog, settings);
  if (error)
    gpuf_panel_add_option (dialog->panel, gpuf_note_new (error->message));
  if (gpuf_filter_has_operation (filter))
    add_keep_editable (&editor, config, filter);

  editor.note = gpuf_note_new (NULL);
  gpuf_panel_add_option (dialog->panel, editor.note);
  follow_keep_editable (&editor);

  do
    confirmed = gpuf_dialog_wait (dialog);
  while (confirmed && ! dialog->adds_effect &&
         ! gpuf_may_rasterize (target, filter, dialog->window));

  *adds_effect = dialog->adds_effect;
  g_clear_handle_id (&editor.rendering, g_source_remove);
  gpuf_dialog_close (dialog, settings, paths);
  gpuf_under_effect_clear (&editor.under_effect);
  gpuf_arguments_write (config, settings);

  return confirmed;
}
