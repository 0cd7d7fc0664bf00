#include "plugin/gimp3/dialog.h"

#include <glib/gi18n-lib.h>
#include <libgimp/gimpui.h>

#include "plugin/procedure.h"

gboolean
gpuf_dialog_run (GimpProcedure *procedure, GimpProcedureConfig *config, const GpufFilter *filter)
{
  GtkWidget *dialog;
  gboolean   confirmed;

  gimp_ui_init (GPUF_PLUG_IN_NAME);

  dialog = gimp_procedure_dialog_new (procedure, config, _(filter->title));
  gimp_procedure_dialog_fill (GIMP_PROCEDURE_DIALOG (dialog), NULL);
  confirmed = gimp_procedure_dialog_run (GIMP_PROCEDURE_DIALOG (dialog));
  gtk_widget_destroy (dialog);

  /* No main loop runs while the filter does, so the window would linger. */
  gdk_display_flush (gdk_display_get_default ());

  return confirmed;
}
