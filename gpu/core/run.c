#include <glib/gi18n-lib.h>

#include "gpu/core/backend.h"
#include "gpu/core/cpu.h"

/* Fetching a byte from GIMP or handing one back; it only weights the progress. */
#define NANOSECONDS_PER_BYTE 0.3

G_DEFINE_QUARK (gpuf_error, gpuf_error)

GpufRun *
gpuf_run_new (const GpufBackend *backend, GError **error)
{
  GpufRun *run = g_new0 (GpufRun, 1);

  run->backend     = backend;
  run->device_name = backend->start (error);
  if (g_strcmp0 (g_getenv ("GPU_FILTERS_CHECK_MEMORY"), "1") == 0)
    run->separate = g_ptr_array_new_with_free_func ((GDestroyNotify) backend->free);

  if (! run->device_name || ! backend->open (run, error))
    g_clear_pointer (&run, gpuf_run_free);

  return run;
}

void
gpuf_run_free (GpufRun *run)
{
  g_clear_pointer (&run->separate, g_ptr_array_unref);
  g_clear_pointer (&run->arena, run->backend->free);

  /* Last, since the device may go with it. */
  if (run->device_name)
    run->backend->close (run);
  g_free (run);
}

const GpufCapabilities *
gpuf_run_get_capabilities (const GpufRun *run)
{
  return &run->capabilities;
}

const gchar *
gpuf_run_get_device_name (const GpufRun *run)
{
  return run->device_name;
}

gsize
gpuf_run_get_budget (GpufRun *run)
{
  return run->backend->get_budget (run);
}

gdouble
gpuf_run_get_seconds (const GpufRun *run)
{
  return run->seconds;
}

void
gpuf_run_watch (GpufRun *run, GCancellable *cancellable, GpufProgressFunc progress, gpointer data)
{
  run->cancellable   = cancellable;
  run->progress      = progress;
  run->progress_data = data;
  gpuf_run_set_progress_span (run, 0.0, 1.0);
}

void
gpuf_run_watch_like (GpufRun *run, const GpufRun *other)
{
  gpuf_run_watch (run, other->cancellable, other->progress, other->progress_data);
}

void
gpuf_run_set_progress_span (GpufRun *run, gdouble from, gdouble to)
{
  run->progress_from = from;
  run->progress_to   = to;
}

void
gpuf_run_fail (GpufRun *run, GError *error)
{
  if (run->error)
    g_error_free (error);
  else
    run->error = error;
}

static gboolean
can_go_on (GpufRun *run)
{
  return ! run->error && ! g_cancellable_set_error_if_cancelled (run->cancellable, &run->error);
}

gboolean
gpuf_run_step (GpufRun *run, gdouble nanoseconds)
{
  if (run->dry)
    run->used.nanoseconds += nanoseconds;

  return ! run->dry && can_go_on (run);
}

gboolean
gpuf_run_advance (GpufRun *run, gdouble nanoseconds)
{
  run->used.nanoseconds += nanoseconds;

  if (run->progress && ! run->error && run->total.nanoseconds > 0.0)
    {
      const gdouble done = run->used.nanoseconds / run->total.nanoseconds;
      const gdouble span = run->progress_to - run->progress_from;

      run->progress (MIN (run->progress_from + span * done, run->progress_to), run->progress_data);
    }

  return can_go_on (run);
}

GpufNeeds
gpuf_run_measure (GpufRun *run, GpufPlanFunc plan, gpointer data)
{
  run->dry         = TRUE;
  run->is_declined = FALSE;
  run->used        = (GpufNeeds){ 0 };
  plan (run, data);
  run->dry = FALSE;

  return run->used;
}

static gboolean
reserve (GpufRun *run, gsize bytes, GError **error)
{
  if (run->separate && bytes > 0)
    g_ptr_array_set_size (run->separate, 0);
  if (run->separate || bytes <= run->arena_size)
    return TRUE;

  g_clear_pointer (&run->arena, run->backend->free);
  run->arena      = run->backend->alloc (bytes, error);
  run->arena_size = run->arena ? bytes : 0;

  return run->arena != NULL;
}

gboolean
gpuf_run_reserve (GpufRun *run, GpufPlanFunc plan, gpointer data, GError **error)
{
  return reserve (run, gpuf_run_measure (run, plan, data).bytes, error);
}

gboolean
gpuf_run_execute (GpufRun *run, GpufPlanFunc plan, gpointer data, GError **error)
{
  run->total = gpuf_run_measure (run, plan, data);
  run->used  = (GpufNeeds){ 0 };

  if (run->is_declined && ! run->error)
    g_set_error_literal (&run->error, GPUF_ERROR, GPUF_ERROR_DECLINED,
                         _ ("This filter has no code for this GPU. Use the CPU."));

  if (can_go_on (run) && reserve (run, run->total.bytes, &run->error))
    {
      run->backend->begin (run);
      plan (run, data);
      run->seconds = run->backend->finish (run);
    }

  if (can_go_on (run))
    return TRUE;

  g_propagate_error (error, g_steal_pointer (&run->error));
  return FALSE;
}

guint8 *
gpuf_run_alloc (GpufRun *run, gsize bytes)
{
  /* Plans may do arithmetic on it, but nothing reads it. */
  static guint8 placeholder;
  const gsize   offset = run->used.bytes;
  guint8       *memory;

  run->used.bytes += (bytes / 256 + 1) * 256;

  if (run->dry || run->error)
    return &placeholder;
  if (! run->separate)
    return run->arena + offset;

  memory = run->backend->alloc (MAX (bytes, 1), &run->error);
  if (! memory)
    return &placeholder;

  g_ptr_array_add (run->separate, memory);
  return memory;
}

