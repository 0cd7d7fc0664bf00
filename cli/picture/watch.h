/* How a slow piece of work tells of its progress. */

#pragma once

#include <glib.h>

#define GPUF_ALL_DONE 1000000

/* One part of a file's work. */
typedef struct
{
  gint   *done; /* atomic, up to GPUF_ALL_DONE for the whole file; or NULL */
  gdouble from;
  gdouble to;
} GpufWatch;

static inline GpufWatch
gpuf_watch_part (const GpufWatch *watch, gdouble from, gdouble to)
{
  const gdouble span = watch->to - watch->from;

  return (GpufWatch){ watch->done, watch->from + span * from, watch->from + span * to };
}

/* The watch may be NULL. */
static inline void
gpuf_watch_tell (const GpufWatch *watch, gdouble fraction)
{
  if (watch && watch->done)
    g_atomic_int_set (watch->done,
                      (gint) (GPUF_ALL_DONE * gpuf_watch_part (watch, fraction, 1.0).from));
}
