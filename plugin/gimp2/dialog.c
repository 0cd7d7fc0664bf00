#include "plugin/gimp2/dialog.h"

#include <glib/gi18n-lib.h>
#include <libgimp/gimp.h>
#include <libgimp/gimpui.h>

#include "plugin/procedure.h"

static GtkWidget *
new_number (const GpufParam *param, gdouble number)
{
  GtkWidget *spin = gtk_spin_button_new_with_range (param->minimum, param->maximum,
                                                    param->type == GPUF_PARAM_INT ? 1.0 : 0.1);

  gtk_spin_button_set_digits (GTK_SPIN_BUTTON (spin), param->type == GPUF_PARAM_INT ? 0 : 3);
  gtk_spin_button_set_value (GTK_SPIN_BUTTON (spin), number);
  gtk_entry_set_activates_default (GTK_ENTRY (spin), TRUE);

  return spin;
}

static GtkWidget *
new_control (const GpufParam *param, const GpufValue *value)
{
  GtkWidget *control;

  switch (param->type)
    {
    case GPUF_PARAM_BOOLEAN:
      control = gtk_check_button_new ();
      gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (control), value->number != 0.0);
      return control;

    case GPUF_PARAM_CHOICE:
      control = gtk_combo_box_text_new ();
      for (gsize i = 0; param->choices[i].nick; i++)
        gtk_combo_box_text_append_text (GTK_COMBO_BOX_TEXT (control), _(param->choices[i].label));
      gtk_combo_box_set_active (GTK_COMBO_BOX (control), (gint) value->number);
      return control;

    case GPUF_PARAM_FILE:
      control = gtk_entry_new ();
      if (value->path)
        {
          g_autofree gchar *text = g_filename_display_name (value->path);

          gtk_entry_set_text (GTK_ENTRY (control), text);
        }
      return control;

    default:
      return new_number (param, value->number);
    }
}

static void
read_control (GtkWidget *control, GpufValue *value, GStringChunk *paths)
{
  if (GTK_IS_SPIN_BUTTON (control))
    {
      gtk_spin_button_update (GTK_SPIN_BUTTON (control));
      value->number = gtk_spin_button_get_value (GTK_SPIN_BUTTON (control));
    }
  else if (GTK_IS_ENTRY (control))
    {
      g_autofree gchar *path =
          g_filename_from_utf8 (gtk_entry_get_text (GTK_ENTRY (control)), -1, NULL, NULL, NULL);

      value->path = path ? g_string_chunk_insert (paths, path) : NULL;
    }
  else if (GTK_IS_COMBO_BOX (control))
    value->number = gtk_combo_box_get_active (GTK_COMBO_BOX (control));
  else
    value->number = gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (control));
}

gboolean
gpuf_dialog_run (GpufSettings *settings, GStringChunk *paths)
{
  const GpufFilter *filter   = settings->filter;
  const guint       n_params = gpuf_filter_get_n_params (filter);
  GtkWidget        *controls[GPUF_MAX_PARAMS];
  GtkWidget        *dialog;
  GtkWidget        *table;
  gboolean          confirmed;

  gimp_ui_init (GPUF_PLUG_IN_NAME, FALSE);

  dialog =
      gimp_dialog_new (_(filter->title), GPUF_PLUG_IN_NAME, NULL, 0, NULL, NULL,
                          _("_Cancel"), GTK_RESPONSE_CANCEL, _("_OK"), GTK_RESPONSE_OK, NULL);
  gimp_window_set_transient (GTK_WINDOW (dialog));

  table = gtk_table_new (n_params, 2, FALSE);
  gtk_table_set_row_spacings (GTK_TABLE (table), 6);
  gtk_table_set_col_spacings (GTK_TABLE (table), 6);
  gtk_container_set_border_width (GTK_CONTAINER (table), 12);
  gtk_container_add (GTK_CONTAINER (gtk_dialog_get_content_area (GTK_DIALOG (dialog))), table);

  for (guint i = 0; i < n_params; i++)
    {
      const GpufParam *param = gpuf_filter_get_param (filter, i);

      controls[i] = new_control (param, &settings->values[i]);
      gimp_help_set_help_data (controls[i], _(param->tooltip), NULL);
      gimp_table_attach_aligned (GTK_TABLE (table), 0, (gint) i,
                                 _(param->label), 0.0F, 0.5F, controls[i], 1, FALSE);
    }

  gtk_widget_show_all (dialog);
  confirmed = gimp_dialog_run (GIMP_DIALOG (dialog)) == GTK_RESPONSE_OK;

  for (guint i = 0; confirmed && i < n_params; i++)
    read_control (controls[i], &settings->values[i], paths);

  gtk_widget_destroy (dialog);

  /* No main loop runs while the filter does, so the window would linger. */
  gdk_flush ();

  return confirmed;
}
