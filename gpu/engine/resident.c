#include "gpu/engine/job.h"
#include "gpu/engine/resident.h"

typedef struct
{
  GpufResident     *resident;
  const GpufSource *source;
  const GpufImage  *copy;
  const GpufJob    *job;
} Request;

static void
plan_upload (GpufRun *run, gpointer data)
{
  const Request   *request = data;
  const GpufImage *copy    = request->copy;
  const GpufRect   rect    = { 0, 0, copy->width, copy->height };

  gpuf_run_upload (run, request->source, &rect, copy);
}

static gboolean
keep (GpufRun *run, GpufFormat format, gint width, gint height, const GpufSource *source,
      GpufImage *copy, GError **error)
{
  Request request = { .source = source, .copy = copy };

  return gpuf_run_keep_image (run, copy, width, height, format, error) &&
         gpuf_run_execute (run, plan_upload, &request, error);
}

gboolean
gpuf_resident_keep_copy (GpufResident *resident, const GpufImage *image, GpufImage *copy,
                         GError **error)
{
  const GpufSource source = { .pixels = image->pixels, .stride = image->stride };

  return keep (resident->run, image->format, image->width, image->height, &source, copy, error);
}

GpufResident *
gpuf_resident_new (GpufDevice device, GpufFormat format, gint width, gint height,
                   const GpufSource *source, GError **error)
{
  g_autoptr (GpufResident) resident = g_new0 (GpufResident, 1);
  GpufJob job                       = { .format = format, .width = width, .height = height };

  g_return_val_if_fail (device != GPUF_DEVICE_AUTO, NULL);

  gpuf_settings_init (&job.settings, gpuf_filters[0]);
  if (! gpuf_job_validate (&job, error))
    return NULL;

  resident->source = *source;
  resident->run    = gpuf_run_acquire (device, error);
  if (! resident->run ||
      ! keep (resident->run, format, width, height, source, &resident->layer, error))
    return NULL;

  return g_steal_pointer (&resident);
}

void
gpuf_resident_free (GpufResident *resident)
{
  if (resident->run)
    {
      gpuf_run_drop_image (resident->run, &resident->layer);
      gpuf_run_release (resident->run);
    }
  g_free (resident);
}

static void
plan_filter (GpufRun *run, gpointer data)
{
  const Request   *request  = data;
  GpufResident    *resident = request->resident;
  const GpufImage *layer    = &resident->layer;
  const GpufPass   pass     = gpuf_job_get_pass (request->job);
  GpufTile         tile;
  GpufRect         needed;
  GpufImage        source;

  tile = (GpufTile){
    .src    = *layer,
    .dst    = { NULL, 0, pass.region.width, pass.region.height, layer->format },
    .x      = pass.region.x,
    .y      = pass.region.y,
    .layer  = { 0, 0, layer->width, layer->height },
    .border = gpuf_settings_get_border (&request->job->settings),
  };
  if (! pass.no_output)
    tile.dst = gpuf_run_image (run, pass.region.width, pass.region.height, layer->format);

  needed = gpuf_tile_get_reach (&tile, pass.reach);
  source = gpuf_image_crop (layer, &needed);
  tile   = gpuf_tile_with_source (&tile, &source, &needed);
  pass.func (run, &tile, pass.data);

  resident->result = tile.dst;
  resident->region = pass.region;
}

gboolean
gpuf_resident_filter_watched (GpufResident *resident, const GpufSettings *settings,
                              const GpufRect *region, GCancellable *cancellable,
                              GpufProgressFunc progress, gpointer data, GError **error)
{
  const GpufJob job = {
    .settings = *settings,
    .format   = resident->layer.format,
    .width    = resident->layer.width,
    .height   = resident->layer.height,
    .region   = region ? *region : (GpufRect){ 0 },
  };
  GpufJob  surveyed;
  Request  request = { .resident = resident, .job = &surveyed };
  gint64   start;
  gboolean done;

  resident->result.pixels = NULL;
  if (! gpuf_job_validate (&job, error))
    return FALSE;

  start                    = g_get_monotonic_time ();
  surveyed                 = gpuf_job_survey (&job, &resident->source);
  resident->survey_seconds = surveyed.settings.findings.are_known
                                 ? (gdouble) (g_get_monotonic_time () - start) / G_TIME_SPAN_SECOND
                                 : 0.0;

  gpuf_run_watch (resident->run, cancellable, progress, data);
  done = gpuf_run_execute (resident->run, plan_filter, &request, error);
  gpuf_run_watch (resident->run, NULL, NULL, NULL);

  if (! done)
    resident->result.pixels = NULL;

  return done;
}
