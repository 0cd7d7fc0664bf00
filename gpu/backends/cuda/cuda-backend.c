#include "gpu/backends/cuda/cuda-context.h"
#include "gpu/core/backend.h"
#include "gpu/core/gpu.h"

/* Pinning costs half a millisecond a megabyte, so pixels pass through two small buffers: the host
 * works on one while the other crosses the bus.
 */
#define N_STAGES   2
#define STAGE_SIZE ((gsize) 8 << 20)

/* GIMP's tiles are this tall, and whole ones copy fastest. */
#define STAGE_ROWS 128

/* Larger tiles are no faster, and other programs want the card too. */
#define MAX_BUDGET ((gsize) 2 << 30)

/* A sleeping thread wakes a tenth of a millisecond late, which a shorter wait would feel. */
#define SPIN_TIME (5 * G_TIME_SPAN_MILLISECOND)

#define FIRST_LAUNCH_NANOSECONDS 20e6
#define LAUNCH_NANOSECONDS       40e6

typedef struct
{
  guint8 *pinned;
  gsize   size;
  CUevent copied;
} Stage;

struct GpufQueue
{
  CUstream stream;
  CUevent  begun;
  CUevent  finished;
  CUevent  alarm; /* the only one that a thread sleeps on, rather than spins */
  Stage    stages[N_STAGES];
  gdouble  waiting; /* the nanoseconds of launches that may not have ended */
};

static gboolean
cuda_open (GpufRun *run, GError **error)
{
  GpufQueue *queue = run->queue = g_new0 (GpufQueue, 1);
  gboolean   ok                 = gpuf_cuda_enter (error) &&
                GPUF_CUDA (error, cuStreamCreate, &queue->stream, CU_STREAM_NON_BLOCKING) &&
                GPUF_CUDA (error, cuEventCreate, &queue->begun, 0) &&
                GPUF_CUDA (error, cuEventCreate, &queue->finished, 0) &&
                GPUF_CUDA (error, cuEventCreate, &queue->alarm,
                           CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING);

  run->capabilities = (GpufCapabilities){
    .runs_kernels     = TRUE,
    .has_tensor_cores = gpuf_cuda_card_has_tensor_cores (gpuf_cuda_get_card ()),
    .resident_blocks  = gpuf_cuda_card_get_resident_blocks (gpuf_cuda_get_card ()),
  };

  for (gint i = 0; i < N_STAGES && ok; i++)
    ok = GPUF_CUDA (error, cuEventCreate, &queue->stages[i].copied, 0);

  return ok;
}

static void
destroy_event (CUevent event)
{
  if (event)
    GPUF_CUDA (NULL, cuEventDestroy, event);
}

static void
unpin (Stage *stage)
{
  if (stage->pinned)
    GPUF_CUDA (NULL, cuMemFreeHost, stage->pinned);
  stage->pinned = NULL;
  stage->size   = 0;
}

static void
cuda_close (GpufRun *run)
{
  g_autofree GpufQueue *queue = g_steal_pointer (&run->queue);

  gpuf_cuda_enter (NULL);
  for (gint i = 0; i < N_STAGES; i++)
    {
      unpin (&queue->stages[i]);
      destroy_event (queue->stages[i].copied);
    }
  destroy_event (queue->begun);
  destroy_event (queue->finished);
  destroy_event (queue->alarm);
  if (queue->stream)
    GPUF_CUDA (NULL, cuStreamDestroy, queue->stream);

  gpuf_gpu_unhold ();
}

static gsize
cuda_get_budget (GpufRun *run)
{
  gsize available, total;

  if (! gpuf_cuda_enter (&run->error) ||
      ! GPUF_CUDA (&run->error, cuMemGetInfo, &available, &total))
    return MAX_BUDGET;

  return MIN ((available + run->arena_size) / 4 * 3, MAX_BUDGET);
}

static guint8 *
cuda_alloc (gsize bytes, GError **error)
{
  CUdeviceptr memory;

  if (! gpuf_cuda_enter (error) || ! GPUF_CUDA (error, cuMemAlloc, &memory, bytes))
    return NULL;

  return (guint8 *) (guintptr) memory; /* NOLINT(performance-no-int-to-ptr) */
}

static void
cuda_free (guint8 *memory)
{
  gpuf_cuda_enter (NULL);
  GPUF_CUDA (NULL, cuMemFree, (guintptr) memory);
}

static void
cuda_begin (GpufRun *run)
{
  run->queue->waiting = 0.0;
  if (gpuf_cuda_enter (&run->error))
    GPUF_CUDA (&run->error, cuEventRecord, run->queue->begun, run->queue->stream);
}

/* Waits for an event of the stream, or with NULL for all its work. It spins for so many
 * microseconds, and then sleeps until all its work is done.
 */
