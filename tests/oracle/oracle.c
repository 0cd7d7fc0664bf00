/* Finds a filter's oracle, reads its arguments and runs it. */

#include "tests/oracle/oracle-filter.h"

#include <string.h>

#define ORACLE_ADDRESS(name) &oracle_##name,

static const OracleFilter *const filters[] = { GPUF_EACH_FILTER (ORACLE_ADDRESS) NULL };

static const OracleParam common_params[] = {
  { .name = "border", .choices = "clamp|mirror|wrap" },
  { .name = "encoding", .choices = "perceptual|linear|stored" },
  { .name = "device", .choices = "auto|gpu|cpu" },
  /* oracle-mix.c judges their other values. */
  { .name = "opacity", .minimum = 100, .maximum = 100, .default_value = 100 },
  { .name = "blend-mode", .choices = "normal" },
  { 0 },
};

GQuark
oracle_error_quark (void)
{
  return g_quark_from_static_string ("oracle-error");
}

const OracleFilter *
oracle_filter_find (const gchar *name)
{
  for (const OracleFilter *const *filter = filters; *filter; filter++)
    if (g_str_equal ((*filter)->name, name))
      return *filter;

  return NULL;
}

static const OracleParam *
find_param (const OracleParam *params, const gchar *name)
{
  for (; params->name; params++)
    if (g_str_equal (params->name, name))
      return params;

  return NULL;
}

static void
add_defaults (GHashTable *arguments, const OracleParam *params)
{
  for (; params->name; params++)
    {
      g_auto (GStrv) nicks = params->choices ? g_strsplit (params->choices, "|", -1) : NULL;
      gchar text[G_ASCII_DTOSTR_BUF_SIZE] = "";

      if (! params->is_file)
        g_ascii_dtostr (text, sizeof text, params->default_value);

      g_hash_table_insert (arguments, (gpointer) params->name,
                           g_strdup (nicks ? nicks[(gint) params->default_value] : text));
    }
}

/* Returns the value as it is stored, or NULL if the parameter does not take it. */
static gchar *
parse_value (const OracleParam *param, const gchar *text)
{
  gchar  *end;
  gdouble number;

  if (param->is_file)
    return g_strdup (text);

  if (param->choices)
    {
      g_auto (GStrv) nicks   = g_strsplit (param->choices, "|", -1);
      g_autofree gchar *nick = g_ascii_strdown (text, -1);

      if (g_str_equal (param->choices, ORACLE_BOOLEAN) &&
          (g_str_equal (text, "0") || g_str_equal (text, "1")))
        return g_strdup (nicks[text[0] - '0']);

      return g_strv_contains ((const gchar *const *) nicks, nick) ? g_steal_pointer (&nick) : NULL;
    }

  number = g_ascii_strtod (text, &end);

  return end != text && ! *end && number >= param->minimum && number <= param->maximum
             ? g_strdup (text)
             : NULL;
}

static gboolean
add_argument (OracleResult *result, const gchar *argument, GError **error)
{
  g_auto (GStrv) parts     = g_strsplit (argument, "=", 2);
  const OracleParam *param = NULL;
  gchar             *value = NULL;

  if (g_strv_length (parts) == 2)
    {
      param = find_param (result->filter->params, parts[0]);
      param = param ? param : find_param (common_params, parts[0]);
      value = param ? parse_value (param, parts[1]) : NULL;
    }

  if (! value)
    {
      g_set_error (error, ORACLE_ERROR, ORACLE_ERROR_USAGE, "%s does not take '%s'",
                   result->filter->name, argument);
      return FALSE;
    }

  g_hash_table_insert (result->arguments, (gpointer) param->name, value);
  return TRUE;
}

static void
expect_source_row (gint y, gpointer data)
{
  OracleResult      *result = data;
  const OracleImage *source = &result->source;

  for (gint x = 0; x < source->width; x++)
    for (gint c = 0; c < source->format.channels; c++)
      oracle_expect (result, oracle_pixel (result, x, y), c, oracle_image_sample (source, x, y, c),
                     0.0);
}

static gboolean
is_flat_and_finite (const OracleImage *image)
{
  for (gint c = 0; c < image->format.channels; c++)
    if (! isfinite (oracle_image_sample (image, 0, 0, c)))
      return FALSE;

  return oracle_image_is_flat (image);
}

