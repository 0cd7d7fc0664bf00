/* Whether the plug-in and the operations are where a GIMP looks, and load there. */

#include <glib/gi18n-lib.h>
#include <gmodule.h>

#include "cli/doctor/doctor.h"
#include "cli/gimp/messages.h"
#include "cli/output.h"
#include "cli/gimp/sandbox.h"
#include "cli/gimp/script.h"
#include "cli/gimp/session.h"
#include "common/layer-file.h"
#include "common/operation-name.h"

#ifdef G_OS_WIN32
#define PLUG_IN_FILE "gpu-filters.exe"
#define IS_WINDOWS   TRUE
#else
#define PLUG_IN_FILE "gpu-filters"
#define IS_WINDOWS   FALSE
#endif
#define MODULE_FILE "gpu-filters." G_MODULE_SUFFIX

/* Each key is an event, or one of the patterns' names below; its value is the first text heard. */
typedef GHashTable Answers;

static void
remember (Answers *answers, const gchar *key, gchar *text)
{
  if (text && ! g_hash_table_contains (answers, key))
    g_hash_table_insert (answers, g_strdup (key), text);
  else
    g_free (text);
}

static void
hear (const gchar *event, const gchar *text, gpointer data)
{
  if (event)
    remember (data, event, g_strdup (text));
  else if (strstr (text, "gpu-filters"))
    {
      remember (data, "module", gpuf_match ("calling init: (.*/gpu-filters\\.so)$", text));
      remember (data, "module-error", gpuf_match ("gpu-filters\\.\\w+' load error: (.*)", text));
      remember (data, "plug-in-error",
                gpuf_match ("/gpu-filters: ((error while|symbol lookup|.*not found).*)", text));
    }
}

static void
add_run (GString *script, const GpufGimp *gimp, const gchar *event, GpufDevice device)
{
  GpufSettings settings;

  gpuf_settings_init (&settings, gpuf_filter_find ("box-blur"));
  gpuf_settings_set (&settings, gpuf_device_param.name, device);

  g_string_append_printf (script, "(check-run \"%s\" (lambda (image layer)", event);
  gpuf_script_add_call (script, &settings, gimp->is_3);
  g_string_append (script, "))\n");
}

static gboolean
is_flatpak (const GpufGimp *gimp)
{
  return gimp->kind == GPUF_GIMP_FLATPAK || gpuf_flatpak_is_around ();
}

static gchar *
write_script (const GpufGimp *gimp, gboolean try_gpu)
{
  GString *script = g_string_new ("(tell \"profile\" gimp-directory)\n"
                                  "(tell \"system\" gimp-plug-in-directory)\n"
                                  "(tell \"path\" (car (gimp-gimprc-query \"plug-in-path\")))\n");

  if (is_flatpak (gimp))
    g_string_append (script,
                     "(if (file-exists? \"" GPUF_EXTENSION_PLUG_IN "\") (tell \"extension\"))\n");

  for (const GpufFilter *const *filter = gpuf_filters; *filter; filter++)
    {
      g_autofree gchar *operation = gpuf_operation_name (*filter);

      g_string_append_printf (script, "(check-procedure \"plug-in-gpu-%s\")\n", (*filter)->name);
      if (gimp->is_3 && gpuf_filter_has_operation (*filter))
        g_string_append_printf (script, "(check-operation \"%s\")\n", operation);
    }

  g_string_append (script, "(check-procedure \"" GPUF_EXPORT_LAYER_PROCEDURE "\")\n");
  add_run (script, gimp, "on-cpu", GPUF_DEVICE_CPU);
  if (try_gpu)
    add_run (script, gimp, "on-gpu", GPUF_DEVICE_GPU);

  g_string_append (script, "(tell \"finished\")\n");

  return g_string_free (script, FALSE);
}

static const gchar *
get (Answers *answers, const gchar *key)
{
  return g_hash_table_lookup (answers, key);
}

/* The copy that GIMP meets first on its path, or NULL. */
static gchar *
find_plug_in (const GpufGimp *gimp, Answers *answers)
{
  g_auto (GStrv) folders = g_strsplit (get (answers, "path"), G_SEARCHPATH_SEPARATOR_S, -1);

  for (gsize i = 0; folders[i]; i++)
    {
      const gchar      *end  = strchr (folders[i], '}');
      const gchar      *base = g_str_has_prefix (folders[i], "${gimp_dir}") ? "profile" : "system";
      g_autofree gchar *named =
          g_build_filename (end ? get (answers, base) : "", end ? end + 1 : folders[i],
                            "gpu-filters", PLUG_IN_FILE, NULL);
      g_autofree gchar *path =
          gimp->kind == GPUF_GIMP_FLATPAK ? gpuf_flatpak_locate (named) : g_strdup (named);

      if (get (answers, "extension") && g_str_has_suffix (folders[i], GPUF_EXTENSIONS_FOLDER))
        return g_strdup (GPUF_EXTENSION_PLUG_IN);
      if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer (&path);
    }

  return NULL;
}

