/* gpu-filters apply: one GIMP works through the files, and this follows its events. */

#include <errno.h>
#include <stdio.h>

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "cli/cli.h"
#include "cli/deliver.h"
#include "cli/messages.h"
#include "cli/output.h"

#define GIMP_INDEXED 2

typedef struct
{
  GpufWorkplace place;
  GQueue        waiting; /* of GpufTask */
  guint         n_ended;
  guint         n_failed;
  gchar        *missing_procedure;

  /* The file that GIMP is busy with. */
  GpufTask *task;
  gint64    start;
  gchar    *device;
  gboolean  is_damaged;
  gboolean  is_filtered;
} Batch;

static void
report_failure (Batch *batch, const gchar *input, const gchar *cause)
{
  batch->n_ended++;
  batch->n_failed++;
  gpuf_complain ("%s: %s", input, cause);
}

static void
report_success (Batch *batch)
{
  const GpufTask *task = batch->task;

  batch->n_ended++;
  if (! batch->place.request->quiet)
    gpuf_say ("[%u/%u] %s (%s, %.1f s)", batch->n_ended, batch->place.request->inputs->len,
              (const gchar *) g_ptr_array_index (task->outputs, 0),
              batch->device ? batch->device : "-",
              (gdouble) (g_get_monotonic_time () - batch->start) / G_TIME_SPAN_SECOND);

  for (guint i = 0; i < task->notes->len; i++)
    gpuf_complain (_ ("%s: Note: %s"), task->input,
                   (const gchar *) g_ptr_array_index (task->notes, i));
}

static void
begin_task (Batch *batch)
{
  batch->task        = g_queue_pop_head (&batch->waiting);
  batch->start       = g_get_monotonic_time ();
  batch->is_damaged  = FALSE;
  batch->is_filtered = FALSE;
  g_clear_pointer (&batch->device, g_free);
}

/* The failure is NULL if GIMP saw none. */
static void
end_task (Batch *batch, const gchar *failure)
{
  g_autoptr (GError) error = NULL;

  if (batch->is_damaged)
    gpuf_refuse_damaged (&error);
  else if (! failure)
    gpuf_task_deliver (batch->task, &batch->place, &error);

  if (error || failure)
    report_failure (batch, batch->task->input, error ? error->message : failure);
  else
    report_success (batch);

  gpuf_task_discard (batch->task, &batch->place);
  g_clear_pointer (&batch->task, gpuf_task_free);
}

static gchar *
explain_failure (const Batch *batch, const gchar *error)
{
  g_autofree gchar *cause = gpuf_message_get_cause (error);
  g_auto (GStrv) pieces   = g_strsplit (cause, batch->task->input_alias, -1);
  g_autofree gchar *named = g_strjoinv (batch->task->input, pieces);

  if (batch->task->loaded.n_layers == 0 && ! *named)
    return g_strdup (_ ("GIMP cannot read it. It is damaged, or not a picture."));

  if (batch->task->loaded.n_layers == 0)
    return g_strdup_printf (_ ("GIMP cannot read it: %s"), named);

  if (batch->is_filtered && gpuf_message_tells_of_no_exporter (cause))
    return g_strdup (_ ("This GIMP cannot write that format. Use --format png or tif."));

  if (batch->is_filtered && ! *named)
    return g_strdup (gpuf_describe_unwritten ());

  if (batch->is_filtered)
    return g_strdup_printf (_ ("GIMP cannot write the result (%s). Check that the disk has room, "
                               "or try another --format."),
                            named);

  return g_steal_pointer (&named);
}

/* From a base type, a precision, whether there is alpha, and the number of layers. */
static GpufShape
read_shape (const gchar *text)
{
  static const gint bits_by_hundreds[] = { 8, 8, 16, 32, 32, 16, 32, 64 };

  g_auto (GStrv) words = g_strsplit (text, " ", -1);
  guint64 numbers[4]   = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (numbers) && words[i]; i++)
    numbers[i] = g_ascii_strtoull (words[i], NULL, 10);

  return (GpufShape){ .is_indexed = numbers[0] == GIMP_INDEXED,
                      .bits       = bits_by_hundreds[MIN (numbers[1] / 100, 7)],
                      .has_alpha  = numbers[2] != 0,
                      .n_layers   = (guint) numbers[3] };
}

static void
hear_gimp (Batch *batch, const gchar *line)
{
  gchar *device  = gpuf_match ("DEBUG: .* ran on (.+) in [0-9.]+ s$", line);
  gchar *warning = gpuf_message_get_warning (line);

  if (device)
    {
      g_free (batch->device);
      batch->device = device;
    }

  if (warning)
    gpuf_task_note (batch->task, warning);

  if (batch->task->loaded.n_layers == 0 && gpuf_message_tells_of_damage (line))
    batch->is_damaged = TRUE;
}

static void
hear (const gchar *event, const gchar *text, gpointer data)
{
  Batch *batch = data;

  if (g_strcmp0 (event, "no-procedure") == 0 && ! batch->missing_procedure)
    batch->missing_procedure = g_strdup (text);
  else if (g_strcmp0 (event, "begin") == 0)
    begin_task (batch);
  else if (! batch->task)
    return;
  else if (! event)
    hear_gimp (batch, text);
  else if (g_str_equal (event, "loaded"))
    batch->task->loaded = read_shape (text);
  else if (g_str_equal (event, "filtered"))
    batch->is_filtered = TRUE;
  else if (g_str_equal (event, "saved"))
    batch->task->saved = read_shape (text);
  else if (g_str_equal (event, "done"))
    end_task (batch, NULL);
  else if (g_str_equal (event, "failed"))
    {
      g_autofree gchar *cause = explain_failure (batch, text);

      end_task (batch, cause);
    }
}

