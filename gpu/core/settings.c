#include <glib/gi18n-lib.h>

#include "gpu/core/sample.h"
#include "gpu/core/method.h"

static gboolean
border_has_effect (const GpufSettings *settings, G_GNUC_UNUSED GpufFormat format)
{
  /* No layer's size takes a reach away. */
  return gpuf_settings_get_reach (settings, 1, 1) != 0;
}

const GpufParam gpuf_border_param = {
  .name       = "border",
  .label      = N_ ("_Border"),
  .tooltip    = N_ ("What the filter sees beyond the edge of the layer"),
  .type       = GPUF_PARAM_CHOICE,
  .advanced   = TRUE,
  .has_effect = border_has_effect,
  .choices    = (const GpufChoice[]){ { "clamp", N_ ("Repeat the edge") },
                                      { "mirror", N_ ("Mirror") },
                                      { "wrap", N_ ("Wrap around") },
                                      { NULL, NULL } },
};

const GpufParam gpuf_encoding_param = {
  .name     = "encoding",
  .label    = N_ ("E_ncoding"),
  .tooltip  = N_ ("Filter tones as the eye sees them, as amounts of light, or as they are stored"),
  .type     = GPUF_PARAM_CHOICE,
  .advanced = TRUE,
  .choices  = (const GpufChoice[]){ { "perceptual", N_ ("Perceptual") },
                                    { "linear", N_ ("Linear light") },
                                    { "stored", N_ ("As stored") },
                                    { NULL, NULL } },
};

const GpufParam gpuf_device_param = {
  .name     = "device",
  .label    = N_ ("De_vice"),
  .tooltip  = N_ ("Where the work is done; Automatic takes whichever should finish first"),
  .type     = GPUF_PARAM_CHOICE,
  .advanced = TRUE,
  .choices  = (const GpufChoice[]){ { "auto", N_ ("Automatic") },
                                    { "gpu", N_ ("GPU") },
                                    { "cpu", N_ ("CPU") },
                                    { NULL, NULL } },
};

const GpufParam gpuf_opacity_param = {
  .name    = "opacity",
  .label   = N_ ("Opacit_y"),
  .tooltip = N_ ("How much of the result replaces the original"),
  .type    = GPUF_PARAM_DOUBLE,
  .unit    = GPUF_UNIT_PERCENT,
  .digits  = 1,
  .is_late = TRUE,
  GPUF_RANGE (0, 100, 100),
  GPUF_SLIDER (0, 100, 1),
};

const GpufParam gpuf_blend_mode_param = {
  .name    = "blend-mode",
  .label   = N_ ("B_lend mode"),
  .tooltip = N_ ("Take all of the result, or only its color or its brightness"),
  .type    = GPUF_PARAM_CHOICE,
  .is_late = TRUE,
  .choices = (const GpufChoice[]){ { "normal", N_ ("Normal") },
                                   { "color", N_ ("Color only") },
                                   { "brightness", N_ ("Brightness only") },
                                   { NULL, NULL } },
};

static const GpufParam *const common_params[] = { &gpuf_border_param, &gpuf_encoding_param,
                                                  &gpuf_device_param, &gpuf_opacity_param,
                                                  &gpuf_blend_mode_param };

guint
gpuf_filter_get_n_params (const GpufFilter *filter)
{
  return filter->n_own_params + (filter->writes_files ? 1 : G_N_ELEMENTS (common_params));
}

const GpufParam *
gpuf_filter_get_param (const GpufFilter *filter, guint index)
{
  g_return_val_if_fail (index < gpuf_filter_get_n_params (filter), NULL);

  if (index < filter->n_own_params)
    return &filter->own_params[index];

  return filter->writes_files ? &gpuf_device_param : common_params[index - filter->n_own_params];
}

gint
gpuf_filter_find_param (const GpufFilter *filter, const gchar *name)
{
  for (guint i = 0; i < gpuf_filter_get_n_params (filter); i++)
    if (g_strcmp0 (gpuf_filter_get_param (filter, i)->name, name) == 0)
      return (gint) i;

  return -1;
}

gint
gpuf_param_find_choice (const GpufParam *param, const gchar *nick)
{
  for (guint i = 0; i < gpuf_param_get_n_choices (param); i++)
    if (g_strcmp0 (param->choices[i].nick, nick) == 0)
      return (gint) i;

  return -1;
}

guint
gpuf_param_get_n_choices (const GpufParam *param)
{
  guint count = 0;

  while (param->choices && param->choices[count].nick)
    count++;

  return count;
}

void
gpuf_settings_init (GpufSettings *settings, const GpufFilter *filter)
{
  *settings = (GpufSettings){ .filter = filter };

  for (guint i = 0; i < gpuf_filter_get_n_params (filter); i++)
    settings->values[i].number = gpuf_filter_get_param (filter, i)->default_value;
}

static gboolean
is_whole_between (gdouble number, gdouble low, gdouble high)
{
  return number >= low && number <= high && number == floor (number);
}

static gchar *
list_choices (const GpufParam *param)
{
  GString *list = g_string_new (NULL);

  for (guint i = 0; i < gpuf_param_get_n_choices (param); i++)
    g_string_append_printf (list, "%s%s (%u)", i > 0 ? ", " : "", param->choices[i].nick, i);

  return g_string_free (list, FALSE);
}

