/* The preview as a whole: its canvas, the buttons under it, and the status line. */

#pragma once

#include "ui/subject.h"
#include "ui/viewport.h"

typedef struct GpufPreviewer GpufPreviewer;

/* What the user was looking at, in the image's coordinates. */
typedef struct
{
  GpufViewport viewport;
  gboolean     is_split;
  gdouble      split;
} GpufPlace;

GpufPreviewer *gpuf_previewer_new (const GpufSubject *subject, const GpufSettings *settings);

/* Destroy both widgets first. */
void gpuf_previewer_free (GpufPreviewer *previewer);

GtkWidget *gpuf_previewer_get_widget (const GpufPreviewer *previewer);
GtkWidget *gpuf_previewer_get_status (const GpufPreviewer *previewer);

void gpuf_previewer_set_settings (GpufPreviewer *previewer, const GpufSettings *settings);

/* Every subject must outlive the previewer. */
void gpuf_previewer_set_subject (GpufPreviewer *previewer, const GpufSubject *subject);

GpufPlace gpuf_previewer_get_place (const GpufPreviewer *previewer);
void      gpuf_previewer_set_place (GpufPreviewer *previewer, const GpufPlace *place);
