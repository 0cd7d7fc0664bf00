#include "plugin/apply.h"

#include <glib/gi18n-lib.h>

#include "plugin/courier.h"
#include "plugin/delegate.h"
#include "plugin/guide.h"
#include "plugin/merge.h"

/* A plug-in inherits the size of GIMP's tile cache, and would hold a second copy of a huge layer.
 */
#define MAX_TILE_CACHE ((guint64) 256 << 20)

/* One drawable's share of the work. */
typedef struct
{
  GpufDrawable  drawable;
  GeglRectangle region;
  GeglRectangle extent;
  const Babl   *format;
  gdouble       progress_start;
  gdouble       progress_share;
  gboolean      is_last;
} Part;

static gboolean
are_pixels_locked (GpufItem item)
{
  for (; item != GPUF_NO_ITEM; item = gimp_item_get_parent (item))
    {
      if (gimp_item_is_layer_mask (item))
        item = GIMP_ITEM (gimp_layer_from_mask (GIMP_LAYER_MASK (item)));

      if (item == GPUF_NO_ITEM)
        break;

      if (gimp_item_get_lock_content (item))
        return TRUE;
    }

  return FALSE;
}

static gboolean
check_drawable (GpufImage image, GpufDrawable drawable, const GpufFilter *filter, GError **error)
{
  GpufItem          item = GIMP_ITEM (drawable);
  g_autofree gchar *name = gimp_item_get_name (item);

  if (! gpuf_check_last_call (error))
    return FALSE;

  if (gimp_item_get_image (item) != image)
    g_set_error (error, GPUF_ERROR, GPUF_ERROR_INVALID,
                 _ ("“%s” belongs to another image. Pass the image that holds it."), name);
  else if (gimp_item_is_group (item))
    g_set_error (error, GPUF_ERROR, GPUF_ERROR_INVALID,
                 _ ("“%s” is a layer group. Select the layers inside it, or merge it first."),
                 name);
  else if (gimp_drawable_is_indexed (drawable))
    g_set_error (error, GPUF_ERROR, GPUF_ERROR_INVALID,
                 _ ("“%s” has indexed colors. First convert to RGB, with Image > Mode > RGB."),
                 name);
  else if (! filter->writes_files && are_pixels_locked (item))
    g_set_error (error, GPUF_ERROR, GPUF_ERROR_INVALID,
                 _ ("The pixels of “%s” are locked. Unlock them first."), name);
  else
    return TRUE;

  return FALSE;
}

gboolean
gpuf_target_check (const GpufTarget *target, const GpufFilter *filter, GError **error)
{
  if (target->n_drawables == 0 || (filter->writes_files && target->n_drawables > 1))
    {
      g_set_error_literal (error, GPUF_ERROR, GPUF_ERROR_INVALID,
                           filter->writes_files
                               ? _ ("Select exactly one layer, mask or channel.")
                               : _ ("Select at least one layer, mask or channel."));
      return FALSE;
    }

  for (gsize i = 0; i < target->n_drawables; i++)
    if (! check_drawable (target->image, target->drawables[i], filter, error))
      return FALSE;

  return TRUE;
}

GpufEncoding
gpuf_drawable_get_encoding (GpufDrawable drawable, const GpufSettings *settings)
{
  if (settings->filter->writes_files || ! gimp_item_is_layer (GIMP_ITEM (drawable)))
    return GPUF_ENCODING_STORED;

  return gpuf_settings_get_encoding (settings);
}

static gboolean
is_listed_earlier (const GpufTarget *target, gsize index)
{
  for (gsize i = 0; i < index; i++)
    if (target->drawables[i] == target->drawables[index])
      return TRUE;

  return FALSE;
}

static gdouble
area_of (const Part *part)
{
  return (gdouble) part->region.width * part->region.height;
}

/* Returns FALSE if the selection misses the drawable. */
static gboolean
measure_part (Part *part, const GpufFilter *filter)
{
  GeglRectangle *region = &part->region;

  part->format = gimp_drawable_get_format (part->drawable);
  part->extent = (GeglRectangle){ 0, 0, gimp_drawable_get_width (part->drawable),
                                  gimp_drawable_get_height (part->drawable) };
  part->region = part->extent;

  return filter->writes_files ||
         gimp_drawable_mask_intersect (part->drawable, &region->x, &region->y, &region->width,
                                       &region->height);
}

/* Leaves out the drawables that the selection misses. */
static GArray *
list_parts (const GpufTarget *target, const GpufFilter *filter, GError **error)
{
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (Part));
  gdouble total            = 0.0;
  gdouble done             = 0.0;

  for (gsize i = 0; i < target->n_drawables; i++)
    {
      Part part = { .drawable = target->drawables[i] };

      if (is_listed_earlier (target, i))
        continue;

      if (! measure_part (&part, filter))
        {
          if (! gpuf_check_last_call (error))
            return NULL;

          continue;
        }

      total += area_of (&part);
      g_array_append_val (parts, part);
    }

  for (guint i = 0; i < parts->len; i++)
    {
      Part *part = &g_array_index (parts, Part, i);

      part->progress_start = done / total;
      part->progress_share = area_of (part) / total;
      part->is_last        = i + 1 == parts->len;
      done += area_of (part);
    }

  return g_steal_pointer (&parts);
}

