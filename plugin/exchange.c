#include "plugin/exchange.h"

#include <string.h>

#include "plugin/buffer-io.h"
#include "plugin/merge.h"

/* As tall as GIMP's tiles. */
#define BAND_HEIGHT 128

gboolean
gpuf_is_exchange_procedure (const gchar *name)
{
  return g_str_equal (name, GPUF_EXPORT_LAYER_PROCEDURE) ||
         g_str_equal (name, GPUF_IMPORT_LAYER_PROCEDURE);
}

static gsize
get_stride (GeglBuffer *buffer)
{
  return (gsize) babl_format_get_bytes_per_pixel (gegl_buffer_get_format (buffer)) *
         (gsize) gegl_buffer_get_width (buffer);
}

static GpufLayerHeader
describe (GpufDrawable layer, GeglBuffer *buffer, gsize profile_size)
{
  const Babl     *format = gegl_buffer_get_format (buffer);
  GpufLayerHeader header = { .magic    = GPUF_LAYER_FILE_MAGIC,
                             .width    = gegl_buffer_get_width (buffer),
                             .height   = gegl_buffer_get_height (buffer),
                             .channels = babl_format_get_n_components (format),
                             .curve    = gpuf_format_get_curve (
                                    gpuf_drawable_get_stored_format (layer, buffer)),
                             .profile_size = (guint32) profile_size };

  g_strlcpy (header.type, babl_get_name (babl_format_get_type (format, 0)), sizeof header.type);
  gimp_drawable_get_offsets (layer, &header.x, &header.y);

  return header;
}

static gboolean
write_rows (GOutputStream *stream, GeglBuffer *buffer, GError **error)
{
  const gsize        stride = get_stride (buffer);
  const gint         height = gegl_buffer_get_height (buffer);
  g_autofree guint8 *band   = g_malloc_n (stride, BAND_HEIGHT);

  for (gint y = 0; y < height; y += BAND_HEIGHT)
    {
      const GeglRectangle rect = { 0, y, gegl_buffer_get_width (buffer),
                                   MIN (BAND_HEIGHT, height - y) };

      gegl_buffer_get (buffer, &rect, 1.0, NULL, band, GEGL_AUTO_ROWSTRIDE, GEGL_ABYSS_NONE);
      if (! g_output_stream_write_all (stream, band, stride * (gsize) rect.height, NULL, NULL,
                                       error))
        return FALSE;
    }

  return TRUE;
}

static gboolean
export_layer (GpufImage image, GpufDrawable layer, GeglBuffer *buffer, const gchar *path,
              GError **error)
{
  g_autoptr (GFile) file       = g_vfs_get_file_for_path (g_vfs_get_local (), path);
  g_autoptr (GObject) profile  = G_OBJECT (gimp_image_get_color_profile (image));
  gsize                 size   = 0;
  const guint8         *icc    = profile
                                     ? gimp_color_profile_get_icc_profile (GIMP_COLOR_PROFILE (profile), &size)
                                     : (const guint8 *) "";
  const GpufLayerHeader header = describe (layer, buffer, size);
  g_autoptr (GOutputStream) stream =
      G_OUTPUT_STREAM (g_file_replace (file, NULL, FALSE, G_FILE_CREATE_NONE, NULL, error));

  return stream && g_output_stream_write_all (stream, &header, sizeof header, NULL, NULL, error) &&
         g_output_stream_write_all (stream, icc, size, NULL, NULL, error) &&
         write_rows (stream, buffer, error) && g_output_stream_close (stream, NULL, error);
}

static gboolean
import_layer (GpufDrawable layer, GeglBuffer *buffer, const gchar *path, GError **error)
{
  const GeglRectangle *extent   = gegl_buffer_get_extent (buffer);
  const gsize          size     = get_stride (buffer) * (gsize) extent->height;
  g_autoptr (GMappedFile) file  = g_mapped_file_new (path, FALSE, error);
  g_autoptr (GeglBuffer) shadow = NULL;
  const gchar *pixels;

  if (! file)
    return FALSE;

  if (g_mapped_file_get_length (file) < sizeof (GpufLayerHeader) + size)
    {
      g_set_error (error, GPUF_ERROR, GPUF_ERROR_INVALID, "%s is not this layer's file.", path);
      return FALSE;
    }

  pixels = g_mapped_file_get_contents (file) + g_mapped_file_get_length (file) - size;
  shadow = gimp_drawable_get_shadow_buffer (layer);
  gegl_buffer_set (shadow, extent, 0, NULL, pixels, GEGL_AUTO_ROWSTRIDE);
  gpuf_merge_prepare (layer, extent, buffer, shadow);
  gegl_buffer_flush (shadow);

  return gpuf_merge (layer, extent, error);
}

gboolean
gpuf_exchange_run (const gchar *name, const GpufTarget *target, const gchar *path, GError **error)
{
  g_autoptr (GeglBuffer) buffer = NULL;

  /* A layer that no filter could change is refused before the work. */
  if (! gpuf_target_check (target, gpuf_filters[0], error))
    return FALSE;

  buffer = gimp_drawable_get_buffer (target->drawables[0]);
  path   = path ? path : "";

  return g_str_equal (name, GPUF_EXPORT_LAYER_PROCEDURE)
             ? export_layer (target->image, target->drawables[0], buffer, path, error)
             : import_layer (target->drawables[0], buffer, path, error);
}