static gboolean
wait_for (GpufRun *run, CUevent event, gint64 spin_time)
{
  const GpufQueue *queue = run->queue;
  const gint64     start = g_get_monotonic_time ();

  do
    {
      const CUresult result =
          event ? gpuf_cuda.cuEventQuery (event) : gpuf_cuda.cuStreamQuery (queue->stream);

      if (result != CUDA_ERROR_NOT_READY)
        return gpuf_cuda_check (result, event ? "cuEventQuery" : "cuStreamQuery", &run->error);
    }
  while (g_get_monotonic_time () - start < spin_time);

  return GPUF_CUDA (&run->error, cuEventRecord, queue->alarm, queue->stream) &&
         GPUF_CUDA (&run->error, cuEventSynchronize, queue->alarm);
}

/* Waits after a failure too, since the memory may still be in use. */
static gdouble
cuda_finish (GpufRun *run)
{
  const GpufQueue *queue        = run->queue;
  gfloat           milliseconds = 0.0f;

  GPUF_CUDA (&run->error, cuEventRecord, queue->finished, queue->stream);
  if (! wait_for (run, run->error ? NULL : queue->finished, SPIN_TIME))
    GPUF_CUDA (&run->error, cuStreamSynchronize, queue->stream);
  if (! run->error &&
      GPUF_CUDA (&run->error, cuEventElapsedTime, &milliseconds, queue->begun, queue->finished))
    gpuf_cuda_note_success ();

  return milliseconds / 1000.0;
}

static gint
rows_per_stage (const GpufImage *image)
{
  const gint rows = (gint) MAX (STAGE_SIZE / image->stride, 1);

  return rows < STAGE_ROWS / 2 ? rows : MAX (rows - rows % STAGE_ROWS, STAGE_ROWS);
}

/* Waits until a stage's last copy is over, and makes it large enough. */
static Stage *
take_stage (GpufRun *run, gint index, gsize bytes)
{
  Stage   *stage = &run->queue->stages[index % N_STAGES];
  gpointer pinned;

  if (! wait_for (run, stage->copied, SPIN_TIME))
    return NULL;
  if (stage->size >= bytes)
    return stage;

  unpin (stage);
  if (! GPUF_CUDA (&run->error, cuMemHostAlloc, &pinned, bytes, 0))
    return NULL;

  stage->pinned = pinned;
  stage->size   = bytes;
  return stage;
}

static GpufRect
band_of (const GpufRect *rect, gint y, gint rows)
{
  return (GpufRect){ rect->x, rect->y + y, rect->width, MIN (rows, rect->height - y) };
}

static void
cuda_upload (GpufRun *run, const GpufSource *source, const GpufRect *rect, const GpufImage *image)
{
  const gint rows   = rows_per_stage (image);
  CUstream   stream = run->queue->stream;

  for (gint y = 0; y < rect->height; y += rows)
    {
      const GpufRect band  = band_of (rect, y, rows);
      const gsize    bytes = image->stride * (gsize) band.height;
      const Stage   *stage = take_stage (run, y / rows, bytes);

      if (! stage)
        return;

      /* The callback may run another job, or another library's GPU code, on this thread. */
      gpuf_source_read (source, &band, image->format, stage->pinned, image->stride);

      if (! gpuf_cuda_enter (&run->error) ||
          ! GPUF_CUDA (&run->error, cuMemcpyHtoDAsync, (guintptr) gpuf_row (image, y),
                       stage->pinned, bytes, stream) ||
          ! GPUF_CUDA (&run->error, cuEventRecord, stage->copied, stream) ||
          ! gpuf_run_advance (run, gpuf_transfer_cost (image, band.height)))
        return;
    }
}

static const Stage *
start_download (GpufRun *run, const GpufImage *image, gint y, gint rows)
{
  const gsize  bytes  = image->stride * (gsize) MIN (rows, image->height - y);
  const Stage *stage  = take_stage (run, y / rows, bytes);
  CUstream     stream = run->queue->stream;

  if (! stage ||
      ! GPUF_CUDA (&run->error, cuMemcpyDtoHAsync, stage->pinned, (guintptr) gpuf_row (image, y),
                   bytes, stream) ||
      ! GPUF_CUDA (&run->error, cuEventRecord, stage->copied, stream))
    return NULL;

  return stage;
}

static void
cuda_download (GpufRun *run, const GpufImage *image, const GpufSink *sink, const GpufRect *rect)
{
  const gint   rows = rows_per_stage (image);
  const Stage *next = start_download (run, image, 0, rows);

  /* The kernels may outlast the spin, and sleep would then last through a second band too. */
  if (next && rows < rect->height && ! wait_for (run, next->copied, SPIN_TIME))
    return;

  for (gint y = 0; next; y += rows)
    {
      const GpufRect band  = band_of (rect, y, rows);
      const Stage   *stage = next;
      GpufSink       part  = *sink;

      next = y + rows < rect->height ? start_download (run, image, y + rows, rows) : NULL;
      if (run->error || ! wait_for (run, stage->copied, SPIN_TIME))
        return;

      if (part.pixels)
        part.pixels += (gsize) y * part.stride;
      gpuf_sink_write (&part, &band, image->format, stage->pinned, image->stride);

      if (! gpuf_cuda_enter (&run->error) ||
          ! gpuf_run_advance (run, gpuf_transfer_cost (image, band.height)))
        return;
    }
}

