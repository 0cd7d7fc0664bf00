#include "plugin/delegate.h"

#include "common/free-memory.h"
#include "common/guide-id.h"
#include "common/operation-name.h"
#include "gpu/include/gpuf-preview.h"
#include "plugin/buffer-io.h"
#include "plugin/gegl/regions.h"
#include "plugin/gimp3/effect.h"
#include "plugin/gimp3/under-effect.h"
#include "plugin/memory.h"
#include "plugin/merge.h"

/* Fewer cross the pipe in the time that setting the operation up takes. */
#define FEWEST_PIXELS 500000

/* GIMP shows no progress and takes no Cancel while it runs an operation for a plug-in. */
#define LONGEST_SECONDS 1.0

/* What a laptop's card is worth. Asking the real one would start CUDA here. */
#define CORES_IN_A_GPU 100.0

/* With a long reach, an operation rounds GIMP's chunks out, and they overlap by up to this much. */
#define MOST_REPEATS 2.5

#define GPU_WORKS      "gpu-works"
#define FAILED_IN_GIMP "gpu-failed-in-gimp"

void
gpuf_delegate_note_gpu (gboolean works)
{
  gpuf_remember (GPUF_ANY_IMAGE, GPU_WORKS, &works, sizeof works);
}

/* An operation always falls back to the CPU, and cannot be kept from the GPU. */
static gboolean
leaves_device_open (const GpufSettings *settings)
{
  const gchar *meaning = g_getenv ("GPU_FILTERS_DEVICE");

  return gpuf_settings_get_device (settings) == GPUF_DEVICE_AUTO &&
         (! meaning || ! *meaning || g_str_equal (meaning, "auto") || g_str_equal (meaning, "cpu"));
}

static gboolean
counts_on_gpu (const GpufSettings *settings)
{
  gboolean works = FALSE, has_failed = FALSE;

  gpuf_recall (GPUF_ANY_IMAGE, FAILED_IN_GIMP, &has_failed, sizeof has_failed);
  if (has_failed || g_strcmp0 (g_getenv ("GPU_FILTERS_DEVICE"), "cpu") == 0)
    return FALSE;

  /* A dialog's preview has found out. */
  if (! gpuf_preview_awaits_gpu (settings))
    return gpuf_gpu_start (NULL) != NULL;

  gpuf_recall (GPUF_ANY_IMAGE, GPU_WORKS, &works, sizeof works);
  return works;
}

/* GIMP would merge an operation even into a layer that is in no image, with no undo step. */
static gboolean
is_attached (GimpDrawable *drawable)
{
  gimp_image_get_item_position (gimp_item_get_image (GIMP_ITEM (drawable)), GIMP_ITEM (drawable));
  return gpuf_check_last_call (NULL);
}

/* GIMP hands an operation other pixels, or merges them in another way, for all the rest. */
static gboolean
is_plain_layer (GimpDrawable *drawable)
{
  const Babl *format = gimp_drawable_get_format (drawable);

  /* An operation takes one channel of linear light for a mask. */
  const gboolean looks_like_mask = babl_format_get_n_components (format) == 1 &&
                                   gpuf_format_get_curve (format) == GPUF_CURVE_LINEAR;

  return gimp_item_is_layer (GIMP_ITEM (drawable)) && is_attached (drawable) && ! looks_like_mask &&
         ! gpuf_drawable_is_unrasterized (drawable) && ! gpuf_drawable_has_effects (drawable) &&
         gpuf_drawable_get_locked_samples (drawable) == 0;
}

static GpufForecast
foresee_on_cpu (GimpDrawable *layer, const GpufSettings *settings)
{
  GpufBufferIo io = {
    .layer   = { 0, 0, gimp_drawable_get_width (layer), gimp_drawable_get_height (layer) },
    .working = gpuf_working_format (gimp_drawable_get_format (layer),
                                    gpuf_settings_get_encoding (settings)),
  };
  const gint   reach = gpuf_settings_get_reach (settings, io.layer.width, io.layer.height);
  GpufJob      job   = { .settings = *settings };
  GpufForecast forecast;

  gpuf_buffer_io_connect (&io, &job);
  gpuf_settings_set (&job.settings, gpuf_device_param.name, GPUF_DEVICE_CPU);

  forecast = gpuf_job_foresee (&job);
  if (reach != GPUF_REACH_WHOLE_LAYER && reach > GPUF_SMALL_REACH)
    forecast.seconds *= MOST_REPEATS;

  return forecast;
}

