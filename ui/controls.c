#include "ui/controls.h"

#include <math.h>

#include <glib/gi18n-lib.h>

#include "common/guide-id.h"
#include "common/words.h"
#include "ui/notes.h"

#define SPACING 6

typedef struct
{
  GpufControls    *controls;
  const GpufParam *param;
  GpufValue       *value;
  GtkWidget       *row;
  GtkWidget       *input;
} Control;

struct GpufControls
{
  GpufSettings       settings;
  const GpufSubject *subject;
  GStringChunk      *paths;
  Control            items[GPUF_MAX_PARAMS];
  guint              count;
  GtkWidget         *widget;
  GtkWidget         *advanced;
  GtkSizeGroup      *labels;
  GtkSizeGroup      *units;
  gboolean           showing; /* the widgets are being set, not the user's doing */
  GHookFunc          changed;
  gpointer           data;
};

static gboolean
has_effect (const GpufControls *controls, const GpufParam *param)
{
  const GpufSubject *subject = controls->subject;

  if (! subject || param == &gpuf_opacity_param)
    return TRUE;

  if (gpuf_settings_get_opacity (&controls->settings) == 0.0)
    return FALSE;

  if (g_str_equal (param->name, gpuf_encoding_param.name))
    return subject->has_layer || gpuf_settings_use_guide (&controls->settings);

  return ! param->has_effect || param->has_effect (&controls->settings, subject->pixels[0].format);
}

static void
grey_out (const GpufControls *controls)
{
  for (const Control *control = controls->items; control < controls->items + controls->count;
       control++)
    gpuf_widget_set_enabled (control->row, has_effect (controls, control->param));
}

/* GIMP's working folder means nothing to its user, so a bare name is taken to be at home. */
static const gchar *
read_path (const Control *control)
{
  const gchar      *text = gtk_entry_get_text (GTK_ENTRY (control->input));
  const gchar      *tail = g_str_has_prefix (text, "~/") ? text + 2 : text;
  g_autofree gchar *name = g_filename_from_utf8 (tail, -1, NULL, NULL, NULL);
  g_autofree gchar *path = name && *name ? g_canonicalize_filename (name, g_get_home_dir ()) : NULL;

  return path ? g_string_chunk_insert_const (control->controls->paths, path) : NULL;
}

static gint
read_guide (const Control *control)
{
  gint id = GPUF_NO_GUIDE;

  gimp_int_combo_box_get_active (GIMP_INT_COMBO_BOX (control->input), &id);
  return id;
}

static void
read_control (Control *control)
{
  GpufControls *controls = control->controls;
  GpufValue    *value    = control->value;

  if (controls->showing)
    return;

  switch (control->param->type)
    {
    case GPUF_PARAM_INT:
      value->number = gtk_spin_button_get_value_as_int (GTK_SPIN_BUTTON (control->input));
      break;
    case GPUF_PARAM_DOUBLE:
      value->number = gtk_spin_button_get_value (GTK_SPIN_BUTTON (control->input));
      break;
    case GPUF_PARAM_BOOLEAN:
      value->number = gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (control->input));
      break;
    case GPUF_PARAM_CHOICE:
      value->number = gtk_combo_box_get_active (GTK_COMBO_BOX (control->input));
      break;
    case GPUF_PARAM_FILE:
      value->path = read_path (control);
      break;
    case GPUF_PARAM_GUIDE:
      value->number = read_guide (control);
      break;
    }

  grey_out (controls);
  controls->changed (controls->data);
}

static void
show_path (const Control *control, const gchar *path)
{
  g_autofree gchar *text = g_filename_display_name (path ? path : "");

  gtk_entry_set_text (GTK_ENTRY (control->input), text);
  gtk_editable_set_position (GTK_EDITABLE (control->input), -1);
}

static void
show_value (const Control *control)
{
  const gdouble number = control->value->number;

  switch (control->param->type)
    {
    case GPUF_PARAM_INT:
    case GPUF_PARAM_DOUBLE:
      gtk_spin_button_set_value (GTK_SPIN_BUTTON (control->input), number);
      break;
    case GPUF_PARAM_BOOLEAN:
      gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (control->input), number != 0.0);
      break;
    case GPUF_PARAM_CHOICE:
      gtk_combo_box_set_active (GTK_COMBO_BOX (control->input), (gint) number);
      break;
    case GPUF_PARAM_FILE:
      show_path (control, control->value->path);
      break;
    case GPUF_PARAM_GUIDE:
      if (! gimp_int_combo_box_set_active (GIMP_INT_COMBO_BOX (control->input), (gint) number))
        gimp_int_combo_box_set_active (GIMP_INT_COMBO_BOX (control->input), GPUF_NO_GUIDE);
      control->value->number = read_guide (control);
      break;
    }

  /* Nothing that changes the result is left out of sight. */
  if (control->param->advanced && number != control->param->default_value)
    gtk_expander_set_expanded (GTK_EXPANDER (control->controls->advanced), TRUE);
}