static gchar *
write_script (const Batch *batch)
{
  const GArray *steps  = batch->place.request->steps;
  GString      *script = g_string_new ("(define ready (and");

  for (guint i = 0; i < steps->len; i++)
    g_string_append_printf (script, " (check-procedure \"plug-in-gpu-%s\")",
                            g_array_index (steps, GpufSettings, i).filter->name);
  g_string_append (script, "))\n");

  for (const GList *link = batch->waiting.head; link; link = link->next)
    g_string_append_printf (script, "(if ready %s)\n",
                            ((const GpufTask *) link->data)->script->str);

  return g_string_free (script, FALSE);
}

/* GIMP starts again only if it went down, and got as far as a file before that. */
static gboolean
run_tasks (Batch *batch, GError **error)
{
  while (! g_queue_is_empty (&batch->waiting))
    {
      g_autofree gchar *script = write_script (batch);
      g_autoptr (GError) crash = NULL;
      const guint n_waiting    = batch->waiting.length;

      gpuf_session_run (batch->place.session, script, NULL, hear, batch, &crash);

      if (gpuf_session_get_signal (batch->place.session))
        return gpuf_refuse (error, "%s", _ ("Interrupted. The files written so far are whole."));

      if (batch->missing_procedure)
        return gpuf_refuse (error, _ ("GIMP %s does not have %s. Run gpu-filters doctor."),
                            batch->place.gimp->version, batch->missing_procedure);

      if (! crash)
        break;

      if (batch->waiting.length == n_waiting)
        return gpuf_refuse (error, "%s", crash->message);

      if (batch->task)
        end_task (batch, crash->message);
    }

  return TRUE;
}

static gboolean
make_staging (GpufWorkplace *place, GError **error)
{
  const gchar      *folder  = place->request->output_dir;
  g_autofree gchar *staging = g_build_filename (folder, ".gpu-filters-XXXXXX", NULL);

  if (g_mkdir_with_parents (folder, 0777) != 0 || ! g_mkdtemp (staging))
    return gpuf_refuse (error, _ ("Cannot write in %s (%s). Choose another --output-dir."), folder,
                        g_strerror (errno));

  place->staging       = g_steal_pointer (&staging);
  place->staging_alias = gpuf_session_alias (place->session, place->staging, "staging", error);

  return place->staging_alias != NULL;
}

static gboolean
run_batch (Batch *batch, GError **error)
{
  const GpufRequest *request = batch->place.request;

  if (! make_staging (&batch->place, error))
    return FALSE;

  for (guint i = 0; i < request->inputs->len; i++)
    {
      g_autoptr (GError) refusal = NULL;
      GpufTask *task             = gpuf_task_new (&batch->place, i, &refusal);

      if (task)
        g_queue_push_tail (&batch->waiting, task);
      else
        report_failure (batch, g_ptr_array_index (request->inputs, i), refusal->message);
    }

  if (! run_tasks (batch, error))
    return FALSE;

  return batch->n_failed == 0 || gpuf_refuse (error, _ ("Files not filtered: %u of %u."),
                                              batch->n_failed, request->inputs->len);
}

static void
clear_batch (Batch *batch)
{
  if (batch->place.staging)
    gpuf_remove_scratch (batch->place.staging);

  g_queue_clear_full (&batch->waiting, (GDestroyNotify) gpuf_task_free);
  gpuf_task_free (batch->task);
  g_hash_table_unref (batch->place.claimed);
  g_free (batch->place.staging);
  g_free (batch->place.staging_alias);
  g_free (batch->missing_procedure);
  g_free (batch->device);
}

static gint
carry_out (const GpufRequest *request, GError **error)
{
  g_autoptr (GpufGimp) gimp       = gpuf_gimp_find (request->gimp, error);
  g_autoptr (GpufSession) session = gimp ? gpuf_session_new (gimp, error) : NULL;
  Batch    batch                  = { .place = { request, gimp, session } };
  gboolean succeeded;

  if (! session)
    return GPUF_EXIT_FAILURE;

  batch.place.claimed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  succeeded           = run_batch (&batch, error);
  clear_batch (&batch);

  if (succeeded)
    return GPUF_EXIT_SUCCESS;

  return gpuf_session_get_signal (session) ? 128 + gpuf_session_get_signal (session)
                                           : GPUF_EXIT_FAILURE;
}

gint
gpuf_command_apply (const gchar *const *words)
{
  g_auto (GpufRequest) request = { 0 };
  g_autoptr (GError) error     = NULL;
  gint status                  = GPUF_EXIT_SUCCESS;

  if (! gpuf_request_parse (&request, words, &error))
    status = GPUF_EXIT_USAGE;
  else if (request.wants_help && request.steps->len > 0)
    gpuf_print_filter (g_array_index (request.steps, GpufSettings, request.steps->len - 1).filter);
  else if (request.wants_help)
    gpuf_print_help ();
  else
    status = carry_out (&request, &error);

  if (error)
    gpuf_complain ("%s", error->message);

  return status;
}
