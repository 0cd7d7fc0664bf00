/* Scripts depend on every name, range, default and order; the oracles hold a second copy. */

#include "tests/engine/harness.h"

static gchar *
join_nicks (const GpufParam *param)
{
  GString *nicks = g_string_new (param->type == GPUF_PARAM_BOOLEAN ? ORACLE_BOOLEAN : "");

  for (guint i = 0; param->type == GPUF_PARAM_CHOICE && param->choices[i].nick; i++)
    g_string_append_printf (nicks, "%s%s", i > 0 ? "|" : "", param->choices[i].nick);

  return g_string_free (nicks, FALSE);
}

static void
check_param (const GpufParam *param, const OracleParam *wanted)
{
  g_autofree gchar *nicks = join_nicks (param);

  g_assert_cmpstr (param->name, ==, wanted->name);
  g_assert_cmpstr (nicks, ==, wanted->choices ? wanted->choices : "");
  g_assert_cmpint (param->type == GPUF_PARAM_FILE, ==, wanted->is_file);
  g_assert_cmpint (param->type == GPUF_PARAM_GUIDE, ==, wanted->is_guide);
  g_assert_cmpfloat (param->default_value, ==, wanted->default_value);
  g_assert_true (param->label && param->tooltip);

  if (! wanted->choices && ! wanted->is_file && ! wanted->is_guide)
    {
      g_assert_cmpfloat (param->minimum, ==, wanted->minimum);
      g_assert_cmpfloat (param->maximum, ==, wanted->maximum);
      g_assert_cmpfloat (param->slider_minimum, >=, param->minimum);
      g_assert_cmpfloat (param->slider_maximum, <=, param->maximum);
      g_assert_cmpfloat (param->slider_minimum, <, param->slider_maximum);
    }
}

static void
test_descriptor (gconstpointer data)
{
  static const OracleParam shared[] = {
    { .name = "border", .choices = "clamp|mirror|wrap" },
    { .name = "encoding", .choices = "perceptual|linear|stored" },
    { .name = "device", .choices = "auto|gpu|cpu" },
    { .name = "opacity", .maximum = 100, .default_value = 100 },
    { .name = "blend-mode", .choices = "normal|color|brightness" },
  };
  const GpufFilter   *filter = data;
  const OracleFilter *oracle = oracle_filter_find (filter->name);
  guint               index  = 0;

  g_assert_true (gpuf_filter_find (filter->name) == filter);
  g_assert_nonnull (oracle);
  if (! oracle)
    return;

  for (; index < filter->n_own_params && oracle->params[index].name; index++)
    check_param (gpuf_filter_get_param (filter, index), &oracle->params[index]);

  g_assert_null (oracle->params[index].name);

  for (gsize i = 0; i < G_N_ELEMENTS (shared); i++)
    if (! filter->writes_files || g_str_equal (shared[i].name, "device"))
      check_param (gpuf_filter_get_param (filter, index++), &shared[i]);

  g_assert_cmpuint (gpuf_filter_get_n_params (filter), ==, index);
  g_assert_cmpint (filter->writes_files, ==, oracle->check_files != NULL);
}

static void
test_unknown_names (void)
{
  g_assert_null (gpuf_filter_find ("box_blur"));
  g_assert_cmpint (gpuf_filter_find_param (gpuf_filter_find ("box-blur"), "sigma"), ==, -1);
  g_assert_cmpint (gpuf_param_find_choice (&gpuf_border_param, "black"), ==, -1);
}

static void
test_reach (void)
{
  static const struct
  {
    const gchar *command;
    gint         reach;
  } cases[] = {
    { "bilateral", 6 },
    { "bilateral sigma-spatial=1.1", 3 },
    { "bilateral radius=7 iterations=3", 21 },
    { "box-blur radius=1500", 1500 },
    { "sobel", 1 },
    { "canny", GPUF_REACH_WHOLE_LAYER },
    { "local-statistics", 7 },
    { "adaptive-threshold", 25 },
  };
  const Fixture fixture = { .device = GPUF_DEVICE_CPU };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      const GpufSettings settings = fixture_settings (&fixture, "%s", cases[i].command);

      g_assert_cmpint (gpuf_settings_get_reach (&settings, 6000, 4000), ==, cases[i].reach);
    }
}

static void
test_hastening (void)
{
  const Fixture      fixture  = { .device = GPUF_DEVICE_CPU };
  const GpufSettings fast     = fixture_settings (&fixture, "bilateral radius=90 quality=fast");
  GpufSettings       settings = fixture_settings (&fixture, "bilateral radius=90");
  GpufSettings       other    = fixture_settings (&fixture, "box-blur");

  g_assert_false (gpuf_settings_approximate (&settings));
  g_assert_true (gpuf_settings_hasten (&settings));
  g_assert_true (gpuf_settings_equal (&settings, &fast));
  g_assert_true (gpuf_settings_approximate (&settings));
  g_assert_false (gpuf_settings_hasten (&settings));

  g_assert_false (gpuf_settings_hasten (&other));
  g_assert_false (gpuf_settings_approximate (&other));
}

void
add_descriptor_tests (void)
{
  FOR_EACH_FILTER (filter)
  {
    g_autofree gchar *path = g_strconcat ("/host/descriptor/", filter->name, NULL);

    g_test_add_data_func (path, filter, test_descriptor);
  }

  g_test_add_func ("/host/unknown-names", test_unknown_names);
  g_test_add_func ("/host/reach", test_reach);
  g_test_add_func ("/host/hastening", test_hastening);
}
