#include "plugin/compat.h"

#include "gpu/gpuf.h"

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
