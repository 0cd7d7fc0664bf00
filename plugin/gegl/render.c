#include "plugin/gegl/render.h"

#include <glib/gi18n-lib.h>

#include "gpu/include/gpuf-preview.h"
#include "plugin/buffer-io.h"
#include "plugin/gegl/regions.h"

/* Whoever filters a whole layer once mostly goes on to do so many more times. */
#define LIKELY_REPEATS 9

const Babl *
gpuf_render_format (const Babl *input)
{
  const Babl   *space;
  BablModelFlag flags;

  if (! input)
    return babl_format ("RGBA float");
  if (gpuf_format_is_plain (input))
    return input;

  flags = babl_get_model_flags (input);
  space = (flags & BABL_MODEL_FLAG_CMYK) ? NULL : babl_format_get_space (input);

  if (flags & BABL_MODEL_FLAG_GRAY)
    return babl_format_with_space ((flags & BABL_MODEL_FLAG_LINEAR) ? "YA float" : "Y'A float",
                                   space);

  return babl_format_with_space ((flags & BABL_MODEL_FLAG_LINEAR) ? "RGBA float" : "R'G'B'A float",
                                 space);
}

const Babl *
gpuf_render_format_with_alpha (const Babl *format)
{
  const BablModelFlag flags     = babl_get_model_flags (format);
  const gboolean      is_linear = (flags & BABL_MODEL_FLAG_LINEAR) != 0;

  if (babl_format_has_alpha (format))
    return format;
  if (flags & BABL_MODEL_FLAG_GRAY)
    return babl_format_with_space (is_linear ? "YA float" : "Y'A float", format);

  return babl_format_with_space (is_linear ? "RGBA float" : "R'G'B'A float", format);
}

/* Nothing tells a mask or a channel from linear grey. */
static GpufEncoding
get_encoding (const GpufChunk *chunk)
{
  const gboolean may_be_mask = babl_format_get_n_components (chunk->format) == 1 &&
                               (babl_get_model_flags (chunk->format) & BABL_MODEL_FLAG_LINEAR);

  return may_be_mask ? GPUF_ENCODING_STORED : gpuf_settings_get_encoding (&chunk->settings);
}

static gboolean
log_message (gpointer message)
{
  g_log ("GEGL", G_LOG_LEVEL_MESSAGE, "%s", (const gchar *) message);
  return G_SOURCE_REMOVE;
}

/* GIMP's log handler uses GTK, which only the main loop's thread may. */
void
gpuf_tell_user (const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_main_context_invoke_full (NULL, G_PRIORITY_DEFAULT, log_message,
                              g_strdup_vprintf (format, arguments), g_free);
  va_end (arguments);
}

static void
mention_fallback_once (const gchar *why)
{
  static gint mentioned; /* atomic */

  if (g_atomic_int_compare_and_exchange (&mentioned, FALSE, TRUE))
    gpuf_tell_user (_ ("The filter ran on the CPU instead of the GPU. %s"), why);
}

static gboolean
run_somewhere (GpufJob *job, GpufReport *report, GError **error)
{
  g_autoptr (GError) failure = NULL;

  if (gpuf_job_run (job, report, &failure))
    {
      if (report->gpu_failed)
        mention_fallback_once (report->why_not_gpu);
      return TRUE;
    }

  gpuf_settings_set (&job->settings, gpuf_device_param.name, GPUF_DEVICE_CPU);
  if (! gpuf_job_run (job, report, error))
    return FALSE;

  mention_fallback_once (failure->message);
  return TRUE;
}

/* It starts in the background, so the next layer finds it ready and this one does not wait. */
static void
start_gpu_for_such_layers (const GpufJob *job)
{
  GpufJob whole = *job;

  whole.region    = (GpufRect){ 0 };
  whole.n_to_come = LIKELY_REPEATS;
  if (gpuf_preview_awaits_gpu (&job->settings))
    gpuf_job_foresee (&whole);
}

/* Prints the line that a procedure would, once the chunks add up to the layer. */
static void
add_to_tally (GpufTally *tally, const GpufJob *job, const GpufReport *report)
{
  gchar seconds[G_ASCII_DTOSTR_BUF_SIZE];

  tally->pixels += (gint64) job->region.width * job->region.height;
  tally->seconds += report->seconds;
  if (tally->pixels < (gint64) job->width * job->height)
    return;

  g_debug ("%s ran on %s in %s s", job->settings.filter->name, report->device,
           g_ascii_formatd (seconds, sizeof seconds, "%.3f", tally->seconds));
  *tally = (GpufTally){ 0 };
}

gboolean
gpuf_render (const GpufChunk *chunk, GpufTally *tally, GError **error)
{
  GpufBufferIo io = {
    .input   = chunk->input,
    .output  = chunk->output,
    .layer   = chunk->layer,
    .access  = chunk->format,
    .stored  = chunk->format,
    .working = gpuf_working_format (chunk->format, get_encoding (chunk)),
  };
  GpufJob       job = { .settings = chunk->settings, .one_of_many = TRUE };
  GeglRectangle rect;
  GpufReport    report;

  if (! gegl_rectangle_intersect (&rect, &chunk->rect, &chunk->layer))
    return TRUE;

  if (gpuf_region_is_endless (&chunk->layer))
    {
      if (gpuf_settings_get_reach (&job.settings, chunk->layer.width, chunk->layer.height) ==
          GPUF_REACH_WHOLE_LAYER)
        {
          g_set_error_literal (error, GPUF_ERROR, GPUF_ERROR_INVALID,
                               _ ("It needs the whole picture, and this one has no end. "
                                  "Crop it first."));
          return FALSE;
        }

      /* The job sees another excerpt for each chunk, and must not go by its size. */
      job.settings = gpuf_settings_fit (&job.settings, chunk->layer.width, chunk->layer.height);
      io.layer     = gpuf_region_get_reached (&job.settings, &chunk->layer, &rect);
    }

  job.region = (GpufRect){ rect.x - io.layer.x, rect.y - io.layer.y, rect.width, rect.height };
  gpuf_buffer_io_connect (&io, &job);

  if (tally->pixels == 0)
    start_gpu_for_such_layers (&job);

  if (! run_somewhere (&job, &report, error))
    return FALSE;

  g_debug ("%s chunk %dx%d%+d%+d on %s: %d us, reading %d us, writing %d us",
           job.settings.filter->name, rect.width, rect.height, rect.x, rect.y, report.device,
           (gint) (report.seconds * G_USEC_PER_SEC), (gint) io.reading_time,
           (gint) io.writing_time);
  add_to_tally (tally, &job, &report);

  return TRUE;
}
