#include "ui/notes.h"

#include <glib/gi18n-lib.h>

#define NOTE_CHARS  36
#define ENTRY_CHARS 32
#define BORDER      12

GtkWidget *
gpuf_note_new (const gchar *text)
{
  GtkWidget *label = gtk_label_new (NULL);

  gtk_label_set_xalign (GTK_LABEL (label), 0.0F);
  gtk_label_set_line_wrap (GTK_LABEL (label), TRUE);
  gtk_label_set_line_wrap_mode (GTK_LABEL (label), PANGO_WRAP_WORD_CHAR);
  gtk_label_set_width_chars (GTK_LABEL (label), NOTE_CHARS);
  gtk_label_set_max_width_chars (GTK_LABEL (label), NOTE_CHARS);
  gimp_label_set_attributes (GTK_LABEL (label), PANGO_ATTR_STYLE, PANGO_STYLE_ITALIC, -1);
  gtk_widget_set_no_show_all (label, TRUE);
  gpuf_note_set (label, text);

  return label;
}

void
gpuf_note_set (GtkWidget *note, const gchar *text)
{
  if (text && ! g_str_equal (text, gtk_label_get_text (GTK_LABEL (note))))
    g_debug ("note: %s", text);

  gtk_label_set_text (GTK_LABEL (note), text ? text : "");
  gtk_widget_set_visible (note, text != NULL);
}

static GtkWindow *
window_of (GtkWidget *widget)
{
  return widget ? GTK_WINDOW (gtk_widget_get_toplevel (widget)) : NULL;
}

static gboolean
run_message (GtkWidget *widget, const gchar *text, const gchar *verb)
{
  GtkWidget *dialog = gtk_message_dialog_new (window_of (widget), GTK_DIALOG_MODAL,
                                              verb ? GTK_MESSAGE_QUESTION : GTK_MESSAGE_WARNING,
                                              GTK_BUTTONS_NONE, "%s", text);
  gboolean   confirmed;

  g_debug ("message: %s", text);
  gtk_window_set_title (GTK_WINDOW (dialog), _ ("GPU Filters"));
  if (! widget)
    gimp_window_set_transient (GTK_WINDOW (dialog));

  /* Return gives the answer that loses nothing. */
  gtk_dialog_add_button (GTK_DIALOG (dialog), verb ? _ ("_Cancel") : _ ("_OK"),
                         GTK_RESPONSE_CANCEL);
  if (verb)
    gtk_dialog_add_button (GTK_DIALOG (dialog), verb, GTK_RESPONSE_OK);
  gtk_dialog_set_default_response (GTK_DIALOG (dialog), GTK_RESPONSE_CANCEL);

  confirmed = gtk_dialog_run (GTK_DIALOG (dialog)) == GTK_RESPONSE_OK;
  gtk_widget_destroy (dialog);
  gdk_display_flush (gdk_display_get_default ());

  return confirmed;
}

void
gpuf_tell (GtkWidget *widget, const gchar *text)
{
  run_message (widget, text, NULL);
}

gboolean
gpuf_confirm (GtkWidget *widget, const gchar *question, const gchar *verb)
{
  return run_message (widget, question, verb);
}

static gchar *
read_name (GtkWidget *entry)
{
  return g_strstrip (g_strdup (gtk_entry_get_text (GTK_ENTRY (entry))));
}

static void
allow_unless_blank (GtkWidget *entry, GtkDialog *dialog)
{
  g_autofree gchar *name = read_name (entry);

  gtk_dialog_set_response_sensitive (dialog, GTK_RESPONSE_OK, *name != '\0');
}