static void
browse (GtkWidget *button, const Control *control)
{
  g_autofree gchar *title  = gpuf_param_get_label (control->param);
  g_autofree gchar *usual  = g_strconcat (control->param->name, ".npy", NULL);
  g_autofree gchar *chosen = gpuf_ask_path (button, title, GPUF_PATH_TO_REPLACE,
                                            control->value->path ? control->value->path : usual);

  if (chosen)
    show_path (control, chosen);
}

static void
pack (const Control *control, GtkWidget *widget, gboolean expand)
{
  gtk_box_pack_start (GTK_BOX (control->row), widget, expand, expand, 0);
}

static GtkWidget *
new_label (const gchar *text, GtkSizeGroup *group)
{
  GtkWidget *label = gtk_label_new_with_mnemonic (text);

  gtk_label_set_xalign (GTK_LABEL (label), 0.0F);
  gtk_size_group_add_widget (group, label);

  return label;
}

static void
pack_with_label (Control *control, GtkWidget *input)
{
  GtkWidget *label = new_label (_ (control->param->label), control->controls->labels);

  control->input = input;
  gtk_label_set_mnemonic_widget (GTK_LABEL (label), input);
  pack (control, label, FALSE);
  pack (control, input, TRUE);
  g_signal_connect_swapped (input, "changed", G_CALLBACK (read_control), control);
}

static void
build_number (Control *control)
{
  static const gchar *const units[] = {
    /* Translators: short for pixels. */
    [GPUF_UNIT_PIXELS] = N_ ("px"),
    /* Translators: a unit of tone, from 0 for black to 255 for white. Keep it short. */
    [GPUF_UNIT_LEVELS]  = N_ ("levels"),
    [GPUF_UNIT_PERCENT] = "%",
  };

  const GpufParam *param = control->param;
  const gdouble    span  = param->slider_maximum - param->slider_minimum;
  const gdouble    step  = MAX (pow (10.0, round (log10 (span)) - 2.0), pow (10.0, -param->digits));
  GtkSpinButton   *entry;

  GtkAdjustment *adjustment = GTK_ADJUSTMENT (gtk_adjustment_new (
      param->default_value, param->minimum, param->maximum, MIN (step, 1.0), 10.0 * step, 0.0));

  pack (control, gpuf_slider_new (param, adjustment, &entry), TRUE);
  pack (control,
        new_label (units[param->unit] ? _ (units[param->unit]) : "", control->controls->units),
        FALSE);

  control->input = GTK_WIDGET (entry);
  g_signal_connect_swapped (entry, "value-changed", G_CALLBACK (read_control), control);
}

static void
build_boolean (Control *control)
{
  control->input = gtk_check_button_new_with_mnemonic (_ (control->param->label));
  pack (control, control->input, TRUE);
  g_signal_connect_swapped (control->input, "toggled", G_CALLBACK (read_control), control);
}

static void
build_choice (Control *control)
{
  GtkWidget *combo = gtk_combo_box_text_new ();

  for (const GpufChoice *choice = control->param->choices; choice->nick; choice++)
    gtk_combo_box_text_append_text (GTK_COMBO_BOX_TEXT (combo), _ (choice->label));

  pack_with_label (control, combo);
}

static void
build_file (Control *control)
{
  GtkWidget *button = gtk_button_new_with_label (_ ("Browse…"));

  pack_with_label (control, gtk_entry_new ());
  gtk_entry_set_width_chars (GTK_ENTRY (control->input), 32);
  gtk_entry_set_activates_default (GTK_ENTRY (control->input), TRUE);

  pack (control, button, FALSE);
  g_signal_connect (button, "clicked", G_CALLBACK (browse), control);
}

static void
build_guide (Control *control)
{
  GtkWidget *combo = gpuf_guide_combo_box_new ();
  /* Translators: no guide, and also no preset. */
  const gchar *without = _ ("None");

  if (control->controls->settings.filter->needs_guide)
    without = _ ("The mask's own layer");

  gimp_int_combo_box_prepend (GIMP_INT_COMBO_BOX (combo), GIMP_INT_STORE_VALUE, GPUF_NO_GUIDE,
                              GIMP_INT_STORE_LABEL, without, -1);
  pack_with_label (control, combo);
}

