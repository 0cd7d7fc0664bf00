/* Plans name their kernels, and so do the kernels' files. The two sets must be the same: each
 * filter is planned in every format, with every choice and over its sizes, and no kernel is run.
 */

#include "gpu/core/cpu.h"
#include "gpu/core/method.h"
#include "gpu/core/sample.h"
#include "gpu/include/gpuf-preview.h"
#include "tests/driver/stand-in.h"
#include "tests/support/resident.h"

#define SIDE 8

/* White, because a black picture is no page, and Clean Scan would look for no paper in it. */
static GpufSource
get_source (GpufFormat format)
{
  static const guint32 whites[] = {
    [GPUF_TYPE_U8] = G_MAXUINT8, [GPUF_TYPE_U16] = G_MAXUINT16, [GPUF_TYPE_FLOAT] = 0x3f800000,
    [GPUF_TYPE_HALF] = 0x3c00,   [GPUF_TYPE_U32] = G_MAXUINT32,
  };
  static guint32 sheets[G_N_ELEMENTS (whites)][SIDE * SIDE * 4];
  guint8        *sheet = (guint8 *) sheets[format.type];

  for (gint i = 0; i < SIDE * SIDE * 4; i++)
    gpuf_put_bits (format.type, sheet, i, whites[format.type]);

  return (GpufSource){ .pixels = sheet,
                       .stride = (gsize) SIDE * (gsize) gpuf_format_size (format) };
}

static void
plan (GpufResident *resident, const GpufSettings *settings)
{
  g_autoptr (GError) error = NULL;

  gpuf_resident_filter (resident, settings, NULL, NULL, &error);

  /* A filter may decline the GPU. */
  if (! g_error_matches (error, GPUF_ERROR, GPUF_ERROR_DECLINED))
    g_assert_no_error (error);
}

/* Kernels are chosen by one number at a time: every small one, and then doublings. */
static void
vary_numbers (GpufResident *resident, const GpufSettings *settings)
{
  plan (resident, settings);

  for (guint i = 0; i < settings->filter->n_own_params; i++)
    {
      const GpufParam *param  = &settings->filter->own_params[i];
      GpufSettings     varied = *settings;

      for (gint n = 0; param->type == GPUF_PARAM_INT || param->type == GPUF_PARAM_DOUBLE;
           n      = n < 8 ? n + 1 : 2 * n)
        {
               varied.values[i].number = CLAMP (n, param->minimum, param->maximum);
               plan (resident, &varied);
               if (n >= param->maximum)
            break;
        }
    }
}

static void
vary_choices (GpufResident *resident, GpufSettings settings, guint index, const GpufGuide *guide)
{
  const GpufParam *param;

  if (index == settings.filter->n_own_params)
    {
      vary_numbers (resident, &settings);
      return;
    }

  param = &settings.filter->own_params[index];
  vary_choices (resident, settings, index + 1, guide);

  for (guint i = 1; i < (param->type == GPUF_PARAM_CHOICE ? gpuf_param_get_n_choices (param) : 2);
       i++)
    {
      GpufSettings varied = settings;

      if (param->type == GPUF_PARAM_GUIDE)
        varied.values[index].guide = guide;
      else if (param->type == GPUF_PARAM_BOOLEAN)
        varied.values[index].number = param->default_value == 0.0;
      else if (param->type == GPUF_PARAM_CHOICE)
        varied.values[index].number =
            ((guint) param->default_value + i) % gpuf_param_get_n_choices (param);
      else
        break;

      vary_choices (resident, varied, index + 1, guide);
    }
}

static void
mix (GpufResident *resident)
{
  GpufSettings settings;

  gpuf_settings_init (&settings, gpuf_filters[0]);
  gpuf_settings_set (&settings, gpuf_opacity_param.name, 50);
  plan (resident, &settings);
}