/* A drawable has one shadow for all plug-ins, and GIMP empties it when any of them ends. So a
 * second filter, as from a Repeat pressed twice, would leave black holes in the first one's result.
 */
static gboolean
claim_shadows (const GArray *parts, GError **error)
{
  for (guint i = 0; i < parts->len; i++)
    {
      GpufItem          item = GIMP_ITEM (g_array_index (parts, Part, i).drawable);
      g_autofree gchar *mark = g_strdup_printf ("temp-gpu-filters-%d", gimp_item_get_id (item));

      if (gpuf_mark_is_set (mark))
        {
          g_autofree gchar *name = gimp_item_get_name (item);

          g_set_error (error, GPUF_ERROR, GPUF_ERROR_INVALID,
                       _ ("“%s” is still being filtered. Wait for that to finish."), name);
          return FALSE;
        }

      gpuf_mark_set (mark);
    }

  return TRUE;
}

static void
show_progress (gdouble fraction, gpointer data)
{
  const Part *part = data;

  gimp_progress_update (part->progress_start + fraction * part->progress_share);
}

static void
log_report (const GpufFilter *filter, const GpufReport *report)
{
  gchar seconds[G_ASCII_DTOSTR_BUF_SIZE];

  /* Scripts read this line, so it is the same in every locale. */
  g_debug ("%s ran on %s in %s s", filter->name, report->device,
           g_ascii_formatd (seconds, sizeof seconds, "%.3f", report->seconds));
}

/* By the clock that all processes share, so that the benchmark sees what comes before and after. */
static void
log_stage (const gchar *stage)
{
  g_debug ("trip: %s at %" G_GINT64_FORMAT " us", stage, g_get_monotonic_time ());
}

static gboolean
filter_into_shadow (Part *part, const GpufSettings *settings, GpufReport *report, GError **error)
{
  const GeglRectangle *region = &part->region;

  g_autoptr (GeglBuffer) input           = gimp_drawable_get_buffer (part->drawable);
  g_autoptr (GeglBuffer) shadow          = gimp_drawable_get_shadow_buffer (part->drawable);
  g_auto (GpufGuideReader) reader        = { 0 };
  g_auto (GpufSelectionReader) selection = { 0 };

  GpufBufferIo io  = { .input = input, .output = shadow };
  GpufJob      job = { .settings      = *settings,
                       .region        = { region->x, region->y, region->width, region->height },
                       .progress      = show_progress,
                       .progress_data = part };

  if (! input || ! shadow)
    {
      g_set_error_literal (error, GPUF_ERROR, GPUF_ERROR_INVALID,
                           _ ("A layer was deleted before it could be filtered."));
      return FALSE;
    }

  io.stored = gpuf_drawable_get_stored_format (part->drawable, input);
  io.working =
      gpuf_working_format (io.stored, gpuf_drawable_get_encoding (part->drawable, settings));
  gpuf_buffer_io_connect (&io, &job);

  /* No shadow is merged before the last is ready, so a guide that is filtered too is as it was. */
  if (gpuf_settings_use_guide (settings))
    {
      if (! gpuf_guide_reader_open (&reader, settings, part->drawable, error))
        return FALSE;

      gpuf_settings_set_guide_pixels (&job.settings, &reader.guide);
    }

  if (settings->filter->heeds_selection)
    job.settings.selection = gpuf_selection_reader_open (&selection, part->drawable);

  log_stage ("ready");

  if (! gpuf_courier_run (&io, &job, report, error))
    return FALSE;

  log_report (settings->filter, report);
  g_debug ("trip: (reading %d, writing %d)", (gint) (io.reading_time / G_TIME_SPAN_MILLISECOND),
           (gint) (io.writing_time / G_TIME_SPAN_MILLISECOND));
  log_stage ("filtered");

  /* GIMP waits for the plug-in to exit. */
  if (part->is_last)
    gpuf_gpu_stop ();

  if (! settings->filter->writes_files)
    {
      gpuf_merge_prepare (part->drawable, region, input, shadow);
      gegl_buffer_flush (shadow);
      log_stage ("sent");
    }

  return TRUE;
}

static void
limit_tile_cache (void)
{
  guint64 size;

  g_object_get (gegl_config (), "tile-cache-size", &size, NULL);
  g_object_set (gegl_config (), "tile-cache-size", MIN (size, MAX_TILE_CACHE), NULL);
}

