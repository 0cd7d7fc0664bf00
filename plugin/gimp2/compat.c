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
