#include "common/values.h"

#include <glib/gi18n-lib.h>

#include "common/refuse.h"
#include "common/spelling.h"

const GpufFilter *
gpuf_parse_filter (const gchar *name, GError **error)
{
  g_autofree gchar *plain     = gpuf_normalize_name (name);
  const GpufFilter *filter    = gpuf_filter_find (plain);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  if (filter)
    return filter;

  for (gsize i = 0; gpuf_filters[i]; i++)
    g_ptr_array_add (names, (gpointer) gpuf_filters[i]->name);

  gpuf_refuse (error, _ ("There is no filter “%s”. See gpu-filters list."), name);
  gpuf_add_suggestion (error, name, names, "");

  return NULL;
}

gint
gpuf_parse_param (const GpufFilter *filter, const gchar *name, GError **error)
{
  g_autofree gchar *plain     = gpuf_normalize_name (name);
  const gint        index     = gpuf_filter_find_param (filter, plain);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  if (index >= 0)
    return index;

  for (guint i = 0; i < gpuf_filter_get_n_params (filter); i++)
    g_ptr_array_add (names, (gpointer) gpuf_filter_get_param (filter, i)->name);

  gpuf_refuse (error, _ ("%s has no argument “%s”."), filter->name, name);
  gpuf_add_suggestion (error, name, names, "");

  return -1;
}

static gboolean
parse_choice (const GpufParam *param, const gchar *text, gdouble *number, GError **error)
{
  g_autofree gchar *plain     = gpuf_normalize_name (text);
  g_autofree gchar *values    = gpuf_describe_values (param);
  g_autoptr (GPtrArray) nicks = g_ptr_array_new ();

  *number = gpuf_param_find_choice (param, plain);
  if (*number >= 0)
    return TRUE;

  for (gsize i = 0; param->choices[i].nick; i++)
    g_ptr_array_add (nicks, (gpointer) param->choices[i].nick);

  gpuf_refuse (error, _ ("%s takes %s, not “%s”."), param->name, values, text);
  gpuf_add_suggestion (error, text, nicks, "");

  return FALSE;
}

gint
gpuf_parse_boolean (const gchar *text)
{
  static const gchar *const words[] = { "false", "true", "no", "yes", "off", "on", "0", "1" };

  for (gsize i = 0; text && i < G_N_ELEMENTS (words); i++)
    if (g_ascii_strcasecmp (text, words[i]) == 0)
      return (gint) (i % 2);

  return -1;
}

static gboolean
parse_number (const GpufParam *param, const gchar *text, gdouble *number)
{
  g_autofree gchar *plain = g_strdelimit (g_strdup (text), ",", '.');

  if (! g_regex_match_simple ("^[-+]?([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][-+]?[0-9]+)?$", plain, 0, 0))
    return FALSE;

  *number = g_ascii_strtod (plain, NULL);

  return *number >= param->minimum && *number <= param->maximum &&
         (param->type == GPUF_PARAM_DOUBLE || *number == (gint) *number);
}

/* 1,000 is one to some and a thousand to others. */
static gboolean
could_be_thousands (const GpufParam *param, const gchar *text)
{
  g_autofree gchar *plain = g_strdelimit (g_strdup (text), ",", '.');

  return g_regex_match_simple ("^[1-9]\\.[0-9]{3}$", plain, 0, 0) &&
         g_ascii_strtod (plain, NULL) * 1000 <= param->maximum + 0.5;
}

gboolean
gpuf_parse_value (const GpufParam *param, const gchar *text, gdouble *number, GError **error)
{
  g_autofree gchar *values = gpuf_describe_values (param);
  gboolean          valid;

  if (param->type == GPUF_PARAM_CHOICE)
    return parse_choice (param, text, number, error);

  if (param->type == GPUF_PARAM_BOOLEAN)
    {
      *number = gpuf_parse_boolean (text);
      valid   = *number >= 0;
    }
  else if (could_be_thousands (param, text))
    return gpuf_refuse (error,
                        _ ("%s %s can be read in two ways. Write thousands without a separator, "
                           "or a fraction with a fourth decimal."),
                        param->name, text);
  else
    valid = parse_number (param, text, number);

  if (valid)
    return TRUE;

  return gpuf_refuse (error,
                      param->type == GPUF_PARAM_INT ? _ ("%s takes a whole number, %s, not “%s”.")
                                                    : _ ("%s takes %s, not “%s”."),
                      param->name, values, text);
}

