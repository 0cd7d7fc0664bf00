#include "plugin/gimp3/enable-effects.h"

#include <errno.h>

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "plugin/procedure.h"

#define MODULE_FILE GPUF_PLUG_IN_NAME ".so"

static gchar *
get_module_path (void)
{
  g_autofree gchar *home = g_path_get_dirname (gimp_get_progname ());

  return g_build_filename (home, "operations", MODULE_FILE, NULL);
}

gboolean
gpuf_enable_effects_is_offered (void)
{
  g_autofree gchar *module = get_module_path ();

  return g_file_test (module, G_FILE_TEST_IS_REGULAR);
}

/* Unlike a copy, a link follows the extension's updates, and is harmless once that is removed. */
static gboolean
make_link (const gchar *folder, const gchar *target, GError **error)
{
  g_autofree gchar *path   = g_build_filename (folder, MODULE_FILE, NULL);
  g_autoptr (GFile) link   = g_file_new_for_path (path);
  g_autoptr (GError) cause = NULL;

  if (g_mkdir_with_parents (folder, 0777) != 0 || (g_unlink (path) != 0 && errno != ENOENT))
    cause = g_error_new_literal (G_IO_ERROR, g_io_error_from_errno (errno), g_strerror (errno));
  else if (g_file_make_symbolic_link (link, target, NULL, &cause))
    return TRUE;

  g_set_error (error, cause->domain, cause->code,
               _ ("Cannot make %s (%s). Check that the disk has room, and that the folder is "
                  "yours."),
               gimp_filename_to_utf8 (path), cause->message);
  return FALSE;
}

static GimpValueArray *
run (GimpProcedure *procedure, GimpProcedureConfig *config, gpointer data G_GNUC_UNUSED)
{
  g_autofree gchar *module = get_module_path ();
  g_autofree gchar *folder =
      g_build_filename (g_get_user_data_dir (), "gegl-0.4", "plug-ins", NULL);
  GError     *error = NULL;
  GimpRunMode run_mode;

  if (! make_link (folder, module, &error))
    return gimp_procedure_new_return_values (procedure, GIMP_PDB_EXECUTION_ERROR, error);

  g_object_get (config, "run-mode", &run_mode, NULL);
  if (run_mode != GIMP_RUN_NONINTERACTIVE)
    gimp_message (_ ("Layer effects are enabled. Restart GIMP to use them."));

  return gimp_procedure_new_return_values (procedure, GIMP_PDB_SUCCESS, NULL);
}

GimpProcedure *
gpuf_enable_effects_create_procedure (GimpPlugIn *plug_in, const gchar *menu)
{
  const gchar   *blurb     = _ ("Let the filters stay editable on a layer, from GIMP's next start");
  GimpProcedure *procedure = gimp_procedure_new (plug_in, GPUF_ENABLE_EFFECTS_PROCEDURE,
                                                 GIMP_PDB_PROC_TYPE_PLUGIN, run, NULL, NULL);

  gimp_procedure_add_enum_argument (procedure, "run-mode", "Run mode", "The run mode",
                                    GIMP_TYPE_RUN_MODE, GIMP_RUN_NONINTERACTIVE, G_PARAM_READWRITE);
  gimp_procedure_set_sensitivity_mask (procedure, GIMP_PROCEDURE_SENSITIVE_ALWAYS);
  gimp_procedure_set_menu_label (procedure, _ ("Enable Layer Effects"));
  gimp_procedure_add_menu_path (procedure, menu);
  gimp_procedure_set_documentation (procedure, blurb, blurb, NULL);
  gimp_procedure_set_attribution (procedure, GPUF_AUTHORS, GPUF_AUTHORS, GPUF_YEAR);

  return procedure;
}
