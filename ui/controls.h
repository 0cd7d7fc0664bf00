/* A control for each parameter of a filter, made from its descriptor. */

#pragma once

#include "ui/subject.h"

typedef struct GpufControls GpufControls;

/* The subject, if any, decides which parameters have an effect. Calls back after each change. */
GpufControls *gpuf_controls_new (const GpufSettings *settings, const GpufSubject *subject,
                                 GHookFunc changed, gpointer data);

/* Destroy the widget first. */
void gpuf_controls_free (GpufControls *controls);

GtkWidget *gpuf_controls_get_widget (const GpufControls *controls);

/* Their paths last until the controls are freed. */
const GpufSettings *gpuf_controls_get_settings (const GpufControls *controls);
void gpuf_controls_set_settings (GpufControls *controls, const GpufSettings *settings);

/* Takes in a number that is still being typed. */
void gpuf_controls_commit (GpufControls *controls);
