#include "plugin/help.h"

#include <glib/gi18n-lib.h>
#include <gtk/gtk.h>
#include <libgimp/gimp.h>

#ifdef G_OS_WIN32
#include <windows.h>

#include <shellapi.h>
#endif

#include "plugin/procedure.h"

/* GIMP wants a folder for each language, and falls back on this one. */
#define LANGUAGE "en"

static gboolean
copy_pages (const gchar *from, const gchar *to)
{
  g_autofree gchar *sources = g_build_filename (from, LANGUAGE, NULL);
  g_autofree gchar *targets = g_build_filename (to, LANGUAGE, NULL);
  g_autoptr (GDir) folder   = g_dir_open (sources, 0, NULL);
  gboolean     copied       = folder && g_mkdir_with_parents (targets, 0700) == 0;
  const gchar *name;

  while (copied && (name = g_dir_read_name (folder)))
    {
      g_autoptr (GFile) source = g_file_new_build_filename (sources, name, NULL);
      g_autoptr (GFile) target = g_file_new_build_filename (targets, name, NULL);

      copied =
          g_file_copy (source, target, G_FILE_COPY_OVERWRITE | G_FILE_COPY_TARGET_DEFAULT_PERMS,
                       NULL, NULL, NULL, NULL);
    }

  return copied;
}

/* Flatpak's portal opens only a file that it can find outside the sandbox. It cannot find an
 * extension's, so those are copied to the cache. */
static gchar *
offer_help_folder (void)
{
  g_autofree gchar *home = g_path_get_dirname (gimp_get_progname ());
  g_autofree gchar *own  = g_build_filename (home, "help", NULL);
  g_autofree gchar *copy =
      g_build_filename (g_get_user_cache_dir (), GPUF_PLUG_IN_NAME, "help", NULL);

  if (g_str_has_prefix (own, "/app/extensions/") && copy_pages (own, copy))
    return g_steal_pointer (&copy);

  return g_steal_pointer (&own);
}

#ifdef G_OS_WIN32

/* GIO only imitates the shell's choice of a program, so GIMP asks the shell too. */
static gboolean
open_page (const gchar *path, GError **error)
{
  g_autofree gunichar2 *wide    = g_utf8_to_utf16 (path, -1, NULL, NULL, error);
  g_autofree gchar     *cause   = NULL;
  SHELLEXECUTEINFOW     request = { .cbSize = sizeof request,
                                    .fMask  = SEE_MASK_FLAG_NO_UI | SEE_MASK_NOASYNC,
                                    .lpFile = wide,
                                    .nShow  = SW_SHOWNORMAL };

  if (! wide)
    return FALSE;

  if (ShellExecuteExW (&request))
    return TRUE;

  cause = g_win32_error_message ((gint) GetLastError ());
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, cause);

  return FALSE;
}

#else

static gboolean
open_page (const gchar *path, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree gchar *uri  = g_file_get_uri (file);

#if GTK_MAJOR_VERSION >= 3
  /* Given a window, it returns at once and never tells of a failure. */
  return gtk_show_uri_on_window (NULL, uri, gtk_get_current_event_time (), error);
#else
  return gtk_show_uri (NULL, uri, gtk_get_current_event_time (), error);
#endif
}

#endif

/* Not gimp_message(), which may land in a status bar behind the dialog. */
static void
complain (GtkWindow *parent, const gchar *text)
{
  GtkWidget *dialog =
      gtk_message_dialog_new (parent, GTK_DIALOG_MODAL | GTK_DIALOG_DESTROY_WITH_PARENT,
                              GTK_MESSAGE_WARNING, GTK_BUTTONS_CLOSE, "%s", text);

  g_debug ("%s", text);
  gtk_window_set_title (GTK_WINDOW (dialog), _ ("Cannot Open the Manual"));
  g_signal_connect (dialog, "response", G_CALLBACK (gtk_widget_destroy), NULL);
  gtk_widget_show (dialog);
}

void
gpuf_help_show (const gchar *help_id, gpointer help_data)
{
  g_autofree gchar *folder = offer_help_folder ();
  g_autofree gchar *name   = g_strconcat (help_id, ".html", NULL);
  g_autofree gchar *path   = g_build_filename (folder, LANGUAGE, name, NULL);
  g_autofree gchar *shown  = g_filename_display_name (path);
  g_autofree gchar *text   = NULL;
  g_autoptr (GError) error = NULL;

  if (! g_file_test (path, G_FILE_TEST_IS_REGULAR))
    text = g_strdup_printf (_ ("This page of the manual is missing:\n\n%s\n\n"
                               "Install GPU Filters again to bring it back."),
                            shown);
  else if (! open_page (path, &error))
    text = g_strdup_printf (_ ("No web browser could be started: %s\n\n"
                               "Choose a default browser in your system's settings, or open this "
                               "file in one yourself:\n\n%s"),
                            error->message, shown);

  if (text)
    complain (help_data, text);
}

void
gpuf_help_register (void)
{
  g_autofree gchar *folder = offer_help_folder ();
  g_autoptr (GFile) file   = g_file_new_for_path (folder);

#if GIMP_MAJOR_VERSION >= 3
  gimp_plug_in_set_help_domain (gimp_get_plug_in (), GPUF_PLUG_IN_NAME, file);
#else
  g_autofree gchar *uri = g_file_get_uri (file);

  gimp_plugin_help_register (GPUF_PLUG_IN_NAME, uri);
#endif
}
