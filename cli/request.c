/* GOption cannot do this: which options exist depends on the last filter named. */

#include "cli/request.h"

#include <glib/gi18n-lib.h>

#include "cli/file-names.h"
#include "cli/files.h"
#include "cli/output.h"
#include "cli/preset-options.h"
#include "cli/wildcards.h"
#include "common/guide-id.h"
#include "common/spelling.h"
#include "common/values.h"

static const GpufParam quality_param = {
  .name = "quality", .type = GPUF_PARAM_INT, .minimum = 1, .maximum = 100, .default_value = 95
};

static const GpufParam jobs_param = {
  .name = "jobs", .type = GPUF_PARAM_INT, .minimum = 1, .maximum = 512
};

static const GpufParam depth_param = {
  .name    = "depth",
  .type    = GPUF_PARAM_CHOICE,
  .choices = (const GpufChoice[]){ { "1", NULL }, { "8", NULL }, { "16", NULL }, { NULL, NULL } },
};

static const gchar *const valued_options[] = {
  "--then", "--output-dir", "--output-file", "--gimp",        "--format", "--quality", "--depth",
  "--jobs", "--device",     "--preset",      "--preset-file", "-o",       "-j",        NULL
};

static const gchar *const switches[] = { "--overwrite", "--skip-existing", "--recursive",
                                         "--quiet",     "--help",          NULL };

/* What was said of a step, beside its values. */
typedef struct
{
  const gchar *preset;
  guint        given; /* a bit for each parameter */
} Wishes;

static gboolean
add_step (GpufRequest *request, const gchar *name, GError **error)
{
  const GpufFilter *filter = gpuf_parse_filter (name, error);
  GpufSettings      settings;

  if (! filter)
    return FALSE;

  gpuf_settings_init (&settings, filter);
  g_array_append_val (request->steps, settings);
  g_array_set_size (request->wishes, request->steps->len);

  return TRUE;
}

static GpufSettings *
get_last_step (const GpufRequest *request)
{
  const guint count = request->steps->len;

  return count > 0 ? &g_array_index (request->steps, GpufSettings, count - 1) : NULL;
}

static Wishes *
get_last_wishes (const GpufRequest *request)
{
  return &g_array_index (request->wishes, Wishes, request->wishes->len - 1);
}

static gboolean
parse_option_value (const GpufParam *param, const gchar *text, gdouble *number, GError **error)
{
  g_autofree gchar *option = g_strconcat ("--", param->name, NULL);
  GpufParam         typed  = *param;

  typed.name = option;
  return gpuf_parse_value (&typed, text, number, error);
}

/* Returns -1 unless the option is a parameter of the last filter named. */
static gint
find_param (const GpufSettings *step, const gchar *option)
{
  return step && g_str_has_prefix (option, "--") ? gpuf_filter_find_param (step->filter, option + 2)
                                                 : -1;
}

static gboolean
set_param (const GpufRequest *request, guint index, const gchar *value, GError **error)
{
  GpufSettings    *step  = get_last_step (request);
  const GpufParam *param = gpuf_filter_get_param (step->filter, index);

  get_last_wishes (request)->given |= 1U << index;

  if (param->type != GPUF_PARAM_FILE && param->type != GPUF_PARAM_GUIDE)
    return parse_option_value (param, value, &step->values[index].number, error);

  if (param->type == GPUF_PARAM_FILE && strpbrk (value, "/" G_DIR_SEPARATOR_S))
    return gpuf_refuse (error, _ ("--%s takes a name inside the output folder, not “%s”."),
                        param->name, value);

  step->values[index].path = value;

  return TRUE;
}

/* A filter's quality is a word, and a file's a number. */
static gboolean
is_filters_quality (const GpufSettings *step, const gchar *value)
{
  return find_param (step, "--quality") >= 0 && g_ascii_isalpha (value[0]);
}

