#include "gpu/engine/chain.h"

#include "gpu/engine/job.h"

gboolean
gpuf_chain_is_allowed (const GpufJob *job)
{
  for (guint i = 0; i <= job->n_then; i++)
    if (gpuf_job_get_step (job, i)->filter->writes_files)
      return FALSE;

  return job->sink.pixels && job->region.width == 0;
}

static GpufJob
get_step_as_job (const GpufJob *job, guint index)
{
  GpufJob step = *job;

  step.settings = *gpuf_job_get_step (job, index);
  step.n_then   = 0;

  return step;
}

/* The tile is the whole layer, so each step can have a border of its own. */
static void
apply_chain (GpufRun *run, const GpufTile *tile, gconstpointer data)
{
  const GpufJob *job  = data;
  GpufTile       link = *tile;

  for (guint i = 0; i <= job->n_then; i++)
    {
      const GpufJob  step = get_step_as_job (job, i);
      const GpufPass pass = gpuf_job_get_pass (&step);

      link.border = gpuf_settings_get_border (&step.settings);
      link.dst =
          i == job->n_then ? tile->dst : gpuf_run_image (run, job->width, job->height, job->format);
      pass.func (run, &link, pass.data);
      link.src = link.dst;
    }
}

/* A survey reads its step's input on the host. */
static gboolean
needs_surveys (const GpufJob *job)
{
  for (guint i = 0; i <= job->n_then; i++)
    if (gpuf_settings_need_survey (gpuf_job_get_step (job, i)))
      return TRUE;

  return FALSE;
}

typedef struct
{
  GpufProgressFunc func;
  gpointer         data;
  guint            step;
  guint            n_steps;
} Progress;

static void
show_progress (gdouble fraction, gpointer data)
{
  const Progress *progress = data;

  progress->func ((progress->step + fraction) / progress->n_steps, progress->data);
}

/* The steps write to the spare image and the sink by turns, so that the last writes to the sink. */
static guint
run_one_by_one (GpufRun *run, const GpufJob *job, const GpufImage *spare, Progress *progress,
                GError **error)
{
  GpufSource source  = job->source;
  guint      n_tiles = 0;

  for (; progress->step <= job->n_then; progress->step++)
    {
      GpufJob step = get_step_as_job (job, progress->step);
      guint   done;

      step.source = source;
      if ((job->n_then - progress->step) % 2 == 1)
        step.sink = (GpufSink){ .pixels = spare->pixels, .stride = spare->stride };

      gpuf_run_watch (run, job->cancellable, show_progress, progress);
      done = gpuf_job_run_step (run, &step, error);
      if (done == 0)
        return 0;

      n_tiles += done;
      source = (GpufSource){ .pixels = step.sink.pixels, .stride = step.sink.stride };
    }

  return n_tiles;
}

guint
gpuf_chain_run (GpufRun *run, const GpufJob *job, GpufProgressFunc progress, gpointer data,
                GError **error)
{
  const GpufPass whole = { .func        = apply_chain,
                           .data        = job,
                           .region      = { 0, 0, job->width, job->height },
                           .reach       = GPUF_REACH_WHOLE_LAYER,
                           .progress_to = 1.0 };

  g_autoptr (GpufRun) host = NULL;
  Progress  shares         = { progress, data, 0, job->n_then + 1 };
  GpufImage spare          = { 0 };
  guint     n_tiles        = 0;

  if (! needs_surveys (job) && gpuf_tiler_fits (run, job, &whole))
    return gpuf_tiler_run (run, job, &whole, error);

  host = gpuf_run_acquire (GPUF_DEVICE_CPU, error);
  if (gpuf_run_keep_image (host, &spare, job->width, job->height, job->format, error))
    n_tiles = run_one_by_one (run, job, &spare, &shares, error);

  gpuf_run_drop_image (host, &spare);

  return n_tiles;
}
