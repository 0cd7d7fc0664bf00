#include <glib/gi18n-lib.h>

#include "gpu/core/gpu.h"
#include "gpu/core/survey.h"
#include "gpu/engine/blend.h"
#include "gpu/engine/choice.h"
#include "gpu/engine/job.h"
#include "gpu/include/gpuf-preview.h"
#include "gpu/engine/resident.h"
#include "gpu/engine/screen.h"

#define N_POINTS (GPUF_CURVE_STEPS + 1)

static const GpufFormat argb_format = { GPUF_TYPE_U8, 4 };

/* What a picture is made from, in the memory of the GPU or the host. */
typedef struct
{
  GpufScreenArgs args;
  GpufSettings   settings; /* that made args.result */
  GpufReport     report;
} Scene;

struct GpufPreview
{
  GpufRect bounds;
  GpufRect seen; /* what the filter takes for the layer */
  gfloat   curves[GPUF_SCREEN_SRGB_ROW + 1][N_POINTS];

  Scene   on_host;
  guint8 *host_result;
  gsize   host_result_size;

  Scene         on_gpu;
  GpufResident *resident;
  gboolean      cannot_reside;

  GpufGuide    selection;
  GpufSettings surveyed; /* the last, for their findings */
};

static gfloat
encode_srgb (gdouble light)
{
  return (gfloat) (light <= 0.0031308 ? 12.92 * light : 1.055 * pow (light, 1.0 / 2.4) - 0.055);
}

static GpufImage
packed_image (gconstpointer pixels, gint width, gint height, GpufFormat format)
{
  return (GpufImage){ (guint8 *) pixels, (gsize) width * (gsize) gpuf_format_size (format), width,
                      height, format };
}

GpufPreview *
gpuf_preview_new (const GpufPreviewLayer *layer)
{
  GpufPreview *preview = g_new0 (GpufPreview, 1);
  const gsize  step    = layer->format.type == GPUF_TYPE_U8 ? GPUF_CURVE_STEPS / 255 : 1;

  for (gsize i = 0; i < N_POINTS; i++)
    {
      const gdouble root = (gdouble) i / GPUF_CURVE_STEPS;

      for (gsize c = 0; c < 3 && i * step < N_POINTS; c++)
        preview->curves[c][i] = layer->light[c][i * step];
      preview->curves[GPUF_SCREEN_SRGB_ROW][i] = encode_srgb (root * root);
    }

  preview->bounds       = layer->bounds;
  preview->seen         = layer->is_cropped && layer->bounds.width > 0
                              ? layer->bounds
                              : (GpufRect){ 0, 0, layer->width, layer->height };
  preview->on_host.args = (GpufScreenArgs){
    .original = packed_image (layer->pixels, layer->width, layer->height, layer->format),
    .coverage =
        packed_image (layer->coverage, layer->width, layer->height, gpuf_format (GPUF_TYPE_U16, 1)),
    .curves  = packed_image (preview->curves, N_POINTS, G_N_ELEMENTS (preview->curves),
                             gpuf_format (GPUF_TYPE_FLOAT, 1)),
    .locked  = layer->locked,
    .bounded = layer->bounded,
  };

  return preview;
}

static void
leave_gpu (GpufPreview *preview)
{
  if (! preview->resident)
    return;

  gpuf_run_drop_image (preview->resident->run, &preview->on_gpu.args.coverage);
  gpuf_run_drop_image (preview->resident->run, &preview->on_gpu.args.curves);
  gpuf_run_drop_image (preview->resident->run, &preview->on_gpu.args.out);
  g_clear_pointer (&preview->resident, gpuf_resident_free);
  preview->on_gpu = (Scene){ 0 };
}

void
gpuf_preview_free (GpufPreview *preview)
{
  leave_gpu (preview);
  g_free (preview->host_result);
  g_free (preview);
}

static GpufSource
source_of (const GpufImage *image)
{
  return (GpufSource){ .pixels = image->pixels, .stride = image->stride };
}

static gboolean
enter_gpu (GpufPreview *preview, GError **error)
{
  const GpufScreenArgs *host   = &preview->on_host.args;
  const GpufSource      source = source_of (&host->original);
  GpufScreenArgs       *args   = &preview->on_gpu.args;
  GpufResident         *resident;

  resident = preview->resident =
      gpuf_resident_new (GPUF_DEVICE_GPU, host->original.format, host->original.width,
                         host->original.height, &source, error);
  if (! resident)
    return FALSE;

  *args = (GpufScreenArgs){ .original = resident->layer,
                            .locked   = host->locked,
                            .bounded  = host->bounded };

  preview->on_gpu.report.used_gpu = TRUE;
  g_strlcpy (preview->on_gpu.report.device, gpuf_run_get_device_name (resident->run),
             sizeof preview->on_gpu.report.device);

  return gpuf_resident_keep_copy (resident, &host->curves, &args->curves, error) &&
         (! host->coverage.pixels ||
          gpuf_resident_keep_copy (resident, &host->coverage, &args->coverage, error));
}

