/* What the CUDA runtime measures. It is optional: without it, the figures are 0. */

#pragma once

#include <glib.h>

#ifdef HAVE_CUDA_RUNTIME

#include <cuda_runtime_api.h>

/* Chooses the card that the engine uses. */
gboolean bench_runtime_start (const gchar *card_name, GError **error);

/* The seconds that a copy takes on the card, or a negative number with an error. */
gdouble bench_runtime_time_copy (gsize size, GError **error);
gsize   bench_runtime_get_used_memory (void);

gboolean bench_runtime_check (cudaError_t status, const gchar *what, GError **error);

/* Times, by events, the work that a function puts on the default stream. */
typedef gboolean (*BenchLaunchFunc) (gconstpointer data, GError **error);
gdouble bench_runtime_time (BenchLaunchFunc launch, gconstpointer data, GError **error);

#define BENCH_CUDA(call, error) bench_runtime_check (call, #call, error)

#else

#define bench_runtime_start(card_name, error) TRUE
#define bench_runtime_time_copy(size, error)  ((void) (size), 0.0)
#define bench_runtime_get_used_memory()       ((gsize) 0)

#endif
