#include <string.h>

#include "tests/bench/bench.h"
#include "tests/bench/runtime.h"

static const gchar description[] =
    "A CASE is FILTER:TYPE:LAYOUT[:NAME=VALUE...], such as box-blur:u16:rgba:radius=15.\n"
    "  TYPE    u8, u16, u32, half or float\n"
    "  LAYOUT  grey, greya, rgb or rgba\n"
    "  NAME    one of the filter's parameters, size (WxH) or picture (photo, cutout or snake)\n"
    "Without any, the cases that have targets are run.\n"
    "\n"
    "Times are medians, with the pixels already on the device. The copy moves as many bytes as\n"
    "the filter must. \"Off by\" is the mean distance of NPP's pixels from ours, in levels.\n"
    "The exit status is 1 if a result is wrong or a case fails; a missed target is no failure.\n";

typedef struct
{
  gchar   *device;
  gchar   *photo_path;
  gchar   *size;
  gchar   *tsv_path;
  gchar   *input_path;
  gchar  **patterns;
  gchar  **names;
  gboolean sweep;
  gboolean scaling;
  gboolean preview;
  gboolean cancel;
  gboolean once;
} Options;

static void
options_clear (Options *options)
{
  g_free (options->device);
  g_free (options->photo_path);
  g_free (options->size);
  g_free (options->tsv_path);
  g_free (options->input_path);
  g_strfreev (options->patterns);
  g_strfreev (options->names);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Options, options_clear)

static gboolean
parse_options (Options *options, gint argc, gchar **argv, GError **error)
{
  const GOptionEntry entries[] = {
    { "device", 0, 0, G_OPTION_ARG_STRING, &options->device, "gpu (the default) or cpu", "NAME" },
    { "sweep", 0, 0, G_OPTION_ARG_NONE, &options->sweep,
      "Try all types, layouts, choices and radii, and flag cliffs", NULL },
    { "scaling", 0, 0, G_OPTION_ARG_NONE, &options->scaling, "Compare 240 megapixels with 24",
      NULL },
    { "preview", 0, 0, G_OPTION_ARG_NONE, &options->preview,
      "Time a dialog's preview in two sizes, at 100% and fitted", NULL },
    { "cancel", 0, 0, G_OPTION_ARG_NONE, &options->cancel,
      "Time how soon each filter stops, at its dearest settings", NULL },
    { "match", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->patterns,
      "Run only the cases that match; may be repeated", "GLOB" },
    { "once", 0, 0, G_OPTION_ARG_NONE, &options->once,
      "For a profiler: run each case once, unchecked and without NPP", NULL },
    { "size", 0, 0, G_OPTION_ARG_STRING, &options->size, "The size in place of 6000x4000", "WxH" },
    { "photo", 0, 0, G_OPTION_ARG_FILENAME, &options->photo_path, "The PNG file to tile", "FILE" },
    { "tsv", 0, 0, G_OPTION_ARG_FILENAME, &options->tsv_path, "Save the table too", "FILE" },
    { "save-input", 0, 0, G_OPTION_ARG_FILENAME, &options->input_path,
      "Save the last case's raw input pixels", "FILE" },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->names, NULL, "[CASE...]" },
    { 0 },
  };
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);

  g_option_context_set_summary (context, "Checks each filter against the oracle, then times it.");
  g_option_context_set_description (context, description);
  g_option_context_add_main_entries (context, entries, NULL);
  if (! g_option_context_parse (context, &argc, &argv, error))
    return FALSE;

  if (options->sweep + options->scaling + options->preview + options->cancel +
          (options->names != NULL) >
      1)
    {
      g_set_error (error, BENCH_ERROR, 0,
                   "Choose one of --sweep, --scaling, --preview, --cancel and named cases");
      return FALSE;
    }

  return TRUE;
}

static gboolean
start_device (Bench *bench, const gchar *name, GError **error)
{
  const gchar *card;

  if (g_strcmp0 (name, "cpu") == 0)
    {
      bench->device = GPUF_DEVICE_CPU;
      g_print ("On the CPU\n");
      return TRUE;
    }

  if (name && strcmp (name, "gpu") != 0)
    {
      g_set_error (error, BENCH_ERROR, 0, "--device takes gpu or cpu, not %s", name);
      return FALSE;
    }

  card = gpuf_gpu_start (error);
  if (! card)
    {
      g_prefix_error (error, "No GPU to time (--device cpu needs none): ");
      return FALSE;
    }

  bench->device = GPUF_DEVICE_GPU;
  g_print ("On %s\n", card);
  return bench_runtime_start (card, error);
}

static gboolean
report (Bench *bench, const Options *options, GError **error)
{
  g_autoptr (BenchTable) table = options->sweep     ? bench_report_sweep (bench)
                                 : options->scaling ? bench_report_scaling (bench)
                                 : options->preview ? bench_report_preview (bench)
                                 : options->cancel  ? bench_report_cancel (bench)
                                                    : bench_report_targets (bench, options->names);
  const BenchPicture *picture  = bench->picture;

  if (bench->n_measured == 0)
    {
      g_set_error (error, BENCH_ERROR, 0, "No case matches; a GLOB must match the whole name");
      return FALSE;
    }

  bench_table_print (table);
  if (options->tsv_path && ! bench_table_save (table, options->tsv_path, error))
    return FALSE;

  if (bench->n_failed > 0)
    {
      g_set_error (error, BENCH_ERROR, 0, "%u of %u cases failed", bench->n_failed,
                   bench->n_measured);
      return FALSE;
    }

  return ! options->input_path ||
         g_file_set_contents_full (options->input_path, (const gchar *) picture->pixels,
                                   (gssize) (picture->stride * picture->shape.height),
                                   G_FILE_SET_CONTENTS_NONE, 0666, error);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_auto (Options) options = { 0 };

  if (parse_options (&options, argc, argv, &error))
    {
      Bench bench = {
        .photo_path = options.photo_path ? options.photo_path : "tests/photos/coffee.png",
        .patterns   = options.patterns,
        .size       = options.size,
        .once       = options.once,
      };

      if (start_device (&bench, options.device, &error))
        report (&bench, &options, &error);
      bench_unload (&bench);
    }

  if (error)
    g_printerr ("%s\n", error->message);

  return error ? 1 : 0;
}