/* Returns NULL for a good value. */
static gchar *
find_fault (const GpufParam *param, gdouble number)
{
  g_autofree gchar *choices = NULL;

  switch (param->type)
    {
    case GPUF_PARAM_INT:
      if (is_whole_between (number, param->minimum, param->maximum))
        return NULL;
      return g_strdup_printf (_ ("“%s” is %g, but must be a whole number from %g to %g."),
                              param->name, number, param->minimum, param->maximum);

    case GPUF_PARAM_DOUBLE:
      if (number >= param->minimum && number <= param->maximum)
        return NULL;
      return g_strdup_printf (_ ("“%s” is %g, but must be from %g to %g."), param->name, number,
                              param->minimum, param->maximum);

    case GPUF_PARAM_BOOLEAN:
      if (is_whole_between (number, 0, 1))
        return NULL;
      return g_strdup_printf (_ ("“%s” is %g, but must be false (0) or true (1)."), param->name,
                              number);

    case GPUF_PARAM_CHOICE:
      if (is_whole_between (number, 0, gpuf_param_get_n_choices (param) - 1.0))
        return NULL;
      choices = list_choices (param);
      return g_strdup_printf (_ ("“%s” must be one of %s."), param->name, choices);

    case GPUF_PARAM_FILE:
    case GPUF_PARAM_GUIDE:
      break;
    }

  return NULL;
}

gboolean
gpuf_settings_validate (const GpufSettings *settings, GError **error)
{
  for (guint i = 0; i < gpuf_filter_get_n_params (settings->filter); i++)
    {
      g_autofree gchar *fault =
          find_fault (gpuf_filter_get_param (settings->filter, i), settings->values[i].number);

      if (fault)
        {
          g_set_error_literal (error, GPUF_ERROR, GPUF_ERROR_INVALID, fault);
          return FALSE;
        }
    }

  return TRUE;
}

gboolean
gpuf_settings_equal (const GpufSettings *a, const GpufSettings *b)
{
  if (a->filter != b->filter || a->selection != b->selection)
    return FALSE;

  for (guint i = 0; i < gpuf_filter_get_n_params (a->filter); i++)
    if (a->values[i].number != b->values[i].number || a->values[i].guide != b->values[i].guide ||
        g_strcmp0 (a->values[i].path, b->values[i].path) != 0)
      return FALSE;

  return TRUE;
}

void
gpuf_settings_set (GpufSettings *settings, const gchar *name, gdouble number)
{
  const gint index = gpuf_filter_find_param (settings->filter, name);

  g_return_if_fail (index >= 0);

  settings->values[index].number = number;
}

static gint
get_common (const GpufSettings *settings, const GpufParam *param, gint otherwise)
{
  const gint index = gpuf_filter_find_param (settings->filter, param->name);

  return index < 0 ? otherwise : gpuf_integer (settings, (guint) index);
}

GpufBorder
gpuf_settings_get_border (const GpufSettings *settings)
{
  return (GpufBorder) get_common (settings, &gpuf_border_param, GPUF_BORDER_CLAMP);
}

GpufEncoding
gpuf_settings_get_encoding (const GpufSettings *settings)
{
  return (GpufEncoding) get_common (settings, &gpuf_encoding_param, GPUF_ENCODING_STORED);
}

GpufDevice
gpuf_settings_get_device (const GpufSettings *settings)
{
  return (GpufDevice) get_common (settings, &gpuf_device_param, GPUF_DEVICE_AUTO);
}

GpufBlendMode
gpuf_settings_get_blend_mode (const GpufSettings *settings)
{
  return (GpufBlendMode) get_common (settings, &gpuf_blend_mode_param, GPUF_BLEND_NORMAL);
}

gdouble
gpuf_settings_get_opacity (const GpufSettings *settings)
{
  const gint index = gpuf_filter_find_param (settings->filter, gpuf_opacity_param.name);

  return index < 0 ? 1.0 : gpuf_number (settings, (guint) index) / gpuf_opacity_param.maximum;
}

gboolean
gpuf_settings_mix (const GpufSettings *settings)
{
  return gpuf_settings_get_opacity (settings) < 1.0 ||
         gpuf_settings_get_blend_mode (settings) != GPUF_BLEND_NORMAL;
}

static gint
find_quality (const GpufFilter *filter)
{
  for (guint i = 0; i < filter->n_own_params; i++)
    if (filter->own_params[i].is_quality)
      return (gint) i;

  return -1;
}

gboolean
gpuf_settings_approximate (const GpufSettings *settings)
{
  const gint index = find_quality (settings->filter);

  return index >= 0 && settings->values[index].number != 0.0;
}

gboolean
gpuf_settings_hasten (GpufSettings *settings)
{
  const gint index = find_quality (settings->filter);

  if (index < 0 || gpuf_settings_approximate (settings))
    return FALSE;

  settings->values[index].number = 1.0;

  return TRUE;
}

GpufSettings
gpuf_settings_fit (const GpufSettings *settings, gint width, gint height)
{
  GpufSettings fitted = *settings;

  if (settings->filter->method->fit)
    settings->filter->method->fit (&fitted, width, height);

  return fitted;
}

gboolean
gpuf_settings_need_survey (const GpufSettings *settings)
{
  const GpufMethod *method = settings->filter->method;

  return method->survey && ! settings->findings.are_known &&
         (! method->uses_survey || method->uses_survey (settings));
}

gint
gpuf_settings_get_reach (const GpufSettings *settings, gint width, gint height)
{
  const GpufSettings fitted = gpuf_settings_fit (settings, width, height);

  if (gpuf_settings_need_survey (&fitted))
    return GPUF_REACH_WHOLE_LAYER;

  return settings->filter->method->get_reach (&fitted);
}

gdouble
gpuf_levels (const GpufSettings *settings, guint index, GpufType type)
{
  return gpuf_number (settings, index) * gpuf_white (type) / 255.0;
}

gboolean
gpuf_has_color (G_GNUC_UNUSED const GpufSettings *settings, GpufFormat format)
{
  return gpuf_colors (format.channels) > 1;
}