static gboolean
filter_parts (GArray *parts, const GpufSettings *settings, GError **error)
{
  g_autofree gchar *gpu_failure = NULL;

  for (guint i = 0; i < parts->len; i++)
    {
      GpufReport report;

      if (! filter_into_shadow (&g_array_index (parts, Part, i), settings, &report, error))
        return FALSE;

      if (report.used_gpu || report.gpu_failed)
        gpuf_delegate_note_gpu (report.used_gpu);

      if (report.gpu_failed && ! gpu_failure)
        gpu_failure = g_strdup_printf (_ ("The filter ran on the CPU instead of the GPU. %s"),
                                       report.why_not_gpu);
    }

  if (gpu_failure)
    gimp_message (gpu_failure);

  return TRUE;
}

/* GIMP merges a shadow through the selection as it is then, filled in or not. */
static gboolean
check_parts_unchanged (const GArray *parts, const GpufFilter *filter, GError **error)
{
  for (guint i = 0; i < parts->len; i++)
    {
      const Part *before = &g_array_index (parts, Part, i);
      Part        now    = { .drawable = before->drawable };

      if (! measure_part (&now, filter) || now.format != before->format ||
          ! gegl_rectangle_equal (&now.extent, &before->extent) ||
          ! gegl_rectangle_equal (&now.region, &before->region))
        {
          g_set_error_literal (
              error, GPUF_ERROR, GPUF_ERROR_INVALID,
              _ ("The selection or the layer changed while the filter ran. Run it again."));
          return FALSE;
        }
    }

  return TRUE;
}

static gboolean
merge_parts (GpufImage image, const GArray *parts, GError **error)
{
  gboolean merged = TRUE;

  gimp_image_undo_group_start (image);

  for (guint i = 0; merged && i < parts->len; i++)
    {
      const Part *part = &g_array_index (parts, Part, i);

      merged = gpuf_merge (part->drawable, &part->region, error);
    }

  gimp_image_undo_group_end (image);
  log_stage ("merged");

  return merged;
}

static GpufDelegation
delegate_parts (GpufImage image, const GArray *parts, const GpufSettings *settings, GError **error)
{
  g_autofree GpufDrawable *drawables = g_new (GpufDrawable, parts->len);
  GpufDelegation           outcome;

  for (guint i = 0; i < parts->len; i++)
    drawables[i] = g_array_index (parts, Part, i).drawable;

  log_stage ("checked");
  outcome = gpuf_delegate (&(GpufTarget){ image, drawables, parts->len }, settings, error);
  if (outcome == GPUF_DELEGATION_DONE)
    log_stage ("delegated");

  return outcome;
}

void
gpuf_init_gegl (GimpRunMode run_mode)
{
  /* Loading GEGL's operations takes a tenth of a second, and its buffers need none. */
  if (run_mode == GIMP_RUN_NONINTERACTIVE)
    g_setenv ("GEGL_PATH", G_SEARCHPATH_SEPARATOR_S, TRUE);

  /* CUDA starts and stops sooner without the queues that many streams would need. */
  g_setenv ("CUDA_DEVICE_MAX_CONNECTIONS", "1", FALSE);

  gegl_init (NULL, NULL);
}

gboolean
gpuf_apply (const GpufTarget *target, const GpufSettings *settings, GError **error)
{
  const GpufFilter *filter = settings->filter;
  g_autoptr (GArray) parts = NULL;
  GpufDelegation delegation;
  gboolean       filtered;

  if (! gpuf_settings_validate (settings, error) || ! gpuf_target_check (target, filter, error) ||
      ! gpuf_guide_check (settings, error))
    return FALSE;

  parts = list_parts (target, filter, error);
  if (! parts || ! claim_shadows (parts, error))
    return FALSE;

  if (parts->len == 0)
    return TRUE;

  delegation = delegate_parts (target->image, parts, settings, error);
  if (delegation != GPUF_DELEGATION_DECLINED)
    return delegation == GPUF_DELEGATION_DONE;

  limit_tile_cache ();

  /* GIMP's Cancel kills the plug-in. So nothing is merged until every shadow is ready and the
   * progress bar, with its Cancel button, has gone.
   */
  gimp_progress_init (_ (filter->title));
  filtered = filter_parts (parts, settings, error);
  gimp_progress_end ();

  if (! filtered || filter->writes_files)
    return filtered;

  /* The user may have locked, changed or deleted a layer meanwhile. */
  return gpuf_target_check (target, filter, error) &&
         check_parts_unchanged (parts, filter, error) && merge_parts (target->image, parts, error);
}

GimpPDBStatusType
gpuf_status_from_error (const GError *error)
{
  if (! error)
    return GIMP_PDB_SUCCESS;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return GIMP_PDB_CANCEL;

  return g_error_matches (error, GPUF_ERROR, GPUF_ERROR_INVALID) ? GIMP_PDB_CALLING_ERROR
                                                                 : GIMP_PDB_EXECUTION_ERROR;
}