static gboolean
parse_setting (GpufSettings *settings, const gchar *word, GError **error)
{
  g_auto (GStrv) parts   = g_strsplit (word, "=", 2);
  const gint       index = gpuf_parse_param (settings->filter, parts[0], error);
  const GpufParam *param;

  if (index < 0)
    return FALSE;

  param = gpuf_filter_get_param (settings->filter, (guint) index);
  if (! parts[1] || param->type == GPUF_PARAM_FILE || param->type == GPUF_PARAM_GUIDE)
    return gpuf_refuse (error, _ ("“%s” must give a number or a choice, as in opacity=50."), word);

  return gpuf_parse_value (param, parts[1], &settings->values[index].number, error);
}

gboolean
gpuf_parse_settings (GpufSettings *settings, const gchar *text, GError **error)
{
  g_auto (GStrv) words = g_strsplit_set (text, " \t\n", -1);

  for (gsize i = 0; words[i]; i++)
    if (*words[i] && ! parse_setting (settings, words[i], error))
      return FALSE;

  return TRUE;
}

/* It reads back to the bit. */
static gchar *
format_number (gdouble number)
{
  gchar digits[G_ASCII_DTOSTR_BUF_SIZE];

  g_ascii_formatd (digits, sizeof digits, "%.15g", number);
  if (g_ascii_strtod (digits, NULL) != number)
    g_ascii_dtostr (digits, sizeof digits, number);

  return g_strdup (digits);
}

gchar *
gpuf_format_value (const GpufParam *param, gdouble number)
{
  g_autofree gchar *digits = format_number (number);

  if (param->type == GPUF_PARAM_CHOICE)
    return g_strdup (param->choices[(gsize) number].nick);

  if (param->type == GPUF_PARAM_BOOLEAN)
    return g_strdup (number != 0.0 ? "true" : "false");

  return g_strconcat (digits, could_be_thousands (param, digits) ? "0" : "", NULL);
}

gchar *
gpuf_describe_values (const GpufParam *param)
{
  g_autofree gchar *minimum = format_number (param->minimum);
  g_autofree gchar *maximum = format_number (param->maximum);
  GString          *text    = g_string_new (NULL);

  if (param->type == GPUF_PARAM_CHOICE)
    for (guint i = 0; param->choices[i].nick; i++)
      g_string_append_printf (text, "%s%s", i > 0 ? "|" : "", param->choices[i].nick);
  else if (param->type == GPUF_PARAM_BOOLEAN)
    g_string_append (text, "true|false");
  else if (param->type == GPUF_PARAM_FILE)
    g_string_append (text, "NAME");
  else if (param->type == GPUF_PARAM_GUIDE)
    g_string_append (text, "FILE");
  else
    g_string_append_printf (text, "%s..%s", minimum, maximum);

  return g_string_free (text, FALSE);
}

gchar *
gpuf_describe_default (const GpufParam *param)
{
  if (param->type == GPUF_PARAM_GUIDE)
    return g_strdup (_ ("none"));

  if (param->type == GPUF_PARAM_FILE)
    return g_strdup_printf ("{}-%.*s.npy", (gint) strcspn (param->name, "-"), param->name);

  return gpuf_format_value (param, param->default_value);
}

gchar *
gpuf_describe_options (const GpufSettings *settings)
{
  GString *options = g_string_new (NULL);

  for (guint i = 0; i < gpuf_filter_get_n_params (settings->filter); i++)
    {
      const GpufParam  *param = gpuf_filter_get_param (settings->filter, i);
      const GpufValue  *value = &settings->values[i];
      g_autofree gchar *text =
          value->path ? gpuf_describe_default (param) : gpuf_format_value (param, value->number);

      if (value->path)
        g_string_append_printf (options, " --%s \"%s\"", param->name, text);
      else if (param->type != GPUF_PARAM_GUIDE && value->number != param->default_value)
        g_string_append_printf (options, " --%s %s", param->name, text);
    }

  return g_string_free (options, FALSE);
}
