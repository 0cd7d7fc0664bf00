/* The engine: runs a filter over a layer, on the GPU or the CPU. Any thread may call it. */

#pragma once

#include <gio/gio.h>

#include "gpu/include/gpuf-filter.h"

G_BEGIN_DECLS

/* A cancelled job fails with G_IO_ERROR_CANCELLED instead. */
#define GPUF_ERROR (gpuf_error_quark ())

typedef enum
{
  GPUF_ERROR_INVALID, /* a value, size or region is out of range */
  GPUF_ERROR_NO_GPU,  /* no driver, card or kernel that will do */
  GPUF_ERROR_GPU,     /* the GPU failed, or ran out of memory */
  GPUF_ERROR_MEMORY,  /* the host ran out of memory */
  GPUF_ERROR_FILE,
  GPUF_ERROR_DECLINED /* the filter has no code for the GPU */
} GpufError;

GQuark gpuf_error_quark (void);

/* Callbacks run on the thread that runs the job. Each rect lies inside the layer. */
typedef void (*GpufReadFunc) (const GpufRect *rect, guint8 *pixels, gsize stride, gpointer data);
typedef void (*GpufWriteFunc) (const GpufRect *rect, const guint8 *pixels, gsize stride,
                               gpointer data);
typedef void (*GpufProgressFunc) (gdouble fraction, gpointer data);

/* Either memory, with any stride and alignment, or a callback. */
typedef struct
{
  const guint8 *pixels; /* the layer's top-left pixel */
  gsize         stride;
  GpufReadFunc  read;
  gpointer      data;
} GpufSource;

/* Lies under the layer, pixel for pixel: grey or RGB without alpha, in any type. */
struct GpufGuide
{
  GpufFormat format;
  GpufSource source;
};

/* Must not overlap the source. After a fall-back to the CPU, pixels are written a second time;
 * after a failure, only some may have been.
 */
typedef struct
{
  guint8       *pixels; /* the region's top-left pixel */
  gsize         stride;
  GpufWriteFunc write;
  gpointer      data;
} GpufSink;

#define GPUF_DEFAULT_BUDGET ((gsize) 512 << 20)

typedef struct
{
  GpufSettings     settings;
  GpufFormat       format; /* of the source and the sink */
  gint             width;  /* of the layer */
  gint             height;
  GpufRect         region; /* the pixels wanted; all zero for the whole layer */
  GpufSource       source;
  GpufSink         sink; /* unused by a filter that writes files */
  GCancellable    *cancellable;
  GpufProgressFunc progress;
  gpointer         progress_data;

  /* Bytes of working memory, or 0 for the default. A larger job is cut into tiles, though never
   * into tiles so small that their halos would swamp them.
   */
  gsize budget;

  /* The caller lives on and will bring more jobs. Once they have lost as much time on the CPU as
   * starting the GPU takes, auto starts it in the background.
   */
  gboolean one_of_many;

  /* How many more jobs like this one are certain to come. auto then chooses for them all. */
  guint n_to_come;

  /* Further filters, each on the last one's rounded result, which stays on the GPU if the layer
   * fits there whole. The job must be of the whole layer, into a sink in memory, and no step may
   * write files. The first step's device counts.
   */
  const GpufSettings *then;
  guint               n_then;
} GpufJob;

typedef struct
{
  gboolean used_gpu;
  gboolean gpu_failed;       /* auto wanted a GPU that is there, but had to use the CPU */
  gchar    device[128];      /* for people: the card's name, or the CPU and its threads */
  gchar    why_not_gpu[512]; /* the cause and the cure; empty if used_gpu */
  guint    n_tiles;
  gdouble  seconds;
} GpufReport;

/* The report may be NULL. */
gboolean gpuf_job_run (const GpufJob *job, GpufReport *report, GError **error);

typedef struct
{
  gboolean uses_gpu; /* unless it turns out to be missing, or fails */
  gdouble  seconds;  /* roughly */
  gsize    memory;   /* that its tiles would take on the CPU, apart from copies of their pixels */
} GpufForecast;

/* For a job whose pixels are not there yet; its source and sink are ignored. If it will want the
 * GPU, that starts in the background.
 */
GpufForecast gpuf_job_foresee (const GpufJob *job);

/* How many threads a job uses on the CPU, at most. */
guint gpuf_get_n_threads (void);

/* Starts the GPU if need be, until it has long been idle. Returns its name, or NULL with the cause
 * and the cure.
 */
const gchar *gpuf_gpu_start (GError **error);

/* Whether there is an NVIDIA driver with a card, usable or not. Valid after gpuf_gpu_start(). */
gboolean gpuf_gpu_is_present (void);

/* The CUDA that the started driver supports, such as 12040 for 12.4. */
gint gpuf_gpu_get_driver_version (void);

/* The major version of the CUDA that made the kernels, or 0 in a build without them. */
gint gpuf_gpu_get_toolkit (void);

/* For a process that has run its last job, and has other things to do before it exits: lets go of
 * the GPU on another thread, so that the exit need not wait for that.
 */
void gpuf_gpu_stop (void);

/* Gives back the memory kept for the next job. It also goes by itself after a few idle seconds. */
void gpuf_release_memory (void);

G_END_DECLS
