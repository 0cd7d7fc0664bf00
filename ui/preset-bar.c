/* Each change reads the file afresh, since another dialog or an editor may have written to it. */

#include "ui/preset-bar.h"

#include <glib/gi18n-lib.h>

#include "common/presets.h"
#include "ui/notes.h"

#define SPACING 6

struct GpufPresetBar
{
  GpufControls       *controls;
  const GpufFilter   *filter;
  const GpufSettings *saved;
  gchar              *path;
  GPtrArray          *presets; /* the list's rows, after "None" */
  guint               n_own;   /* the first of them */
  GpufSettings        by_hand; /* what "None" brings back, so that trying presets loses nothing */
  gchar              *last_name;
  gboolean            showing; /* the list is being set, not the user's doing */

  GtkWidget *widget;
  GtkWidget *list;
  GtkWidget *buttons;
  GtkWidget *rename;
  GtkWidget *delete;
  GtkWidget *fault;
};

/* -1 for "None". */
static gint
get_chosen_index (const GpufPresetBar *bar)
{
  return MAX (gtk_combo_box_get_active (GTK_COMBO_BOX (bar->list)) - 1, -1);
}

static const GpufPreset *
get_chosen (const GpufPresetBar *bar)
{
  const gint index = get_chosen_index (bar);

  return index < 0 ? NULL : g_ptr_array_index (bar->presets, index);
}

static void
show_choice (GpufPresetBar *bar, gint index)
{
  const gboolean is_own = index >= 0 && (guint) index < bar->n_own;

  bar->showing = TRUE;
  gtk_combo_box_set_active (GTK_COMBO_BOX (bar->list), index + 1);
  bar->showing = FALSE;

  gtk_widget_set_sensitive (bar->rename, is_own);
  gtk_widget_set_sensitive (bar->delete, is_own);

  if (is_own)
    {
      g_free (bar->last_name);
      bar->last_name = g_strdup (get_chosen (bar)->name);
    }
}

/* Of several presets that hold the settings, the one of that name comes first. */
static gint
find_match (const GpufPresetBar *bar, const GpufSettings *settings, const gchar *name)
{
  gint found = -1;

  for (guint i = 0; i < bar->presets->len; i++)
    {
      const GpufPreset *preset = g_ptr_array_index (bar->presets, i);

      if (gpuf_preset_values_match (&preset->settings, settings) &&
          (found < 0 || (name && gpuf_preset_names_match (preset->name, name))))
        found = (gint) i;
    }

  return found;
}

static void
show_match (GpufPresetBar *bar, const gchar *name)
{
  const GpufSettings *settings = gpuf_controls_get_settings (bar->controls);
  const gint          index    = find_match (bar, settings, name);

  if (index < 0)
    bar->by_hand = *settings;
  show_choice (bar, index);
}

void
gpuf_preset_bar_follow (GpufPresetBar *bar)
{
  if (! bar->showing)
    show_match (bar, get_chosen (bar) ? get_chosen (bar)->name : NULL);
}

static void
choose (GpufPresetBar *bar)
{
  const GpufPreset *preset   = get_chosen (bar);
  GpufSettings      settings = *gpuf_controls_get_settings (bar->controls);

  if (bar->showing)
    return;

  gpuf_preset_copy_values (&settings, preset ? &preset->settings : &bar->by_hand);
  if (bar->saved && get_chosen_index (bar) + 1 == (gint) bar->presets->len)
    gpuf_settings_set (&settings, gpuf_device_param.name, gpuf_settings_get_device (bar->saved));

  bar->showing = TRUE;
  gpuf_controls_set_settings (bar->controls, &settings);
  show_choice (bar, get_chosen_index (bar));
}

static void
fill (GpufPresetBar *bar, const gchar *name)
{
  g_autoptr (GError) error        = NULL;
  g_autoptr (GpufPresetFile) file = gpuf_preset_file_open (bar->path, TRUE, &error);
  GtkComboBoxText *list           = GTK_COMBO_BOX_TEXT (bar->list);

  gpuf_note_set (bar->fault, error ? error->message : NULL);
  g_clear_pointer (&bar->presets, g_ptr_array_unref);
  bar->presets = gpuf_presets_list (file, bar->filter);

  bar->n_own = 0;
  while (bar->n_own < bar->presets->len &&
         ! ((const GpufPreset *) g_ptr_array_index (bar->presets, bar->n_own))->english_name)
    bar->n_own++;

  if (bar->saved)
    {
      GpufPreset *earlier = gpuf_preset_new (bar->filter, _ ("Saved settings"));

      earlier->settings = *bar->saved;
      g_ptr_array_add (bar->presets, earlier);
    }

  bar->showing = TRUE;
  gtk_list_store_clear (GTK_LIST_STORE (gtk_combo_box_get_model (GTK_COMBO_BOX (list))));
  gtk_combo_box_text_append_text (list, _ ("None"));
  for (guint i = 0; i < bar->presets->len; i++)
    gtk_combo_box_text_append_text (
        list, ((const GpufPreset *) g_ptr_array_index (bar->presets, i))->name);

  show_match (bar, name);
}