static GpufImage
lay_out_image (gint width, gint height, GpufFormat format)
{
  const gsize bytes = (gsize) gpuf_round_up (width, 4) * (gsize) gpuf_format_size (format);

  return (GpufImage){
    .stride = (bytes + GPUF_ALIGNMENT - 1) / GPUF_ALIGNMENT * GPUF_ALIGNMENT,
    .width  = width,
    .height = height,
    .format = format,
  };
}

GpufImage
gpuf_run_image (GpufRun *run, gint width, gint height, GpufFormat format)
{
  GpufImage image = lay_out_image (width, height, format);

  image.pixels = gpuf_run_alloc (run, image.stride * (gsize) height);
  return image;
}

gboolean
gpuf_run_keep_image (GpufRun *run, GpufImage *image, gint width, gint height, GpufFormat format,
                     GError **error)
{
  *image        = lay_out_image (width, height, format);
  image->pixels = run->backend->alloc (image->stride * (gsize) height, error);

  return image->pixels != NULL;
}

void
gpuf_run_drop_image (GpufRun *run, GpufImage *image)
{
  g_clear_pointer (&image->pixels, run->backend->free);
}

GpufImage
gpuf_image_crop (const GpufImage *image, const GpufRect *rect)
{
  return (GpufImage){ gpuf_pixel (image, rect->x, rect->y), image->stride, rect->width,
                      rect->height, image->format };
}

static gboolean
can_work_in_place (const GpufRun *run, const guint8 *pixels, gsize stride, GpufFormat format)
{
  return pixels && run->capabilities.uses_host_memory &&
         ((guintptr) pixels | stride) % (gsize) gpuf_type_size (format.type) == 0;
}

GpufImage
gpuf_run_input (GpufRun *run, const GpufSource *source, const GpufRect *rect, GpufFormat format)
{
  GpufImage image = { (guint8 *) source->pixels, source->stride, 0, 0, format };

  if (can_work_in_place (run, source->pixels, source->stride, format))
    return gpuf_image_crop (&image, rect);

  image = gpuf_run_image (run, rect->width, rect->height, format);
  gpuf_run_upload (run, source, rect, &image);

  return image;
}

GpufImage
gpuf_run_output (GpufRun *run, const GpufSink *sink, const GpufRect *rect, GpufFormat format)
{
  if (can_work_in_place (run, sink->pixels, sink->stride, format))
    return (GpufImage){ sink->pixels, sink->stride, rect->width, rect->height, format };

  return gpuf_run_image (run, rect->width, rect->height, format);
}

gdouble
gpuf_transfer_cost (const GpufImage *image, gint rows)
{
  return NANOSECONDS_PER_BYTE * gpuf_format_size (image->format) * image->width * rows;
}

void
gpuf_run_upload (GpufRun *run, const GpufSource *source, const GpufRect *rect,
                 const GpufImage *image)
{
  if (gpuf_run_step (run, gpuf_transfer_cost (image, image->height)))
    run->backend->upload (run, source, rect, image);
}

void
gpuf_run_download (GpufRun *run, const GpufImage *image, const GpufSink *sink, const GpufRect *rect)
{
  if (image->pixels != sink->pixels &&
      gpuf_run_step (run, gpuf_transfer_cost (image, image->height)))
    run->backend->download (run, image, sink, rect);
}

typedef struct
{
  GpufImage to;
  GpufImage from;
} Copy;

static void
copy_band (gconstpointer data, const GpufRect *band, G_GNUC_UNUSED guint8 *scratch)
{
  const Copy *copy = data;

  for (gint y = band->y; y < band->y + band->height; y++)
    memcpy (gpuf_row (&copy->to, y), gpuf_row (&copy->from, y),
            (gsize) band->width * (gsize) gpuf_format_size (copy->to.format));
}

/* One core copies far more slowly than the bus to a card does. */
static void
copy_rows (guint8 *to, gsize to_stride, const guint8 *from, gsize from_stride, const GpufRect *rect,
           GpufFormat format)
{
  const gdouble nanoseconds_per_byte = 0.05;

  const Copy        copy = { { to, to_stride, rect->width, rect->height, format },
                             { (guint8 *) from, from_stride, rect->width, rect->height, format } };
  const GpufCpuStep step =
      gpuf_cpu_rows (copy_band, &copy, &copy.to, nanoseconds_per_byte * gpuf_format_size (format));

  if (rect->height > step.block_height)
    gpuf_cpu_run (NULL, &step);
  else
    copy_band (&copy, &(GpufRect){ 0, 0, rect->width, rect->height }, NULL);
}

void
gpuf_source_read (const GpufSource *source, const GpufRect *rect, GpufFormat format, guint8 *pixels,
                  gsize stride)
{
  const GpufImage layer = { (guint8 *) source->pixels, source->stride, 0, 0, format };

  if (source->pixels)
    copy_rows (pixels, stride, gpuf_pixel (&layer, rect->x, rect->y), source->stride, rect, format);
  else
    source->read (rect, pixels, stride, source->data);
}

void
gpuf_sink_write (const GpufSink *sink, const GpufRect *rect, GpufFormat format,
                 const guint8 *pixels, gsize stride)
{
  if (sink->pixels)
    copy_rows (sink->pixels, sink->stride, pixels, stride, rect, format);
  else
    sink->write (rect, pixels, stride, sink->data);
}