static gboolean
file_mentions (const gchar *path, const gchar *text)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, NULL);
  g_autoptr (GRegex) pattern   = g_regex_new (text, G_REGEX_RAW, 0, NULL);

  return file && g_mapped_file_get_length (file) > 0 &&
         g_regex_match_full (pattern, g_mapped_file_get_contents (file),
                             (gssize) g_mapped_file_get_length (file), 0, 0, NULL, NULL);
}

/* The faults that only a Flatpak, an AppImage or a Snap has. */
static gboolean
check_plug_in_fits_bundle (const GpufGimp *gimp, Answers *answers, const gchar *path,
                           GError **error)
{
  const gchar *complaint = get (answers, "plug-in-error");

  if (is_flatpak (gimp) && (! path || g_str_equal (path, GPUF_EXTENSION_PLUG_IN)))
    return gpuf_refuse (error,
                        _ ("GIMP lacks %s. Install the newest extension %s with flatpak, or run "
                           "the archive's installer with --gimp flatpak."),
                        get (answers, "no-procedure"), GPUF_EXTENSION_ID);

  if (gimp->kind == GPUF_GIMP_SNAP && (! path || ! g_file_test (path, G_FILE_TEST_IS_SYMLINK)))
    return gpuf_refuse (error, "%s",
                        _ ("It is not in the Snap's own folder, the only one that it may run from. "
                           "Run the archive's installer with --gimp snap."));

  if (gimp->kind == GPUF_GIMP_APPIMAGE && path && complaint)
    return gpuf_refuse (error,
                        _ ("%s does not load (%s). In an AppImage a plug-in needs a system as new "
                           "as Debian 13, and before GIMP 3.2 also the system's libgimp 3. Use "
                           "GIMP's Flatpak instead."),
                        path, complaint);

  return TRUE;
}

static gboolean
check_plug_in_loads (const GpufGimp *gimp, Answers *answers, const gchar *path, GError **error)
{
  g_autofree gchar *folder = g_build_filename (get (answers, "profile"), "plug-ins", NULL);

  if (! get (answers, "no-procedure"))
    return TRUE;

  if (! check_plug_in_fits_bundle (gimp, answers, path, error))
    return FALSE;

  if (! path && IS_WINDOWS)
    return gpuf_refuse (error,
                        _ ("It is not in %s. Run the installer again, see that this folder is "
                           "listed in GIMP's Edit > Preferences > Folders > Plug-ins, and look in "
                           "your antivirus program's quarantine."),
                        folder);

  if (! path)
    return gpuf_refuse (error,
                        _ ("It is not in %s. Run tools/quickstart or the archive's installer "
                           "again, and see that this folder is listed in GIMP's Edit > Preferences "
                           "> Folders > Plug-ins."),
                        folder);

  if (! g_file_test (path, G_FILE_TEST_IS_EXECUTABLE))
    return gpuf_refuse (error, _ ("%s is not executable. Run chmod +x on it."), path);

  if (file_mentions (path, gimp->is_3 ? "libgimp-2\\.0" : "libgimp-3\\.0"))
    return gpuf_refuse (error, _ ("%s was built for GIMP %s. Install a build for this GIMP."), path,
                        gimp->is_3 ? "2.10" : "3");

  if (get (answers, "plug-in-error"))
    return gpuf_refuse (error, _ ("%s does not load (%s). Install a build made for this system."),
                        path, get (answers, "plug-in-error"));

  /* Windows tells nobody why a program did not start. */
  if (IS_WINDOWS)
    return gpuf_refuse (error,
                        _ ("%s does not provide %s. Run the installer again. It needs GIMP 3 for "
                           "64-bit Intel or AMD processors, and an antivirus program or Smart App "
                           "Control may block it."),
                        path, get (answers, "no-procedure"));

  return gpuf_refuse (error, _ ("%s does not provide %s. Install GPU Filters again."), path,
                      get (answers, "no-procedure"));
}

static void
check_plug_in (const GpufGimp *gimp, Answers *answers)
{
  g_autofree gchar *path   = find_plug_in (gimp, answers);
  g_autofree gchar *on_cpu = gpuf_message_get_cause (get (answers, "on-cpu"));
  g_autofree gchar *on_gpu =
      gpuf_message_get_cause (get (answers, "on-gpu") ? get (answers, "on-gpu") : "");
  g_autoptr (GError) error = NULL;

  if (! check_plug_in_loads (gimp, answers, path, &error))
    gpuf_doctor_report (GPUF_FINDING_PROBLEM, _ ("Plug-in"), "%s", error->message);
  else if (*on_cpu)
    gpuf_doctor_report (GPUF_FINDING_PROBLEM, _ ("Plug-in"),
                        _ ("It fails to run (%s). Install GPU Filters again."), on_cpu);
  else if (*on_gpu && ! gpuf_gimp_is_sandboxed (gimp))
    gpuf_doctor_report (GPUF_FINDING_PROBLEM, _ ("Plug-in"),
                        _ ("Inside this GIMP it cannot use the GPU. %s"), on_gpu);
  else
    gpuf_doctor_report (GPUF_FINDING_OK, _ ("Plug-in"), _ ("%s loads and runs."),
                        path ? path : PLUG_IN_FILE);

  if (gpuf_gimp_is_sandboxed (gimp) && ! error && ! *on_cpu)
    gpuf_doctor_report_sandboxed_gpu (on_gpu);
}