static const GpufCudaKernel *
find_kernel (const GpufStep *step, GError **error)
{
  gchar name[64];

  if (step->format.channels == 0)
    g_snprintf (name, sizeof name, "%s_%s", step->module, step->kernel);
  else
    g_snprintf (name, sizeof name, "%s_%s_%s_%d", step->module, step->kernel,
                gpuf_type_get_name (step->format.type), step->format.channels);

  return gpuf_cuda_get_kernel (step->module, g_strdelimit (name, "-", '_'), error);
}

static gboolean
launch (GpufRun *run, const GpufStep *step, const GpufCudaKernel *kernel, guint threads,
        GpufSlice slice)
{
  const guint per_block    = threads / step->item_threads;
  const guint blocks       = (slice.end - slice.first - 1) / per_block + 1;
  gpointer    parameters[] = { (gpointer) step->args, &slice };

  return GPUF_CUDA (&run->error, cuLaunchKernel, kernel->function, blocks, 1, 1, threads, 1, 1, 0,
                    run->queue->stream, parameters, NULL);
}

/* The first launch is sized by a guess at the card's speed, the rest by the last one's time. */
static void
launch_in_slices (GpufRun *run, const GpufStep *step, const GpufCudaKernel *kernel, guint threads,
                  gdouble item_nanoseconds)
{
  /* Fewer would leave multiprocessors idle, and take no less time. */
  const gdouble fewest =
      (gdouble) gpuf_cuda_get_card ()->multiprocessors * threads / step->item_threads;
  gdouble   count     = FIRST_LAUNCH_NANOSECONDS / item_nanoseconds;
  GpufSlice slice     = { 0, 0 };
  gint64    spin_time = SPIN_TIME;

  while (slice.end < step->n_items)
    {
      const gint64 start = g_get_monotonic_time ();
      gdouble      taken;

      count       = MAX (floor (count / fewest), 1.0) * fewest;
      slice.first = slice.end;
      slice.end   = (guint) MIN (slice.first + count, (gdouble) step->n_items);

      if (! launch (run, step, kernel, threads, slice) || ! wait_for (run, NULL, spin_time))
        return;

      taken     = 1000.0 * (gdouble) (g_get_monotonic_time () - start + 1);
      spin_time = taken > FIRST_LAUNCH_NANOSECONDS ? 0 : SPIN_TIME;
      count *= MIN (LAUNCH_NANOSECONDS / taken, 4.0);

      if (! gpuf_run_advance (run, item_nanoseconds * (slice.end - slice.first)))
        return;
    }
}

static gboolean
cuda_has_code_for (const GpufStep *step)
{
  return step->module != NULL;
}

/* Cuts long work into launches short enough for a display's watchdog, and to cancel between. */
static void
cuda_launch (GpufRun *run, const GpufStep *step)
{
  const gdouble item_nanoseconds =
      step->cost * step->item_threads / gpuf_cuda_get_card ()->instructions_per_nanosecond;
  const gdouble         nanoseconds = item_nanoseconds * (gdouble) step->n_items;
  const GpufCudaKernel *kernel;
  guint                 threads;

  if (! gpuf_run_step (run, nanoseconds))
    return;

  /* No image that fits on a card has more items than this. */
  if (step->n_items > G_MAXUINT - GPUF_BLOCK)
    {
      gpuf_cuda_check (CUDA_ERROR_OUT_OF_MEMORY, step->kernel, &run->error);
      return;
    }

  kernel = find_kernel (step, &run->error);
  if (! kernel)
    return;

  threads = step->item_threads == GPUF_BLOCK ? GPUF_BLOCK : kernel->best_threads;

  /* A cancel has to wait for all that is queued. */
  run->queue->waiting += nanoseconds;
  if (run->queue->waiting > FIRST_LAUNCH_NANOSECONDS)
    {
      run->queue->waiting = nanoseconds > FIRST_LAUNCH_NANOSECONDS ? 0.0 : nanoseconds;
      if (! wait_for (run, NULL, SPIN_TIME) || ! gpuf_run_advance (run, 0.0))
        return;
    }

  if (nanoseconds > FIRST_LAUNCH_NANOSECONDS)
    launch_in_slices (run, step, kernel, threads, item_nanoseconds);
  else if (launch (run, step, kernel, threads, (GpufSlice){ 0, (guint) step->n_items }))
    gpuf_run_advance (run, nanoseconds);
}

const GpufBackend gpuf_cuda_backend = {
  .start        = gpuf_gpu_hold,
  .open         = cuda_open,
  .close        = cuda_close,
  .get_budget   = cuda_get_budget,
  .alloc        = cuda_alloc,
  .free         = cuda_free,
  .begin        = cuda_begin,
  .finish       = cuda_finish,
  .has_code_for = cuda_has_code_for,
  .launch       = cuda_launch,
  .upload       = cuda_upload,
  .download     = cuda_download,
};
