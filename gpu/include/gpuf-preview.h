/* Pictures of a filter's result for the screen. One thread at a time may use each preview. */

#pragma once

#include "gpu/include/gpuf.h"

G_BEGIN_DECLS

/* Sixteen steps to an 8-bit level. */
#define GPUF_CURVE_STEPS 4080

typedef struct GpufPreview GpufPreview;

typedef struct
{
  GpufFormat     format;
  gint           width;
  gint           height;
  const guint8  *pixels;     /* borrowed; rows are packed, and samples aligned */
  const guint16 *coverage;   /* borrowed; how far each pixel is selected, or NULL for wholly */
  GpufRect       bounds;     /* nothing outside is selected */
  gboolean       is_cropped; /* the filter takes the bounds for the whole layer, and has no guide */
  guint          locked;     /* a bit for each channel that keeps its values */
  gboolean       bounded; /* results will be clipped to black and white, even if they are floats */

  /* For each colour, the linear light of evenly spaced values from black to white. */
  gfloat light[3][GPUF_CURVE_STEPS + 1];
} GpufPreviewLayer;

/* A part of the layer as it is when shrunk to a size, which is at most its own. */
typedef struct
{
  gint     scaled_width;
  gint     scaled_height;
  GpufRect rect;
} GpufView;

typedef struct
{
  const GpufSettings *settings; /* their encoding must be the one that the layer is in */
  gboolean            original; /* show the layer unfiltered, using the settings' device */
  GpufView            view;

  /* Cairo's ARGB32, with the layer's primaries and sRGB's curve. Each pixel is the mean light of
   * those under it, weighted by area and alpha.
   */
  guint32 *pixels;

  GCancellable    *cancellable;
  GpufProgressFunc progress;
  gpointer         progress_data;
} GpufPicture;

GpufPreview *gpuf_preview_new (const GpufPreviewLayer *layer);
void         gpuf_preview_free (GpufPreview *preview);

/* Whether calling gpuf_gpu_start() would move these settings' pictures to the GPU. With the device
 * auto, a preview never waits for that.
 */
gboolean gpuf_preview_awaits_gpu (const GpufSettings *settings);

/* The layer stays on the GPU between calls if it fits there, and so does the last result. The
 * report may be NULL.
 */
gboolean gpuf_preview_render (GpufPreview *preview, const GpufPicture *picture, GpufReport *report,
                              GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GpufPreview, gpuf_preview_free)

G_END_DECLS
