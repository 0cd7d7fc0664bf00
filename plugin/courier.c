#include "plugin/courier.h"

/* The height of GIMP's tiles. */
#define STRIP_ROWS 128

typedef struct
{
  const GpufBufferIo *io;
  const GpufJob      *job;
  GeglRectangle       unfetched;
  gint                lead; /* how many rows ahead of the job the tile cache has room for */

  /* libgimp keeps threads' tiles from mixing on the pipe, but not tiles and calls. */
  GMutex pipe;

  GMutex   mutex;
  GCond    changed;
  gint     rows_read;
  gboolean has_written; /* up to a tile's edge */
  gboolean should_send;
  gboolean finished;
} Courier;

static void
read_pixels (const GpufRect *rect, guint8 *pixels, gsize stride, gpointer data)
{
  Courier *courier = data;

  courier->job->source.read (rect, pixels, stride, courier->job->source.data);

  /* Sending holds up writing, so it waits until the job has something else to compute. */
  g_mutex_lock (&courier->mutex);
  courier->rows_read = rect->y + rect->height;
  courier->should_send |= courier->has_written;
  courier->has_written = FALSE;
  g_cond_signal (&courier->changed);
  g_mutex_unlock (&courier->mutex);
}

static void
write_pixels (const GpufRect *rect, const guint8 *pixels, gsize stride, gpointer data)
{
  Courier *courier = data;

  /* libgimp marks a tile as stored once its copy has arrived, whatever was written meanwhile. */
  g_mutex_lock (&courier->pipe);
  courier->job->sink.write (rect, pixels, stride, courier->job->sink.data);
  g_mutex_unlock (&courier->pipe);

  /* A tile that is only half written would be sent twice. */
  courier->has_written = (rect->y + rect->height) % STRIP_ROWS == 0;
}

static void
show_progress (gdouble fraction, gpointer data)
{
  Courier *courier = data;

  if (courier->job->progress && g_mutex_trylock (&courier->pipe))
    {
      courier->job->progress (fraction, courier->job->progress_data);
      g_mutex_unlock (&courier->pipe);
    }
}

static void
fetch_strip (Courier *courier)
{
  GeglRectangle       strip = courier->unfetched;
  GeglBufferIterator *tiles;

  strip.height = MIN (strip.height, STRIP_ROWS - strip.y % STRIP_ROWS);
  courier->unfetched.y += strip.height;
  courier->unfetched.height -= strip.height;

  tiles = gegl_buffer_iterator_new (courier->io->input, &strip, 0, NULL, GEGL_ACCESS_READ,
                                    GEGL_ABYSS_NONE, 1);
  while (gegl_buffer_iterator_next (tiles))
    continue;
}

static void
send_tiles (Courier *courier)
{
  gegl_buffer_flush (courier->io->output);
}

typedef void (*Errand) (Courier *courier);

/* Returns NULL once the job is over. */
static Errand
wait_for_errand (Courier *courier)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&courier->mutex);

  for (; ! courier->finished; g_cond_wait (&courier->changed, &courier->mutex))
    {
      if (courier->unfetched.height > 0 &&
          courier->unfetched.y - courier->rows_read < courier->lead)
        return fetch_strip;

      if (courier->should_send)
        {
          courier->should_send = FALSE;
          return send_tiles;
        }
    }

  return NULL;
}

static gpointer
run_errands (gpointer data)
{
  Courier *courier = data;
  Errand   errand;

  while ((errand = wait_for_errand (courier)))
    {
      g_mutex_lock (&courier->pipe);
      errand (courier);
      g_mutex_unlock (&courier->pipe);
    }

  return NULL;
}

static GeglRectangle
get_area_to_read (const GpufBufferIo *io, const GpufJob *job)
{
  const gint      reach  = gpuf_settings_get_reach (&job->settings, job->width, job->height);
  const GpufRect *region = &job->region;
  GeglRectangle   area   = io->layer;

  if (reach != GPUF_REACH_WHOLE_LAYER)
    gegl_rectangle_intersect (&area, &area,
                              GEGL_RECTANGLE (region->x - reach, region->y - reach,
                                              region->width + 2 * reach,
                                              region->height + 2 * reach));

  return area;
}

/* The output needs as much of the cache again. */
static gint
count_rows_in_half_cache (const GpufBufferIo *io, gint width)
{
  const guint64 row = (guint64) babl_format_get_bytes_per_pixel (io->stored) * MAX (width, 1);
  guint64       cache_size;

  g_object_get (gegl_config (), "tile-cache-size", &cache_size, NULL);

  return (gint) MIN (cache_size / 2 / row, G_MAXINT) - STRIP_ROWS;
}

gboolean
gpuf_courier_run (const GpufBufferIo *io, const GpufJob *job, GpufReport *report, GError **error)
{
  Courier  courier = { .io = io, .job = job, .unfetched = get_area_to_read (io, job) };
  GpufJob  served  = *job;
  GThread *thread;
  gboolean done;

  courier.lead      = count_rows_in_half_cache (io, courier.unfetched.width);
  courier.rows_read = courier.unfetched.y;
  g_mutex_init (&courier.pipe);
  g_mutex_init (&courier.mutex);
  g_cond_init (&courier.changed);

  served.source        = (GpufSource){ .read = read_pixels, .data = &courier };
  served.sink          = (GpufSink){ .write = write_pixels, .data = &courier };
  served.progress      = show_progress;
  served.progress_data = &courier;

  /* Without the thread, the job fetches its own tiles. */
  thread = g_thread_try_new ("gpuf-courier", run_errands, &courier, NULL);
  done   = gpuf_job_run (&served, report, error);

  g_mutex_lock (&courier.mutex);
  courier.finished = TRUE;
  g_cond_signal (&courier.changed);
  g_mutex_unlock (&courier.mutex);
  g_clear_pointer (&thread, g_thread_join);

  g_cond_clear (&courier.changed);
  g_mutex_clear (&courier.mutex);
  g_mutex_clear (&courier.pipe);

  return done;
}
