#include "tests/engine/run.h"

#include <string.h>

#include "tests/oracle/oracle-settings.h"

typedef struct
{
  const Run   *run;
  Layer       *result;
  GThread     *thread;
  gdouble      progress;
  const gchar *fault;
} Watch;

static GpufRect
wanted_region (const Run *run)
{
  return run->region.width > 0 ? run->region : layer_bounds (run->source);
}

Layer *
run_new_result (const Run *run)
{
  const GpufRect region = wanted_region (run);

  return layer_new_laid_out (run->source->image.format, region.width, region.height,
                             run->result_layout);
}

static gboolean
require (Watch *watch, gboolean condition, const gchar *fault)
{
  if (! condition && ! watch->fault)
    watch->fault = fault;

  return condition;
}

static gboolean
is_proper_call (Watch *watch, const GpufRect *rect, GpufRect bounds)
{
  return require (watch, g_thread_self () == watch->thread, "pixels moved on another thread") &&
         require (watch,
                  rect->width > 0 && rect->height > 0 && rect->x >= bounds.x &&
                      rect->y >= bounds.y && rect->x + rect->width <= bounds.x + bounds.width &&
                      rect->y + rect->height <= bounds.y + bounds.height,
                  "a callback's rect is empty or out of bounds");
}

static void
read_pixels (const GpufRect *rect, guint8 *pixels, gsize stride, gpointer data)
{
  Watch       *watch  = data;
  const Layer *source = watch->run->source;

  if (is_proper_call (watch, rect, layer_bounds (source)))
    for (gint y = 0; y < rect->height; y++)
      memcpy (pixels + y * stride, layer_address (source, rect->x, rect->y + y),
              (gsize) rect->width * gpuf_format_size (source->image.format));
}

static void
write_pixels (const GpufRect *rect, const guint8 *pixels, gsize stride, gpointer data)
{
  Watch         *watch  = data;
  const GpufRect region = wanted_region (watch->run);

  if (is_proper_call (watch, rect, region))
    for (gint y = 0; y < rect->height; y++)
      memcpy (layer_address (watch->result, rect->x - region.x, rect->y - region.y + y),
              pixels + y * stride,
              (gsize) rect->width * gpuf_format_size (watch->result->image.format));
}

static void
note_progress (gdouble fraction, gpointer data)
{
  Watch *watch = data;

  require (watch, g_thread_self () == watch->thread, "progress came on another thread");
  require (watch, fraction >= watch->progress && fraction <= 1.0, "progress fell, or passed 1");
  watch->progress = fraction;

  if (watch->run->cancel_on_progress && fraction > 0.0 && fraction < 1.0)
    g_cancellable_cancel (watch->run->cancellable);
}

static GpufSource
make_source (Watch *watch)
{
  const OracleImage *image = &watch->run->source->image;

  return watch->run->read_by_callback
             ? (GpufSource){ .read = read_pixels, .data = watch }
             : (GpufSource){ .pixels = image->pixels, .stride = image->stride };
}

static GpufSink
make_sink (Watch *watch)
{
  return watch->run->write_by_callback ? (GpufSink){ .write = write_pixels, .data = watch }
                                       : (GpufSink){ .pixels = layer_address (watch->result, 0, 0),
                                                     .stride = watch->result->image.stride };
}

static gboolean
finish (Watch *watch, GError **error)
{
  require (watch, layer_padding_is_untouched (watch->result), "the result's padding was written");

  if (watch->run->settings.filter->writes_files)
    require (watch, layer_is_untouched (watch->result), "a filter of files wrote pixels");

  if (watch->fault)
    g_set_error_literal (error, ORACLE_ERROR, ORACLE_ERROR_WRONG, watch->fault);

  return ! watch->fault;
}

gboolean
run_job (Run *run, Layer *result, GError **error)
{
  const GpufDevice device = gpuf_settings_get_device (&run->settings);
  Watch            watch  = { .run = run, .result = result, .thread = g_thread_self () };
  const GpufJob    job    = {
          .settings      = run->settings,
          .format        = run->source->image.format,
          .width         = run->source->image.width,
          .height        = run->source->image.height,
          .region        = run->region,
          .source        = make_source (&watch),
          .sink          = make_sink (&watch),
          .cancellable   = run->cancellable,
          .progress      = note_progress,
          .progress_data = &watch,
          .budget        = run->budget,
          .then          = run->then,
          .n_then        = run->n_then,
  };

  if (! gpuf_job_run (&job, &run->report, error))
    return FALSE;

  require (&watch, watch.progress == 1.0, "progress did not end at 1");
  require (&watch, run->report.n_tiles > 0 && run->report.device[0], "the report is not filled in");
  require (&watch,
           device == GPUF_DEVICE_AUTO || run->report.used_gpu == (device == GPUF_DEVICE_GPU),
           "the wrong device did the work");

  return finish (&watch, error);
}

