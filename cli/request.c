/* GOption cannot do this: which options exist depends on the last filter named. */

#include "cli/request.h"

#include <glib/gi18n-lib.h>

#include "cli/output.h"
#include "cli/values.h"

static const GpufParam quality_param = {
  .name = "quality", .type = GPUF_PARAM_INT, .minimum = 1, .maximum = 100, .default_value = 95
};

static gboolean
add_step (GpufRequest *request, const gchar *name, GError **error)
{
  const GpufFilter *filter = gpuf_parse_filter (name, error);
  GpufSettings      settings;

  if (! filter)
    return FALSE;

  gpuf_settings_init (&settings, filter);
  g_array_append_val (request->steps, settings);

  return TRUE;
}

static GpufSettings *
get_last_step (const GpufRequest *request)
{
  const guint count = request->steps->len;

  return count > 0 ? &g_array_index (request->steps, GpufSettings, count - 1) : NULL;
}

/* Returns -1 unless the option is a parameter of the last filter named. */
static gint
find_param (const GpufSettings *step, const gchar *option)
{
  const gint index = step && g_str_has_prefix (option, "--")
                         ? gpuf_filter_find_param (step->filter, option + 2)
                         : -1;

  if (index < 0 || gpuf_filter_get_param (step->filter, (guint) index)->type == GPUF_PARAM_GUIDE)
    return -1;

  return index;
}

static gboolean
set_param (GpufSettings *step, guint index, const gchar *value, GError **error)
{
  const GpufParam *param = gpuf_filter_get_param (step->filter, index);

  if (param->type != GPUF_PARAM_FILE)
    return gpuf_parse_value (param, value, &step->values[index].number, error);

  if (strpbrk (value, "/" G_DIR_SEPARATOR_S))
    return gpuf_refuse (error, _ ("--%s takes a name inside the output folder, not “%s”."),
                        param->name, value);

  step->values[index].path = value;

  return TRUE;
}

static gboolean
set_option (GpufRequest *request, const gchar *option, const gchar *value, GError **error)
{
  GpufSettings *step = get_last_step (request);
  gdouble       number;

  if (g_str_equal (option, "--then"))
    return add_step (request, value, error);

  if (g_str_equal (option, "--output-dir") || g_str_equal (option, "-o"))
    request->output_dir = value;
  else if (g_str_equal (option, "--gimp"))
    request->gimp = value;
  else if (g_str_equal (option, "--format"))
    {
      if (! g_regex_match_simple ("^\\.?[A-Za-z0-9]+$", value, G_REGEX_RAW, 0))
        return gpuf_refuse (error, _ ("--%s takes %s, not “%s”."), "format", "png|tif|jpg|webp|...",
                            value);
      request->format = value + (value[0] == '.');
    }
  else if (g_str_equal (option, "--quality"))
    {
      if (! gpuf_parse_value (&quality_param, value, &number, error))
        return FALSE;
      request->quality = (gint) number;
    }
  else if (g_str_equal (option, "--device"))
    {
      if (! gpuf_parse_value (&gpuf_device_param, value, &number, error))
        return FALSE;
      request->device = (GpufDevice) number;
    }
  else
    return set_param (step, (guint) find_param (step, option), value, error);

  return TRUE;
}

static gboolean *
find_switch (GpufRequest *request, const gchar *word)
{
  if (g_str_equal (word, "--overwrite"))
    return &request->overwrite;
  if (g_str_equal (word, "--quiet") || g_str_equal (word, "-q"))
    return &request->quiet;
  if (g_str_equal (word, "--help") || g_str_equal (word, "-h"))
    return &request->wants_help;

  return NULL;
}

