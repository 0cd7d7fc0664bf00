#include "cli/picture/refusals.h"

#include <glib/gi18n-lib.h>

#include "cli/output.h"

gboolean
gpuf_refuse_damaged (GError **error)
{
  return gpuf_refuse (error, "%s", _ ("The file is damaged or cut short. Get a whole copy of it."));
}

gboolean
gpuf_refuse_color_model (const gchar *model, GError **error)
{
  return gpuf_refuse (
      error, _ ("It is in %s, and the filters take only RGB and gray. Convert it to RGB first."),
      model);
}

gboolean
gpuf_refuse_raw (GError **error)
{
  return gpuf_refuse (error, "%s",
                      _ ("It is a camera's raw file. Develop it into TIFF or JPEG first."));
}

gboolean
gpuf_refuse_animation (GError **error)
{
  return gpuf_refuse (error, "%s",
                      _ ("It is an animation, of which only the first frame would be kept. "
                         "Save the frames as separate files."));
}

gboolean
gpuf_refuse_pages (guint n_pages, GError **error)
{
  return gpuf_refuse (error,
                      _ ("It has %u pages or frames, and the result could hold only one. Split "
                         "the file first, or use --format xcf."),
                      n_pages);
}

gboolean
gpuf_refuse_to_decode (const gchar *cause, GError **error)
{
  return gpuf_refuse (error, _ ("It cannot be decoded (%s). Save it as a plain TIFF or PNG first."),
                      cause);
}

gboolean
gpuf_refuse_to_encode (const gchar *cause, GError **error)
{
  return gpuf_refuse (error, _ ("The result cannot be encoded (%s). Try another --format."), cause);
}

gboolean
gpuf_refuse_to_write (const gchar *cause, GError **error)
{
  return gpuf_refuse (error, _ ("The result cannot be written (%s). Check that the disk has room."),
                      cause);
}
