#include "cli/batch/task.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "cli/batch/inputs.h"
#include "cli/file-names.h"
#include "cli/files.h"
#include "cli/output.h"

/* Even an empty file costs about what this many bytes of a JPEG do. */
#define LEAST_WEIGHT 20e3

typedef struct
{
  const GpufRequest *request;
  GHashTable        *claimed; /* from where a result will be to the input that it is of */
  GHashTable        *read;    /* the identities of all the files that the batch reads */
} Plan;

static void
free_task (gpointer data)
{
  GpufTask *task = data;

  g_free (task->input);
  g_ptr_array_unref (task->outputs);
  g_clear_error (&task->error);
  gpuf_notes_clear (&task->notes);
  g_free (task->device);
  g_free (task);
}

static gchar *
name_picture (const GpufRequest *request, const GpufInput *input)
{
  g_autofree gchar *stem = gpuf_get_stem (input->path);
  g_autofree gchar *name = request->format ? g_strconcat (stem, ".", request->format, NULL)
                                           : g_path_get_basename (input->path);

  return request->output_file ? g_strdup (request->output_file)
                              : g_build_filename (request->output_dir, input->folder, name, NULL);
}

static void
name_outputs (const GpufRequest *request, const GpufInput *input, GPtrArray *outputs)
{
  if (gpuf_request_changes_pixels (request))
    g_ptr_array_add (outputs, name_picture (request, input));

  for (guint i = 0; i < request->steps->len; i++)
    {
      const GpufSettings *step = &g_array_index (request->steps, GpufSettings, i);

      for (guint j = 0; step->filter->writes_files && j < step->filter->n_own_params; j++)
        if (step->values[j].path)
          {
            g_autofree gchar *name = gpuf_expand_name (step->values[j].path, input->path);

            g_ptr_array_add (outputs,
                             g_build_filename (request->output_dir, input->folder, name, NULL));
          }
    }
}

static void
remember_file (Plan *plan, const gchar *path)
{
  gchar *id = gpuf_identify_file (path);

  if (id)
    g_hash_table_add (plan->read, id);
}

static void
remember_input (Plan *plan, const gchar *path)
{
  const GArray *steps = plan->request->steps;

  remember_file (plan, path);

  for (guint i = 0; i < steps->len; i++)
    {
      const GpufSettings *step = &g_array_index (steps, GpufSettings, i);

      for (guint j = 0; ! step->filter->writes_files && j < step->filter->n_own_params; j++)
        if (step->values[j].path)
          {
            g_autofree gchar *guide = gpuf_expand_name (step->values[j].path, path);

            remember_file (plan, guide);
          }
    }
}

static gboolean
exists (const gchar *path)
{
  return gpuf_file_test (path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
}

static gboolean
claim (Plan *plan, GpufTask *task, const gchar *path, GError **error)
{
  const GpufRequest *request  = plan->request;
  g_autofree gchar  *resolved = gpuf_resolve_path (path);
  g_autofree gchar  *place    = gpuf_fold_name (resolved);
  g_autofree gchar  *id       = gpuf_identify_file (path);
  g_autofree gchar  *input_id = id ? gpuf_identify_file (task->input) : NULL;
  const gchar       *rival    = g_hash_table_lookup (plan->claimed, place);
  const gboolean     is_input = id && g_strcmp0 (id, input_id) == 0;

  if (rival)
    return gpuf_refuse (error,
                        _ ("%s is already the result of %s. Filter this file into another folder."),
                        path, rival);

  if (exists (path) && ! request->overwrite && (! request->skip_existing || is_input))
    return gpuf_refuse (error, _ ("%s exists. Add --overwrite to replace it."), path);

  if (id && request->overwrite && ! is_input && g_hash_table_contains (plan->read, id))
    return gpuf_refuse (
        error,
        _ ("Its result would replace %s, which this batch reads. Filter it into another folder."),
        path);

  if (id && request->overwrite && ! gpuf_file_test (path, G_FILE_TEST_IS_REGULAR))
    return gpuf_refuse (
        error, _ ("%s is not a file that can be replaced. Choose another name or folder."), path);

  task->replaces_input |= is_input;
  g_hash_table_insert (plan->claimed, g_steal_pointer (&place), g_strdup (task->input));

  return TRUE;
}

/* Returns NULL for one to skip. */
static GpufTask *
plan_task (Plan *plan, const GpufInput *input)
{
  GpufTask         *task         = g_new0 (GpufTask, 1);
  gboolean          is_all_there = TRUE;
  g_autofree gchar *spelt        = gpuf_spell_path (input->path);
  GStatBuf          status;

  task->input   = g_strdup (input->path);
  task->outputs = g_ptr_array_new_with_free_func (g_free);
  task->weight  = LEAST_WEIGHT + (g_stat (spelt, &status) == 0 ? (gdouble) status.st_size : 0.0);

  if (input->refusal)
    gpuf_refuse (&task->error, "%s", input->refusal);
  else
    name_outputs (plan->request, input, task->outputs);

  for (guint i = 0; i < task->outputs->len && ! task->error; i++)
    {
      claim (plan, task, g_ptr_array_index (task->outputs, i), &task->error);
      is_all_there &= exists (g_ptr_array_index (task->outputs, i));
    }

  if (plan->request->skip_existing && is_all_there && ! task->error)
    g_clear_pointer (&task, free_task);

  return task;
}

GPtrArray *
gpuf_plan_tasks (const GpufRequest *request, guint *n_skipped)
{
  g_autoptr (GArray) inputs      = gpuf_list_inputs (request);
  g_autoptr (GHashTable) claimed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GHashTable) read    = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GPtrArray *tasks               = g_ptr_array_new_with_free_func (free_task);
  Plan       plan                = { request, claimed, read };

  for (guint i = 0; request->overwrite && i < inputs->len; i++)
    remember_input (&plan, g_array_index (inputs, GpufInput, i).path);

  for (guint i = 0; i < inputs->len; i++)
    {
      GpufTask *task = plan_task (&plan, &g_array_index (inputs, GpufInput, i));

      if (task)
        g_ptr_array_add (tasks, task);
    }

  *n_skipped = inputs->len - tasks->len;

  return tasks;
}