static gint
unscale (gint position, gint length, gint scaled, gboolean up)
{
  return (gint) (((gint64) position * length + (up ? scaled - 1 : 0)) / scaled);
}

/* The selected pixels under the picture; the rect may be empty. */
static GpufRect
get_needed (const GpufPreview *preview, const GpufPicture *picture)
{
  const GpufImage *layer  = &preview->on_host.args.original;
  const GpufView  *view   = &picture->view;
  const GpufRect  *rect   = &view->rect;
  const GpufRect  *bounds = &preview->bounds;
  const gint       reach =
      gpuf_settings_get_reach (picture->settings, preview->seen.width, preview->seen.height);

  const gint x0     = unscale (rect->x, layer->width, view->scaled_width, FALSE);
  const gint y0     = unscale (rect->y, layer->height, view->scaled_height, FALSE);
  const gint x1     = unscale (rect->x + rect->width, layer->width, view->scaled_width, TRUE);
  const gint y1     = unscale (rect->y + rect->height, layer->height, view->scaled_height, TRUE);
  GpufRect   needed = { MAX (x0, bounds->x), MAX (y0, bounds->y), 0, 0 };

  needed.width  = MIN (x1, bounds->x + bounds->width) - needed.x;
  needed.height = MIN (y1, bounds->y + bounds->height) - needed.y;
  if (picture->original || needed.width <= 0 || needed.height <= 0)
    return (GpufRect){ 0 };

  /* All of it costs little more, and makes panning free. */
  return reach == GPUF_REACH_WHOLE_LAYER ? *bounds : needed;
}

static GpufRect
within_seen (const GpufPreview *preview, const GpufRect *rect)
{
  return (GpufRect){ rect->x - preview->seen.x, rect->y - preview->seen.y, rect->width,
                     rect->height };
}

static gboolean
holds_result (const Scene *scene, const GpufSettings *settings, const GpufRect *needed)
{
  const GpufRect *held = &scene->args.filtered;

  return gpuf_settings_equal (&scene->settings, settings) && needed->x >= held->x &&
         needed->y >= held->y && needed->x + needed->width <= held->x + held->width &&
         needed->y + needed->height <= held->y + held->height;
}

typedef struct
{
  GpufScreenArgs      args;
  GpufSink            sink;
  const GpufSettings *blended; /* or NULL to show the result as it is */
  GpufRect            needed;
} Showing;

static void
plan_show (GpufRun *run, gpointer data)
{
  const Showing   *showing = data;
  const GpufImage *out     = &showing->args.out;
  GpufScreenArgs   args    = showing->args;

  if (showing->blended)
    {
      args.result = gpuf_blend (run, showing->blended, &args.original, &args.result, &args.filtered,
                                &showing->needed);
      args.filtered = showing->needed;
    }

  gpuf_screen (run, &args);
  gpuf_run_download (run, out, &showing->sink, &(GpufRect){ 0, 0, out->width, out->height });
}

static GpufImage
image_of (const GpufPicture *picture)
{
  return packed_image (picture->pixels, picture->view.rect.width, picture->view.rect.height,
                       argb_format);
}

static gboolean
must_blend (const GpufPicture *picture, const GpufRect *needed)
{
  const GpufSettings costly = gpuf_settings_before_blend (picture->settings);

  return needed->width > 0 && ! gpuf_settings_equal (&costly, picture->settings);
}

static gboolean
show (GpufRun *run, const Scene *scene, const GpufPicture *picture, const GpufRect *needed,
      GError **error)
{
  const GpufImage wanted  = image_of (picture);
  Showing         showing = { .args    = scene->args,
                              .sink    = { .pixels = wanted.pixels, .stride = wanted.stride },
                              .blended = must_blend (picture, needed) ? picture->settings : NULL,
                              .needed  = *needed };
  gboolean        shown;

  showing.args.scaled_width  = picture->view.scaled_width;
  showing.args.scaled_height = picture->view.scaled_height;
  showing.args.x             = picture->view.rect.x;
  showing.args.y             = picture->view.rect.y;
  if (picture->original)
    showing.args.filtered = (GpufRect){ 0 };

  gpuf_run_watch (run, picture->cancellable, NULL, NULL);
  shown = gpuf_run_execute (run, plan_show, &showing, error);
  gpuf_run_watch (run, NULL, NULL, NULL);

  return shown;
}

