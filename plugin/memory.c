#include "plugin/memory.h"

#include <string.h>

/* Not a parasite of the image itself, which its duplicates would inherit. */
static gchar *
name_parasite (GpufImage image, const gchar *what)
{
  return g_strdup_printf ("gpu-filters-%s-%d", what, gimp_image_get_id (image));
}

void
gpuf_remember (GpufImage image, const gchar *what, gconstpointer data, gsize size)
{
  g_autofree gchar *name     = name_parasite (image, what);
  GimpParasite     *parasite = gimp_parasite_new (name, 0, (guint32) size, data);

  gimp_attach_parasite (parasite);
  gimp_parasite_free (parasite);
}

gboolean
gpuf_recall (GpufImage image, const gchar *what, gpointer data, gsize size)
{
  g_autofree gchar *name     = name_parasite (image, what);
  GimpParasite     *parasite = gimp_get_parasite (name);
  const gboolean    found    = parasite && parasite->size == size;

  if (found)
    memcpy (data, parasite->data, size);
  g_clear_pointer (&parasite, gimp_parasite_free);

  return found;
}
