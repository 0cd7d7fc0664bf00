#include "plugin/gimp3/rasterize.h"

#include <glib/gi18n-lib.h>

#include "plugin/procedure.h"
#include "ui/notes.h"

/* By name, since the build for GIMP 3.0 serves in 3.2 too. */
static gboolean
is_still_editable (GimpDrawable *drawable)
{
  const GType     rasterizable = g_type_from_name ("GimpRasterizable");
  GimpProcedure  *procedure;
  GimpValueArray *answer;
  gboolean        is_editable;

  if (! rasterizable || ! g_type_is_a (G_OBJECT_TYPE (drawable), rasterizable))
    return FALSE;

  procedure   = gimp_pdb_lookup_procedure (gimp_get_pdb (), "gimp-rasterizable-is-rasterized");
  answer      = procedure ? gimp_procedure_run (procedure, "item", drawable, NULL) : NULL;
  is_editable = ! answer || GIMP_VALUES_GET_ENUM (answer, 0) != GIMP_PDB_SUCCESS ||
                ! GIMP_VALUES_GET_BOOLEAN (answer, 1);
  g_clear_pointer (&answer, gimp_value_array_unref);

  return is_editable;
}

gboolean
gpuf_may_rasterize (const GpufTarget *target, const GpufFilter *filter, GtkWidget *parent)
{
  g_autoptr (GString) names  = g_string_new (NULL);
  g_autofree gchar *question = NULL;

  for (gsize i = 0; i < target->n_drawables && ! filter->writes_files; i++)
    if (is_still_editable (target->drawables[i]))
      {
        g_autofree gchar *name = gimp_item_get_name (GIMP_ITEM (target->drawables[i]));

        g_string_append_printf (names, "%s“%s”", names->len > 0 ? ", " : "", name);
      }

  if (names->len == 0)
    return TRUE;

  if (! parent)
    gpuf_ui_init (GPUF_PLUG_IN_NAME);

  /* Translators: %s is the names of one or more layers. */
  question =
      g_strdup_printf (_ ("Rasterize %s? Its text, path or link can then no longer be edited "
                          "without losing the filter. With “Keep editable” it can."),
                       names->str);

  return gpuf_confirm (parent, question, _ ("Rasterize"));
}