/* An operation that runs out of memory can neither tell the script nor leave the layer as it was.
 * Only an allocation meets a limit on the process, but Linux grants more than is free.
 */
static gboolean
can_spare (gsize bytes)
{
  g_autofree guint8 *block = g_try_malloc (bytes);

  return block && bytes <= gpuf_get_free_memory ();
}

typedef enum
{
  SUITS_NOT,
  SUITS_ANY_DEVICE,
  SUITS_THE_GPU
} Suits;

static Suits
judge (const GpufTarget *target, const GpufSettings *settings)
{
  gdouble pixels = 0.0, seconds = 0.0;
  gsize   working_bytes = 0, result_bytes = 0;

  if (! gpuf_filter_has_operation (settings->filter) || gpuf_settings_use_guide (settings) ||
      ! leaves_device_open (settings))
    return SUITS_NOT;

  for (gsize i = 0; i < target->n_drawables; i++)
    pixels += (gdouble) gimp_drawable_get_width (target->drawables[i]) *
              gimp_drawable_get_height (target->drawables[i]);

  if (pixels < FEWEST_PIXELS * (gdouble) target->n_drawables ||
      ! gimp_selection_is_empty (target->image) || gimp_image_get_floating_sel (target->image))
    return SUITS_NOT;

  for (gsize i = 0; i < target->n_drawables; i++)
    {
      GimpDrawable *layer = target->drawables[i];
      GpufForecast  forecast;

      if (! is_plain_layer (layer))
        return SUITS_NOT;

      forecast = foresee_on_cpu (layer, settings);
      seconds += forecast.seconds;
      working_bytes = MAX (working_bytes, forecast.memory);
      result_bytes += (gsize) gimp_drawable_get_width (layer) *
                      (gsize) gimp_drawable_get_height (layer) *
                      (gsize) gimp_drawable_get_bpp (layer);
    }

  if (! can_spare (working_bytes + result_bytes))
    return SUITS_NOT;

  if (seconds <= LONGEST_SECONDS)
    return SUITS_ANY_DEVICE;

  return seconds * gpuf_get_n_threads () / CORES_IN_A_GPU <= LONGEST_SECONDS &&
                 counts_on_gpu (settings)
             ? SUITS_THE_GPU
             : SUITS_NOT;
}

static void
discard (GPtrArray *effects, guint first)
{
  for (guint i = first; i < effects->len; i++)
    gimp_drawable_filter_delete (g_ptr_array_index (effects, i));
}

GpufDelegation
gpuf_delegate (const GpufTarget *target, const GpufSettings *settings, GError **error)
{
  g_autoptr (GPtrArray) effects = g_ptr_array_new ();
  const Suits suits             = judge (target, settings);
  gboolean    merged            = TRUE;
  guint       n_tried           = 0;
  gint64      start;

  if (suits == SUITS_NOT)
    return GPUF_DELEGATION_DECLINED;

  for (gsize i = 0; i < target->n_drawables; i++)
    {
      GimpDrawableFilter *effect = gpuf_effect_new (target->drawables[i], settings, NULL);

      if (! effect)
        {
          discard (effects, 0);
          return GPUF_DELEGATION_DECLINED;
        }

      g_ptr_array_add (effects, effect);
    }

  start = g_get_monotonic_time ();
  gimp_image_undo_group_start (target->image);
  for (; merged && n_tried < effects->len; n_tried++)
    {
      gimp_drawable_merge_filter (target->drawables[n_tried], g_ptr_array_index (effects, n_tried));
      merged = gpuf_check_last_call (error);
    }
  gimp_image_undo_group_end (target->image);
  discard (effects, n_tried);

  /* CUDA may have failed in GIMP alone, which no plug-in could find out. */
  if (suits == SUITS_THE_GPU &&
      (gdouble) (g_get_monotonic_time () - start) > 2.0 * LONGEST_SECONDS * G_TIME_SPAN_SECOND)
    gpuf_remember (GPUF_ANY_IMAGE, FAILED_IN_GIMP, &(const gboolean){ TRUE }, sizeof (gboolean));

  return merged ? GPUF_DELEGATION_DONE : GPUF_DELEGATION_FAILED;
}