static gboolean
set_option (GpufRequest *request, const gchar *option, const gchar *value, GError **error)
{
  GpufSettings *step  = get_last_step (request);
  const gint    index = find_param (step, option);
  gdouble       number;

  if (g_str_equal (option, "--then"))
    return add_step (request, value, error);

  if (g_str_equal (option, "--output-dir") || g_str_equal (option, "-o"))
    request->output_dir = value;
  else if (g_str_equal (option, "--output-file"))
    request->output_file = value;
  else if (g_str_equal (option, "--gimp"))
    request->gimp = value;
  else if (g_str_equal (option, "--preset-file"))
    {
      if (request->preset_file && ! g_str_equal (request->preset_file, value))
        return gpuf_refuse (error, "%s",
                            _ ("One --preset-file serves all the filters. Name only one."));
      request->preset_file = value;
    }
  else if (g_str_equal (option, "--preset"))
    {
      if (! step)
        return gpuf_refuse (error, _ ("Name a filter before %s. See gpu-filters list."), option);
      if (get_last_wishes (request)->preset)
        return gpuf_refuse (error, "%s", _ ("A filter takes one --preset. For two, use --then."));
      get_last_wishes (request)->preset = value;
    }
  else if (g_str_equal (option, "--format"))
    {
      if (! g_regex_match_simple ("^\\.?[A-Za-z0-9]+$", value, G_REGEX_RAW, 0))
        return gpuf_refuse (error, _ ("%s takes %s, not “%s”."), option, "png|tif|jpg|webp|...",
                            value);
      request->format = value + (value[0] == '.');
    }
  else if (g_str_equal (option, "--quality") && ! is_filters_quality (step, value))
    {
      if (! parse_option_value (&quality_param, value, &number, error))
        return FALSE;
      request->quality     = (gint) number;
      request->has_quality = TRUE;
    }
  else if (g_str_equal (option, "--jobs") || g_str_equal (option, "-j"))
    {
      if (! parse_option_value (&jobs_param, value, &number, error))
        return FALSE;
      request->jobs = (gint) number;
    }
  else if (g_str_equal (option, "--depth"))
    {
      if (! parse_option_value (&depth_param, value, &number, error))
        return FALSE;
      request->depth = MAX (8 * (gint) number, 1);
    }
  else if (g_str_equal (option, "--device"))
    {
      if (! parse_option_value (&gpuf_device_param, value, &number, error))
        return FALSE;
      request->device = (GpufDevice) number;
    }
  else if (index >= 0)
    return set_param (request, (guint) index, value, error);

  return TRUE;
}

/* Only a long option is forgiven its capitals and underscores. */
static gchar *
normalize_option (const gchar *word, gsize length)
{
  g_autofree gchar *option = g_strndup (word, length);

  return g_str_has_prefix (option, "--") ? gpuf_normalize_name (option) : g_steal_pointer (&option);
}

static gboolean
refuse_option (const GpufSettings *step, const gchar *word, const gchar *option, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  if (! step)
    return gpuf_refuse (error, _ ("Name a filter before %s. See gpu-filters list."), word);

  for (guint i = 0; i < gpuf_filter_get_n_params (step->filter); i++)
    if (gpuf_filter_get_param (step->filter, i) != &gpuf_device_param)
      g_ptr_array_add (names, (gpointer) gpuf_filter_get_param (step->filter, i)->name);
  for (gsize i = 0; g_str_has_prefix (valued_options[i], "--"); i++)
    g_ptr_array_add (names, (gpointer) (valued_options[i] + 2));
  for (gsize i = 0; switches[i]; i++)
    g_ptr_array_add (names, (gpointer) (switches[i] + 2));

  gpuf_refuse (error, _ ("%s has no option %s. See gpu-filters list %s."), step->filter->name, word,
               step->filter->name);
  gpuf_add_suggestion (error, option + strspn (option, "-"), names, "--");

  return FALSE;
}

static gboolean *
find_switch (GpufRequest *request, const gchar *typed)
{
  g_autofree gchar *word = normalize_option (typed, strlen (typed));

  if (g_str_equal (word, "--skip-existing"))
    return &request->skip_existing;
  if (g_str_equal (word, "--recursive") || g_str_equal (word, "-r"))
    return &request->recursive;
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
  const gchar        *equals = strchr (words[0], '=');
  g_autofree gchar   *option = normalize_option (words[0], strcspn (words[0], "="));
  const gchar        *value  = equals ? equals + 1 : words[1];
  const GpufSettings *step   = get_last_step (request);
  const gint          index  = find_param (step, option);

  if (index < 0 && ! g_strv_contains (valued_options, option))
    return refuse_option (step, words[0], option, error);

  if (index >= 0 && ! equals && gpuf_parse_boolean (value) < 0 &&
      gpuf_filter_get_param (step->filter, (guint) index)->type == GPUF_PARAM_BOOLEAN)
    return set_option (request, option, "true", error);

  if (! value || ! *value)
    return gpuf_refuse (error, _ ("%s needs a value."), option);

  return set_option (request, option, value, error) ? (equals ? 1 : 2) : 0;
}

