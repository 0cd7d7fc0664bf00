/* A filter's dialog, in either version of GIMP. */

#pragma once

#include "plugin/drawable-subject.h"
#include "ui/panel.h"

typedef struct
{
  const GpufTarget   *target;
  const GpufSettings *saved;   /* what Save Settings kept in an earlier release, or NULL */
  GHookFunc           changed; /* after each change to the settings, or NULL */
  gpointer            data;
  gboolean            adds_effect;

  /* Once it is open. */
  GtkWidget          *window;
  GpufPanel          *panel;
  GtkWidget          *copied;
  GpufDrawableSubject drawable;
} GpufDialog;

void gpuf_dialog_open (GpufDialog *dialog, const GpufSettings *settings);

/* Until OK or Cancel; it stays open. */
gboolean gpuf_dialog_wait (GpufDialog *dialog);

/* Gives the settings as they stand, with their paths in the chunk. */
void gpuf_dialog_close (GpufDialog *dialog, GpufSettings *settings, GStringChunk *paths);
