/* The contents of a filter's dialog, above its buttons. */

#pragma once

#include "ui/controls.h"
#include "ui/previewer.h"

typedef struct GpufPanel GpufPanel;

/* Fills the dialog and sizes it. The subject must outlive the panel; without one there is no
 * preview. Calls back, unless that is NULL, after each change to the settings. `saved` is
 * listed among the presets, unless it is NULL.
 */
GpufPanel *gpuf_panel_new (GtkDialog *dialog, const GpufSettings *settings,
                           const GpufSettings *saved, const GpufSubject *subject, GHookFunc changed,
                           gpointer data);

/* Remembers the dialog's size, and destroys it too. */
void gpuf_panel_free (GpufPanel *panel);

GpufControls *gpuf_panel_get_controls (const GpufPanel *panel);

/* NULL without a subject. */
GpufPreviewer *gpuf_panel_get_previewer (const GpufPanel *panel);

/* Only where there is one already. */
void gpuf_panel_set_subject (GpufPanel *panel, const GpufSubject *subject);

/* Beside the presets' buttons. */
void gpuf_panel_add_button (GpufPanel *panel, GtkWidget *button);

/* Under the controls, and above those added earlier. */
void gpuf_panel_add_option (GpufPanel *panel, GtkWidget *option);
