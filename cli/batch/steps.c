#include "cli/batch/steps.h"

#include <glib/gi18n-lib.h>

#include "cli/batch/guide.h"
#include "cli/file-names.h"
#include "common/guide-id.h"

/* The CPU's tiles take about this much while they can be thin strips, or less of a small picture.
 */
#define STRIPS_MEMORY        ((guint64) 64 << 20)
#define STRIPS_BYTES_A_PIXEL 128

static GpufSettings *
get_step (const GArray *steps, guint index)
{
  return &g_array_index (steps, GpufSettings, index);
}

static gint
find_guide (const GpufSettings *step)
{
  const gint index = gpuf_filter_find_guide (step->filter);

  return index >= 0 && step->values[index].path ? index : -1;
}

static gboolean
is_symmetric (const GpufSettings *step)
{
  return step->filter->is_symmetric && ! gpuf_settings_approximate (step);
}

gboolean
gpuf_steps_need_upright (const GpufRequest *request)
{
  for (guint i = 0; i < request->steps->len; i++)
    if (! is_symmetric (get_step (request->steps, i)) ||
        gpuf_settings_need_survey (get_step (request->steps, i)) ||
        find_guide (get_step (request->steps, i)) >= 0)
      return TRUE;

  return FALSE;
}

static GpufEncoding
get_encoding (const GpufSettings *step)
{
  return step->filter->writes_files ? GPUF_ENCODING_STORED : gpuf_settings_get_encoding (step);
}

/* Steps that take the page's own numbers make one job, whose pixels stay on the card. Any other is
 * a job of its own, as its result must be rounded through the tone curve.
 */
static guint
count_chained (const GArray *steps, guint first, const GpufPage *page)
{
  guint end = first;

  for (; end < steps->len && ! get_step (steps, end)->filter->writes_files; end++)
    {
      g_auto (GpufRecoder) recoder = { 0 };

      gpuf_recoder_init (&recoder, page, get_encoding (get_step (steps, end)));
      if (recoder.is_needed)
        break;
    }

  return MAX (end - first, 1);
}

static GpufJob
make_job (const GpufWork *work, const GArray *steps, guint first, const GpufPage *page,
          GpufRecoder *recoder)
{
  const guint count = count_chained (steps, first, page);

  gpuf_recoder_init (recoder, page, get_encoding (get_step (steps, first)));

  for (guint i = first; i < first + count && ! get_step (steps, i)->filter->writes_files; i++)
    gpuf_settings_set (get_step (steps, i), gpuf_encoding_param.name,
                       gpuf_recoder_get_encoding (recoder));

  return (GpufJob){ .settings    = *get_step (steps, first),
                    .then        = get_step (steps, first) + 1,
                    .n_then      = count - 1,
                    .format      = recoder->format,
                    .width       = page->width,
                    .height      = page->height,
                    .one_of_many = TRUE,
                    .n_to_come   = work->n_to_come };
}

static guint64
foresee_memory (const GpufJob *job, const GpufForecast *forecast)
{
  const guint64 strips =
      MIN (STRIPS_MEMORY, STRIPS_BYTES_A_PIXEL * (guint64) job->width * (guint64) job->height);

  return forecast->uses_gpu ? strips : MAX (strips, forecast->memory);
}

GpufStepsNeeds
gpuf_steps_foresee (const GpufWork *work, const GpufPage *page)
{
  g_autoptr (GArray) steps = g_array_copy (work->place->request->steps);
  GpufStepsNeeds needs     = { 0 };

  for (guint i = 0; i < steps->len;)
    {
      g_auto (GpufRecoder) recoder = { 0 };
      const GpufJob      job       = make_job (work, steps, i, page, &recoder);
      const GpufForecast forecast  = gpuf_job_foresee (&job);

      needs.seconds += forecast.seconds;
      needs.memory = MAX (needs.memory, foresee_memory (&job, &forecast));
      i += 1 + job.n_then;
    }

  return needs;
}

