/* The benchmark's baseline: a GIMP 3 plug-in that reads a layer and writes it back. */

#include <libgimp/gimp.h>

#define NAME "plug-in-round-trip"

G_DECLARE_FINAL_TYPE (RoundTrip, round_trip, ROUND, TRIP, GimpPlugIn)

struct _RoundTrip
{
  GimpPlugIn parent_instance;
};

G_DEFINE_TYPE (RoundTrip, round_trip, GIMP_TYPE_PLUG_IN)

/* A row of tiles at a time, in the layer's own format: the quickest way. */
static void
copy_to_shadow (GimpDrawable *drawable, gint width, gint height)
{
  g_autoptr (GeglBuffer) input  = gimp_drawable_get_buffer (drawable);
  g_autoptr (GeglBuffer) shadow = gimp_drawable_get_shadow_buffer (drawable);

  const gint         rows   = (gint) gimp_tile_height ();
  const gint         stride = width * gimp_drawable_get_bpp (drawable);
  g_autofree guint8 *pixels = g_malloc_n (rows, stride);

  for (gint y = 0; y < height; y += rows)
    {
      const GeglRectangle strip = { 0, y, width, MIN (rows, height - y) };

      gegl_buffer_get (input, &strip, 1.0, NULL, pixels, stride, GEGL_ABYSS_NONE);
      gegl_buffer_set (shadow, &strip, 0, NULL, pixels, stride);
    }

  gegl_buffer_flush (shadow);
}

static GimpValueArray *
run (GimpProcedure *procedure, G_GNUC_UNUSED GimpRunMode run_mode, G_GNUC_UNUSED GimpImage *image,
     GimpDrawable **drawables, G_GNUC_UNUSED GimpProcedureConfig *config,
     G_GNUC_UNUSED gpointer data)
{
  const gint width  = gimp_drawable_get_width (drawables[0]);
  const gint height = gimp_drawable_get_height (drawables[0]);

  gegl_init (NULL, NULL);
  copy_to_shadow (drawables[0], width, height);
  gimp_drawable_merge_shadow (drawables[0], TRUE);
  gimp_drawable_update (drawables[0], 0, 0, width, height);

  return gimp_procedure_new_return_values (procedure, GIMP_PDB_SUCCESS, NULL);
}

static GList *
query_procedures (G_GNUC_UNUSED GimpPlugIn *plug_in)
{
  return g_list_append (NULL, g_strdup (NAME));
}

static GimpProcedure *
create_procedure (GimpPlugIn *plug_in, const gchar *name)
{
  return gimp_image_procedure_new (plug_in, name, GIMP_PDB_PROC_TYPE_PLUGIN, run, NULL, NULL);
}

static void
round_trip_class_init (RoundTripClass *klass)
{
  GIMP_PLUG_IN_CLASS (klass)->query_procedures = query_procedures;
  GIMP_PLUG_IN_CLASS (klass)->create_procedure = create_procedure;
  GIMP_PLUG_IN_CLASS (klass)->set_i18n         = NULL;
}

static void
round_trip_init (G_GNUC_UNUSED RoundTrip *plug_in)
{
}

GIMP_MAIN (round_trip_get_type ())
