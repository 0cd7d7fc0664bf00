#include "plugin/compat.h"

#include <gmodule.h>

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

typedef gboolean (*RasterizableFunc) (GimpDrawable *drawable);

/* By name, since the build for GIMP 3.0 serves in 3.2 too. The PDB cannot pass such a layer. */
static gboolean
call_rasterizable (const gchar *name, GimpDrawable *drawable)
{
  GModule *self   = g_module_open (NULL, 0);
  gpointer symbol = NULL;

  g_module_symbol (self, name, &symbol);
  g_module_close (self);

  return symbol && ((RasterizableFunc) symbol) (drawable);
}

gboolean
gpuf_drawable_is_unrasterized (GpufDrawable drawable)
{
  const GType rasterizable = g_type_from_name ("GimpRasterizable");

  return rasterizable && g_type_is_a (G_OBJECT_TYPE (drawable), rasterizable) &&
         ! call_rasterizable ("gimp_rasterizable_is_rasterized", drawable);
}

void
gpuf_drawable_rasterize (GpufDrawable drawable)
{
  if (gpuf_drawable_is_unrasterized (drawable))
    call_rasterizable ("gimp_rasterizable_rasterize", drawable);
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
