/* The contents of a filter's dialog, for either version of GIMP to put its own buttons under. */

#pragma once

#include "ui/controls.h"
#include "ui/subject.h"

typedef struct GpufPanel GpufPanel;

/* Fills the dialog and sizes it. The subject must outlive the panel; without one there is no
 * preview. Calls back, unless that is NULL, after each change to the settings.
 */
GpufPanel *gpuf_panel_new (GtkDialog *dialog, const GpufSettings *settings,
                           const GpufSubject *subject, GHookFunc changed, gpointer data);

/* Remembers the dialog's size, and destroys it too. */
void gpuf_panel_free (GpufPanel *panel);

GpufControls *gpuf_panel_get_controls (const GpufPanel *panel);

/* Under the controls. */
void gpuf_panel_add_option (GpufPanel *panel, GtkWidget *option);

/* A paragraph of explanation. */
GtkWidget *gpuf_note_new (const gchar *text, gint width_in_chars);