/* Returns how many words the option took, or 0 after an error. */
static gint
take_option (GpufRequest *request, const gchar *const *words, GError **error)
{
  static const gchar *const general[] = { "--then",   "--output-dir", "-o",       "--gimp",
                                          "--format", "--quality",    "--device", NULL };

  const gchar        *equals = strchr (words[0], '=');
  g_autofree gchar   *option = g_strndup (words[0], strcspn (words[0], "="));
  const gchar        *value  = equals ? equals + 1 : words[1];
  const GpufSettings *step   = get_last_step (request);
  const gint          index  = find_param (step, option);

  if (index < 0 && ! g_strv_contains (general, option))
    {
      if (step)
        return gpuf_refuse (error, _ ("%s has no option %s. See gpu-filters list %s."),
                            step->filter->name, words[0], step->filter->name);
      return gpuf_refuse (error, _ ("Name a filter before %s. See gpu-filters list."), words[0]);
    }

  if (index >= 0 && ! equals && gpuf_parse_boolean (value) < 0 &&
      gpuf_filter_get_param (step->filter, (guint) index)->type == GPUF_PARAM_BOOLEAN)
    return set_option (request, option, "true", error);

  if (! value || ! *value)
    return gpuf_refuse (error, _ ("%s needs a value."), option);

  return set_option (request, option, value, error) ? (equals ? 1 : 2) : 0;
}

/* A filter that writes files, and was told of none, writes them all. */
static void
name_files (GpufSettings *step, GStringChunk *texts)
{
  for (guint i = 0; i < step->filter->n_own_params; i++)
    if (step->values[i].path)
      return;

  for (guint i = 0; i < step->filter->n_own_params; i++)
    if (step->filter->own_params[i].type == GPUF_PARAM_FILE)
      {
        g_autofree gchar *name = gpuf_describe_default (&step->filter->own_params[i]);

        step->values[i].path = g_string_chunk_insert (texts, name);
      }
}

static gboolean
finish (GpufRequest *request, GError **error)
{
  if (request->steps->len == 0 || request->inputs->len == 0 || ! request->output_dir)
    return gpuf_refuse (error, "%s",
                        _ ("Give a filter, --output-dir and at least one file, as in: "
                           "gpu-filters apply bilateral --output-dir smooth photo.jpg"));

  for (guint i = 0; i < request->steps->len; i++)
    {
      GpufSettings *step = &g_array_index (request->steps, GpufSettings, i);

      gpuf_settings_set (step, gpuf_device_param.name, request->device);
      name_files (step, request->texts);
      if (! gpuf_settings_validate (step, error))
        return FALSE;
    }

  return TRUE;
}

gboolean
gpuf_request_parse (GpufRequest *request, const gchar *const *words, GError **error)
{
  gboolean only_files = FALSE;

  *request = (GpufRequest){ .steps   = g_array_new (FALSE, FALSE, sizeof (GpufSettings)),
                            .inputs  = g_ptr_array_new (),
                            .quality = (gint) quality_param.default_value,
                            .texts   = g_string_chunk_new (64) };

  for (gint taken; words[0] && ! request->wants_help; words += taken)
    {
      gboolean *flag = find_switch (request, words[0]);

      taken = 1;
      if (only_files || (words[0][0] != '-' && request->steps->len > 0))
        g_ptr_array_add (request->inputs, g_string_chunk_insert (request->texts, words[0]));
      else if (words[0][0] != '-')
        taken = add_step (request, words[0], error);
      else if (g_str_equal (words[0], "--"))
        only_files = TRUE;
      else if (flag)
        *flag = TRUE;
      else
        taken = take_option (request, words, error);

      if (taken == 0)
        return FALSE;
    }

  return request->wants_help || finish (request, error);
}

void
gpuf_request_clear (GpufRequest *request)
{
  g_clear_pointer (&request->steps, g_array_unref);
  g_clear_pointer (&request->inputs, g_ptr_array_unref);
  g_clear_pointer (&request->texts, g_string_chunk_free);
}

gboolean
gpuf_request_changes_pixels (const GpufRequest *request)
{
  for (guint i = 0; i < request->steps->len; i++)
    if (! g_array_index (request->steps, GpufSettings, i).filter->writes_files)
      return TRUE;

  return FALSE;
}
