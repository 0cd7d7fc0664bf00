#include "plugin/gegl/operation.h"

#include <gegl-plugin.h>
#include <glib/gi18n-lib.h>

#include "plugin/gegl/properties.h"
#include "plugin/gegl/regions.h"
#include "plugin/gegl/render.h"
#include "common/operation-name.h"

/* GIMP gives an area filter larger chunks than other operations. */
typedef struct
{
  GeglOperationAreaFilter parent_instance;
  GpufSettings            settings;
  gboolean                spreads;        /* past the input's edges */
  gboolean                has_complained; /* about these settings */
  GpufTally               tally;
} Operation;

typedef struct
{
  GeglOperationAreaFilterClass parent_class;
  const GpufFilter            *filter;
} OperationClass;

/* Guards every operation's own fields: one thread may move a slider while another renders. */
G_LOCK_DEFINE_STATIC (operations);

static GpufSettings
get_settings (GeglOperation *operation)
{
  GpufSettings settings;

  G_LOCK (operations);
  settings = ((Operation *) operation)->settings;

  /* The result's edge is then clear, and so is all beyond it. */
  if (((Operation *) operation)->spreads)
    gpuf_settings_set (&settings, gpuf_border_param.name, GPUF_BORDER_CLAMP);
  G_UNLOCK (operations);

  return settings;
}

static gboolean
get_spreads (GeglOperation *operation)
{
  gboolean spreads;

  G_LOCK (operations);
  spreads = ((Operation *) operation)->spreads;
  G_UNLOCK (operations);

  return spreads;
}

static void
set_property (GObject *object, guint id, const GValue *value, G_GNUC_UNUSED GParamSpec *spec)
{
  Operation *self = (Operation *) object;

  G_LOCK (operations);
  if (id == GPUF_PROPERTY_CLIP_EXTENT)
    self->spreads = ! g_value_get_boolean (value);
  else
    gpuf_properties_set (&self->settings, id, value);
  self->has_complained = FALSE;
  G_UNLOCK (operations);
}

static void
get_property (GObject *object, guint id, GValue *value, G_GNUC_UNUSED GParamSpec *spec)
{
  const Operation *self = (Operation *) object;

  G_LOCK (operations);
  if (id == GPUF_PROPERTY_CLIP_EXTENT)
    g_value_set_boolean (value, ! self->spreads);
  else
    gpuf_properties_get (&self->settings, id, value);
  G_UNLOCK (operations);
}

static void
prepare (GeglOperation *operation)
{
  const Babl *format = gpuf_render_format (gegl_operation_get_source_format (operation, "input"));

  if (get_spreads (operation))
    format = gpuf_render_format_with_alpha (format);

  gegl_operation_set_format (operation, "input", format);
  gegl_operation_set_format (operation, "output", format);
}

static GeglRectangle
get_input_box (GeglOperation *operation)
{
  const GeglRectangle *input = gegl_operation_source_get_bounding_box (operation, "input");

  return input ? *input : (GeglRectangle){ 0 };
}

static GeglRectangle
get_bounding_box (GeglOperation *operation)
{
  const GeglRectangle input = get_input_box (operation);
  GpufSettings        settings;

  if (! get_spreads (operation))
    return input;

  settings = get_settings (operation);
  return gpuf_region_get_spread (&settings, &input);
}

/* A pixel reaches those that reach it, so this says both what is needed and what is spoiled. */
static GeglRectangle
get_reached (GeglOperation *operation, G_GNUC_UNUSED const gchar *pad, const GeglRectangle *rect)
{
  const GpufSettings  settings = get_settings (operation);
  const GeglRectangle layer    = get_bounding_box (operation);

  return gpuf_region_get_reached (&settings, &layer, rect);
}

/* What has just left a shrinking input is spoiled too, though it now lies outside it. */
static GeglRectangle
get_invalidated_by_change (GeglOperation *operation, const gchar *pad, const GeglRectangle *rect)
{
  GeglRectangle spoiled = get_reached (operation, pad, rect);

  gegl_rectangle_bounding_box (&spoiled, &spoiled, rect);
  return spoiled;
}

static GeglRectangle
get_cached_region (GeglOperation *operation, const GeglRectangle *rect)
{
  const GpufSettings  settings = get_settings (operation);
  const GeglRectangle layer    = get_bounding_box (operation);

  return gpuf_region_get_worthwhile (&settings, &layer, rect);
}

