#include "plugin/gimp2/arguments.h"

#include <glib/gi18n-lib.h>

#include "gpu/include/gpuf.h"
#include "plugin/procedure.h"

/* Each parameter's number and path. */
#define LAST_VALUES_TYPE "a(day)"

static GimpPDBArgType
argument_type (const GpufParam *param)
{
  if (param->type == GPUF_PARAM_FILE)
    return GIMP_PDB_STRING;
  if (param->type == GPUF_PARAM_GUIDE)
    return GIMP_PDB_DRAWABLE;

  return param->type == GPUF_PARAM_DOUBLE ? GIMP_PDB_FLOAT : GIMP_PDB_INT32;
}

static void
append_number (GString *text, const gchar *before, gdouble number)
{
  gchar digits[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append (text, before);
  g_string_append (text, g_ascii_formatd (digits, sizeof digits, "%g", number));
}

/* GIMP 2.10 knows no ranges, choices or defaults, so the description gives them. */
static gchar *
describe (const GpufParam *param, GStringChunk *texts)
{
  g_autoptr (GString) text = g_string_new (param->tooltip);

  switch (param->type)
    {
    case GPUF_PARAM_INT:
    case GPUF_PARAM_DOUBLE:
      append_number (text, " (", param->minimum);
      append_number (text, " to ", param->maximum);
      append_number (text, ", default ", param->default_value);
      g_string_append_c (text, ')');
      break;

    case GPUF_PARAM_BOOLEAN:
      g_string_append_printf (text, " (TRUE or FALSE, default %s)",
                              param->default_value != 0.0 ? "TRUE" : "FALSE");
      break;

    case GPUF_PARAM_CHOICE:
      for (gint i = 0; param->choices[i].nick; i++)
        g_string_append_printf (text, "%s%s (%d)", i == 0 ? " { " : ", ", param->choices[i].nick,
                                i);
      g_string_append (text, " }");
      break;

    case GPUF_PARAM_FILE:
      g_string_append (text, " (\"\" for none)");
      break;

    case GPUF_PARAM_GUIDE:
      g_string_append (text, " (-1 for none)");
      break;
    }

  return g_string_chunk_insert (texts, text->str);
}

GArray *
gpuf_arguments_define (const GpufFilter *filter, GStringChunk *texts)
{
  static const GimpParamDef standard[GPUF_N_STANDARD_ARGUMENTS] = {
    { GIMP_PDB_INT32, "run-mode",
      "The run mode { RUN-INTERACTIVE (0), RUN-NONINTERACTIVE (1), RUN-WITH-LAST-VALS (2) }" },
    { GIMP_PDB_IMAGE, "image", "The input image" },
    { GIMP_PDB_DRAWABLE, "drawable", "The input drawable" },
  };

  GArray *definitions = g_array_new (FALSE, FALSE, sizeof (GimpParamDef));

  g_array_append_vals (definitions, standard, G_N_ELEMENTS (standard));

  for (guint i = 0; i < gpuf_filter_get_n_params (filter); i++)
    {
      const GpufParam   *param      = gpuf_filter_get_param (filter, i);
      const GimpParamDef definition = { argument_type (param),
                                        g_string_chunk_insert (texts, param->name),
                                        describe (param, texts) };

      if (! param->is_late)
        g_array_append_val (definitions, definition);
    }

  return definitions;
}

gboolean
gpuf_arguments_read (const GimpParam *arguments, gint n_arguments, GpufSettings *settings,
                     GError **error)
{
  const guint      n_params = gpuf_filter_get_n_params (settings->filter);
  const GimpParam *argument = &arguments[GPUF_N_STANDARD_ARGUMENTS];
  gint             n_wanted = GPUF_N_STANDARD_ARGUMENTS;

  for (guint i = 0; i < n_params; i++)
    n_wanted += ! gpuf_filter_get_param (settings->filter, i)->is_late;

  if (n_arguments != n_wanted)
    {
      g_set_error (error, GPUF_ERROR, GPUF_ERROR_INVALID,
                   _ ("The procedure takes %d arguments, not %d."), n_wanted, n_arguments);
      return FALSE;
    }

  for (guint i = 0; i < n_params; i++)
    {
      GpufValue *value = &settings->values[i];

      if (gpuf_filter_get_param (settings->filter, i)->is_late)
        continue;

      if (argument->type == GIMP_PDB_STRING)
        value->path = argument->data.d_string;
      else if (argument->type == GIMP_PDB_FLOAT)
        value->number = argument->data.d_float;
      else if (argument->type == GIMP_PDB_DRAWABLE)
        value->number = argument->data.d_drawable;
      else
        value->number = argument->data.d_int32;
      argument++;
    }

  return TRUE;
}

void
gpuf_last_values_save (const GpufSettings *settings)
{
  g_autofree gchar *key       = gpuf_procedure_name (settings->filter);
  g_autoptr (GVariant) values = NULL;
  GVariantBuilder builder;

  g_variant_builder_init (&builder, G_VARIANT_TYPE (LAST_VALUES_TYPE));

  for (guint i = 0; i < gpuf_filter_get_n_params (settings->filter); i++)
    {
      const GpufValue *value = &settings->values[i];

      g_variant_builder_add (&builder, "(d^ay)", value->number, value->path ? value->path : "");
    }

  values = g_variant_ref_sink (g_variant_builder_end (&builder));
  gimp_set_data (key, g_variant_get_data (values), (guint32) g_variant_get_size (values));
}

void
gpuf_last_values_load (GpufSettings *settings, GStringChunk *paths)
{
  g_autofree gchar  *key      = gpuf_procedure_name (settings->filter);
  const gint         size     = gimp_get_data_size (key);
  g_autofree guint8 *bytes    = size > 0 ? g_malloc ((gsize) size) : NULL;
  g_autoptr (GVariant) values = NULL;

  if (! bytes || ! gimp_get_data (key, bytes))
    return;

  values = g_variant_ref_sink (g_variant_new_from_data (G_VARIANT_TYPE (LAST_VALUES_TYPE), bytes,
                                                        (gsize) size, FALSE, NULL, NULL));
  if (g_variant_n_children (values) != gpuf_filter_get_n_params (settings->filter))
    return;

  for (gsize i = 0; i < g_variant_n_children (values); i++)
    {
      g_autofree gchar *path = NULL;

      g_variant_get_child (values, i, "(d^ay)", &settings->values[i].number, &path);
      settings->values[i].path = g_string_chunk_insert (paths, path);
    }
}