static void
add_inputs (GpufRequest *request, const gchar *word)
{
  g_autoptr (GPtrArray) paths = gpuf_expand_wildcards (word);

  for (guint i = 0; i < paths->len; i++)
    g_ptr_array_add (request->inputs,
                     g_string_chunk_insert (request->texts, g_ptr_array_index (paths, i)));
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

/* Its extension, if it has one, is the format. */
static gboolean
take_output_file (GpufRequest *request, GError **error)
{
  const gchar      *path      = request->output_file;
  const gchar      *extension = gpuf_get_extension (path);
  g_autofree gchar *folder    = g_path_get_dirname (path);

  if (request->output_dir || request->inputs->len != 1 ||
      gpuf_file_test (g_ptr_array_index (request->inputs, 0), G_FILE_TEST_IS_DIR) ||
      gpuf_file_test (path, G_FILE_TEST_IS_DIR) || G_IS_DIR_SEPARATOR (path[strlen (path) - 1]) ||
      ! gpuf_request_changes_pixels (request))
    return gpuf_refuse (error, "%s",
                        _ ("--output-file names the one picture that is made from one file. "
                           "Otherwise use --output-dir."));

  if (! request->format && *extension &&
      g_ascii_strcasecmp (extension, gpuf_get_extension (g_ptr_array_index (request->inputs, 0))) !=
          0)
    request->format = extension;
  request->output_dir = g_string_chunk_insert (request->texts, folder);

  return TRUE;
}

static gboolean
use_presets (GpufRequest *request, GError **error)
{
  g_autoptr (GpufPresetFile) file = NULL;

  for (guint i = 0; i < request->steps->len; i++)
    {
      const Wishes *wishes = &g_array_index (request->wishes, Wishes, i);

      if (! wishes->preset)
        continue;

      file = file ? file : gpuf_open_presets (request->preset_file, error);
      if (! file || ! gpuf_use_preset (&g_array_index (request->steps, GpufSettings, i), file,
                                       wishes->preset, wishes->given, request->texts, error))
        return FALSE;
    }

  return file || ! request->preset_file ||
         gpuf_refuse (error, "%s", _ ("--preset-file needs --preset, to say which to use."));
}

static gboolean
finish (GpufRequest *request, GError **error)
{
  if (request->overwrite && request->skip_existing)
    return gpuf_refuse (error, "%s", _ ("Choose either --overwrite or --skip-existing."));

  if (request->output_file && request->inputs->len > 0 && ! take_output_file (request, error))
    return FALSE;

  if (request->steps->len == 0 || request->inputs->len == 0 || ! request->output_dir)
    return gpuf_refuse (error, "%s",
                        _ ("Give a filter, --output-dir and at least one file, as in: "
                           "gpu-filters apply bilateral --output-dir smooth photo.jpg"));

  if (! use_presets (request, error))
    return FALSE;

  for (guint i = 0; i < request->steps->len; i++)
    {
      GpufSettings *step = &g_array_index (request->steps, GpufSettings, i);

      gpuf_settings_set (step, gpuf_device_param.name, request->device);
      name_files (step, request->texts);
      if (! gpuf_settings_validate (step, error))
        return FALSE;

      if (step->filter->needs_guide && ! step->values[gpuf_filter_find_guide (step->filter)].path)
        return gpuf_refuse (
            error, _ ("%s needs the photo that the mask belongs to. Name it with --guide."),
            step->filter->name);
    }

  return TRUE;
}

gboolean
gpuf_request_parse (GpufRequest *request, const gchar *const *words, GError **error)
{
  gboolean only_files = FALSE;

  *request = (GpufRequest){ .steps   = g_array_new (FALSE, FALSE, sizeof (GpufSettings)),
                            .wishes  = g_array_new (FALSE, TRUE, sizeof (Wishes)),
                            .inputs  = g_ptr_array_new (),
                            .quality = (gint) quality_param.default_value,
                            .texts   = g_string_chunk_new (64) };

  for (gint taken; words[0] && ! request->wants_help; words += taken)
    {
      gboolean *flag = find_switch (request, words[0]);

      taken = 1;
      if (only_files || (words[0][0] != '-' && request->steps->len > 0))
        add_inputs (request, words[0]);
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
  g_clear_pointer (&request->wishes, g_array_unref);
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

gboolean
gpuf_request_writes_tables (const GpufRequest *request)
{
  for (guint i = 0; i < request->steps->len; i++)
    if (g_array_index (request->steps, GpufSettings, i).filter->writes_files)
      return TRUE;

  return FALSE;
}