/* For the tests, which cannot read the screen. */
static void
log_tooltip (const Control *control, const gchar *tooltip)
{
  g_autofree gchar *label = gpuf_param_get_label (control->param);

  g_debug ("tooltip of %s: %s", label, tooltip);
}

static void
build (GpufControls *controls, guint index, GtkWidget *box)
{
  static void (*const builders[]) (Control * control) = {
    [GPUF_PARAM_INT] = build_number,      [GPUF_PARAM_DOUBLE] = build_number,
    [GPUF_PARAM_BOOLEAN] = build_boolean, [GPUF_PARAM_CHOICE] = build_choice,
    [GPUF_PARAM_FILE] = build_file,       [GPUF_PARAM_GUIDE] = build_guide,
  };

  Control          *control = &controls->items[index];
  g_autofree gchar *tooltip = NULL;

  control->controls = controls;
  control->param    = gpuf_filter_get_shown_param (controls->settings.filter, index);
  control->value    = &controls->settings.values[index];
  control->row      = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, SPACING);

  builders[control->param->type](control);
  tooltip = gpuf_param_get_tooltip (control->param);
  log_tooltip (control, tooltip);
  gimp_help_set_help_data (control->row, tooltip, NULL);
  gimp_help_set_help_data (control->input, tooltip, NULL);
  gtk_box_pack_start (GTK_BOX (box), control->row, FALSE, FALSE, 0);
}

static void
show_settings (GpufControls *controls, const GpufSettings *settings)
{
  controls->settings = *settings;
  controls->showing  = TRUE;

  for (const Control *control = controls->items; control < controls->items + controls->count;
       control++)
    {
      const gchar *path = control->value->path;

      control->value->path =
          path && *path ? g_string_chunk_insert_const (controls->paths, path) : NULL;
      show_value (control);
    }

  controls->showing = FALSE;
  grey_out (controls);
}

GpufControls *
gpuf_controls_new (const GpufSettings *settings, const GpufSubject *subject, GHookFunc changed,
                   gpointer data)
{
  GpufControls *controls = g_new0 (GpufControls, 1);
  GtkWidget    *rare     = gtk_box_new (GTK_ORIENTATION_VERTICAL, SPACING);

  controls->settings = *settings;
  controls->subject  = subject;
  controls->paths    = g_string_chunk_new (256);
  controls->count    = gpuf_filter_get_n_params (settings->filter);
  controls->widget   = gtk_box_new (GTK_ORIENTATION_VERTICAL, SPACING);
  controls->advanced = gtk_expander_new_with_mnemonic (_ ("A_dvanced"));
  controls->labels   = gtk_size_group_new (GTK_SIZE_GROUP_HORIZONTAL);
  controls->units    = gtk_size_group_new (GTK_SIZE_GROUP_HORIZONTAL);
  controls->changed  = changed;
  controls->data     = data;

  /* An empty box, for a gap under the title. */
  gtk_box_pack_start (GTK_BOX (rare), gtk_box_new (GTK_ORIENTATION_VERTICAL, 0), FALSE, FALSE, 0);

  for (guint i = 0; i < controls->count; i++)
    {
      const GpufParam *param = gpuf_filter_get_shown_param (settings->filter, i);

      if (param == &gpuf_opacity_param)
        gtk_box_pack_start (GTK_BOX (controls->widget), gpuf_rule_new (), FALSE, FALSE, 0);
      build (controls, i, param->advanced ? rare : controls->widget);
    }

  gtk_container_add (GTK_CONTAINER (controls->advanced), rare);
  gtk_box_pack_start (GTK_BOX (controls->widget), controls->advanced, FALSE, FALSE, SPACING);
  show_settings (controls, settings);

  return controls;
}

void
gpuf_controls_free (GpufControls *controls)
{
  g_object_unref (controls->labels);
  g_object_unref (controls->units);
  g_string_chunk_free (controls->paths);
  g_free (controls);
}

GtkWidget *
gpuf_controls_get_widget (const GpufControls *controls)
{
  return controls->widget;
}

const GpufSettings *
gpuf_controls_get_settings (const GpufControls *controls)
{
  return &controls->settings;
}

void
gpuf_controls_set_settings (GpufControls *controls, const GpufSettings *settings)
{
  show_settings (controls, settings);
  controls->changed (controls->data);
}

void
gpuf_controls_commit (GpufControls *controls)
{
  for (const Control *control = controls->items; control < controls->items + controls->count;
       control++)
    if (GTK_IS_SPIN_BUTTON (control->input) && gtk_widget_is_focus (control->input))
      gtk_spin_button_update (GTK_SPIN_BUTTON (control->input));
}
