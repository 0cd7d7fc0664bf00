#include "tests/engine/harness.h"
#include "tests/support/settings.h"

#include <glib/gstdio.h>

typedef struct
{
  Fixture     fixture;
  BackendTest test;
} Entry;

static gboolean
gpu_is_usable (void)
{
  g_autoptr (GError) error = NULL;

  if (gpuf_gpu_start (&error))
    return TRUE;

  if (g_strcmp0 (g_getenv ("GPU_FILTERS_REQUIRE_GPU"), "1") == 0)
    {
      g_test_message ("FAILED a GPU is required: %s", error->message);
      g_test_fail ();
    }
  else
    {
      g_test_skip (g_strdelimit (error->message, "\n", ' '));
    }

  return FALSE;
}

static void
run_entry (gconstpointer data)
{
  const Entry *entry   = data;
  Fixture      fixture = entry->fixture;

  if (fixture.device == GPUF_DEVICE_GPU && ! gpu_is_usable ())
    return;

  fixture.folder = g_dir_make_tmp ("gpu-filters-test-XXXXXX", NULL);
  g_assert (fixture.folder != NULL);

  for (guint i = 0; i < GPUF_MAX_PARAMS; i++)
    fixture.paths[i] = g_strdup_printf ("%s/table-%u.npy", fixture.folder, i);

  entry->test (&fixture);

  fixture_remove_files (&fixture);
  g_rmdir (fixture.folder);
  g_free (fixture.folder);
  for (guint i = 0; i < GPUF_MAX_PARAMS; i++)
    g_free (fixture.paths[i]);
}

/* These mostly repeat light tests on larger pictures, and take too long for CI. */
static const gchar *
get_prefix (Weight weight, const gchar *name)
{
  static const gchar *const slow[] = { "cancel-midway", "every-radius", "huge/one-piece",
                                       "random",        "tiles",        NULL };

  return weight == WEIGHT_LIGHT ? "" : g_strv_contains (slow, name) ? "/slow" : "/large";
}

gboolean
next_test_is_ours (void)
{
  static guint64 n_dealt;

  const gchar *share   = g_getenv ("GPU_FILTERS_TEST_SHARE");
  g_auto (GStrv) words = g_strsplit (share ? share : "1/1", "/", -1);
  guint64 ours, n_shares;

  if (g_strv_length (words) != 2 ||
      ! g_ascii_string_to_unsigned (words[1], 10, 1, G_MAXINT, &n_shares, NULL) ||
      ! g_ascii_string_to_unsigned (words[0], 10, 1, n_shares, &ours, NULL))
    g_error ("GPU_FILTERS_TEST_SHARE takes a share such as 2/12, not \"%s\"", share);

  return n_dealt++ % n_shares == ours - 1;
}

static void
add_entries (Weight weight, const gchar *name, const GpufFilter *filter, BackendTest test)
{
  static const GpufDevice devices[] = { GPUF_DEVICE_CPU, GPUF_DEVICE_GPU };

  if (! next_test_is_ours ())
    return;

  for (gsize i = 0; i < G_N_ELEMENTS (devices); i++)
    {
      const Entry entry = { { .device = devices[i], .weight = weight, .filter = filter }, test };
      g_autofree gchar *path =
          g_strconcat (get_prefix (weight, name), devices[i] == GPUF_DEVICE_GPU ? "/gpu/" : "/cpu/",
                       name, filter ? "/" : "", filter ? filter->name : "", NULL);

      g_test_add_data_func_full (path, g_memdup2 (&entry, sizeof entry), run_entry, g_free);
    }
}

void
add_backend_test (Weight weight, const gchar *name, BackendTest test)
{
  add_entries (weight, name, NULL, test);
}

void
add_filter_tests (Weight weight, const gchar *name, BackendTest test)
{
  FOR_EACH_FILTER (filter)
  add_entries (weight, name, filter, test);
}

GpufSettings
fixture_defaults (const Fixture *fixture, const GpufFilter *filter)
{
  GpufSettings settings;
  guint        n_files = 0;

  gpuf_settings_init (&settings, filter);
  gpuf_settings_set (&settings, "device", fixture->device);

  for (guint i = 0; i < filter->n_own_params; i++)
    if (filter->own_params[i].type == GPUF_PARAM_FILE)
      gpuf_settings_set_path (&settings, filter->own_params[i].name, fixture->paths[n_files++]);

  return settings;
}

G_GNUC_PRINTF (2, 0)
static GpufSettings
parse_command (const Fixture *fixture, const gchar *format, va_list arguments)
{
  g_autofree gchar *command = g_strdup_vprintf (format, arguments);
  g_auto (GStrv) words      = g_strsplit_set (command, " =", -1);
  GpufSettings settings     = fixture_defaults (fixture, gpuf_filter_find (words[0]));

  for (GStrv word = words + 1; *word; word += 2)
    if (g_ascii_isalpha (word[1][0]))
      gpuf_settings_set_choice (&settings, word[0], word[1]);
    else
      gpuf_settings_set (&settings, word[0], g_ascii_strtod (word[1], NULL));

  return settings;
}

GpufSettings
fixture_settings (const Fixture *fixture, const gchar *format, ...)
{
  GpufSettings settings;
  va_list      arguments;

  va_start (arguments, format);
  settings = parse_command (fixture, format, arguments);
  va_end (arguments);

  return settings;
}

Layer *
fixture_filter (const Fixture *fixture, const Layer *source, const gchar *format, ...)
{
  Run     run = { .source = source };
  va_list arguments;

  va_start (arguments, format);
  run.settings = parse_command (fixture, format, arguments);
  va_end (arguments);

  return run_expecting_oracle (&run);
}

guint
fixture_remove_files (const Fixture *fixture)
{
  g_autoptr (GDir) folder = g_dir_open (fixture->folder, 0, NULL);
  const gchar *name;
  guint        count = 0;

  for (; (name = g_dir_read_name (folder)); count++)
    {
      g_autofree gchar *path = g_build_filename (fixture->folder, name, NULL);

      g_remove (path);
    }

  return count;
}

void
settings_set_if_present (GpufSettings *settings, const gchar *name, gdouble number)
{
  const gint       index = gpuf_filter_find_param (settings->filter, name);
  const GpufParam *param = index >= 0 ? gpuf_filter_get_param (settings->filter, index) : NULL;

  if (param && (param->type == GPUF_PARAM_INT || param->type == GPUF_PARAM_DOUBLE))
    number = CLAMP (number, param->minimum, param->maximum);

  if (param)
    gpuf_settings_set (settings, name, number);
}