static void
check_operations (const GpufGimp *gimp, Answers *answers)
{
  g_autofree gchar *folder = gpuf_gimp_get_operations_folder (gimp);
  g_autofree gchar *path   = g_build_filename (folder, MODULE_FILE, NULL);
  const gchar      *topic  = _ ("Operations");
  const gchar      *loaded = get (answers, "module");

  /* No loader's trace names it there. */
  if (IS_WINDOWS && ! g_getenv ("GEGL_PATH") && g_file_test (path, G_FILE_TEST_EXISTS))
    loaded = path;

  if (gimp->is_3 ? ! get (answers, "no-operation") : loaded != NULL)
    gpuf_doctor_report (GPUF_FINDING_OK, topic, _ ("%s loads."), loaded ? loaded : MODULE_FILE);
  else if (get (answers, "module-error"))
    gpuf_doctor_report (GPUF_FINDING_PROBLEM, topic,
                        _ ("%s does not load (%s). Install a build made for this system."), path,
                        get (answers, "module-error"));
  else if (loaded)
    gpuf_doctor_report (GPUF_FINDING_PROBLEM, topic,
                        _ ("%s does not provide %s. Install GPU Filters again."), loaded,
                        get (answers, "no-operation"));
  else if (get (answers, "extension"))
    gpuf_doctor_report (GPUF_FINDING_PROBLEM, topic, "%s",
                        _ ("Layer effects are not enabled yet. Choose Filters > GPU Filters > "
                           "Enable Layer Effects, and restart GIMP."));
  else if (gimp->kind == GPUF_GIMP_APPIMAGE && g_file_test (path, G_FILE_TEST_EXISTS))
    gpuf_doctor_report (GPUF_FINDING_NOTE, topic,
                        _ ("They do not load: an AppImage before GIMP 3.2 ignores %s. The menu's "
                           "filters work without them. For layer effects, use another GIMP."),
                        folder);
  else if (g_getenv ("GEGL_PATH") && g_file_test (path, G_FILE_TEST_EXISTS))
    gpuf_doctor_report (GPUF_FINDING_PROBLEM, topic,
                        _ ("GEGL_PATH hides %s from GIMP. Unset it, or add that folder."), folder);
  else if (IS_WINDOWS)
    gpuf_doctor_report (GPUF_FINDING_PROBLEM, topic,
                        _ ("GIMP loads no %s from %s, so there are no layer effects. Close GIMP, "
                           "and run the installer again."),
                        MODULE_FILE, folder);
  else
    gpuf_doctor_report (GPUF_FINDING_PROBLEM, topic,
                        _ ("GIMP loads no %s from %s, so there are no layer effects. Run "
                           "tools/quickstart or the archive's installer again."),
                        MODULE_FILE, folder);
}

/* GEGL takes every .json file there for an operation, and aborts on one that is not. */
static void
look_for_strays (const GpufGimp *gimp)
{
  g_autofree gchar *folder = gpuf_gimp_get_operations_folder (gimp);
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);

  for (const gchar *name; listing && (name = g_dir_read_name (listing));)
    if (! g_str_has_suffix (name, "." G_MODULE_SUFFIX))
      gpuf_doctor_report (GPUF_FINDING_NOTE, "GIMP",
                          _ ("%s in %s is not a module, and may stop GIMP from starting. "
                             "Move it elsewhere."),
                          name, folder);
}

void
gpuf_doctor_check_gimp (const GpufGimp *gimp, gboolean try_gpu)
{
  static const gchar *const kinds[] = { "", " (Flatpak)", " (AppImage)", " (Snap)" };

  g_autoptr (GHashTable) answers  = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GError) error        = NULL;
  g_autoptr (GpufSession) session = NULL;
  g_autofree gchar *script        = write_script (gimp, try_gpu);

  gpuf_doctor_report (GPUF_FINDING_OK, "GIMP", "%s, %s%s", gimp->version, gimp->program,
                      kinds[gimp->kind]);

  /* The loader's trace names the module. GIMP 2.10 has no other way to tell a script of it. */
  session = gpuf_session_new (gimp, script, "LD_DEBUG=files", &error);
  if (! session || ! gpuf_session_listen (session, hear, answers, &error))
    {
      gpuf_doctor_report (GPUF_FINDING_PROBLEM, "GIMP", "%s", error->message);
      look_for_strays (gimp);
      return;
    }

  if (gimp->kind == GPUF_GIMP_FLATPAK)
    g_hash_table_insert (answers, g_strdup ("profile"),
                         gpuf_flatpak_locate (get (answers, "profile")));

  /* The installer reads this line, and the one about GIMP. */
  gpuf_doctor_report (GPUF_FINDING_OK, _ ("Profile"), "%s", get (answers, "profile"));
  check_plug_in (gimp, answers);
  check_operations (gimp, answers);
}
