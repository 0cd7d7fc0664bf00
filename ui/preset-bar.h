/* The list of a filter's presets, with the buttons that save, rename, delete and share them. */

#pragma once

#include "ui/controls.h"

typedef struct GpufPresetBar GpufPresetBar;

/* `saved` is what Save Settings kept in an earlier release, or NULL. It must outlive the bar. */
GpufPresetBar *gpuf_preset_bar_new (GpufControls *controls, const GpufSettings *saved);

/* Destroy the widget first. */
void gpuf_preset_bar_free (GpufPresetBar *bar);

GtkWidget *gpuf_preset_bar_get_widget (const GpufPresetBar *bar);

/* After its own. */
void gpuf_preset_bar_add_button (GpufPresetBar *bar, GtkWidget *button);

/* Call it after each change to the controls. */
void gpuf_preset_bar_follow (GpufPresetBar *bar);
