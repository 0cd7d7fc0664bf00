#include "cli/task.h"

#include <glib/gi18n-lib.h>

#include "cli/output.h"
#include "cli/script.h"

/* Only letters and digits reach GIMP. */
static gchar *
make_plain_name (guint index, const gchar *role, const gchar *extension)
{
  g_autofree gchar *plain = g_ascii_strdown (extension, MIN ((gssize) strlen (extension), 16));

  return g_strdup_printf ("%u-%s.%s", index, role,
                          g_strcanon (plain, G_CSET_a_2_z G_CSET_DIGITS, '_'));
}

static gchar *
get_stem (const gchar *path)
{
  gchar       *name      = g_path_get_basename (path);
  const gchar *extension = gpuf_get_extension (name);

  if (*extension && extension - 1 > name)
    name[extension - 1 - name] = '\0';

  return name;
}

/* Returns the path for GIMP to write. */
static gchar *
add_output (GpufTask *task, GpufWorkplace *place, const gchar *name, const gchar *staged_name,
            GError **error)
{
  g_autofree gchar *path  = g_build_filename (place->request->output_dir, name, NULL);
  const gchar      *rival = g_hash_table_lookup (place->claimed, name);

  if (rival)
    gpuf_refuse (error, _ ("%s is already the result of %s. Filter this file into another folder."),
                 path, rival);
  else if (! place->request->overwrite &&
           g_file_test (path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
    gpuf_refuse (error, _ ("%s exists. Add --overwrite to replace it."), path);
  else
    {
      g_hash_table_insert (place->claimed, g_strdup (name), g_strdup (task->input));
      g_ptr_array_add (task->staged, g_strdup (staged_name));
      g_ptr_array_add (task->outputs, g_steal_pointer (&path));
      return g_build_filename (place->staging_alias, staged_name, NULL);
    }

  return NULL;
}

/* The extension by which GIMP knows the format, whatever the file is called. */
static const gchar *
get_true_extension (const GpufFileFormat *format, const gchar *extension)
{
  return format->bits > 0 ? format->extensions[0] : extension;
}

static gboolean
add_picture (GpufTask *task, GpufWorkplace *place, guint index, GError **error)
{
  const gchar      *wanted    = place->request->format;
  const gchar      *extension = wanted ? wanted : gpuf_get_extension (task->input);
  g_autofree gchar *stem      = get_stem (task->input);
  g_autofree gchar *name =
      wanted ? g_strconcat (stem, ".", wanted, NULL) : g_path_get_basename (task->input);
  g_autofree gchar *staged = NULL;
  g_autofree gchar *path   = NULL;

  task->format = wanted ? gpuf_format_from_extension (wanted) : task->facts.format;
  if (task->format->palette_only)
    return gpuf_refuse (error, _ ("A .%s file cannot hold the result's tones. Use --format png."),
                        extension);

  staged = make_plain_name (index, "result", get_true_extension (task->format, extension));
  path   = add_output (task, place, name, staged, error);
  if (path)
    gpuf_script_add_string (task->script, path);

  return path != NULL;
}

static gboolean
add_step (GpufTask *task, GpufWorkplace *place, guint index, GpufSettings step, GError **error)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  g_autofree gchar *stem      = get_stem (task->input);

  for (guint i = 0; i < step.filter->n_own_params; i++)
    if (step.values[i].path)
      {
        g_auto (GStrv) pieces    = g_strsplit (step.values[i].path, "{}", -1);
        g_autofree gchar *name   = g_strjoinv (stem, pieces);
        g_autofree gchar *staged = g_strdup_printf ("%u-table-%u", index, task->staged->len);
        gchar            *path   = add_output (task, place, name, staged, error);

        if (! path)
          return FALSE;

        g_ptr_array_add (paths, path);
        step.values[i].path = path;
      }

  gpuf_script_add_call (task->script, &step, place->gimp->is_3);

  return TRUE;
}

gboolean
gpuf_task_keeps_layers (const GpufTask *task)
{
  /* A table is of one picture. */
  if (! task->format || task->outputs->len > 1)
    return FALSE;

  return task->format->layers == GPUF_LAYERS_DOCUMENT ||
         (task->format->layers == GPUF_LAYERS_PAGES && task->format == task->facts.format);
}

static void
add_flags (const GpufTask *task, GString *script)
{
  const gboolean is_document = task->facts.format->layers == GPUF_LAYERS_DOCUMENT;

  /* Filter every layer, or else the picture that the layers make. */
  if (gpuf_task_keeps_layers (task))
    g_string_append (script, " layers");
  else if (is_document)
    g_string_append (script, " merge");

  /* Turn the pixels as the metadata says. A document's author has already chosen. */
  if (! is_document)
    g_string_append (script, " upright");

  /* A palette is black and white. */
  if (task->facts.is_grey)
    g_string_append (script, " grey");

  /* Put the result on white. */
  if (task->format && task->format->opaque)
    g_string_append (script, " opaque");

  /* Read the result back. */
  if (task->format && task->format->bits == 0)
    g_string_append (script, " verify");
}

static gboolean
write_script (GpufTask *task, GpufWorkplace *place, guint index, GError **error)
{
  const GpufRequest *request = place->request;

  g_string_append (task->script, "(filter-file");
  gpuf_script_add_string (task->script, task->input_alias);

  if (! gpuf_request_changes_pixels (request))
    g_string_append (task->script, " #f");
  else if (! add_picture (task, place, index, error))
    return FALSE;

  g_string_append_printf (task->script, " '%s %d (lambda (image layer)",
                          task->format ? task->format->name : "none", request->quality);
  for (guint i = 0; i < request->steps->len; i++)
    if (! add_step (task, place, index, g_array_index (request->steps, GpufSettings, i), error))
      return FALSE;

  g_string_append (task->script, ") '(");
  add_flags (task, task->script);
  g_string_append (task->script, "))");

  return TRUE;
}

GpufTask *
gpuf_task_new (GpufWorkplace *place, guint index, GError **error)
{
  g_autoptr (GpufTask) task = g_new0 (GpufTask, 1);
  g_autofree gchar *name    = NULL;

  task->input   = g_ptr_array_index (place->request->inputs, index);
  task->staged  = g_ptr_array_new_with_free_func (g_free);
  task->outputs = g_ptr_array_new_with_free_func (g_free);
  task->notes   = g_ptr_array_new_with_free_func (g_free);
  task->script  = g_string_new (NULL);

  if (! gpuf_file_inspect (task->input, &task->facts, error))
    return NULL;

  name = make_plain_name (
      index, "input", get_true_extension (task->facts.format, gpuf_get_extension (task->input)));
  task->input_alias = gpuf_session_alias (place->session, task->input, name, error);

  if (! task->input_alias || ! write_script (task, place, index, error))
    return NULL;

  return g_steal_pointer (&task);
}

void
gpuf_task_free (GpufTask *task)
{
  if (! task)
    return;

  g_free (task->input_alias);
  g_ptr_array_unref (task->staged);
  g_ptr_array_unref (task->outputs);
  g_ptr_array_unref (task->notes);
  g_string_free (task->script, TRUE);
  g_free (task);
}

void
gpuf_task_note (GpufTask *task, gchar *text)
{
  if (g_ptr_array_find_with_equal_func (task->notes, text, g_str_equal, NULL))
    g_free (text);
  else
    g_ptr_array_add (task->notes, text);
}