static GpufPresetFile *
open_or_tell (const GpufPresetBar *bar, const gchar *path)
{
  g_autoptr (GError) error = NULL;
  GpufPresetFile *file     = gpuf_preset_file_open (path, path == bar->path, &error);

  if (! file)
    gpuf_tell (bar->widget, error->message);

  return file;
}

static gboolean
write_or_tell (const GpufPresetBar *bar, const GpufPresetFile *file)
{
  g_autoptr (GError) error = NULL;

  if (! gpuf_preset_file_write (file, &error))
    gpuf_tell (bar->widget, error->message);

  return error == NULL;
}

/* A file that is not there yet is an empty one. */
static GpufPresetFile *
open_to_add (const GpufPresetBar *bar, const gchar *path)
{
  return g_file_test (path, G_FILE_TEST_EXISTS) ? open_or_tell (bar, path)
                                                : gpuf_preset_file_new (path);
}

/* NULL unless the name is free, or the user lets its preset go. */
static GpufPresetFile *
open_for_name (const GpufPresetBar *bar, const gchar *path, const gchar *name)
{
  g_autoptr (GpufPresetFile) file = open_to_add (bar, path);
  g_autofree gchar *question =
      g_strdup_printf (_ ("There is already a preset “%s”. Replace it?"), name);

  if (! file || ! gpuf_presets_find (file->presets, bar->filter, name))
    return g_steal_pointer (&file);

  return gpuf_confirm (bar->widget, question, _ ("Replace")) ? open_to_add (bar, path) : NULL;
}

static void
store (GpufPresetBar *bar, const gchar *path, const gchar *name)
{
  g_autoptr (GpufPresetFile) file = open_for_name (bar, path, name);

  if (! file)
    return;

  gpuf_preset_file_put (file, name, gpuf_controls_get_settings (bar->controls));
  if (write_or_tell (bar, file))
    fill (bar, name);
}

static void
save_preset (GpufPresetBar *bar)
{
  g_autofree gchar *name = NULL;

  gpuf_controls_commit (bar->controls);
  name = gpuf_ask_name (bar->widget, _ ("Save Preset"), bar->last_name);
  if (name)
    store (bar, bar->path, name);
}

static void
rename_preset (GpufPresetBar *bar)
{
  g_autofree gchar *old_name      = g_strdup (get_chosen (bar)->name);
  g_autofree gchar *name          = gpuf_ask_name (bar->widget, _ ("Rename Preset"), old_name);
  g_autoptr (GpufPresetFile) file = NULL;
  const GpufPreset *stored;

  if (name)
    file = gpuf_preset_names_match (name, old_name) ? open_to_add (bar, bar->path)
                                                    : open_for_name (bar, bar->path, name);
  if (! file)
    return;

  stored = gpuf_presets_find (file->presets, bar->filter, old_name);
  gpuf_preset_file_remove (file, bar->filter, old_name);
  gpuf_preset_file_put (file, name,
                        stored ? &stored->settings : gpuf_controls_get_settings (bar->controls));
  if (write_or_tell (bar, file))
    fill (bar, name);
}

static void
delete_preset (GpufPresetBar *bar)
{
  g_autofree gchar *name          = g_strdup (get_chosen (bar)->name);
  g_autofree gchar *question      = g_strdup_printf (_ ("Delete the preset “%s”?"), name);
  g_autoptr (GpufPresetFile) file = NULL;

  if (gpuf_confirm (bar->widget, question, _ ("Delete")))
    file = open_or_tell (bar, bar->path);
  if (! file)
    return;

  gpuf_preset_file_remove (file, bar->filter, name);
  if (write_or_tell (bar, file))
    fill (bar, NULL);
}

static void
import_presets (GpufPresetBar *bar)
{
  g_autofree gchar *path =
      gpuf_ask_path (bar->widget, _ ("Import Presets"), GPUF_PATH_TO_READ, NULL);
  g_autoptr (GpufPresetFile) from = path ? open_or_tell (bar, path) : NULL;
  g_autoptr (GpufPresetFile) into = from ? open_or_tell (bar, bar->path) : NULL;
  const guint       n_added       = into ? gpuf_presets_merge (into, from) : 0;
  g_autofree gchar *summary =
      g_strdup_printf (_ ("New presets: %u. Each is listed in its own filter's dialog."), n_added);

  if (! into || ! write_or_tell (bar, into))
    return;

  fill (bar, NULL);
  gpuf_note_set (bar->fault, summary);
}

