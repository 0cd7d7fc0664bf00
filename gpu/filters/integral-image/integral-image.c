#include <glib/gi18n-lib.h>

#include "gpu/core/cpu.h"
#include "gpu/filters/integral-image/integral-image.h"
#include "gpu/filters/integral-image/npy-table.h"
#include "gpu/core/method.h"
#include "gpu/primitives/pixels/map.h"
#include "gpu/primitives/passes/scan.h"

static const GpufParam params[] = {
  [GPUF_TABLE_SUMS] = {
    .name    = "sum-file",
    .label   = N_ ("File of su_ms"),
    .tooltip = N_ ("The .npy file for the table of the values' sums; leave it empty for none"),
    .type    = GPUF_PARAM_FILE,
  },
  [GPUF_TABLE_SQUARES] = {
    .name    = "squares-file",
    .label   = N_ ("File of s_quares"),
    .tooltip = N_ ("The .npy file for the table of their squares' sums; leave it empty for none"),
    .type    = GPUF_PARAM_FILE,
  },
};

static gint
get_reach (G_GNUC_UNUSED const GpufSettings *settings)
{
  return GPUF_REACH_WHOLE_LAYER;
}

static GpufFormat
get_table_format (gint channels)
{
  return gpuf_format (GPUF_TYPE_U32, 2 * channels);
}

static void
scan_on_gpu (GpufRun *run, gconstpointer data)
{
  GpufIntegralArgs args     = *(const GpufIntegralArgs *) data;
  const gint       channels = args.src.format.channels;
  const GpufStep   step     = {
          .module = "integral-image", .format = args.src.format, .args = &args, .cost = 100.0 * channels
  };

  gpuf_scan (run, step, &args.scan, &args.src, 0, 1, GPUF_N_TABLES * channels,
             gpuf_integral_is_real (args.src.format.type));
}

static void
integrate (GpufRun *run, const GpufTile *tile, GpufIntegralArgs *args)
{
  const gint channels = tile->src.format.channels;

  args->src = tile->src.format.type == GPUF_TYPE_HALF ? gpuf_widen (run, &tile->src) : tile->src;
  for (gint i = 0; i < GPUF_N_TABLES; i++)
    args->tables[i] =
        gpuf_run_image (run, tile->src.width, tile->src.height, get_table_format (channels));

  gpuf_run_launch (run,
                   &(const GpufStep){ GPUF_ARGS (gpuf_integral_cpu, args), .passes = scan_on_gpu });
}

static void
apply (GpufRun *run, G_GNUC_UNUSED const GpufSettings *settings, const GpufTile *tile)
{
  GpufIntegralArgs args = { 0 };

  integrate (run, tile, &args);
}

typedef struct
{
  GpufRun      *run;
  GpufNpyTable *file;
} Writer;

static void
write_rows (const GpufRect *rect, const guint8 *pixels, gsize stride, gpointer data)
{
  const Writer *writer = data;
  GError       *error  = NULL;

  if (! gpuf_npy_table_append (writer->file, pixels, stride, rect->height, &error))
    gpuf_run_fail (writer->run, error);
}

/* Each strip goes on from the last row written. */
static void
write_strip (GpufRun *run, const GpufTile *tile, gconstpointer data)
{
  GpufNpyTable *const *files = data;
  const GpufRect       row   = { 0, 0, tile->src.width, 1 };
  const GpufRect       strip = { 0, -tile->layer.y, tile->src.width, tile->src.height };
  GpufIntegralArgs     args  = { 0 };

  for (gint i = 0; i < GPUF_N_TABLES && strip.y > 0; i++)
    if (files[i])
      {
        const GpufSource last = { .pixels = gpuf_npy_table_get_last_row (files[i]) };

        args.above[i] =
            gpuf_run_input (run, &last, &row, get_table_format (tile->src.format.channels));
      }

  integrate (run, tile, &args);

  for (gint i = 0; i < GPUF_N_TABLES; i++)
    if (files[i])
      {
        Writer         writer = { run, files[i] };
        const GpufSink sink   = { .write = write_rows, .data = &writer };

        gpuf_run_download (run, &args.tables[i], &sink, &strip);
      }
}

static gboolean
open_files (const GpufJob *job, GpufNpyTable **files, GError **error)
{
  for (gint i = 0; i < GPUF_N_TABLES; i++)
    {
      const gchar *path = job->settings.values[i].path;

      if (! path || ! *path)
        continue;

      files[i] = gpuf_npy_table_new (path, job->width, job->height, job->format.channels,
                                     gpuf_integral_is_real (job->format.type), error);
      if (! files[i])
        return FALSE;
    }

  if (! files[0] && ! files[1])
    g_set_error_literal (
        error, GPUF_ERROR, GPUF_ERROR_INVALID,
        _ ("There is no file to write. Give a sum-file, a squares-file, or both."));
  else if (files[0] && files[1] && gpuf_npy_table_same_file (files[0], files[1]))
    g_set_error_literal (
        error, GPUF_ERROR, GPUF_ERROR_INVALID,
        _ ("The sum-file and the squares-file are the same. Give each its own name."));
  else
    return TRUE;

  return FALSE;
}

static guint
run_job (GpufRun *run, const GpufJob *job, const GpufPass *usual, GError **error)
{
  GpufNpyTable *files[GPUF_N_TABLES] = { NULL };
  GpufPass      pass                 = *usual;
  guint         n_tiles              = 0;

  pass.func       = write_strip;
  pass.data       = files;
  pass.reach      = 0;
  pass.whole_rows = TRUE;

  if (open_files (job, files, error))
    n_tiles = gpuf_tiler_run (run, job, &pass, error);

  /* Neither file appears until both are safely written. */
  for (gint i = 0; i < GPUF_N_TABLES; i++)
    if (n_tiles > 0 && files[i] && ! gpuf_npy_table_close (files[i], error))
      n_tiles = 0;

  for (gint i = 0; i < GPUF_N_TABLES; i++)
    if (n_tiles > 0 && files[i] && ! gpuf_npy_table_publish (files[i], error))
      n_tiles = 0;

  /* Nor does one stay if the other could not replace its file. */
  for (gint i = 0; i < GPUF_N_TABLES; i++)
    {
      if (n_tiles == 0 && files[i])
        gpuf_npy_table_withdraw (files[i]);
      g_clear_pointer (&files[i], gpuf_npy_table_free);
    }

  return n_tiles;
}

const GpufFilter gpuf_integral_image_filter = {
  .name         = "integral-image",
  .title        = N_ ("Export Integral Image"),
  .menu_label   = N_ ("Export _Integral Image..."),
  .blurb        = N_ ("Write summed-area tables as NumPy files"),
  .known_as     = N_ ("Summed-Area Table"),
  .task         = GPUF_TASK_ANALYSIS,
  .help         = N_ ("Writes the summed-area tables of the stored values, alpha included, and of "
                              "their squares, as NumPy .npy arrays. It changes no pixel."),
  .alpha        = GPUF_ALPHA_CHANNEL,
  .writes_files = TRUE,
  .method =
      &(const GpufMethod){
          .get_reach = get_reach, .apply = apply, .run_job = run_job, .any_type = TRUE },
  GPUF_OWN_PARAMS (params),
};