gchar *
gpuf_ask_name (GtkWidget *widget, const gchar *title, const gchar *suggestion)
{
  GtkDialog *dialog = GTK_DIALOG (
      gtk_dialog_new_with_buttons (title, window_of (widget), GTK_DIALOG_MODAL, _ ("_Cancel"),
                                   GTK_RESPONSE_CANCEL, _ ("_OK"), GTK_RESPONSE_OK, NULL));
  GtkWidget *row   = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, BORDER);
  GtkWidget *entry = gtk_entry_new ();
  gchar     *name;

  gtk_entry_set_text (GTK_ENTRY (entry), suggestion ? suggestion : "");
  gtk_entry_set_width_chars (GTK_ENTRY (entry), ENTRY_CHARS);
  gtk_entry_set_activates_default (GTK_ENTRY (entry), TRUE);
  gtk_container_set_border_width (GTK_CONTAINER (row), BORDER);
  gtk_box_pack_start (GTK_BOX (row), gtk_label_new (_ ("Name")), FALSE, FALSE, 0);
  gtk_box_pack_start (GTK_BOX (row), entry, TRUE, TRUE, 0);
  gtk_box_pack_start (GTK_BOX (gtk_dialog_get_content_area (dialog)), row, FALSE, FALSE, 0);
  gtk_widget_show_all (row);

  gtk_dialog_set_default_response (dialog, GTK_RESPONSE_OK);
  g_signal_connect (entry, "changed", G_CALLBACK (allow_unless_blank), dialog);
  allow_unless_blank (entry, dialog);

  name = gtk_dialog_run (dialog) == GTK_RESPONSE_OK ? read_name (entry) : NULL;
  gtk_widget_destroy (GTK_WIDGET (dialog));

  return name;
}

gchar *
gpuf_ask_path (GtkWidget *widget, const gchar *title, GpufPathUse use, const gchar *suggestion)
{
  GtkWidget *dialog = gtk_file_chooser_dialog_new (
      title, window_of (widget),
      use == GPUF_PATH_TO_READ ? GTK_FILE_CHOOSER_ACTION_OPEN : GTK_FILE_CHOOSER_ACTION_SAVE,
      _ ("_Cancel"), GTK_RESPONSE_CANCEL, _ ("_OK"), GTK_RESPONSE_OK, NULL);
  GtkFileChooser   *chooser = GTK_FILE_CHOOSER (dialog);
  g_autofree gchar *whole =
      g_canonicalize_filename (suggestion ? suggestion : "any", g_get_home_dir ());
  g_autofree gchar *folder = g_path_get_dirname (whole);
  g_autofree gchar *name   = g_filename_display_basename (whole);
  gchar            *path;

  gtk_dialog_set_default_response (GTK_DIALOG (dialog), GTK_RESPONSE_OK);
  gtk_file_chooser_set_do_overwrite_confirmation (chooser, use == GPUF_PATH_TO_REPLACE);
  gtk_file_chooser_set_current_folder (chooser, folder);
  if (suggestion)
    gtk_file_chooser_set_current_name (chooser, name);

  path = gtk_dialog_run (GTK_DIALOG (dialog)) == GTK_RESPONSE_OK
             ? gtk_file_chooser_get_filename (chooser)
             : NULL;
  gtk_widget_destroy (dialog);

  return path;
}

GtkWidget *
gpuf_menu_button_new (const gchar *label, GtkWidget *menu)
{
  g_autofree gchar *text   = g_strconcat (label, " ▾", NULL);
  GtkWidget        *button = gtk_button_new_with_label (text);

  gtk_menu_attach_to_widget (GTK_MENU (menu), button, NULL);
  g_signal_connect (button, "clicked", G_CALLBACK (gpuf_widget_open_menu), menu);

  return button;
}

GtkWidget *
gpuf_menu_add (GtkWidget *menu, const gchar *label, GCallback chosen, gpointer data)
{
  GtkWidget *item = gtk_menu_item_new_with_label (label);

  g_signal_connect_swapped (item, "activate", chosen, data);
  gtk_menu_shell_append (GTK_MENU_SHELL (menu), item);
  gtk_widget_show (item);

  return item;
}