gboolean
run_resident (const Run *run, Layer *result, GError **error)
{
  const OracleImage *image  = &run->source->image;
  Watch              watch  = { .run = run, .result = result, .thread = g_thread_self () };
  const GpufSource   source = make_source (&watch);
  const GpufSink     sink   = make_sink (&watch);
  g_autoptr (GpufResident) resident =
      gpuf_resident_new (gpuf_settings_get_device (&run->settings), image->format, image->width,
                         image->height, &source, error);

  return resident &&
         gpuf_resident_filter (resident, &run->settings,
                               run->region.width > 0 ? &run->region : NULL, run->cancellable,
                               error) &&
         (run->settings.filter->writes_files || gpuf_resident_fetch (resident, &sink, error)) &&
         finish (&watch, error);
}

static const GpufGuide *
find_guide (const GpufSettings *settings)
{
  const gint index = gpuf_filter_find_param (settings->filter, "guide");

  return index < 0 ? NULL : settings->values[index].guide;
}

gboolean
run_judge (const Run *run, const Layer *result, GError **error)
{
  const GpufRect   region           = wanted_region (run);
  const GpufGuide *guide            = find_guide (&run->settings);
  OracleImage      under            = run->source->image;
  g_auto (GStrv) arguments          = oracle_arguments_from_settings (&run->settings);
  g_autoptr (OracleResult) expected = NULL;

  if (guide)
    under = (OracleImage){ guide->format, under.width, under.height, guide->source.pixels,
                           guide->source.stride };

  expected = oracle_run_guided (run->settings.filter->name, (const gchar *const *) arguments,
                                &run->source->image, guide ? &under : NULL, &region, error);

  return expected && oracle_check (expected, result->image.pixels, result->image.stride, error);
}

gchar *
run_describe (const Run *run)
{
  const OracleImage *image = &run->source->image;
  GString           *text  = g_string_new (NULL);
  g_auto (GStrv) arguments = oracle_arguments_from_settings (&run->settings);

  g_string_printf (text, "%sx%d %dx%d %s", oracle_type_name (image->format.type),
                   image->format.channels, image->width, image->height, run->settings.filter->name);

  for (GStrv argument = arguments; *argument; argument++)
    g_string_append_printf (text, " %s", *argument);

  if (run->region.width > 0)
    g_string_append_printf (text, ", region %d,%d %dx%d", run->region.x, run->region.y,
                            run->region.width, run->region.height);
  if (run->budget > 0)
    g_string_append_printf (text, ", budget %" G_GSIZE_FORMAT " (%u tiles)", run->budget,
                            run->report.n_tiles);

  g_string_append_printf (
      text, ", source %s (pad %u, offset %u), sink %s (pad %u, offset %u)",
      run->read_by_callback ? "callback" : "memory", (guint) run->source->layout.padding,
      (guint) run->source->layout.misalignment, run->write_by_callback ? "callback" : "memory",
      (guint) run->result_layout.padding, (guint) run->result_layout.misalignment);

  return g_string_free (text, FALSE);
}

void
run_report_failure (const Run *run, GError *error)
{
  if (error)
    {
      g_autofree gchar *description = run_describe (run);

      g_test_message ("FAILED %s", description);
      g_test_message ("       %s", error->message);
      g_test_fail ();
      g_error_free (error);
    }
}

Layer *
run_expecting_success (Run *run)
{
  Layer  *result = run_new_result (run);
  GError *error  = NULL;

  run_job (run, result, &error);
  run_report_failure (run, error);
  return result;
}

Layer *
run_expecting_oracle (Run *run)
{
  Layer  *result = run_new_result (run);
  GError *error  = NULL;

  if (run_job (run, result, &error))
    run_judge (run, result, &error);

  run_report_failure (run, error);
  return result;
}

void
run_expecting_same (Run *run, const Layer *plain)
{
  g_autoptr (Layer) result = run_new_result (run);
  GError *error            = NULL;

  if (run_job (run, result, &error))
    {
      if (run->settings.filter->writes_files)
        run_judge (run, result, &error);
      else
        layer_equals_crop (result, plain, run->region.x, run->region.y, &error);
    }

  run_report_failure (run, error);
}

void
run_expecting_error (Run *run, GQuark domain, gint code, const gchar *text)
{
  g_autoptr (Layer) result = layer_copy (run->source, (Layout){ 0 });
  g_autoptr (GError) error = NULL;

  if (run_job (run, result, &error) || ! g_error_matches (error, domain, code) ||
      ! strstr (error->message, text))
    {
      g_test_message ("FAILED %s: wanted %s %d with '%s', got '%s'", run->settings.filter->name,
                      g_quark_to_string (domain), code, text, error ? error->message : "success");
      g_test_fail ();
    }

  g_assert_true (layer_equals_crop (result, run->source, 0, 0, NULL));
}
