/* What a dialog says in words: notes within it, and questions over it. */

#pragma once

#include "ui/compat.h"

/* A paragraph, as wide as the controls. Without a text it is hidden. */
GtkWidget *gpuf_note_new (const gchar *text);
void       gpuf_note_set (GtkWidget *note, const gchar *text);

/* These wait for an answer, over the widget's window. */

void     gpuf_tell (GtkWidget *widget, const gchar *text);
gboolean gpuf_confirm (GtkWidget *widget, const gchar *question, const gchar *verb);

/* NULL if the user cancels; never blank. */
gchar *gpuf_ask_name (GtkWidget *widget, const gchar *title, const gchar *suggestion);

typedef enum
{
  GPUF_PATH_TO_READ,
  GPUF_PATH_TO_ADD_TO,
  GPUF_PATH_TO_REPLACE
} GpufPathUse;

/* One to read takes no suggestion. NULL if the user cancels. */
gchar *gpuf_ask_path (GtkWidget *widget, const gchar *title, GpufPathUse use,
                      const gchar *suggestion);

/* A button that opens the menu under itself. */
GtkWidget *gpuf_menu_button_new (const gchar *label, GtkWidget *menu);

/* The callback gets the data first. */
GtkWidget *gpuf_menu_add (GtkWidget *menu, const gchar *label, GCallback chosen, gpointer data);
