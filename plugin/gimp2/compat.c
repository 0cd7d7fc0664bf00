#include "plugin/compat.h"

#include "plugin/buffer-io.h"

gboolean
gpuf_check_last_call (GError **error)
{
  if (gimp_get_pdb_status () == GIMP_PDB_SUCCESS)
    return TRUE;

  g_set_error_literal (error, GPUF_ERROR, GPUF_ERROR_INVALID, gimp_get_pdb_error ());
  return FALSE;
}

/* GIMP 2.10 labels every buffer as sRGB; it is the profile that says what the numbers mean. */
const Babl *
gpuf_drawable_get_stored_format (GpufDrawable drawable, GeglBuffer *buffer)
{
  const Babl       *format = gegl_buffer_get_format (buffer);
  const Babl       *space;
  GimpColorProfile *profile;

  if (! gimp_item_is_layer (drawable))
    return format;

  profile = gimp_image_get_color_profile (gimp_item_get_image (drawable));
  if (! profile)
    return format;

  space = gimp_color_profile_get_space (profile, GIMP_COLOR_RENDERING_INTENT_RELATIVE_COLORIMETRIC,
                                        NULL);
  g_object_unref (profile);

  return space ? gpuf_format_in_space (format, space) : format;
}

gboolean
gpuf_drawable_is_unrasterized (GpufDrawable drawable G_GNUC_UNUSED)
{
  return FALSE;
}

void
gpuf_drawable_rasterize (GpufDrawable drawable G_GNUC_UNUSED)
{
}

static void
do_nothing (const gchar *name G_GNUC_UNUSED, gint n_arguments G_GNUC_UNUSED,
            const GimpParam *arguments G_GNUC_UNUSED, gint *n_results, GimpParam **results)
{
  static GimpParam status = { GIMP_PDB_STATUS, { .d_status = GIMP_PDB_SUCCESS } };

  *n_results = 1;
  *results   = &status;
}

void
gpuf_mark_set (const gchar *name)
{
  gimp_install_temp_proc (name, "", "", "", "", "", NULL, "", GIMP_TEMPORARY, 0, 0, NULL, NULL,
                          do_nothing);
}

gboolean
gpuf_mark_is_set (const gchar *name)
{
  return gimp_procedural_db_proc_exists (name);
}
