/* What a backend gives a run, and what it may use of one. */

#pragma once

#include "gpu/core/step.h"

/* Whatever a backend keeps for each run. */
typedef struct GpufQueue GpufQueue;

/* Calls that return nothing report through gpuf_run_fail(). */
typedef struct
{
  const gchar *(*start) (GError **error); /* returns the device's name */
  gboolean (*open) (GpufRun *run, GError **error);
  void (*close) (GpufRun *run); /* after start, even if open failed */
  gsize (*get_budget) (GpufRun *run);
  guint8 *(*alloc) (gsize bytes, GError **error);
  void (*free) (guint8 *memory);
  void (*begin) (GpufRun *run);
  gdouble (*finish) (GpufRun *run); /* waits, and returns the seconds since begin */
  gboolean (*has_code_for) (const GpufStep *step);
  void (*launch) (GpufRun *run, const GpufStep *step); /* in a dry run too */
  void (*upload) (GpufRun *run, const GpufSource *source, const GpufRect *rect,
                  const GpufImage *image);
  void (*download) (GpufRun *run, const GpufImage *image, const GpufSink *sink,
                    const GpufRect *rect);
} GpufBackend;

extern const GpufBackend gpuf_cpu_backend;
extern const GpufBackend gpuf_cuda_backend;

#define GPUF_ALIGNMENT 64

struct GpufRun
{
  const GpufBackend *backend;
  const gchar       *device_name;
  GpufCapabilities   capabilities; /* set by open */
  GpufQueue         *queue;

  guint8    *arena;
  gsize      arena_size;
  GPtrArray *separate; /* replaces the arena where sanitizers are to see each buffer's ends */

  gboolean  dry;
  gboolean  is_declined; /* the backend has no code for some step */
  GpufNeeds used;        /* by the plan so far */
  GpufNeeds total;       /* by its dry run */
  GError   *error;
  gint64    begun;
  gdouble   seconds;

  GCancellable    *cancellable;
  GpufProgressFunc progress;
  gpointer         progress_data;
  gdouble          progress_from;
  gdouble          progress_to;

  gint64 idle_since;
};

GpufRun *gpuf_run_new (const GpufBackend *backend, GError **error);
void     gpuf_run_free (GpufRun *run);

/* Whether to do a step of this cost: not in a dry run, which only counts it, nor after an error. */
gboolean gpuf_run_step (GpufRun *run, gdouble nanoseconds);

/* Reports some of a step as done. Returns whether to go on. */
gboolean gpuf_run_advance (GpufRun *run, gdouble nanoseconds);

gdouble gpuf_transfer_cost (const GpufImage *image, gint rows);

/* Copies host memory to a rect of a sink whose own memory starts at that rect. */
void gpuf_sink_write (const GpufSink *sink, const GpufRect *rect, GpufFormat format,
                      const guint8 *pixels, gsize stride);
