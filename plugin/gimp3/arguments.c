#include "plugin/gimp3/arguments.h"

#include <glib/gi18n-lib.h>

#include "gpu/include/gpuf.h"
#include "common/guide-id.h"

static const gchar *
default_nick (const GpufParam *param)
{
  return param->choices[(gsize) param->default_value].nick;
}

static void
add_choice (GimpProcedure *procedure, const GpufParam *param)
{
  GimpChoice *choice = gimp_choice_new ();

  for (gint i = 0; param->choices[i].nick; i++)
    gimp_choice_add (choice, param->choices[i].nick, i, _ (param->choices[i].label), NULL);

  gimp_procedure_add_choice_argument (procedure, param->name, _ (param->label), _ (param->tooltip),
                                      choice, default_nick (param), G_PARAM_READWRITE);
}

static void
add_choice_as_string (GimpProcedure *procedure, const GpufParam *param)
{
  g_autoptr (GString) blurb = g_string_new (_ (param->tooltip));

  for (gsize i = 0; param->choices[i].nick; i++)
    g_string_append_printf (blurb, "%s\"%s\"", i == 0 ? " { " : ", ", param->choices[i].nick);
  g_string_append (blurb, " }");

  gimp_procedure_add_string_argument (procedure, param->name, _ (param->label), blurb->str,
                                      default_nick (param), G_PARAM_READWRITE);
}

static void
add_argument (GimpProcedure *procedure, const GpufParam *param, gboolean strict)
{
  const gchar *label   = _ (param->label);
  const gchar *tooltip = _ (param->tooltip);

  switch (param->type)
    {
    case GPUF_PARAM_INT:
      gimp_procedure_add_int_argument (procedure, param->name, label, tooltip,
                                       (gint) param->minimum, (gint) param->maximum,
                                       (gint) param->default_value, G_PARAM_READWRITE);
      break;

    case GPUF_PARAM_DOUBLE:
      gimp_procedure_add_double_argument (procedure, param->name, label, tooltip, param->minimum,
                                          param->maximum, param->default_value, G_PARAM_READWRITE);
      break;

    case GPUF_PARAM_BOOLEAN:
      gimp_procedure_add_boolean_argument (procedure, param->name, label, tooltip,
                                           param->default_value != 0.0, G_PARAM_READWRITE);
      break;

    case GPUF_PARAM_CHOICE:
      (strict ? add_choice : add_choice_as_string) (procedure, param);
      break;

    case GPUF_PARAM_FILE:
      gimp_procedure_add_file_argument (procedure, param->name, label, tooltip,
                                        strict ? GIMP_FILE_CHOOSER_ACTION_SAVE
                                               : GIMP_FILE_CHOOSER_ACTION_ANY,
                                        TRUE, NULL, G_PARAM_READWRITE);
      break;

    case GPUF_PARAM_GUIDE:
      gimp_procedure_add_drawable_argument (procedure, param->name, label, tooltip, TRUE,
                                            G_PARAM_READWRITE);
      break;
    }
}

/* A filter's own late parameters are newer than the common ones, so they go last. */
void
gpuf_arguments_add (GimpProcedure *procedure, const GpufFilter *filter, GpufArgumentsKind kind)
{
  for (gint last = FALSE; last <= TRUE; last++)
    for (guint i = 0; i < gpuf_filter_get_n_params (filter); i++)
      {
        const GpufParam *param = gpuf_filter_get_param (filter, i);

        if ((param->is_late && i < filter->n_own_params) == last)
          add_argument (procedure, param, kind == GPUF_ARGUMENTS_STRICT);
      }
}

static gboolean
read_path (GimpProcedureConfig *config, const GpufParam *param, GpufValue *value,
           GStringChunk *paths, GError **error)
{
  g_autoptr (GFile) file = NULL;
  g_autofree gchar *uri  = NULL;
  g_autofree gchar *path = NULL;

  g_object_get (config, param->name, &file, NULL);
  value->path = NULL;

  /* Script-Fu turns "" into a file with an empty address. */
  uri = file ? g_file_get_uri (file) : NULL;
  if (! uri || uri[0] == '\0')
    return TRUE;

  path = g_file_get_path (file);
  if (! path)
    {
      g_set_error (error, GPUF_ERROR, GPUF_ERROR_INVALID,
                   _ ("“%s” is not a local file. Choose a file on this computer."), uri);
      return FALSE;
    }

  value->path = g_string_chunk_insert (paths, path);

  return TRUE;
}

static gint
read_drawable_id (GimpProcedureConfig *config, const GpufParam *param)
{
  g_autoptr (GimpItem) item = NULL;

  g_object_get (config, param->name, &item, NULL);
  return item ? gimp_item_get_id (item) : GPUF_NO_GUIDE;
}

gboolean
gpuf_arguments_read (GimpProcedureConfig *config, GpufSettings *settings, GStringChunk *paths,
                     GError **error)
{
  for (guint i = 0; i < gpuf_filter_get_n_params (settings->filter); i++)
    {
      const GpufParam *param = gpuf_filter_get_param (settings->filter, i);
      GpufValue       *value = &settings->values[i];
      gint             whole;

      switch (param->type)
        {
        case GPUF_PARAM_INT:
        case GPUF_PARAM_BOOLEAN:
          g_object_get (config, param->name, &whole, NULL);
          value->number = whole;
          break;

        case GPUF_PARAM_DOUBLE:
          g_object_get (config, param->name, &value->number, NULL);
          break;

        case GPUF_PARAM_CHOICE:
          value->number = gimp_procedure_config_get_choice_id (config, param->name);
          break;

        case GPUF_PARAM_FILE:
          if (! read_path (config, param, value, paths, error))
            return FALSE;
          break;

        case GPUF_PARAM_GUIDE:
          value->number = read_drawable_id (config, param);
          break;
        }
    }

  return TRUE;
}

static void
write_value (GimpProcedureConfig *config, const GpufParam *param, const GpufValue *value)
{
  g_autoptr (GFile) file = NULL;

  switch (param->type)
    {
    case GPUF_PARAM_INT:
    case GPUF_PARAM_BOOLEAN:
      g_object_set (config, param->name, (gint) value->number, NULL);
      break;

    case GPUF_PARAM_DOUBLE:
      g_object_set (config, param->name, value->number, NULL);
      break;

    case GPUF_PARAM_CHOICE:
      g_object_set (config, param->name, param->choices[(gsize) value->number].nick, NULL);
      break;

    case GPUF_PARAM_FILE:
      file = value->path ? g_file_new_for_path (value->path) : NULL;
      g_object_set (config, param->name, file, NULL);
      break;

    case GPUF_PARAM_GUIDE:
      g_object_set (config, param->name, gimp_drawable_get_by_id ((gint) value->number), NULL);
      break;
    }
}

void
gpuf_arguments_write (GimpProcedureConfig *config, const GpufSettings *settings)
{
  for (guint i = 0; i < gpuf_filter_get_n_params (settings->filter); i++)
    write_value (config, gpuf_filter_get_param (settings->filter, i), &settings->values[i]);
}
