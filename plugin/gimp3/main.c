/* The plug-in for GIMP 3: one procedure for each filter. */

#include <glib/gi18n-lib.h>

#include "common/words.h"
#include "plugin/apply.h"
#include "plugin/exchange.h"
#include "plugin/gimp3/arguments.h"
#include "plugin/gimp3/dialog.h"
#include "plugin/gimp3/effect.h"
#include "plugin/gimp3/enable-effects.h"
#include "plugin/gimp3/rasterize.h"
#include "plugin/guide.h"
#include "plugin/help.h"
#include "plugin/procedure.h"

#define GPUF_TYPE_PLUG_IN (gpuf_plug_in_get_type ())
G_DECLARE_FINAL_TYPE (GpufPlugIn, gpuf_plug_in, GPUF, PLUG_IN, GimpPlugIn)

struct _GpufPlugIn
{
  GimpPlugIn parent_instance;
  gboolean   registering; /* GIMP started it to ask for its procedures, not to run one */
};

G_DEFINE_TYPE (GpufPlugIn, gpuf_plug_in, GIMP_TYPE_PLUG_IN)

static GpufTarget
make_target (GimpImage *image, GimpDrawable **drawables)
{
  return (GpufTarget){ image, drawables,
                       drawables ? gimp_core_object_array_get_length ((GObject **) drawables) : 0 };
}

static GimpValueArray *
run_exchange (GimpProcedure *procedure, GimpRunMode run_mode, GimpImage *image,
              GimpDrawable **drawables, GimpProcedureConfig *config, gpointer data G_GNUC_UNUSED)
{
  const GpufTarget  target = make_target (image, drawables);
  g_autofree gchar *path   = NULL;
  GError           *error  = NULL;

  gpuf_init_gegl (run_mode);
  g_object_get (config, "path", &path, NULL);
  gpuf_exchange_run (gimp_procedure_get_name (procedure), &target, path, &error);

  return gimp_procedure_new_return_values (procedure, gpuf_status_from_error (error), error);
}

static GimpProcedure *
create_exchange (GimpPlugIn *plug_in, const gchar *name)
{
  GimpProcedure *procedure =
      gimp_image_procedure_new (plug_in, name, GIMP_PDB_PROC_TYPE_PLUGIN, run_exchange, NULL, NULL);

  gimp_procedure_set_image_types (procedure, GPUF_IMAGE_TYPES);
  gimp_procedure_set_documentation (procedure, GPUF_EXCHANGE_BLURB, GPUF_EXCHANGE_BLURB, NULL);
  gimp_procedure_set_attribution (procedure, GPUF_AUTHORS, GPUF_AUTHORS, GPUF_YEAR);
  gimp_procedure_add_string_argument (procedure, "path", "Path", "The file", "", G_PARAM_READWRITE);

  return procedure;
}

static gboolean
cancel (GError **error)
{
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _ ("Cancelled"));
  return FALSE;
}

/* From the menu, or by Repeat. */
static gboolean
run_for_user (GimpRunMode run_mode, GimpProcedureConfig *config, const GpufTarget *target,
              GpufSettings *settings, GStringChunk *paths, GError **error)
{
  const gboolean has_dialog  = run_mode == GIMP_RUN_INTERACTIVE;
  gboolean       adds_effect = FALSE;

  if (! gpuf_target_check (target, settings->filter, error))
    return FALSE;

  gpuf_guide_recall (target->image, settings, run_mode);
  if (has_dialog && ! gpuf_dialog_run (config, target, settings, paths, &adds_effect))
    return cancel (error);

  if (has_dialog ? adds_effect : gpuf_dialog_wants_effect (config, target, settings))
    return gpuf_effect_add (target, settings, error);

  /* Without a window there is nobody to ask. */
  if (! has_dialog && gimp_default_display () &&
      ! gpuf_may_rasterize (target, settings->filter, NULL))
    return cancel (error);

  return gpuf_apply (target, settings, error);
}

