#include "plugin/gimp3/rasterize.h"

#include <glib/gi18n-lib.h>

#include "plugin/procedure.h"
#include "ui/notes.h"

gboolean
gpuf_may_rasterize (const GpufTarget *target, const GpufFilter *filter, GtkWidget *parent)
{
  g_autoptr (GString) names  = g_string_new (NULL);
  g_autofree gchar *question = NULL;

  for (gsize i = 0; i < target->n_drawables && ! filter->writes_files; i++)
    if (gpuf_drawable_is_unrasterized (target->drawables[i]))
      {
        g_autofree gchar *name = gimp_item_get_name (GIMP_ITEM (target->drawables[i]));

        g_string_append_printf (names, "%s“%s”", names->len > 0 ? ", " : "", name);
      }

  if (names->len == 0)
    return TRUE;

  if (! parent)
    gpuf_ui_init (GPUF_PLUG_IN_NAME);

  question = g_strdup_printf (
      /* Translators: %s is the names of one or more layers. */
      _ ("Rasterize %s? Its text, path or link can then no longer be edited "
         "without losing the filter. With “Keep editable” it can."),
      names->str);

  return gpuf_confirm (parent, question, _ ("Rasterize"));
}