static gboolean
render_on_gpu (GpufPreview *preview, const GpufPicture *picture, GError **error)
{
  GpufResident      *resident = preview->resident;
  Scene             *scene    = &preview->on_gpu;
  GpufImage         *out      = &scene->args.out;
  const GpufRect     needed   = get_needed (preview, picture);
  const GpufRect     size     = picture->view.rect;
  const GpufSettings settings = gpuf_settings_before_blend (picture->settings);
  g_autoptr (GpufRun) other   = NULL;

  if (needed.width > 0 && ! holds_result (scene, &settings, &needed))
    {
      const GpufRect region = within_seen (preview, &needed);
      GpufResident   seen   = *resident;

      seen.layer           = gpuf_image_crop (&resident->layer, &preview->seen);
      scene->args.filtered = (GpufRect){ 0 };
      if (! gpuf_resident_filter_watched (&seen, &settings, &region, picture->cancellable,
                                          picture->progress, picture->progress_data, error))
        return FALSE;

      scene->settings      = settings;
      scene->args.result   = seen.result;
      scene->args.filtered = needed;
    }

  if (out->width != size.width || out->height != size.height)
    {
      gpuf_run_drop_image (resident->run, out);
      if (! gpuf_run_keep_image (resident->run, out, size.width, size.height, argb_format, error))
        return FALSE;
    }

  if (! must_blend (picture, &needed))
    return show (resident->run, scene, picture, &needed, error);

  /* Blending takes memory, and the resident's own holds the result. */
  other = gpuf_run_acquire (GPUF_DEVICE_GPU, error);
  return other && show (other, scene, picture, &needed, error);
}

static gboolean
filter_to_host (GpufPreview *preview, const GpufPicture *picture, const GpufSettings *settings,
                const GpufRect *needed, GError **error)
{
  Scene          *scene  = &preview->on_host;
  const GpufImage layer  = gpuf_image_crop (&scene->args.original, &preview->seen);
  GpufImage       result = packed_image (NULL, needed->width, needed->height, layer.format);
  const gsize     size   = result.stride * (gsize) result.height;

  GpufJob job = {
    .settings      = *settings,
    .format        = layer.format,
    .width         = layer.width,
    .height        = layer.height,
    .region        = within_seen (preview, needed),
    .source        = source_of (&layer),
    .cancellable   = picture->cancellable,
    .progress      = picture->progress,
    .progress_data = picture->progress_data,
  };

  scene->args.filtered = (GpufRect){ 0 };

  if (size > preview->host_result_size)
    {
      g_free (preview->host_result);
      preview->host_result      = g_try_malloc (size);
      preview->host_result_size = preview->host_result ? size : 0;
    }

  if (! preview->host_result)
    {
      g_set_error_literal (error, GPUF_ERROR, GPUF_ERROR_MEMORY,
                           _ ("There is not enough memory to preview all of this. Zoom in."));
      return FALSE;
    }

  result.pixels = preview->host_result;
  job.sink      = (GpufSink){ .pixels = result.pixels, .stride = result.stride };
  if (! gpuf_job_run (&job, &scene->report, error))
    return FALSE;

  scene->settings      = *settings;
  scene->args.result   = result;
  scene->args.filtered = *needed;

  return TRUE;
}

/* The filter is an ordinary job, so it may still use the GPU, tile by tile. */
static gboolean
render_on_host (GpufPreview *preview, const GpufPicture *picture, gboolean gpu_is_starting,
                GError **error)
{
  Scene         *scene    = &preview->on_host;
  const GpufRect needed   = get_needed (preview, picture);
  GpufSettings   settings = gpuf_settings_before_blend (picture->settings);
  g_autoptr (GpufRun) run = NULL;

  if (gpu_is_starting)
    gpuf_settings_set (&settings, gpuf_device_param.name, GPUF_DEVICE_CPU);

  if (needed.width > 0 && ! holds_result (scene, &settings, &needed) &&
      ! filter_to_host (preview, picture, &settings, &needed, error))
    return FALSE;

  run             = gpuf_run_acquire (GPUF_DEVICE_CPU, error);
  scene->args.out = image_of (picture);
  if (run && ! scene->report.device[0])
    g_strlcpy (scene->report.device, gpuf_run_get_device_name (run), sizeof scene->report.device);

  return run && show (run, scene, picture, &needed, error);
}