static GimpValueArray *
run (GimpProcedure *procedure, GimpRunMode run_mode, GimpImage *image, GimpDrawable **drawables,
     GimpProcedureConfig *config, gpointer data G_GNUC_UNUSED)
{
  const GpufFilter *filter = gpuf_procedure_find_filter (gimp_procedure_get_name (procedure));
  const GpufTarget  target = make_target (image, drawables);

  g_autoptr (GStringChunk) paths = g_string_chunk_new (256);
  GError           *error        = NULL;
  GpufSettings      settings;
  GimpPDBStatusType status;

  gpuf_init_gegl (run_mode);
  gimp_plug_in_set_pdb_error_handler (gimp_procedure_get_plug_in (procedure),
                                      GIMP_PDB_ERROR_HANDLER_PLUGIN);
  gpuf_settings_init (&settings, filter);

  if (gpuf_arguments_read (config, &settings, paths, &error))
    {
      if (run_mode == GIMP_RUN_NONINTERACTIVE)
        gpuf_apply (&target, &settings, &error);
      else if (run_for_user (run_mode, config, &target, &settings, paths, &error) &&
               run_mode == GIMP_RUN_INTERACTIVE)
        gpuf_guide_remember (image, &settings);
    }

  status = gpuf_status_from_error (error);
  if (status == GIMP_PDB_CANCEL)
    g_clear_error (&error);

  return gimp_procedure_new_return_values (procedure, status, error);
}

static GList *
query_procedures (GimpPlugIn *plug_in)
{
  GList *names = NULL;

  GPUF_PLUG_IN (plug_in)->registering = TRUE;
  gpuf_help_register ();

  for (gsize i = 0; gpuf_filters[i]; i++)
    names = g_list_append (names, gpuf_procedure_name (gpuf_filters[i]));

  if (gpuf_enable_effects_is_offered ())
    names = g_list_append (names, g_strdup (GPUF_ENABLE_EFFECTS_PROCEDURE));

  names = g_list_append (names, g_strdup (GPUF_EXPORT_LAYER_PROCEDURE));

  return g_list_append (names, g_strdup (GPUF_IMPORT_LAYER_PROCEDURE));
}

static GimpProcedure *
create_procedure (GimpPlugIn *plug_in, const gchar *name)
{
  const GpufFilter *filter  = gpuf_procedure_find_filter (name);
  g_autofree gchar *menu    = g_strconcat (GPUF_MENU_PARENT "/", _ (GPUF_MENU_NAME), NULL);
  g_autofree gchar *submenu = NULL;
  g_autofree gchar *tooltip = NULL;
  GimpProcedure    *procedure;

  if (g_str_equal (name, GPUF_ENABLE_EFFECTS_PROCEDURE))
    return gpuf_enable_effects_create_procedure (plug_in, menu);

  if (! filter)
    return gpuf_is_exchange_procedure (name) ? create_exchange (plug_in, name) : NULL;

  procedure = gimp_image_procedure_new (plug_in, name, GIMP_PDB_PROC_TYPE_PLUGIN, run, NULL, NULL);
  submenu   = g_strjoin ("/", menu, _ (gpuf_task_get_label (filter->task)), NULL);
  tooltip   = gpuf_filter_get_tooltip (filter);

  gimp_procedure_set_image_types (procedure, GPUF_IMAGE_TYPES);
  gimp_procedure_set_sensitivity_mask (
      procedure, GIMP_PROCEDURE_SENSITIVE_DRAWABLE |
                     (filter->writes_files ? 0 : GIMP_PROCEDURE_SENSITIVE_DRAWABLES));
  gimp_procedure_set_menu_label (procedure, _ (filter->menu_label));
  gimp_procedure_add_menu_path (procedure, submenu);
  gimp_procedure_set_documentation (procedure, tooltip, _ (filter->help), name);
  gimp_procedure_set_attribution (procedure, GPUF_AUTHORS, GPUF_AUTHORS, GPUF_YEAR);

  gpuf_arguments_add (procedure, filter,
                      GPUF_PLUG_IN (plug_in)->registering ? GPUF_ARGUMENTS_FOR_CALLERS
                                                          : GPUF_ARGUMENTS_STRICT);
  gpuf_dialog_add_options (procedure);

  return procedure;
}

/* GIMP's default folder is the right one, but it complains where that is missing. */
static gboolean
set_i18n (GimpPlugIn *plug_in G_GNUC_UNUSED, const gchar *procedure_name G_GNUC_UNUSED,
          gchar **domain, gchar **folder G_GNUC_UNUSED)
{
  g_autofree gchar *found = gpuf_find_locale_folder ();

  if (found)
    *domain = g_strdup (GETTEXT_PACKAGE);

  return found != NULL;
}

static void
gpuf_plug_in_class_init (GpufPlugInClass *klass)
{
  GimpPlugInClass *plug_in_class = GIMP_PLUG_IN_CLASS (klass);

  plug_in_class->query_procedures = query_procedures;
  plug_in_class->create_procedure = create_procedure;
  plug_in_class->set_i18n         = set_i18n;
}

static void
gpuf_plug_in_init (GpufPlugIn *plug_in G_GNUC_UNUSED)
{
}

GIMP_MAIN (GPUF_TYPE_PLUG_IN)
