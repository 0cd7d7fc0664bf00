#include "plugin/gegl/properties.h"

#include <math.h>

#include <gegl-plugin.h>
#include <glib/gi18n-lib.h>

#include "common/operation-name.h"
#include "common/words.h"

#define FIRST_ID 1
#define FLAGS    ((GParamFlags) (G_PARAM_READWRITE | G_PARAM_CONSTRUCT | GEGL_PARAM_PAD_INPUT))

/* XCF files store a choice as its index. */
static GType
register_choices (const GpufFilter *filter, const GpufParam *param)
{
  g_autofree gchar *name   = g_strjoin ("-", "GpufChoice", filter->name, param->name, NULL);
  const guint       count  = gpuf_param_get_n_choices (param);
  GEnumValue       *values = g_new0 (GEnumValue, count + 1); /* the type keeps them */

  for (guint i = 0; i < count; i++)
    values[i] = (GEnumValue){ (gint) i, _ (param->choices[i].label), param->choices[i].nick };

  return g_enum_register_static (name, values);
}

static GParamSpec *
new_double_spec (const GpufParam *param, const gchar *label, const gchar *tooltip)
{
  const gdouble step = pow (10.0, -param->digits);
  GParamSpec   *spec = gegl_param_spec_double (
        param->name, label, tooltip, param->minimum, param->maximum, param->default_value,
        param->slider_minimum, param->slider_maximum, param->slider_gamma, FLAGS);

  gegl_param_spec_double_set_digits (GEGL_PARAM_SPEC_DOUBLE (spec), param->digits);
  gegl_param_spec_double_set_steps (GEGL_PARAM_SPEC_DOUBLE (spec), step, 10.0 * step);

  return spec;
}

static GParamSpec *
new_spec (const GpufFilter *filter, const GpufParam *param)
{
  g_autofree gchar *label   = gpuf_param_get_label (param);
  g_autofree gchar *tooltip = gpuf_param_get_tooltip (param);

  if (param->type == GPUF_PARAM_DOUBLE)
    return new_double_spec (param, label, tooltip);

  if (param->type == GPUF_PARAM_INT)
    return gegl_param_spec_int (param->name, label, tooltip, (gint) param->minimum,
                                (gint) param->maximum, (gint) param->default_value,
                                (gint) param->slider_minimum, (gint) param->slider_maximum,
                                param->slider_gamma, FLAGS);

  if (param->type == GPUF_PARAM_CHOICE)
    return gegl_param_spec_enum (param->name, label, tooltip, register_choices (filter, param),
                                 (gint) param->default_value, FLAGS);

  return g_param_spec_boolean (param->name, label, tooltip, param->default_value != 0.0, FLAGS);
}

/* Has GIMP grey out a parameter under each choice or switch that leaves it without effect. */
static void
set_sensitivity (GParamSpec *spec, const GpufFilter *filter, const GpufParam *param)
{
  const GpufFormat rgba         = { GPUF_TYPE_U8, 4 };
  g_autoptr (GString) condition = g_string_new (NULL);

  for (guint i = 0; param->has_effect && i < filter->n_own_params; i++)
    {
      const GpufParam *other = &filter->own_params[i];
      GpufSettings     settings;

      gpuf_settings_init (&settings, filter);

      for (gint on = FALSE; other->type == GPUF_PARAM_BOOLEAN && on <= TRUE; on++)
        {
          settings.values[i].number = on;
          if (! param->has_effect (&settings, rgba))
            g_string_append_printf (condition, "%s%s%s", condition->len > 0 ? " & " : "",
                                    on ? "! " : "", other->name);
        }

      for (guint choice = 0; choice < gpuf_param_get_n_choices (other); choice++)
        {
          settings.values[i].number = choice;
          if (! param->has_effect (&settings, rgba))
            g_string_append_printf (condition, "%s! %s {%s}", condition->len > 0 ? " & " : "",
                                    other->name, other->choices[choice].nick);
        }
    }

  if (condition->len > 0)
    gegl_param_spec_set_property_key (spec, "sensitive", condition->str);
}

void
gpuf_properties_install (GObjectClass *klass, const GpufFilter *filter)
{
  static const gchar *const units[] = {
    [GPUF_UNIT_PIXELS]  = "pixel-distance",
    [GPUF_UNIT_LEVELS]  = "level",
    [GPUF_UNIT_PERCENT] = "percent",
  };

  for (guint i = 0; i < gpuf_filter_get_n_params (filter); i++)
    {
      const GpufParam *param = gpuf_filter_get_param (filter, i);
      GParamSpec      *spec;

      if (! gpuf_param_is_property (param))
        continue;

      spec = new_spec (filter, param);
      gegl_param_spec_set_property_key (spec, "unit", units[param->unit]);
      set_sensitivity (spec, filter, param);
      g_object_class_install_property (klass, FIRST_ID + i, spec);
    }

  /* Named as in GEGL's own blurs. */
  if (filter->alpha == GPUF_ALPHA_BLUR)
    g_object_class_install_property (
        klass, GPUF_PROPERTY_CLIP_EXTENT,
        g_param_spec_boolean ("clip-extent", _ ("Stop at the layer's edge"),
                              _ ("Turn this off to let the blur spread past the layer"), TRUE,
                              FLAGS));
}

void
gpuf_properties_set (GpufSettings *settings, guint id, const GValue *value)
{
  gdouble *number = &settings->values[id - FIRST_ID].number;

  if (G_VALUE_HOLDS_DOUBLE (value))
    *number = g_value_get_double (value);
  else if (G_VALUE_HOLDS_INT (value))
    *number = g_value_get_int (value);
  else if (G_VALUE_HOLDS_ENUM (value))
    *number = g_value_get_enum (value);
  else
    *number = g_value_get_boolean (value) ? 1.0 : 0.0;
}

void
gpuf_properties_get (const GpufSettings *settings, guint id, GValue *value)
{
  const gdouble number = settings->values[id - FIRST_ID].number;

  if (G_VALUE_HOLDS_DOUBLE (value))
    g_value_set_double (value, number);
  else if (G_VALUE_HOLDS_INT (value))
    g_value_set_int (value, (gint) number);
  else if (G_VALUE_HOLDS_ENUM (value))
    g_value_set_enum (value, (gint) number);
  else
    g_value_set_boolean (value, number != 0.0);
}