static void
compute (OracleResult *result)
{
  const gsize n_samples = oracle_n_pixels (result) * result->source.format.channels;

  result->values     = g_new (gdouble, n_samples);
  result->tolerances = g_new (gfloat, n_samples);

  /* Whatever a filter says nothing of must stay exactly as it was. */
  oracle_for_each_line (result->source.height, expect_source_row, result);

  if (! (result->filter->keeps_flat_images && is_flat_and_finite (&result->source)))
    result->filter->compute (result);
}

OracleResult *
oracle_run (const gchar *filter_name, const gchar *const *arguments, const OracleImage *source,
            const GpufRect *region, GError **error)
{
  return oracle_run_guided (filter_name, arguments, source, NULL, region, error);
}

OracleResult *
oracle_run_guided (const gchar *filter_name, const gchar *const *arguments,
                   const OracleImage *source, const OracleImage *guide, const GpufRect *region,
                   GError **error)
{
  g_autoptr (OracleResult) result = g_new0 (OracleResult, 1);

  result->filter    = oracle_filter_find (filter_name);
  result->arguments = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  result->source    = *source;
  result->guide     = guide;
  result->near_tie  = ORACLE_NEAR_TIE;
  result->region    = region ? *region : (GpufRect){ 0, 0, source->width, source->height };

  if (! result->filter)
    {
      g_set_error (error, ORACLE_ERROR, ORACLE_ERROR_USAGE, "there is no oracle for '%s'",
                   filter_name);
      return NULL;
    }

  region = &result->region;
  if (region->x < 0 || region->y < 0 || region->width < 1 || region->height < 1 ||
      region->width > source->width - region->x || region->height > source->height - region->y)
    {
      g_set_error (error, ORACLE_ERROR, ORACLE_ERROR_USAGE, "the region is not inside the image");
      return NULL;
    }

  add_defaults (result->arguments, result->filter->params);
  add_defaults (result->arguments, common_params);

  for (; arguments && *arguments; arguments++)
    if (! add_argument (result, *arguments, error))
      return NULL;

  result->border = oracle_is (result, "border", "mirror") ? GPUF_BORDER_MIRROR
                   : oracle_is (result, "border", "wrap") ? GPUF_BORDER_WRAP
                                                          : GPUF_BORDER_CLAMP;
  if (result->filter->compute)
    compute (result);

  return g_steal_pointer (&result);
}

void
oracle_result_free (OracleResult *result)
{
  g_hash_table_unref (result->arguments);
  g_free (result->values);
  g_free (result->tolerances);
  g_free (result);
}

const gchar *
oracle_text (const OracleResult *result, const gchar *name)
{
  const gchar *text = g_hash_table_lookup (result->arguments, name);

  g_assert (text != NULL);
  return text;
}

gdouble
oracle_number (const OracleResult *result, const gchar *name)
{
  return g_ascii_strtod (oracle_text (result, name), NULL);
}

gboolean
oracle_is (const OracleResult *result, const gchar *name, const gchar *nick)
{
  return g_str_equal (oracle_text (result, name), nick);
}

gdouble
oracle_levels (const OracleResult *result, const gchar *name)
{
  return oracle_number (result, name) * (oracle_white (result->source.format.type) / 255.0);
}

gdouble
oracle_doubt (gdouble magnitude)
{
  return 1e-4 * magnitude;
}

gdouble
oracle_tolerance (const OracleResult *result, gdouble magnitude, gdouble gain)
{
  if (result->source.format.type == GPUF_TYPE_U8)
    return 1.0;

  return oracle_doubt (magnitude) * MAX (gain, 1.0);
}

void
oracle_expect (OracleResult *result, gsize pixel, gint channel, gdouble value, gdouble tolerance)
{
  const gsize sample = pixel * result->source.format.channels + channel;

  result->values[sample]     = value;
  result->tolerances[sample] = (gfloat) tolerance;
}

void
oracle_expect_white (OracleResult *result, gsize pixel, gboolean white, gboolean in_doubt)
{
  for (gint c = 0; c < oracle_image_colors (&result->source); c++)
    oracle_expect (result, pixel, c, white ? oracle_white (result->source.format.type) : 0.0,
                   in_doubt ? INFINITY : 0.0);
}
