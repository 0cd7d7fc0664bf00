#include "ui/renderer.h"

#include <string.h>

#include <glib/gi18n-lib.h>

#include "common/guide-id.h"
#include "ui/cut-out.h"
#include "ui/loader.h"
#include "ui/monitor.h"

/* Stale work may go on for this long, so that a dragged slider shows pictures on its way. */
#define GRACE_MILLISECONDS 50

#define TICK_MILLISECONDS 150
#define PROGRESS_STEPS    1000

/* What a picture shows. */
typedef struct
{
  const GpufSubject *subject;
  GpufSettings       settings;
  GpufView           view;
  guint              monitor_serial;
  gboolean           awaits_gpu;
} Wish;

/* While it runs, the thread owns all of this, and the main thread leaves the preview alone. */
typedef struct
{
  Wish                wish;
  GpufSettings        settings; /* the wish's, with the guide's pixels */
  gboolean            original;
  GpufPreview        *preview;
  GpufPreview        *photo; /* that a mask cuts out, or NULL */
  GimpColorTransform *transform;
  cairo_surface_t    *surface;
  GpufReport          report;
  gint                progress; /* atomic */
} Work;

struct GpufRenderer
{
  GHookFunc     changed;
  gpointer      data;
  GpufRendering rendering;

  GpufLoader         *loader;
  GpufPreview        *preview;
  GpufPreview        *photo; /* that a mask cuts out, or NULL */
  GimpColorTransform *transform;
  cairo_surface_t    *spare; /* fresh memory is slow to touch */

  Wish     wish;
  gboolean before_is_shown;
  Wish     before; /* what was last finished, or failed */
  Wish     after;

  Work          work;
  GCancellable *working;
  gboolean      starting_gpu;
  gboolean      closing;
  guint         grace;
  guint         tick;
};

static void advance (GpufRenderer *renderer);

static gboolean
grants (const Wish *made, const Wish *wish, gboolean original)
{
  return made->subject == wish->subject &&
         memcmp (&made->view, &wish->view, sizeof wish->view) == 0 &&
         made->monitor_serial == wish->monitor_serial &&
         (original || (made->awaits_gpu == wish->awaits_gpu &&
                       gpuf_settings_equal (&made->settings, &wish->settings)));
}

static void
note_progress (gdouble fraction, gpointer data)
{
  g_atomic_int_set (&((Work *) data)->progress, (gint) (fraction * PROGRESS_STEPS));
}

static void
render (GTask *task, G_GNUC_UNUSED gpointer source, gpointer data, GCancellable *cancellable)
{
  Work           *work  = data;
  const GpufRect *rect  = &work->wish.view.rect;
  GError         *error = NULL;

  const GpufPicture picture = {
    .settings      = &work->settings,
    .original      = work->original,
    .view          = work->wish.view,
    .pixels        = (guint32 *) cairo_image_surface_get_data (work->surface),
    .cancellable   = cancellable,
    .progress      = note_progress,
    .progress_data = work,
  };

  if (! picture.pixels)
    g_set_error_literal (
        &error, GPUF_ERROR, GPUF_ERROR_MEMORY,
        _ ("There is not enough memory for a preview. The filter can still be applied."));
  else if (gpuf_preview_render (work->preview, &picture, &work->report, &error) &&
           (! work->photo || gpuf_cut_out (work->photo, &picture, &error)) && work->transform)
    gpuf_monitor_convert (work->transform, picture.pixels,
                          (gsize) rect->width * (gsize) rect->height);

  if (error)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, TRUE);
}

/* Takes the error. A picture of other settings must not stand in for the one that failed. */
static void
fail (GpufRenderer *renderer, const Wish *wish, GError *error)
{
  g_clear_error (&renderer->rendering.error);
  g_clear_pointer (&renderer->rendering.after.surface, cairo_surface_destroy);
  renderer->rendering.error = error;
  renderer->after           = *wish;
}