static void
show_preview (GpufFormat format)
{
  const GpufPreviewLayer layer    = { format, SIDE, SIDE, get_source (format).pixels,
                                      .bounds = { 0, 0, SIDE, SIDE } };
  g_autoptr (GpufPreview) preview = gpuf_preview_new (&layer);
  guint32           pixels[SIDE * SIDE];
  GpufSettings      settings;
  const GpufPicture picture = { &settings, TRUE, { SIDE, SIDE, layer.bounds }, .pixels = pixels };

  gpuf_settings_init (&settings, gpuf_filters[0]);
  gpuf_settings_set (&settings, gpuf_device_param.name, GPUF_DEVICE_GPU);
  g_assert_true (gpuf_preview_render (preview, &picture, NULL, NULL));
}

static void
test_names (void)
{
  g_autofree gchar *unused = NULL;

  stand_in_get ()->skips_kernels = TRUE;

  for (gint i = 0; i < 4 * (GPUF_TYPE_U32 + 1); i++)
    {
      const GpufFormat format       = { (GpufType) (i / 4), i % 4 + 1 };
      const GpufFormat guide_format = { format.type, gpuf_colors (format.channels) };
      const GpufSource source       = get_source (format);
      const GpufGuide  guide        = { guide_format, get_source (guide_format) };
      g_autoptr (GpufResident) resident =
          gpuf_resident_new (GPUF_DEVICE_GPU, format, SIDE, SIDE, &source, NULL);

      g_assert_nonnull (resident);

      for (const GpufFilter *const *filter = gpuf_filters; *filter; filter++)
        {
          GpufSettings settings;

          gpuf_settings_init (&settings, *filter);
          vary_choices (resident, settings, 0, &guide);
        }

      mix (resident);
      show_preview (format);
    }

  unused = stand_in_list_unused_kernels ();
  g_assert_cmpstr (unused, ==, "");
}

static void
whiten_block (gconstpointer args, const GpufRect *block, G_GNUC_UNUSED guint8 *scratch)
{
  for (gint y = block->y; y < block->y + block->height; y++)
    memset (gpuf_row (args, y), G_MAXUINT8, (gsize) block->width);
}

/* So costly that `auto` wants the GPU. */
static void
whiten_on_cpu (GpufRun *run, gconstpointer args)
{
  const GpufCpuStep step = gpuf_cpu_rows (whiten_block, args, args, 1e9);

  gpuf_cpu_run (run, &step);
}

static void
whiten (GpufRun *run, G_GNUC_UNUSED const GpufSettings *settings, const GpufTile *tile)
{
  gpuf_run_launch (run, &(const GpufStep){ .args = &tile->dst, .on_cpu = whiten_on_cpu });
}

static gint
reach_nowhere (G_GNUC_UNUSED const GpufSettings *settings)
{
  return 0;
}

static void
test_declining (void)
{
  const GpufFilter filter = {
    .name = "whiten", .method = &(const GpufMethod){ .get_reach = reach_nowhere, .apply = whiten }
  };
  g_autoptr (GError) error       = NULL;
  guint8     result[SIDE * SIDE] = { 0 };
  GpufJob    job                 = { .format = { GPUF_TYPE_U8, 1 },
                                     .width  = SIDE,
                                     .height = SIDE,
                                     .sink   = { .pixels = result, .stride = SIDE } };
  GpufReport report;

  job.source = get_source (job.format);
  gpuf_settings_init (&job.settings, &filter);
  g_assert_true (gpuf_job_foresee (&job).uses_gpu);
  g_assert_true (gpuf_job_run (&job, &report, NULL));
  g_assert_false (report.used_gpu || report.gpu_failed);
  g_assert_cmpuint (result[SIDE * SIDE - 1], ==, G_MAXUINT8);

  gpuf_settings_set (&job.settings, gpuf_device_param.name, GPUF_DEVICE_GPU);
  g_assert_false (gpuf_job_run (&job, NULL, &error));
  g_assert_error (error, GPUF_ERROR, GPUF_ERROR_DECLINED);
  g_assert_nonnull (gpuf_gpu_start (NULL));
}

int
main (int argc, char **argv)
{
  g_unsetenv ("GPU_FILTERS_DEVICE");
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/driver/kernel-names", test_names);
  g_test_add_func ("/driver/declining", test_declining);

  return g_test_run ();
}
