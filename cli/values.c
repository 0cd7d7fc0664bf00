#include "cli/values.h"

#include <glib/gi18n-lib.h>

#include "cli/output.h"
#include "cli/spelling.h"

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

  gpuf_refuse (error, _ ("--%s takes %s, not “%s”."), param->name, values, text);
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
                        _ ("--%s %s can be read in two ways. Write thousands without a separator, "
                           "or a fraction with a fourth decimal."),
                        param->name, text);
  else
    valid = parse_number (param, text, number);

  if (valid)
    return TRUE;

  return gpuf_refuse (error,
                      param->type == GPUF_PARAM_INT ? _ ("--%s takes a whole number, %s, not “%s”.")
                                                    : _ ("--%s takes %s, not “%s”."),
                      param->name, values, text);
}

static gchar *
format_number (gdouble number)
{
  gchar digits[G_ASCII_DTOSTR_BUF_SIZE];

  return g_strdup (g_ascii_formatd (digits, sizeof digits, "%g", number));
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
  if (param->type == GPUF_PARAM_CHOICE)
    return g_strdup (param->choices[(gsize) param->default_value].nick);

  if (param->type == GPUF_PARAM_BOOLEAN)
    return g_strdup (param->default_value != 0.0 ? "true" : "false");

  if (param->type == GPUF_PARAM_GUIDE)
    return g_strdup (_ ("none"));

  if (param->type == GPUF_PARAM_FILE)
    return g_strdup_printf ("{}-%.*s.npy", (gint) strcspn (param->name, "-"), param->name);

  return format_number (param->default_value);
}