static void
finish_work (G_GNUC_UNUSED GObject *source, GAsyncResult *result, gpointer data)
{
  GpufRenderer  *renderer  = data;
  GpufRendering *rendering = &renderer->rendering;
  Work          *work      = &renderer->work;
  GpufFrame     *frame     = work->original ? &rendering->before : &rendering->after;
  g_autoptr (GError) error = NULL;

  g_clear_object (&renderer->working);
  g_clear_object (&work->transform);
  g_clear_handle_id (&renderer->grace, g_source_remove);
  renderer->spare = work->surface;

  /* Another subject's picture would be drawn in the wrong place. */
  if (work->wish.subject != renderer->wish.subject)
    {
      advance (renderer);
      return;
    }

  if (g_task_propagate_boolean (G_TASK (result), &error))
    {
      cairo_surface_mark_dirty (work->surface);
      renderer->spare = frame->surface;
      *frame          = (GpufFrame){ work->surface, work->wish.view };
    }

  if (! g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    {
      if (work->original)
        renderer->before = work->wish;
      else if (error)
        fail (renderer, &work->wish, g_steal_pointer (&error));
      else
        {
          g_clear_error (&rendering->error);
          rendering->report = work->report;
          renderer->after   = work->wish;

          /* Pictures that keep coming are not late, even if each is a little behind. */
          rendering->is_late = FALSE;
          g_clear_handle_id (&renderer->tick, g_source_remove);
        }
    }

  advance (renderer);
}

static cairo_surface_t *
take_surface (GpufRenderer *renderer, const GpufRect *rect)
{
  cairo_surface_t *surface = g_steal_pointer (&renderer->spare);

  if (surface && cairo_image_surface_get_width (surface) == rect->width &&
      cairo_image_surface_get_height (surface) == rect->height)
    {
      cairo_surface_flush (surface);
      return surface;
    }

  cairo_surface_destroy (surface);
  return cairo_image_surface_create (CAIRO_FORMAT_ARGB32, rect->width, rect->height);
}

static void
start_work (GpufRenderer *renderer, gboolean original)
{
  g_autoptr (GTask) task = NULL;

  renderer->working = g_cancellable_new ();
  renderer->work    = (Work){
       .wish      = renderer->wish,
       .settings  = renderer->wish.settings,
       .original  = original,
       .preview   = renderer->preview,
       .photo     = renderer->photo,
       .transform = renderer->transform ? g_object_ref (renderer->transform) : NULL,
       .surface   = take_surface (renderer, &renderer->wish.view.rect),
  };
  gpuf_settings_set (
      &renderer->work.settings, gpuf_encoding_param.name,
      renderer->wish.subject->pixels[gpuf_settings_get_encoding (&renderer->wish.settings)]
          .encoding);
  gpuf_settings_set_guide_pixels (&renderer->work.settings,
                                  gpuf_loader_get_guide (renderer->loader));

  task = g_task_new (NULL, renderer->working, finish_work, renderer);
  g_task_set_check_cancellable (task, FALSE);
  g_task_set_task_data (task, &renderer->work, NULL);
  g_task_run_in_thread (task, render);
}

static gboolean
end_grace (gpointer data)
{
  GpufRenderer *renderer = data;
  const Work   *work     = &renderer->work;

  renderer->grace = 0;
  if (! grants (&work->wish, &renderer->wish, work->original))
    g_cancellable_cancel (renderer->working);

  return G_SOURCE_REMOVE;
}

static void
start_gpu (GTask *task, G_GNUC_UNUSED gpointer source, G_GNUC_UNUSED gpointer data,
           G_GNUC_UNUSED GCancellable *cancellable)
{
  gpuf_gpu_start (NULL);
  g_task_return_boolean (task, TRUE);
}

static void
finish_starting_gpu (G_GNUC_UNUSED GObject *source, G_GNUC_UNUSED GAsyncResult *result,
                     gpointer data)
{
  GpufRenderer *renderer = data;

  renderer->starting_gpu = FALSE;
  advance (renderer);
}

static void
see_to_gpu (GpufRenderer *renderer)
{
  renderer->wish.awaits_gpu = gpuf_preview_awaits_gpu (&renderer->wish.settings);

  if (renderer->wish.awaits_gpu && ! renderer->starting_gpu)
    {
      g_autoptr (GTask) task = g_task_new (NULL, NULL, finish_starting_gpu, renderer);

      renderer->starting_gpu = TRUE;
      g_task_run_in_thread (task, start_gpu);
    }
}

static void
unload (GpufRenderer *renderer)
{
  renderer->rendering.coverage = NULL;
  g_clear_pointer (&renderer->preview, gpuf_preview_free);
  g_clear_pointer (&renderer->photo, gpuf_preview_free);
  g_clear_pointer (&renderer->loader, gpuf_loader_free);
}

/* Returns whether the preview holds the pixels that the wish needs. */
static gboolean
see_to_pixels (GpufRenderer *renderer)
{
  const GpufSettings     *settings = &renderer->wish.settings;
  const GpufPreviewLayer *layer;
  GError                 *error = NULL;

  if (! renderer->loader ||
      ! gpuf_loader_serves (renderer->loader, renderer->wish.subject, settings))
    {
      unload (renderer);
      renderer->loader =
          gpuf_loader_new (renderer->wish.subject, settings, (GHookFunc) advance, renderer, &error);
    }

  if (error)
    {
      fail (renderer, &renderer->wish, error);
      return FALSE;
    }

  layer                        = gpuf_loader_get_layer (renderer->loader);
  renderer->rendering.coverage = layer ? layer->coverage : NULL;
  if (layer && ! renderer->preview)
    {
      renderer->preview = gpuf_preview_new (layer);
      if (settings->filter->needs_guide)
        renderer->photo = gpuf_cut_out_new_photo (layer, gpuf_loader_get_guide (renderer->loader),
                                                  gpuf_settings_get_encoding (settings));
    }

  return layer != NULL;
}

static gboolean
tick (gpointer data)
{
  GpufRenderer *renderer = data;

  renderer->tick              = 0;
  renderer->rendering.is_late = TRUE;
  advance (renderer);

  return G_SOURCE_REMOVE;
}

static void
announce (GpufRenderer *renderer)
{
  GpufRendering *rendering = &renderer->rendering;
  const Work    *work      = &renderer->work;

  if (grants (&renderer->after, &renderer->wish, FALSE))
    {
      rendering->phase   = rendering->error ? GPUF_RENDERER_FAILED : GPUF_RENDERER_DONE;
      rendering->is_late = FALSE;
      g_clear_handle_id (&renderer->tick, g_source_remove);
    }
  else
    {
      const gboolean reading = renderer->loader && ! renderer->preview;

      rendering->phase    = reading ? GPUF_RENDERER_READING : GPUF_RENDERER_FILTERING;
      rendering->progress = reading ? gpuf_loader_get_progress (renderer->loader)
                                    : (gdouble) g_atomic_int_get (&work->progress) / PROGRESS_STEPS;
      if (! renderer->tick)
        renderer->tick = g_timeout_add (TICK_MILLISECONDS, tick, renderer);
    }

  renderer->changed (renderer->data);
}

/* Does whatever comes next. It is safe to call at any time. */
static void
advance (GpufRenderer *renderer)
{
  const Wish *wish = &renderer->wish;

  if (renderer->closing || ! wish->settings.filter)
    return;

  see_to_gpu (renderer);

  if (renderer->working)
    {
      if (! renderer->grace && ! grants (&renderer->work.wish, wish, renderer->work.original))
        renderer->grace = g_timeout_add (GRACE_MILLISECONDS, end_grace, renderer);
    }
  else if (see_to_pixels (renderer))
    {
      const gboolean needs_after  = ! grants (&renderer->after, wish, FALSE);
      const gboolean needs_before = ! grants (&renderer->before, wish, TRUE);

      /* When both are shown they take turns, or panning would move only one. */
      const gboolean before_first = ! renderer->rendering.after.surface ||
                                    (renderer->before_is_shown && ! renderer->work.original);

      if (needs_before || needs_after)
        start_work (renderer, needs_before && (before_first || ! needs_after));
    }

  announce (renderer);
}

GpufRenderer *
gpuf_renderer_new (const GpufSubject *subject, GHookFunc changed, gpointer data)
{
  GpufRenderer *renderer = g_new0 (GpufRenderer, 1);

  renderer->wish.subject = subject;
  renderer->changed      = changed;
  renderer->data         = data;

  return renderer;
}

void
gpuf_renderer_free (GpufRenderer *renderer)
{
  renderer->closing = TRUE;
  g_cancellable_cancel (renderer->working);

  /* The process may end next, and the driver must not be unloaded under a thread inside it. */
  while (renderer->working || renderer->starting_gpu)
    g_main_context_iteration (NULL, TRUE);

  unload (renderer);
  g_clear_handle_id (&renderer->tick, g_source_remove);
  g_clear_object (&renderer->transform);
  g_clear_error (&renderer->rendering.error);
  cairo_surface_destroy (renderer->spare);
  cairo_surface_destroy (renderer->rendering.before.surface);
  cairo_surface_destroy (renderer->rendering.after.surface);
  g_free (renderer);
}

const GpufRendering *
gpuf_renderer_get_rendering (const GpufRenderer *renderer)
{
  return &renderer->rendering;
}

void
gpuf_renderer_request (GpufRenderer *renderer, const GpufSettings *settings, const GpufView *view,
                       gboolean before_is_shown)
{
  renderer->wish.settings   = *settings;
  renderer->wish.view       = *view;
  renderer->before_is_shown = before_is_shown;
  advance (renderer);
}

void
gpuf_renderer_set_subject (GpufRenderer *renderer, const GpufSubject *subject)
{
  GpufRendering *rendering = &renderer->rendering;

  renderer->wish.subject         = subject;
  renderer->wish.settings.filter = NULL;
  renderer->before.subject       = NULL;
  renderer->after.subject        = NULL;

  rendering->coverage = NULL;
  g_clear_pointer (&rendering->before.surface, cairo_surface_destroy);
  g_clear_pointer (&rendering->after.surface, cairo_surface_destroy);
}

void
gpuf_renderer_set_monitor (GpufRenderer *renderer, GtkWidget *widget)
{
  g_clear_object (&renderer->transform);
  renderer->transform = gpuf_monitor_get_transform (widget, renderer->wish.subject->profile);
  renderer->wish.monitor_serial++;
  advance (renderer);
}
