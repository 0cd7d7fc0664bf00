#include "plugin/gimp3/effect.h"

#include <glib/gi18n-lib.h>

#include "common/operation-name.h"
#include "common/guide-id.h"
#include "plugin/gimp3/enable-effects.h"

gboolean
gpuf_effect_check (const GpufTarget *target, const GpufFilter *filter, GError **error)
{
  g_autofree gchar *operation = gpuf_operation_name (filter);

  if (! gpuf_target_check (target, filter, error))
    return FALSE;

  if (! gpuf_filter_has_operation (filter))
    {
      g_set_error_literal (
          error, GPUF_ERROR, GPUF_ERROR_INVALID,
          filter->needs_guide
              ? _ ("A layer effect cannot have a guide.")
              : _ ("This filter changes no pixels, so it cannot be a layer effect."));
      return FALSE;
    }

  for (gsize i = 0; i < target->n_drawables; i++)
    if (! gimp_item_is_layer (GIMP_ITEM (target->drawables[i])))
      {
        g_set_error_literal (error, GPUF_ERROR, GPUF_ERROR_INVALID,
                             _ ("Only a layer can keep an effect, not a mask or a channel."));
        return FALSE;
      }

  if (filter->heeds_selection && ! gimp_selection_is_empty (target->image))
    {
      g_set_error_literal (error, GPUF_ERROR, GPUF_ERROR_INVALID,
                           _ ("An effect cannot keep unselected colors out of the blur. Select "
                              "nothing, or change the pixels."));
      return FALSE;
    }

  if (! gegl_has_operation (operation))
    {
      g_set_error_literal (error, GPUF_ERROR, GPUF_ERROR_INVALID,
                           gpuf_enable_effects_is_offered ()
                               ? _ ("Layer effects are not enabled yet. Choose Filters > GPU "
                                    "Filters > Enable Layer Effects, and restart GIMP.")
                               : _ ("The GEGL module of GPU Filters is not installed. "
                                    "Install it, and restart GIMP."));
      return FALSE;
    }

  return TRUE;
}

gboolean
gpuf_effect_check_settings (const GpufSettings *settings, GError **error)
{
  if (gpuf_settings_get_guide_id (settings) == GPUF_NO_GUIDE)
    return gpuf_settings_validate (settings, error);

  g_set_error_literal (error, GPUF_ERROR, GPUF_ERROR_INVALID,
                       _ ("A layer effect cannot have a guide."));
  return FALSE;
}

/* Returns FALSE if GIMP has loaded an older module, which lacks the argument or the value. */
static gboolean
set_property (GObject *config, const GpufParam *param, gdouble number)
{
  GParamSpec *spec      = g_object_class_find_property (G_OBJECT_GET_CLASS (config), param->name);
  g_auto (GValue) value = G_VALUE_INIT;

  if (param->type == GPUF_PARAM_DOUBLE)
    g_value_set_double (g_value_init (&value, G_TYPE_DOUBLE), number);
  else if (param->type == GPUF_PARAM_CHOICE)
    g_value_set_string (g_value_init (&value, G_TYPE_STRING), param->choices[(gsize) number].nick);
  else if (param->type == GPUF_PARAM_BOOLEAN)
    g_value_set_boolean (g_value_init (&value, G_TYPE_BOOLEAN), number != 0.0);
  else
    g_value_set_int (g_value_init (&value, G_TYPE_INT), (gint) number);

  if (! spec || spec->value_type != G_VALUE_TYPE (&value) || g_param_value_validate (spec, &value))
    return FALSE;

  g_object_set_property (config, param->name, &value);
  return TRUE;
}

static gboolean
configure (GimpDrawableFilter *effect, const GpufSettings *settings)
{
  GObject *config = G_OBJECT (gimp_drawable_filter_get_config (effect));

  for (guint i = 0; i < gpuf_filter_get_n_params (settings->filter); i++)
    {
      const GpufParam *param = gpuf_filter_get_param (settings->filter, i);

      if (gpuf_param_is_property (param) &&
          ! set_property (config, param, settings->values[i].number))
        return FALSE;
    }

  return TRUE;
}

GimpDrawableFilter *
gpuf_effect_new (GimpDrawable *layer, const GpufSettings *settings, GError **error)
{
  g_autofree gchar   *operation = gpuf_operation_name (settings->filter);
  GimpDrawableFilter *effect =
      gimp_drawable_filter_new (layer, operation, _ (settings->filter->title));

  /* GIMP has not loaded a module that was installed after its start. */
  if (! gpuf_check_last_call (error))
    return NULL;

  if (configure (effect, settings))
    return effect;

  gimp_drawable_filter_delete (effect);
  g_set_error_literal (error, GPUF_ERROR, GPUF_ERROR_INVALID,
                       _ ("The GEGL module of GPU Filters is not installed. "
                          "Install it, and restart GIMP."));
  return NULL;
}

static gboolean
add_to_layer (GimpDrawable *layer, const GpufSettings *settings, GError **error)
{
  GimpDrawableFilter *effect = gpuf_effect_new (layer, settings, error);

  if (effect)
    gimp_drawable_append_filter (layer, effect);

  return effect && gpuf_check_last_call (error);
}

gboolean
gpuf_effect_add (const GpufTarget *target, const GpufSettings *settings, GError **error)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  gboolean added              = TRUE;

  if (! gpuf_effect_check_settings (settings, error) ||
      ! gpuf_effect_check (target, settings->filter, error))
    return FALSE;

  gimp_image_undo_group_start (target->image);

  for (gsize i = 0; added && i < target->n_drawables; i++)
    {
      GimpDrawable *layer = target->drawables[i];

      if (g_hash_table_add (seen, layer) &&
          gimp_drawable_mask_intersect (layer, &(gint){ 0 }, &(gint){ 0 }, &(gint){ 0 },
                                        &(gint){ 0 }))
        added = add_to_layer (layer, settings, error);
    }

  gimp_image_undo_group_end (target->image);

  return added;
}