static gboolean
run_with_shares (GpufGate *gpu, guint64 shares, const GpufJob *job, GpufReport *report,
                 GError **error)
{
  gboolean done;

  gpuf_gate_enter (gpu, shares);
  if (shares == gpu->capacity)
    gpuf_release_memory ();
  done = gpuf_job_run (job, report, error);
  gpuf_gate_leave (gpu, shares);

  return done;
}

/* A job that finds the card filled by the others gets a second try, with the card to itself. */
static gboolean
run_job (const GpufWork *work, const GpufJob *job, GpufReport *report, GError **error)
{
  GpufGate *gpu              = &work->place->gpu;
  g_autoptr (GError) failure = NULL;

  if (! gpuf_job_foresee (job).uses_gpu)
    return gpuf_job_run (job, report, error);

  if (run_with_shares (gpu, 1, job, report, &failure))
    return TRUE;

  if (g_error_matches (failure, GPUF_ERROR, GPUF_ERROR_GPU))
    return run_with_shares (gpu, gpu->capacity, job, report, error);

  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

static void
show_progress (gdouble fraction, gpointer data)
{
  gpuf_watch_tell (data, fraction);
}

/* Moves the index on past the steps that it ran. */
static gboolean
run_next (const GpufWork *work, const GArray *steps, guint *index, GpufPage *page,
          const GpufWatch *watch, GError **error)
{
  g_auto (GpufRecoder) recoder  = { 0 };
  g_autoptr (GpufBuffer) result = NULL;
  GpufJob    job                = make_job (work, steps, *index, page, &recoder);
  GpufWatch  part               = gpuf_watch_part (watch, (gdouble) *index / steps->len,
                                                   (*index + job.n_then + 1.0) / steps->len);
  GpufReport report;

  *index += 1 + job.n_then;
  job.source        = gpuf_recoder_get_source (&recoder);
  job.progress      = show_progress;
  job.progress_data = &part;

  if (! job.settings.filter->writes_files)
    {
      result = gpuf_buffer_new (gpuf_page_get_size (page), error);
      if (! result)
        return FALSE;
      job.sink = gpuf_recoder_get_sink (&recoder, result);
    }

  if (! run_job (work, &job, &report, error))
    return FALSE;

  if (result)
    gpuf_page_replace_pixels (page, g_steal_pointer (&result));

  if (report.gpu_failed)
    gpuf_note (&work->task->notes, _ ("The filter ran on the CPU instead of the GPU. %s"),
               report.why_not_gpu);

  g_free (work->task->device);
  work->task->device = g_strdup (report.device);

  return TRUE;
}

static gboolean
open_guide (const GpufWork *work, GpufSettings *step, const GpufPage *page, GPtrArray *guides,
            GError **error)
{
  GpufValue        *value = &step->values[find_guide (step)];
  g_autofree gchar *path  = gpuf_expand_name (value->path, work->task->input);
  GpufGuideFile    *file =
      gpuf_guide_file_open (path, page, get_encoding (step), &work->task->notes, error);

  if (! file)
    return FALSE;

  g_ptr_array_add (guides, file);
  *value = (GpufValue){ .guide = &file->guide };

  return TRUE;
}

gboolean
gpuf_steps_run (const GpufWork *work, GpufPage *page, const GpufWatch *watch, GError **error)
{
  g_autoptr (GArray) steps = g_array_copy (work->place->request->steps);
  g_autoptr (GPtrArray) guides =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gpuf_guide_file_free);
  const gchar *const *table = work->tables;

  for (guint i = 0; i < steps->len; i++)
    {
      GpufSettings *step = get_step (steps, i);

      if (find_guide (step) >= 0 && ! open_guide (work, step, page, guides, error))
        return FALSE;

      for (guint j = 0; j < step->filter->n_own_params; j++)
        if (step->values[j].path)
          step->values[j].path = *table++;
    }

  for (guint i = 0; i < steps->len;)
    if (! run_next (work, steps, &i, page, watch, error))
      return FALSE;

  return TRUE;
}
