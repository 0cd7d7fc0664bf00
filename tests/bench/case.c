#include <string.h>

#include "tests/bench/case.h"

const gchar *const bench_type_names[]   = { "u8", "u16", "float", "half", "u32", NULL };
const gchar *const bench_layout_names[] = { "grey", "greya", "rgb", "rgba", NULL };

static const gchar *const subject_names[] = { "photo", "cutout", "snake", NULL };

static const struct
{
  const gchar *filter;
  gint         power;
} growths[] = { { "bilateral", 2 }, { "canny", 1 }, { "median", 1 }, { "denoise", 2 } };

gint
bench_get_growth (const GpufFilter *filter)
{
  for (gsize i = 0; i < G_N_ELEMENTS (growths); i++)
    if (strcmp (growths[i].filter, filter->name) == 0)
      return growths[i].power;

  return 0;
}

static gint
find_name (const gchar *const *names, const gchar *name)
{
  for (gint i = 0; names[i]; i++)
    if (strcmp (names[i], name) == 0)
      return i;

  return -1;
}

static gboolean
parse_size (BenchShape *shape, const gchar *text)
{
  g_auto (GStrv) sides = g_strsplit (text, "x", -1);
  gint64 width;
  gint64 height;

  if (g_strv_length (sides) != 2 ||
      ! g_ascii_string_to_signed (sides[0], 10, 1, 1 << 19, &width, NULL) ||
      ! g_ascii_string_to_signed (sides[1], 10, 1, 1 << 19, &height, NULL))
    return FALSE;

  shape->width  = (gint) width;
  shape->height = (gint) height;
  return TRUE;
}

static gboolean
parse_param (GpufSettings *settings, const gchar *name, const gchar *text)
{
  const gint       index = gpuf_filter_find_param (settings->filter, name);
  const GpufParam *param;
  gchar           *end;

  if (index < 0)
    return FALSE;

  param = gpuf_filter_get_param (settings->filter, index);
  if (param->type == GPUF_PARAM_CHOICE)
    {
      settings->values[index].number = gpuf_param_find_choice (param, text);
      return settings->values[index].number >= 0;
    }

  settings->values[index].number = g_ascii_strtod (text, &end);
  return end != text && *end == '\0';
}

static gboolean
parse_field (BenchCase *self, const gchar *field)
{
  g_auto (GStrv) pair = g_strsplit (field, "=", 2);

  if (g_strv_length (pair) != 2)
    return FALSE;

  if (strcmp (pair[0], "size") == 0)
    return parse_size (&self->shape, pair[1]);

  if (strcmp (pair[0], "picture") == 0)
    {
      const gint subject = find_name (subject_names, pair[1]);

      self->shape.subject = (BenchSubject) MAX (subject, 0);
      return subject >= 0;
    }

  return parse_param (&self->settings, pair[0], pair[1]);
}

gboolean
bench_case_parse (BenchCase *self, const gchar *name, GError **error)
{
  g_auto (GStrv) fields = g_strsplit (name, ":", -1);

  const gboolean    complete = g_strv_length (fields) >= 3;
  const GpufFilter *filter   = complete ? gpuf_filter_find (fields[0]) : NULL;
  const gint        type     = complete ? find_name (bench_type_names, fields[1]) : -1;
  const gint        layout   = complete ? find_name (bench_layout_names, fields[2]) : -1;

  if (! filter || type < 0 || layout < 0)
    {
      g_set_error (error, BENCH_ERROR, 0, "%s does not begin FILTER:TYPE:LAYOUT; see --help", name);
      return FALSE;
    }

  gpuf_settings_init (&self->settings, filter);
  self->shape = (BenchShape){ .format  = { (GpufType) type, layout + 1 },
                              .width   = BENCH_WIDTH,
                              .height  = BENCH_HEIGHT,
                              .subject = BENCH_PHOTO };

  for (guint i = 3; fields[i]; i++)
    if (! parse_field (self, fields[i]))
      {
        g_set_error (error, BENCH_ERROR, 0, "%s takes no %s; see --help", filter->name, fields[i]);
        return FALSE;
      }

  /* Timing writes no file, but the settings must name some. The check names its own. */
  for (guint i = 0; i < filter->n_own_params; i++)
    if (filter->own_params[i].type == GPUF_PARAM_FILE)
      self->settings.values[i].path = filter->own_params[i].name;

  return gpuf_settings_validate (&self->settings, error);
}

gboolean
bench_case_is (const BenchCase *self, const gchar *filter_name)
{
  return strcmp (self->settings.filter->name, filter_name) == 0;
}

gboolean
bench_case_needs_whole_layer (const BenchCase *self)
{
  return self->settings.filter->writes_files ||
         gpuf_settings_get_reach (&self->settings, self->shape.width, self->shape.height) ==
             GPUF_REACH_WHOLE_LAYER;
}

gdouble
bench_case_get (const BenchCase *self, const gchar *param_name)
{
  const gint index = gpuf_filter_find_param (self->settings.filter, param_name);

  g_assert (index >= 0);
  return self->settings.values[index].number;
}

gboolean
bench_case_chooses (const BenchCase *self, const gchar *param_name, const gchar *nick)
{
  const GpufFilter *filter = self->settings.filter;
  const gint        index  = gpuf_filter_find_param (filter, param_name);

  return index >= 0 && (gint) self->settings.values[index].number ==
                           gpuf_param_find_choice (gpuf_filter_get_param (filter, index), nick);
}
