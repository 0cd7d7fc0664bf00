/* The plug-in for GIMP 2.10: one procedure for each filter. */

#include <glib/gi18n-lib.h>

#include "common/values.h"
#include "common/words.h"
#include "plugin/dialog.h"
#include "plugin/exchange.h"
#include "plugin/gimp2/arguments.h"
#include "plugin/gimp2/saved-settings.h"
#include "plugin/guide.h"
#include "plugin/help.h"
#include "plugin/procedure.h"
#include "ui/notes.h"

static const GimpParamDef apply_arguments[] = {
  { GIMP_PDB_INT32, "run-mode", "RUN-NONINTERACTIVE" },
  { GIMP_PDB_IMAGE, "image", "The input image" },
  { GIMP_PDB_DRAWABLE, "drawable", "The input drawable" },
  { GIMP_PDB_STRING, "filter", "Its name, such as \"median\"" },
  { GIMP_PDB_STRING, "settings", "Those that are not the defaults, as \"radius=2 opacity=50\"" },
  { GIMP_PDB_DRAWABLE, "guide", "The guide (-1 for none)" },
};

static void
install_exchange (const gchar *name)
{
  static const GimpParamDef arguments[] = { { GIMP_PDB_INT32, "run-mode", "RUN-NONINTERACTIVE" },
                                            { GIMP_PDB_IMAGE, "image", "The image" },
                                            { GIMP_PDB_DRAWABLE, "drawable", "The layer" },
                                            { GIMP_PDB_STRING, "path", "The file" } };

  gimp_install_procedure (name, GPUF_EXCHANGE_BLURB, GPUF_EXCHANGE_BLURB, GPUF_AUTHORS,
                          GPUF_AUTHORS, GPUF_YEAR, NULL, GPUF_IMAGE_TYPES, GIMP_PLUGIN,
                          G_N_ELEMENTS (arguments), 0, arguments, NULL);
}

static void
init_translations (void)
{
  g_autofree gchar *locale = gpuf_find_locale_folder ();

  if (locale)
    bindtextdomain (GETTEXT_PACKAGE, locale);

  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
}

static void
query (void)
{
  g_autoptr (GStringChunk) texts = g_string_chunk_new (1024);
  g_autofree gchar *locale       = gpuf_find_locale_folder ();
  g_autofree gchar *menu         = g_strconcat (GPUF_MENU_PARENT "/", GPUF_MENU_NAME, NULL);

  /* GIMP 2.10 translates the menu itself, but could not find a tooltip that is put together. */
  init_translations ();
  gpuf_help_register ();
  if (locale)
    gimp_plugin_domain_register (GETTEXT_PACKAGE, locale);

  gimp_plugin_menu_branch_register (GPUF_MENU_PARENT, GPUF_MENU_NAME);

  for (gsize i = 0; gpuf_filters[i]; i++)
    {
      const GpufFilter *filter     = gpuf_filters[i];
      g_autofree gchar *name       = gpuf_procedure_name (filter);
      g_autoptr (GArray) arguments = gpuf_arguments_define (filter, texts);
      const gchar      *task       = gpuf_task_get_label (filter->task);
      g_autofree gchar *submenu    = g_strjoin ("/", menu, task, NULL);
      g_autofree gchar *tooltip    = gpuf_filter_get_tooltip (filter);

      gimp_plugin_menu_branch_register (menu, task);
      gimp_install_procedure (name, tooltip, filter->help, GPUF_AUTHORS, GPUF_AUTHORS, GPUF_YEAR,
                              filter->menu_label, GPUF_IMAGE_TYPES, GIMP_PLUGIN,
                              (gint) arguments->len, 0, &g_array_index (arguments, GimpParamDef, 0),
                              NULL);
      gimp_plugin_menu_register (name, submenu);
    }

  gimp_install_procedure (GPUF_APPLY_PROCEDURE, "Run one of the GPU filters, with named settings",
                          "It takes every argument of a filter, opacity and blend-mode too.",
                          GPUF_AUTHORS, GPUF_AUTHORS, GPUF_YEAR, NULL, GPUF_IMAGE_TYPES,
                          GIMP_PLUGIN, G_N_ELEMENTS (apply_arguments), 0, apply_arguments, NULL);
  install_exchange (GPUF_EXPORT_LAYER_PROCEDURE);
  install_exchange (GPUF_IMPORT_LAYER_PROCEDURE);
}

