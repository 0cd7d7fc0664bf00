/* Which card and driver there are, and whether the GPU's pixels are the CPU's. */

#include <stdlib.h>

#include <glib/gi18n-lib.h>

#include "cli/doctor/doctor.h"
#include "gpu/include/gpuf-cards.h"
#include "gpu/include/gpuf.h"

#define DEVICE_VARIABLE "GPU_FILTERS_DEVICE"

#define WIDTH     48
#define HEIGHT    32
#define STRIDE    ((gsize) WIDTH * 3)
#define N_SAMPLES (STRIDE * HEIGHT)

/* The driver's own tool also sees cards that this build cannot use. */
static gboolean
list_cards (void)
{
  g_autoptr (GSubprocess) process = g_subprocess_new (
      G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL, "nvidia-smi",
      "--query-gpu=driver_version,name", "--format=csv,noheader", NULL);
  g_autofree gchar *answer = NULL;
  g_auto (GStrv) lines     = NULL;

  if (! process || ! g_subprocess_communicate_utf8 (process, NULL, NULL, &answer, NULL, NULL))
    return FALSE;

  if (! g_subprocess_get_successful (process))
    {
      gpuf_doctor_report (GPUF_FINDING_NOTE, "nvidia-smi", "%s", g_strstrip (answer));
      return FALSE;
    }

  lines = g_strsplit (g_strstrip (answer), "\n", -1);
  for (gsize i = 0; lines[i]; i++)
    {
      g_auto (GStrv) fields = g_strsplit (lines[i], ", ", 2);

      if (g_strv_length (fields) == 2)
        gpuf_doctor_report (GPUF_FINDING_OK, "nvidia-smi", _ ("%s, with driver %s"),
                            g_strstrip (fields[1]), fields[0]);
    }

  return lines[0] != NULL;
}

static gboolean
run_filter (const GpufFilter *filter, GpufDevice device, const guint8 *source, guint8 *result,
            GError **error)
{
  GpufJob job = { .format = { GPUF_TYPE_U8, 3 },
                  .width  = WIDTH,
                  .height = HEIGHT,
                  .source = { .pixels = source, .stride = STRIDE },
                  .sink   = { .pixels = result, .stride = STRIDE } };

  gpuf_settings_init (&job.settings, filter);
  gpuf_settings_set (&job.settings, gpuf_device_param.name, device);

  return gpuf_job_run (&job, NULL, error);
}

/* Each may round by a level, and a threshold may flip a pixel that lies on the line. */
static gboolean
agree (const guint8 *a, const guint8 *b)
{
  gsize n_different = 0;

  for (gsize i = 0; i < N_SAMPLES; i++)
    n_different += abs (a[i] - b[i]) > 1;

  return n_different <= N_SAMPLES / 100;
}

static gboolean
compare_devices (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GError) error = NULL;
  guint8 source[N_SAMPLES], on_gpu[N_SAMPLES], on_cpu[N_SAMPLES];

  for (gsize i = 0; i < N_SAMPLES; i++)
    source[i] = (guint8) ((i / 27 + i / STRIDE / 7) % 3 * 90 + g_rand_int_range (random, 0, 60));

  for (const GpufFilter *const *filter = gpuf_filters; *filter; filter++)
    {
      if ((*filter)->writes_files)
        continue;

      if (! run_filter (*filter, GPUF_DEVICE_GPU, source, on_gpu, &error) ||
          ! run_filter (*filter, GPUF_DEVICE_CPU, source, on_cpu, &error))
        {
          gpuf_doctor_report (GPUF_FINDING_PROBLEM, "GPU", "%s", error->message);
          return FALSE;
        }

      if (! agree (on_gpu, on_cpu))
        {
          gpuf_doctor_report (GPUF_FINDING_PROBLEM, "GPU",
                              _ ("%s gives other pixels than on the CPU. Update the NVIDIA driver, "
                                 "and until then set GPU_FILTERS_DEVICE=cpu."),
                              (*filter)->name);
          return FALSE;
        }
    }

  gpuf_doctor_report (GPUF_FINDING_OK, "GPU", "%s",
                      _ ("A small run of each filter matches the CPU."));
  return TRUE;
}

/* A variable set long ago is easily forgotten. */
static void
check_variable (void)
{
  const gchar *value       = g_getenv (DEVICE_VARIABLE);
  g_autoptr (GError) error = NULL;
  guint8 source[N_SAMPLES] = { 0 };
  guint8 result[N_SAMPLES];

  if (! value || ! *value)
    return;

  if (run_filter (gpuf_filter_find ("box-blur"), GPUF_DEVICE_AUTO, source, result, &error))
    gpuf_doctor_report (GPUF_FINDING_NOTE, DEVICE_VARIABLE, "%s", value);
  else
    gpuf_doctor_report (GPUF_FINDING_PROBLEM, DEVICE_VARIABLE, "%s", error->message);
}

gboolean
gpuf_doctor_check_gpu (void)
{
  g_autoptr (GError) error = NULL;
  const gboolean has_card  = list_cards ();
  const gchar   *name      = gpuf_gpu_start (&error);
  g_auto (GStrv) unusable  = NULL;
  gint version;

  check_variable ();

  if (! name)
    {
      /* Most computers have no NVIDIA card, and nothing is wrong with them. */
      gpuf_doctor_report (has_card || gpuf_gpu_is_present () ? GPUF_FINDING_PROBLEM
                                                             : GPUF_FINDING_NOTE,
                          "GPU", _ ("The filters will run on the CPU. %s"), error->message);
      return FALSE;
    }

  version = gpuf_gpu_get_driver_version ();
  gpuf_doctor_report (GPUF_FINDING_OK, "GPU", _ ("%s, with a driver for CUDA %d.%d"), name,
                      version / 1000, version % 1000 / 10);

  unusable = gpuf_gpu_explain_unusable_cards ();
  for (gsize i = 0; unusable[i]; i++)
    gpuf_doctor_report (GPUF_FINDING_NOTE, "GPU", "%s", unusable[i]);

  return compare_devices ();
}