/* A file that is there is added to, and so one can gather the presets of several filters. */
static void
export_preset (GpufPresetBar *bar)
{
  const GpufPreset *chosen = get_chosen (bar);
  g_autofree gchar *usual  = g_strconcat (bar->filter->name, "-presets.ini", NULL);
  g_autofree gchar *name =
      chosen ? g_strdup (chosen->name) : gpuf_ask_name (bar->widget, _ ("Export Preset"), NULL);
  g_autofree gchar *path =
      name ? gpuf_ask_path (bar->widget, _ ("Export Preset"), GPUF_PATH_TO_ADD_TO, usual) : NULL;

  if (path)
    store (bar, path, name);
}

static GtkWidget *
new_list_row (GpufPresetBar *bar)
{
  GtkWidget *row          = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, SPACING);
  GtkWidget *label        = gtk_label_new_with_mnemonic (_ ("Pre_set"));
  g_autoptr (GList) cells = NULL;

  bar->list = gtk_combo_box_text_new ();
  cells     = gtk_cell_layout_get_cells (GTK_CELL_LAYOUT (bar->list));
  g_object_set (cells->data, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  gimp_help_set_help_data (
      bar->list, _ ("Named settings, which the command takes too, with --preset NAME"), NULL);
  g_signal_connect_swapped (bar->list, "changed", G_CALLBACK (choose), bar);

  gtk_label_set_mnemonic_widget (GTK_LABEL (label), bar->list);
  gtk_box_pack_start (GTK_BOX (row), label, FALSE, FALSE, 0);
  gtk_box_pack_start (GTK_BOX (row), bar->list, TRUE, TRUE, 0);

  return row;
}

static void
add_buttons (GpufPresetBar *bar)
{
  GtkWidget *save = gtk_button_new_with_label (_ ("Save…"));
  GtkWidget *menu = gtk_menu_new ();

  gimp_help_set_help_data (save, _ ("Keep these settings as a preset"), NULL);
  g_signal_connect_swapped (save, "clicked", G_CALLBACK (save_preset), bar);

  bar->rename = gpuf_menu_add (menu, _ ("Rename…"), G_CALLBACK (rename_preset), bar);
  bar->delete = gpuf_menu_add (menu, _ ("Delete"), G_CALLBACK (delete_preset), bar);
  gpuf_menu_add (menu, _ ("Import from a File…"), G_CALLBACK (import_presets), bar);
  gpuf_menu_add (menu, _ ("Export to a File…"), G_CALLBACK (export_preset), bar);

  gpuf_preset_bar_add_button (bar, save);
  /* Translators: a short button, for renaming, deleting and sharing presets. */
  gpuf_preset_bar_add_button (bar, gpuf_menu_button_new (_ ("Manage"), menu));
}

GpufPresetBar *
gpuf_preset_bar_new (GpufControls *controls, const GpufSettings *saved)
{
  GpufPresetBar *bar = g_new0 (GpufPresetBar, 1);

  bar->controls = controls;
  bar->by_hand  = *gpuf_controls_get_settings (controls);
  bar->filter   = bar->by_hand.filter;
  bar->saved    = saved;
  bar->path     = gpuf_presets_get_path ();
  bar->widget   = gtk_box_new (GTK_ORIENTATION_VERTICAL, SPACING);
  bar->buttons  = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, SPACING);
  bar->fault    = gpuf_note_new (NULL);

  gtk_box_pack_start (GTK_BOX (bar->widget), new_list_row (bar), FALSE, FALSE, 0);
  gtk_box_pack_start (GTK_BOX (bar->widget), bar->buttons, FALSE, FALSE, 0);
  gtk_box_pack_start (GTK_BOX (bar->widget), bar->fault, FALSE, FALSE, 0);
  add_buttons (bar);
  fill (bar, NULL);

  return bar;
}

void
gpuf_preset_bar_free (GpufPresetBar *bar)
{
  g_ptr_array_unref (bar->presets);
  g_free (bar->last_name);
  g_free (bar->path);
  g_free (bar);
}

GtkWidget *
gpuf_preset_bar_get_widget (const GpufPresetBar *bar)
{
  return bar->widget;
}

void
gpuf_preset_bar_add_button (GpufPresetBar *bar, GtkWidget *button)
{
  gtk_box_pack_start (GTK_BOX (bar->buttons), button, TRUE, TRUE, 0);
  gtk_widget_show (button);
}
