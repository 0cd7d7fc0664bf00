#include "plugin/snippets.h"

#include <string.h>

#include "common/guide-id.h"
#include "common/operation-name.h"
#include "common/values.h"
#include "plugin/procedure.h"

typedef enum
{
  SCHEME,
  PYTHON
} Language;

gchar *
gpuf_snippet_to_command (const GpufSnippet *snippet)
{
  g_autofree gchar *options = gpuf_describe_options (snippet->settings);

  return g_strdup_printf ("gpu-filters apply %s%s%s --output-dir filtered photos",
                          snippet->settings->filter->name, options,
                          gpuf_settings_use_guide (snippet->settings) ? " --guide guide.png" : "");
}

/* Both languages read these escapes. */
static gchar *
quote (const gchar *text)
{
  GString *quoted = g_string_new ("\"");

  for (; *text; text++)
    if ((guchar) *text < ' ')
      g_string_append_printf (quoted, "\\x%02x", *text);
    else
      g_string_append_printf (quoted, "%s%c", *text == '"' || *text == '\\' ? "\\" : "", *text);

  return g_string_free (g_string_append_c (quoted, '"'), FALSE);
}

static gboolean
is_default (const GpufParam *param, const GpufValue *value)
{
  return param->type == GPUF_PARAM_GUIDE ? value->number <= GPUF_NO_GUIDE
                                         : ! value->path && value->number == param->default_value;
}

#if GIMP_MAJOR_VERSION >= 3

static gchar *
write_value (const GpufParam *param, const GpufValue *value, Language language)
{
  g_autofree gchar *text =
      value->path ? quote (value->path) : gpuf_format_value (param, value->number);

  if (param->type == GPUF_PARAM_CHOICE)
    return quote (text);

  if (param->type == GPUF_PARAM_BOOLEAN)
    return g_strdup (language == PYTHON ? (value->number != 0.0 ? "True" : "False")
                                        : (value->number != 0.0 ? "TRUE" : "FALSE"));

  if (language == PYTHON && param->type == GPUF_PARAM_FILE)
    return g_strdup_printf ("Gio.File.new_for_path(%s)", text);

  if (language == PYTHON && param->type == GPUF_PARAM_GUIDE)
    return g_strdup_printf ("Gimp.Drawable.get_by_id(%s)", text);

  return g_steal_pointer (&text);
}

/* Those that are not at their defaults, each after the indent. */
static gchar *
write_arguments (const GpufSnippet *snippet, Language language, const gchar *indent)
{
  const GpufSettings *settings = snippet->settings;
  GString            *text     = g_string_new (NULL);

  for (guint i = 0; i < gpuf_filter_get_n_params (settings->filter); i++)
    {
      const GpufParam  *param = gpuf_filter_get_param (settings->filter, i);
      g_autofree gchar *value = write_value (param, &settings->values[i], language);

      if (! is_default (param, &settings->values[i]) &&
          (! snippet->as_effect || gpuf_param_is_property (param)))
        g_string_append_printf (
            text, language == PYTHON ? "\n%sconfig.set_property(\"%s\", %s)" : "\n%s#:%s %s",
            indent, param->name, value);
    }

  return g_string_free (text, FALSE);
}

gchar *
gpuf_snippet_to_scheme (const GpufSnippet *snippet)
{
  g_autofree gchar *procedure = gpuf_procedure_name (snippet->settings->filter);
  g_autofree gchar *operation = gpuf_operation_name (snippet->settings->filter);
  g_autofree gchar *arguments = write_arguments (snippet, SCHEME, "    ");
  g_autofree gchar *call =
      snippet->as_effect
          ? g_strdup_printf ("(for-each (lambda (layer)\n"
                             "    (gimp-drawable-append-new-filter layer \"%s\" \"\" "
                             "LAYER-MODE-REPLACE 1.0%s))\n"
                             "    (vector->list drawables))",
                             operation, arguments)
          : g_strdup_printf (
                "(%s #:run-mode RUN-NONINTERACTIVE #:image image #:drawables drawables%s)",
                procedure, arguments);

  return g_strdup_printf ("(let* ((image %d)\n"
                          "       (drawables (car (gimp-image-get-selected-drawables image))))\n"
                          "  %s\n"
                          "  (gimp-displays-flush))",
                          snippet->image_id, call);
}