static void
complain_once (Operation *self, const GError *error)
{
  gboolean has_complained;

  G_LOCK (operations);
  has_complained       = self->has_complained;
  self->has_complained = TRUE;
  G_UNLOCK (operations);

  if (! has_complained)
    gpuf_tell_user (_ ("“%s” left the pixels as they were. %s"), _ (self->settings.filter->title),
                    error->message);
}

static gboolean
process (GeglOperation *operation, GeglBuffer *input, GeglBuffer *output, const GeglRectangle *rect,
         G_GNUC_UNUSED gint level)
{
  const GeglRectangle box = get_input_box (operation);

  /* Beyond its box, an input's buffer may hold anything. */
  g_autoptr (GeglBuffer) clipped =
      get_spreads (operation) ? gegl_buffer_create_sub_buffer (input, &box) : g_object_ref (input);

  const GpufChunk chunk = {
    .settings = get_settings (operation),
    .input    = clipped,
    .output   = output,
    .format   = gegl_operation_get_format (operation, "output"),
    .layer    = get_bounding_box (operation),
    .rect     = *rect,
  };
  g_autoptr (GError) error = NULL;
  Operation *self          = (Operation *) operation;
  GpufTally  tally;

  G_LOCK (operations);
  tally = self->tally;
  G_UNLOCK (operations);

  if (! gpuf_render (&chunk, &tally, &error))
    {
      gegl_buffer_copy (input, rect, GEGL_ABYSS_NONE, output, rect);
      complain_once (self, error);
    }

  G_LOCK (operations);
  self->tally = tally;
  G_UNLOCK (operations);

  return TRUE;
}

/* There must never be an "op-version": GIMP drops a saved effect whose version differs at all. */
static void
describe (GeglOperationClass *klass, const GpufFilter *filter)
{
  g_autofree gchar *name = gpuf_operation_name (filter);

  /* Translators: a filter's title. GIMP's search lists this beside the filter's own dialog. */
  g_autofree gchar *title = g_strdup_printf (_ ("Layer effect: %s"), _ (filter->title));

  gegl_operation_class_set_key (klass, "name", name);
  gegl_operation_class_set_key (klass, "title", title);
  gegl_operation_class_set_key (klass, "description", _ (filter->blurb));
  gegl_operation_class_set_key (klass, "categories", "enhance");
}

static void
class_init (gpointer type_class, gpointer filter)
{
  GObjectClass       *object_class    = type_class;
  GeglOperationClass *operation_class = type_class;

  /* Never given back, so the module stays loaded under the threads that the engine starts. */
  g_type_class_ref (G_TYPE_FROM_CLASS (type_class));

  ((OperationClass *) type_class)->filter = filter;

  object_class->set_property = set_property;
  object_class->get_property = get_property;

  operation_class->prepare                   = prepare;
  operation_class->get_bounding_box          = get_bounding_box;
  operation_class->get_required_for_output   = get_reached;
  operation_class->get_invalidated_by_change = get_invalidated_by_change;
  operation_class->get_cached_region         = get_cached_region;
  operation_class->threaded                  = FALSE; /* the engine has threads of its own */

  GEGL_OPERATION_FILTER_CLASS (type_class)->process = process;

  gpuf_properties_install (object_class, filter);
  describe (operation_class, filter);
}

static void
instance_init (GTypeInstance *instance, gpointer type_class)
{
  gpuf_settings_init (&((Operation *) instance)->settings, ((OperationClass *) type_class)->filter);
}

void
gpuf_operation_register (GTypeModule *module, const GpufFilter *filter)
{
  g_autofree gchar *name  = g_strconcat ("GpufOperation-", filter->name, NULL);
  const GType       known = g_type_from_name (name);

  const GTypeInfo info = {
    .class_size    = sizeof (OperationClass),
    .class_init    = class_init,
    .class_data    = filter,
    .instance_size = sizeof (Operation),
    .instance_init = instance_init,
  };

  /* Of two installed copies, the first that GEGL finds serves. */
  if (! known || g_type_get_plugin (known) == G_TYPE_PLUGIN (module))
    g_type_module_register_type (module, GEGL_TYPE_OPERATION_AREA_FILTER, name, &info, 0);
}