static gboolean
run_dialog (const GpufTarget *target, GpufSettings *settings, GStringChunk *paths)
{
  g_autoptr (GError) error = NULL;
  GpufDialog   dialog      = { .target = target };
  GpufSettings saved;
  gboolean     confirmed;

  gpuf_settings_init (&saved, settings->filter);
  if (gpuf_saved_settings_load (&saved, paths, &error))
    dialog.saved = &saved;

  gpuf_dialog_open (&dialog, settings);
  if (error)
    gpuf_panel_add_option (dialog.panel, gpuf_note_new (error->message));

  confirmed = gpuf_dialog_wait (&dialog);
  gpuf_dialog_close (&dialog, settings, paths);

  return confirmed;
}

static gboolean
run_by_name (const GimpParam *arguments, GError **error)
{
  const GpufTarget  target = { arguments[1].data.d_image, &arguments[2].data.d_drawable, 1 };
  const gchar      *name   = arguments[3].data.d_string;
  const gchar      *text   = arguments[4].data.d_string;
  const GpufFilter *filter = gpuf_parse_filter (name ? name : "", error);
  GpufSettings      settings;

  if (! filter)
    return FALSE;

  gpuf_settings_init (&settings, filter);
  gpuf_settings_set_guide_id (&settings, arguments[5].data.d_drawable);

  return gpuf_parse_settings (&settings, text ? text : "", error) &&
         gpuf_apply (&target, &settings, error);
}

static gboolean
run_filter (const GpufFilter *filter, const GimpParam *arguments, gint n_arguments, GError **error)
{
  const GimpRunMode run_mode = (GimpRunMode) arguments[0].data.d_int32;
  const GpufTarget  target   = { arguments[1].data.d_image, &arguments[2].data.d_drawable, 1 };

  g_autoptr (GStringChunk) paths = g_string_chunk_new (256);
  GpufSettings settings;

  gpuf_settings_init (&settings, filter);

  if (run_mode == GIMP_RUN_NONINTERACTIVE)
    return gpuf_arguments_read (arguments, n_arguments, &settings, error) &&
           gpuf_apply (&target, &settings, error);

  if (! gpuf_target_check (&target, filter, error))
    return FALSE;

  gpuf_last_values_load (&settings, paths);
  gpuf_guide_recall (target.image, &settings, run_mode);

  if (run_mode == GIMP_RUN_INTERACTIVE && ! run_dialog (&target, &settings, paths))
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _ ("Cancelled"));
      return FALSE;
    }

  if (! gpuf_apply (&target, &settings, error))
    return FALSE;

  if (run_mode == GIMP_RUN_INTERACTIVE)
    {
      gpuf_last_values_save (&settings);
      gpuf_guide_remember (target.image, &settings);
    }

  gimp_displays_flush ();

  return TRUE;
}

static void
run (const gchar *name, gint n_arguments, const GimpParam *arguments, gint *n_results,
     GimpParam **results)
{
  /* libgimp sends these after this returns. */
  static GimpParam values[2];
  static GError   *error;

  const GpufFilter *filter = gpuf_procedure_find_filter (name);

  init_translations ();
  gpuf_init_gegl (n_arguments > 0 ? (GimpRunMode) arguments[0].data.d_int32
                                  : GIMP_RUN_NONINTERACTIVE);
  gimp_plugin_enable_precision ();
  gimp_plugin_set_pdb_error_handler (GIMP_PDB_ERROR_HANDLER_PLUGIN);

  if (filter && n_arguments >= GPUF_N_STANDARD_ARGUMENTS)
    run_filter (filter, arguments, n_arguments, &error);
  else if (g_str_equal (name, GPUF_APPLY_PROCEDURE) &&
           n_arguments == G_N_ELEMENTS (apply_arguments))
    run_by_name (arguments, &error);
  else if (gpuf_is_exchange_procedure (name) && n_arguments > GPUF_N_STANDARD_ARGUMENTS)
    gpuf_exchange_run (name,
                       &(GpufTarget){ arguments[1].data.d_image, &arguments[2].data.d_drawable, 1 },
                       arguments[3].data.d_string, &error);
  else
    g_set_error (&error, GPUF_ERROR, GPUF_ERROR_INVALID,
                 _ ("“%s” needs a run mode, an image and a drawable."), name);

  values[0] = (GimpParam){ GIMP_PDB_STATUS, { .d_status = gpuf_status_from_error (error) } };
  values[1] = (GimpParam){ GIMP_PDB_STRING, { .d_string = error ? error->message : NULL } };

  *n_results = error ? 2 : 1;
  *results   = values;
}

const GimpPlugInInfo PLUG_IN_INFO = { .query_proc = query, .run_proc = run };

MAIN ()
