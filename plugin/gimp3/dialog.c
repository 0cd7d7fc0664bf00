/* GimpProcedureDialog resets, saves and loads the config; this keeps the controls in step. */

#include "plugin/gimp3/dialog.h"

#include <glib/gi18n-lib.h>

#include "common/operation-name.h"
#include "plugin/drawable-subject.h"
#include "plugin/gimp3/arguments.h"
#include "plugin/gimp3/effect.h"
#include "plugin/procedure.h"
#include "ui/panel.h"

#define KEEP_EDITABLE "keep-editable"
#define NOTE_CHARS    30

static const gchar keep_editable_tip[] =
    N_ ("Add a layer effect that can be changed or removed later, instead of changing the pixels");

typedef struct
{
  GimpProcedureConfig *config;
  const GpufFilter    *filter;
  GpufControls        *controls;
  GtkWidget           *keep_editable; /* NULL where that could never be had */
  gboolean             copying;
} Link;

static void
write_value (GimpProcedureConfig *config, const GpufParam *param, const GpufValue *value)
{
  g_autoptr (GFile) file = NULL;

  switch (param->type)
    {
    case GPUF_PARAM_INT:
    case GPUF_PARAM_BOOLEAN:
      g_object_set (config, param->name, (gint) value->number, NULL);
      break;

    case GPUF_PARAM_DOUBLE:
      g_object_set (config, param->name, value->number, NULL);
      break;

    case GPUF_PARAM_CHOICE:
      g_object_set (config, param->name, param->choices[(gsize) value->number].nick, NULL);
      break;

    case GPUF_PARAM_FILE:
      file = value->path ? g_file_new_for_path (value->path) : NULL;
      g_object_set (config, param->name, file, NULL);
      break;

    case GPUF_PARAM_GUIDE:
      g_object_set (config, param->name, gimp_drawable_get_by_id ((gint) value->number), NULL);
      break;
    }
}

static void
follow_guide (const Link *link, const GpufSettings *settings)
{
  g_autoptr (GError) error = NULL;
  const gboolean possible  = gpuf_effect_check_settings (settings, &error);

  gtk_widget_set_sensitive (link->keep_editable, possible);
  gimp_help_set_help_data (link->keep_editable, possible ? _ (keep_editable_tip) : error->message,
                           NULL);
  if (! possible)
    gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (link->keep_editable), FALSE);
}

static void
copy_to_config (gpointer data)
{
  Link               *link     = data;
  const GpufSettings *settings = gpuf_controls_get_settings (link->controls);

  if (! link->copying)
    {
      link->copying = TRUE;
      for (guint i = 0; i < gpuf_filter_get_n_params (link->filter); i++)
        write_value (link->config, gpuf_filter_get_param (link->filter, i), &settings->values[i]);
      link->copying = FALSE;
    }

  if (link->keep_editable)
    follow_guide (link, settings);
}

static void
copy_to_controls (Link *link)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  GpufSettings settings;

  if (link->copying)
    return;

  gpuf_settings_init (&settings, link->filter);
  gpuf_arguments_read (link->config, &settings, paths, NULL);

  link->copying = TRUE;
  gpuf_controls_set_settings (link->controls, &settings);
  link->copying = FALSE;
}

void
gpuf_dialog_add_options (GimpProcedure *procedure)
{
  gimp_procedure_add_boolean_aux_argument (procedure, KEEP_EDITABLE, _ ("_Keep editable"),
                                           _ (keep_editable_tip), FALSE, G_PARAM_READWRITE);
}

/* Returns NULL if it is greyed out for good. */
static GtkWidget *
add_keep_editable (GpufPanel *panel, GimpProcedureConfig *config, const GpufTarget *target,
                   const GpufFilter *filter)
{
  g_autoptr (GError) error = NULL;
  GtkWidget *button;

  if (! gpuf_effect_check (target, filter, &error))
    {
      button = gtk_check_button_new_with_mnemonic (_ ("_Keep editable"));
      gtk_widget_set_sensitive (button, FALSE);
      gimp_help_set_help_data (button, error->message, NULL);
      gpuf_panel_add_option (panel, button);
      return NULL;
    }

  button = gimp_prop_check_button_new (G_OBJECT (config), KEEP_EDITABLE, NULL);
  gpuf_panel_add_option (panel, button);

  if (! gimp_selection_is_empty (target->image))
    {
      GtkWidget *note = gpuf_note_new (_ ("An effect cannot see beyond the selection, so near its "
                                          "edges the result may differ from the preview."),
                                       NOTE_CHARS);

      gpuf_panel_add_option (panel, note);
      g_object_bind_property (button, "active", note, "visible", G_BINDING_SYNC_CREATE);
    }

  return button;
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
gpuf_dialog_run (GimpProcedure *procedure, GimpProcedureConfig *config, const GpufTarget *target,
                 const GpufFilter *filter)
{
  g_auto (GpufDrawableSubject) drawable = { 0 };
  Link         link                     = { .config = config, .filter = filter };
  GpufSettings defaults;
  GtkWidget   *dialog;
  GpufPanel   *panel;
  gboolean     confirmed;

  gimp_ui_init (GPUF_PLUG_IN_NAME);
  gpuf_settings_init (&defaults, filter);

  dialog = gimp_procedure_dialog_new (procedure, config, _ (filter->title));
  panel  = gpuf_panel_new (GTK_DIALOG (dialog), &defaults,
                           gpuf_drawable_subject_init (&drawable, target, filter), copy_to_config,
                           &link);
  if (gpuf_filter_has_operation (filter))
    link.keep_editable = add_keep_editable (panel, config, target, filter);

  link.controls = gpuf_panel_get_controls (panel);
  copy_to_controls (&link);
  g_signal_connect_swapped (config, "notify", G_CALLBACK (copy_to_controls), &link);

  confirmed = gimp_procedure_dialog_run (GIMP_PROCEDURE_DIALOG (dialog));
  gpuf_controls_commit (link.controls);

  g_signal_handlers_disconnect_by_data (config, &link);
  gpuf_panel_free (panel);

  return confirmed;
}