gboolean
gpuf_preview_awaits_gpu (const GpufSettings *settings)
{
  GpufDevice device;

  return gpuf_settings_resolve_device (settings, &device, NULL) && device == GPUF_DEVICE_AUTO &&
         ! gpuf_gpu_is_started ();
}

/* Returns FALSE without an error if the picture must be made without a resident layer. */
static gboolean
try_resident (GpufPreview *preview, const GpufPicture *picture, GError **error)
{
  g_autoptr (GError) failure = NULL;

  if (! preview->resident && ! preview->cannot_reside)
    preview->cannot_reside = ! enter_gpu (preview, NULL);

  if (! preview->cannot_reside && render_on_gpu (preview, picture, &failure))
    return TRUE;

  if (failure && ! gpuf_error_is_fault_of_gpu (failure))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }

  /* A card with room for the layer, but not for the filter, would fail again at every change. One
   * that was lost, or is being left alone, is tried again once it has restarted.
   */
  leave_gpu (preview);
  preview->cannot_reside = gpuf_gpu_is_started () && gpuf_gpu_start (NULL);

  return FALSE;
}

static gboolean
view_is_valid (const GpufView *view, const GpufImage *layer)
{
  const GpufRect *rect = &view->rect;

  return view->scaled_width <= layer->width && view->scaled_height <= layer->height &&
         rect->x >= 0 && rect->y >= 0 && rect->width > 0 && rect->height > 0 &&
         rect->width <= view->scaled_width - rect->x &&
         rect->height <= view->scaled_height - rect->y;
}

static void
explain_cpu (GpufReport *report, GpufDevice device, gboolean gpu_is_starting)
{
  g_autoptr (GError) failure = NULL;

  /* A job that the CPU does sooner never asks whether there is a GPU. */
  if (gpu_is_starting)
    g_strlcpy (report->why_not_gpu, _ ("The GPU is starting."), sizeof report->why_not_gpu);
  else if (device == GPUF_DEVICE_AUTO && ! report->used_gpu && ! gpuf_gpu_start (&failure))
    g_strlcpy (report->why_not_gpu, failure->message, sizeof report->why_not_gpu);
}

static gboolean
render (GpufPreview *preview, const GpufPicture *picture, GpufReport *report, GError **error)
{
  const gint64   start       = g_get_monotonic_time ();
  const gboolean starting    = gpuf_preview_awaits_gpu (picture->settings);
  g_autoptr (GError) failure = NULL;
  GpufDevice device;
  gboolean   resident;

  g_return_val_if_fail (! picture->settings->filter->writes_files, FALSE);
  g_return_val_if_fail (view_is_valid (&picture->view, &preview->on_host.args.original), FALSE);

  if (! gpuf_settings_resolve_device (picture->settings, &device, error))
    return FALSE;

  resident = device != GPUF_DEVICE_CPU && ! starting && try_resident (preview, picture, &failure);
  if (failure)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }

  if (! resident && ! render_on_host (preview, picture, starting, error))
    return FALSE;

  if (report)
    {
      *report         = resident ? preview->on_gpu.report : preview->on_host.report;
      report->seconds = (gdouble) (g_get_monotonic_time () - start) / G_TIME_SPAN_SECOND;
      explain_cpu (report, device, starting);
    }

  return TRUE;
}

/* With what the filter must know of the whole layer, so that only the view need be filtered. */
static GpufSettings
complete_settings (GpufPreview *preview, const GpufSettings *given)
{
  const GpufScreenArgs *args     = &preview->on_host.args;
  const GpufImage       layer    = gpuf_image_crop (&args->original, &preview->seen);
  const GpufSource      source   = source_of (&layer);
  GpufSettings          settings = *given;

  preview->selection = (GpufGuide){ args->coverage.format, source_of (&args->coverage) };
  if (given->filter->heeds_selection && args->coverage.pixels)
    settings.selection = &preview->selection;

  if (preview->surveyed.filter == given->filter &&
      gpuf_settings_get_encoding (&preview->surveyed) == gpuf_settings_get_encoding (given))
    settings.findings = preview->surveyed.findings;
  preview->surveyed = gpuf_settings_survey (
      &settings, &(GpufSurvey){ layer.format, layer.width, layer.height, &source });

  return preview->surveyed;
}

gboolean
gpuf_preview_render (GpufPreview *preview, const GpufPicture *picture, GpufReport *report,
                     GError **error)
{
  const GpufSettings settings  = complete_settings (preview, picture->settings);
  GpufPicture        completed = *picture;

  completed.settings = &settings;
  return render (preview, &completed, report, error);
}
