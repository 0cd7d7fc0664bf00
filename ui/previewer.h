/* The preview as a whole: its canvas, the buttons under it, and the status line. */

#pragma once

#include "ui/subject.h"

typedef struct GpufPreviewer GpufPreviewer;

GpufPreviewer *gpuf_previewer_new (const GpufSubject *subject, const GpufSettings *settings);

/* Destroy both widgets first. */
void gpuf_previewer_free (GpufPreviewer *previewer);

GtkWidget *gpuf_previewer_get_widget (const GpufPreviewer *previewer);
GtkWidget *gpuf_previewer_get_status (const GpufPreviewer *previewer);

void gpuf_previewer_set_settings (GpufPreviewer *previewer, const GpufSettings *settings);
