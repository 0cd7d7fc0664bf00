/* A run is one thread's hold on a device. It carries out plans.
 *
 * A plan is a function that takes memory and starts kernels, and checks nothing. It is called
 * twice: first dry, when the run only adds up its memory and cost, then for real, inside one
 * allocation of that size. After a failure or a cancel, its remaining steps do nothing.
 */

#pragma once

#include "gpu/core/image.h"
#include "gpu/include/gpuf.h"

G_BEGIN_DECLS

typedef struct GpufRun GpufRun;

typedef void (*GpufPlanFunc) (GpufRun *run, gpointer data);

typedef struct
{
  gsize   bytes;
  gdouble nanoseconds;
} GpufNeeds;

/* All that a plan may know of its device. */
typedef struct
{
  gboolean runs_kernels;       /* rather than a step's on_cpu */
  gboolean uses_host_memory;   /* so it can work on the caller's own pixels */
  gboolean has_tensor_cores;   /* for 16-bit floats, and its kernels are for sm_75 or later */
  gsize    resident_blocks;    /* how many blocks of threads run at once, at most */
  gsize    comfortable_memory; /* beyond which smaller tiles are quicker; 0 for no such limit */
} GpufCapabilities;

/* The device is the GPU or the CPU. A released run waits a few seconds for the next job. */
GpufRun *gpuf_run_acquire (GpufDevice device, GError **error);
void     gpuf_run_release (GpufRun *run);

const GpufCapabilities *gpuf_run_get_capabilities (const GpufRun *run);
const gchar            *gpuf_run_get_device_name (const GpufRun *run);

/* The working memory that the device can spare. */
gsize gpuf_run_get_budget (GpufRun *run);

void gpuf_run_watch (GpufRun *run, GCancellable *cancellable, GpufProgressFunc progress,
                     gpointer data);
void gpuf_run_watch_like (GpufRun *run, const GpufRun *other);

/* Which part of the job's progress the next plan makes. */
void gpuf_run_set_progress_span (GpufRun *run, gdouble from, gdouble to);

GpufNeeds gpuf_run_measure (GpufRun *run, GpufPlanFunc plan, gpointer data);

/* Takes a later plan's memory now, so that a job which cannot finish fails before it starts. */
gboolean gpuf_run_reserve (GpufRun *run, GpufPlanFunc plan, gpointer data, GError **error);

/* Waits for the plan's work. Its memory stays intact until the next plan takes some. */
gboolean gpuf_run_execute (GpufRun *run, GpufPlanFunc plan, gpointer data, GError **error);

/* What the last plan took, by the device's clock. */
gdouble gpuf_run_get_seconds (const GpufRun *run);

/* An image that outlives plans. */
gboolean gpuf_run_keep_image (GpufRun *run, GpufImage *image, gint width, gint height,
                              GpufFormat format, GError **error);
void     gpuf_run_drop_image (GpufRun *run, GpufImage *image);

/* Steps of a plan. Fresh memory holds anything. */

guint8   *gpuf_run_alloc (GpufRun *run, gsize bytes);
GpufImage gpuf_run_image (GpufRun *run, gint width, gint height, GpufFormat format);

/* A rect of a source, and room for a rect of a sink, whose memory starts at that rect. On the CPU
 * these are the caller's own pixels where possible.
 */
GpufImage gpuf_run_input (GpufRun *run, const GpufSource *source, const GpufRect *rect,
                          GpufFormat format);
GpufImage gpuf_run_output (GpufRun *run, const GpufSink *sink, const GpufRect *rect,
                           GpufFormat format);

void gpuf_run_upload (GpufRun *run, const GpufSource *source, const GpufRect *rect,
                      const GpufImage *image);
void gpuf_run_download (GpufRun *run, const GpufImage *image, const GpufSink *sink,
                        const GpufRect *rect);

/* Takes the error. */
void gpuf_run_fail (GpufRun *run, GError *error);

/* Copies a rect of a source into host memory. */
void gpuf_source_read (const GpufSource *source, const GpufRect *rect, GpufFormat format,
                       guint8 *pixels, gsize stride);

GpufImage gpuf_image_crop (const GpufImage *image, const GpufRect *rect);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GpufRun, gpuf_run_release)

G_END_DECLS
