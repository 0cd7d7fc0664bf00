#include <string.h>

#include "tests/bench/case.h"
#include "tests/bench/runtime.h"
#include "tests/bench/timing.h"

typedef struct
{
  BenchLaunchFunc launch;
  gconstpointer   data;
  cudaEvent_t     start;
  cudaEvent_t     stop;
} Stopwatch;

typedef struct
{
  gpointer from;
  gpointer to;
  gsize    size;
} Copy;

gboolean
bench_runtime_check (cudaError_t status, const gchar *what, GError **error)
{
  if (status == cudaSuccess)
    return TRUE;

  g_set_error (error, BENCH_ERROR, 0, "%.*s: %s", (gint) strcspn (what, " ("), what,
               cudaGetErrorString (status));
  cudaGetLastError (); /* or the next caller would be blamed for it */
  return FALSE;
}

gboolean
bench_runtime_start (const gchar *card_name, GError **error)
{
  gint n_cards;

  if (! BENCH_CUDA (cudaGetDeviceCount (&n_cards), error))
    return FALSE;

  for (gint card = 0; card < n_cards; card++)
    {
      struct cudaDeviceProp properties;

      if (! BENCH_CUDA (cudaGetDeviceProperties (&properties, card), error))
        return FALSE;
      if (n_cards == 1 || strstr (card_name, properties.name))
        return BENCH_CUDA (cudaSetDevice (card), error);
    }

  g_set_error (error, BENCH_ERROR, 0, "The CUDA runtime does not list %s", card_name);
  return FALSE;
}

static gdouble
run_stopwatch (gpointer data, GError **error)
{
  const Stopwatch *watch = data;
  gfloat           milliseconds;

  if (BENCH_CUDA (cudaEventRecord (watch->start, NULL), error) &&
      watch->launch (watch->data, error) &&
      BENCH_CUDA (cudaEventRecord (watch->stop, NULL), error) &&
      BENCH_CUDA (cudaEventSynchronize (watch->stop), error) &&
      BENCH_CUDA (cudaGetLastError (), error) &&
      BENCH_CUDA (cudaEventElapsedTime (&milliseconds, watch->start, watch->stop), error))
    return milliseconds / 1e3;

  return -1;
}

gdouble
bench_runtime_time (BenchLaunchFunc launch, gconstpointer data, GError **error)
{
  Stopwatch watch   = { .launch = launch, .data = data };
  gdouble   seconds = -1;

  if (BENCH_CUDA (cudaEventCreate (&watch.start), error) &&
      BENCH_CUDA (cudaEventCreate (&watch.stop), error))
    seconds = bench_time (run_stopwatch, &watch, BENCH_USUAL_SECONDS, error);

  g_clear_pointer (&watch.start, cudaEventDestroy);
  g_clear_pointer (&watch.stop, cudaEventDestroy);
  return seconds;
}

static gboolean
launch_copy (gconstpointer data, GError **error)
{
  const Copy *copy = data;

  return BENCH_CUDA (
      cudaMemcpyAsync (copy->to, copy->from, copy->size, cudaMemcpyDeviceToDevice, NULL), error);
}

gdouble
bench_runtime_time_copy (gsize size, GError **error)
{
  Copy    copy    = { .size = size };
  gdouble seconds = -1;

  if (BENCH_CUDA (cudaMalloc (&copy.from, size), error) &&
      BENCH_CUDA (cudaMalloc (&copy.to, size), error) &&
      BENCH_CUDA (cudaMemset (copy.from, 0x5a, size), error))
    seconds = bench_runtime_time (launch_copy, &copy, error);

  cudaFree (copy.from);
  cudaFree (copy.to);
  return seconds;
}

gsize
bench_runtime_get_used_memory (void)
{
  gsize available;
  gsize total;

  return cudaMemGetInfo (&available, &total) == cudaSuccess ? total - available : 0;
}
