#include "plugin/compat.h"

#include "gpu/include/gpuf.h"

gboolean
gpuf_check_last_call (GError **error)
{
  GimpPDB *pdb = gimp_get_pdb ();

  if (gimp_pdb_get_last_status (pdb) == GIMP_PDB_SUCCESS)
    return TRUE;

  g_set_error_literal (error, GPUF_ERROR, GPUF_ERROR_INVALID, gimp_pdb_get_last_error (pdb));
  return FALSE;
}

const Babl *
gpuf_drawable_get_stored_format (GpufDrawable drawable G_GNUC_UNUSED, GeglBuffer *buffer)
{
  return gegl_buffer_get_format (buffer);
}

static GimpValueArray *
do_nothing (GimpProcedure *procedure, GimpProcedureConfig *config G_GNUC_UNUSED,
            gpointer data G_GNUC_UNUSED)
{
  return gimp_procedure_new_return_values (procedure, GIMP_PDB_SUCCESS, NULL);
}

void
gpuf_mark_set (const gchar *name)
{
  g_autoptr (GimpProcedure) mark = gimp_procedure_new (
      gimp_get_plug_in (), name, GIMP_PDB_PROC_TYPE_TEMPORARY, do_nothing, NULL, NULL);

  gimp_plug_in_add_temp_procedure (gimp_get_plug_in (), mark);
}

gboolean
gpuf_mark_is_set (const gchar *name)
{
  return gimp_pdb_procedure_exists (gimp_get_pdb (), name);
}