gchar *
gpuf_snippet_to_python (const GpufSnippet *snippet)
{
  g_autofree gchar *procedure = gpuf_procedure_name (snippet->settings->filter);
  g_autofree gchar *operation = gpuf_operation_name (snippet->settings->filter);
  g_autofree gchar *arguments = write_arguments (snippet, PYTHON, snippet->as_effect ? "    " : "");

  if (snippet->as_effect)
    return g_strdup_printf ("image = Gimp.Image.get_by_id(%d)\n"
                            "for layer in image.get_selected_layers():\n"
                            "    effect = Gimp.DrawableFilter.new(layer, \"%s\", \"\")\n"
                            "    config = effect.get_config()%s\n"
                            "    effect.update()\n"
                            "    layer.append_filter(effect)\n\n"
                            "Gimp.displays_flush()\n",
                            snippet->image_id, operation, arguments);

  return g_strdup_printf (
      "image = Gimp.Image.get_by_id(%d)\n"
      "procedure = Gimp.get_pdb().lookup_procedure(\"%s\")\n"
      "config = procedure.create_config()\n"
      "config.set_property(\"run-mode\", Gimp.RunMode.NONINTERACTIVE)\n"
      "config.set_property(\"image\", image)\n"
      "config.set_core_object_array(\"drawables\", image.get_selected_drawables())%s\n"
      "procedure.run(config)\n"
      "Gimp.displays_flush()\n",
      snippet->image_id, procedure, arguments);
}

#else

static gchar *
write_guide (const GpufSettings *settings, Language language)
{
  const gint id = gpuf_settings_get_guide_id (settings);

  if (id == GPUF_NO_GUIDE)
    return g_strdup (language == PYTHON ? "None" : "-1");

  return g_strdup_printf (language == PYTHON ? "gimp.Item.from_id(%d)" : "%d", id);
}

static gchar *
write_value (const GpufSettings *settings, guint index, Language language)
{
  const GpufParam *param = gpuf_filter_get_param (settings->filter, index);
  const GpufValue *value = &settings->values[index];

  if (param->type == GPUF_PARAM_GUIDE)
    return write_guide (settings, language);

  if (param->type == GPUF_PARAM_FILE)
    return quote (value->path ? value->path : "");

  return param->type == GPUF_PARAM_DOUBLE ? gpuf_format_value (param, value->number)
                                          : g_strdup_printf ("%d", (gint) value->number);
}

/* The procedure's name, and then its arguments after the drawable. */
static GPtrArray *
write_call (const GpufSettings *settings, Language language)
{
  GPtrArray *words          = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) named = g_string_new (NULL);
  gboolean needs_late       = FALSE;

  g_ptr_array_add (words, gpuf_procedure_name (settings->filter));

  for (guint i = 0; i < gpuf_filter_get_n_params (settings->filter); i++)
    {
      const GpufParam  *param = gpuf_filter_get_param (settings->filter, i);
      g_autofree gchar *text  = gpuf_format_value (param, settings->values[i].number);

      if (! param->is_late)
        g_ptr_array_add (words, write_value (settings, i, language));

      if (is_default (param, &settings->values[i]) || param->type == GPUF_PARAM_GUIDE)
        continue;

      needs_late |= param->is_late;
      g_string_append_printf (named, "%s%s=%s", named->len > 0 ? " " : "", param->name, text);
    }

  if (needs_late)
    {
      g_ptr_array_set_size (words, 0);
      g_ptr_array_add (words, g_strdup (GPUF_APPLY_PROCEDURE));
      g_ptr_array_add (words, quote (settings->filter->name));
      g_ptr_array_add (words, quote (named->str));
      g_ptr_array_add (words, write_guide (settings, language));
    }

  g_ptr_array_add (words, NULL);
  return words;
}

gchar *
gpuf_snippet_to_scheme (const GpufSnippet *snippet)
{
  g_autoptr (GPtrArray) words = write_call (snippet->settings, SCHEME);
  g_autofree gchar *arguments = g_strjoinv (" ", (gchar **) words->pdata + 1);

  return g_strdup_printf ("(let* ((image %d)\n"
                          "       (drawable (car (gimp-image-get-active-drawable image))))\n"
                          "  (%s RUN-NONINTERACTIVE image drawable %s)\n"
                          "  (gimp-displays-flush))",
                          snippet->image_id, (const gchar *) words->pdata[0], arguments);
}

gchar *
gpuf_snippet_to_python (const GpufSnippet *snippet)
{
  g_autoptr (GPtrArray) words = write_call (snippet->settings, PYTHON);
  g_autofree gchar *arguments = g_strjoinv (", ", (gchar **) words->pdata + 1);

  return g_strdup_printf ("image = [each for each in gimp.image_list() if each.ID == %d][0]\n"
                          "pdb.%s(image, image.active_drawable, %s)\n"
                          "gimp.displays_flush()\n",
                          snippet->image_id, g_strdelimit (words->pdata[0], "-", '_'), arguments);
}

#endif
