#include <glib/gi18n-lib.h>

#include "gpu/core/backend.h"
#include "gpu/core/cpu.h"

/* Reusing memory of this size is quicker than touching more of it afresh. */
#define COMFORTABLE_MEMORY ((gsize) 48 << 20)

static const gchar *
cpu_start (G_GNUC_UNUSED GError **error)
{
  static gchar *name;

  if (g_once_init_enter (&name))
    {
      const gint threads = gpuf_cpu_get_threads ();

      g_once_init_leave (&name, g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "CPU (%d thread)",
                                                              "CPU (%d threads)", (gulong) threads),
                                                 threads));
    }

  return name;
}

static gboolean
cpu_open (GpufRun *run, G_GNUC_UNUSED GError **error)
{
  run->capabilities =
      (GpufCapabilities){ .uses_host_memory = TRUE, .comfortable_memory = COMFORTABLE_MEMORY };

  return TRUE;
}

static void
cpu_close (G_GNUC_UNUSED GpufRun *run)
{
}

static gsize
cpu_get_budget (G_GNUC_UNUSED GpufRun *run)
{
  return GPUF_DEFAULT_BUDGET;
}

/* g_aligned_alloc() aborts on failure, so this aligns by hand, with the offset in the byte before.
 */
static guint8 *
cpu_alloc (gsize bytes, GError **error)
{
  guint8 *block = g_try_malloc (bytes + GPUF_ALIGNMENT);
  guint8  offset;

  if (! block)
    {
      g_autofree gchar *size = g_format_size (bytes);

      g_set_error (error, GPUF_ERROR, GPUF_ERROR_MEMORY,
                   _ ("There is not enough memory: the filter needs %s more. "
                      "Close other images or programs, or filter a smaller area."),
                   size);
      return NULL;
    }

  offset            = (guint8) (GPUF_ALIGNMENT - (guintptr) block % GPUF_ALIGNMENT);
  block[offset - 1] = offset;

  return block + offset;
}

static void
cpu_free (guint8 *memory)
{
  g_free (memory - memory[-1]);
}

static void
cpu_begin (GpufRun *run)
{
  run->begun = g_get_monotonic_time ();
}

static gdouble
cpu_finish (GpufRun *run)
{
  return (gdouble) (g_get_monotonic_time () - run->begun) / G_TIME_SPAN_SECOND;
}

static gboolean
cpu_has_code_for (const GpufStep *step)
{
  return step->on_cpu != NULL;
}

static void
cpu_launch (GpufRun *run, const GpufStep *step)
{
  step->on_cpu (run, step->args);
}

static void
cpu_upload (GpufRun *run, const GpufSource *source, const GpufRect *rect, const GpufImage *image)
{
  gpuf_source_read (source, rect, image->format, image->pixels, image->stride);
  gpuf_run_advance (run, gpuf_transfer_cost (image, image->height));
}

static void
cpu_download (GpufRun *run, const GpufImage *image, const GpufSink *sink, const GpufRect *rect)
{
  gpuf_sink_write (sink, rect, image->format, image->pixels, image->stride);
  gpuf_run_advance (run, gpuf_transfer_cost (image, image->height));
}

const GpufBackend gpuf_cpu_backend = {
  .start        = cpu_start,
  .open         = cpu_open,
  .close        = cpu_close,
  .get_budget   = cpu_get_budget,
  .alloc        = cpu_alloc,
  .free         = cpu_free,
  .begin        = cpu_begin,
  .finish       = cpu_finish,
  .has_code_for = cpu_has_code_for,
  .launch       = cpu_launch,
  .upload       = cpu_upload,
  .download     = cpu_download,
};
