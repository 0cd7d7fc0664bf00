/* Keeps a preview's pictures up to date, from another thread. Call it from the main thread. */

#pragma once

#include "gpu/include/gpuf-preview.h"
#include "ui/subject.h"

typedef struct GpufRenderer GpufRenderer;

typedef struct
{
  cairo_surface_t *surface; /* NULL if there is none yet */
  GpufView         view;
} GpufFrame;

typedef enum
{
  GPUF_RENDERER_READING,
  GPUF_RENDERER_FILTERING, /* `after` is of other settings, or another view */
  GPUF_RENDERER_DONE,
  GPUF_RENDERER_FAILED
} GpufRendererPhase;

typedef struct
{
  GpufRendererPhase phase;
  gboolean          is_late;  /* the phase has lasted long enough to be worth showing */
  gdouble           progress; /* of the phase */
  GpufFrame         before;
  GpufFrame         after;
  const guint16    *coverage; /* of the layer by the selection, or NULL */
  GpufReport        report;   /* on `after` */
  GError           *error;    /* once failed */
} GpufRendering;

/* Calls back from the main loop whenever the rendering has changed. */
GpufRenderer *gpuf_renderer_new (const GpufSubject *subject, GHookFunc changed, gpointer data);

/* Cancels, and waits for the threads. */
void gpuf_renderer_free (GpufRenderer *renderer);

const GpufRendering *gpuf_renderer_get_rendering (const GpufRenderer *renderer);

/* The newest request wins. */
void gpuf_renderer_request (GpufRenderer *renderer, const GpufSettings *settings,
                            const GpufView *view, gboolean before_is_shown);

/* Nothing more is drawn until the next request. The old subject must last until this is freed. */
void gpuf_renderer_set_subject (GpufRenderer *renderer, const GpufSubject *subject);

/* For pictures on this widget's monitor. Call it again when that changes. */
void gpuf_renderer_set_monitor (GpufRenderer *renderer, GtkWidget *widget);
