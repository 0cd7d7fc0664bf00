#include "cli/session.h"

#include <signal.h>

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#ifdef G_OS_UNIX
#include <glib-unix.h>
#endif

#include "cli/output.h"
#include "cli/script.h"

#define EVENT_MARK   "@gpu-filters "
#define N_LAST_WORDS 8
#define GRACE_MS     3000

/* The user's preferences must not change what is read and written. The list of plug-ins is kept
 * apart from theirs, whose menus would turn English; GIMP 3 would also make it anew at every start
 * unless told that the language is the same as last time.
 */
#define PREFERENCES                                                                                \
  "\n(color-profile-policy keep) (import-promote-float no) (import-add-alpha no)\n"                \
  "(export-color-profile yes) (export-metadata-exif yes) (export-metadata-xmp yes)\n"              \
  "(export-metadata-iptc yes) (save-document-history no)\n"                                        \
  "(pluginrc-path \"${gimp_dir}/pluginrc-gpu-filters\")\n"
#define PREFERENCES_3                                                                              \
  "(metadata-rotation-policy rotate) (export-comment yes) (prev-language \"C-C\")\n"

struct GpufSession
{
  const GpufGimp *gimp;
  gchar          *folder;
};

typedef struct
{
  GpufListener  listener;
  gpointer      data;
  GQueue        last_words;
  gboolean      finished;
  GCancellable *reading;
  gboolean      closed;
  gboolean      exited;
} Run;

static gint stop_signal;

#ifdef G_OS_UNIX
static gboolean
note_signal (gpointer number)
{
  stop_signal = GPOINTER_TO_INT (number);
  return G_SOURCE_CONTINUE;
}
#endif

GpufSession *
gpuf_session_new (const GpufGimp *gimp, GError **error)
{
  g_autofree gchar *folder = NULL;
  GpufSession      *session;

#ifdef G_OS_UNIX
  g_unix_signal_add (SIGINT, note_signal, GINT_TO_POINTER (SIGINT));
  g_unix_signal_add (SIGTERM, note_signal, GINT_TO_POINTER (SIGTERM));
  signal (SIGPIPE, SIG_IGN);

  /* Under nohup it stays ignored. */
  if (signal (SIGHUP, SIG_IGN) != SIG_IGN)
    g_unix_signal_add (SIGHUP, note_signal, GINT_TO_POINTER (SIGHUP));
#endif

  folder = g_dir_make_tmp ("gpu-filters-XXXXXX", error);
  if (! folder)
    return NULL;

  session  = g_new (GpufSession, 1);
  *session = (GpufSession){ gimp, g_canonicalize_filename (folder, NULL) };

  return session;
}

void
gpuf_remove_scratch (const gchar *folder)
{
  GDir *listing = g_dir_open (folder, 0, NULL);

  for (const gchar *name; listing && (name = g_dir_read_name (listing));)
    {
      g_autofree gchar *path = g_build_filename (folder, name, NULL);

      g_unlink (path);
    }

  g_clear_pointer (&listing, g_dir_close);
  g_rmdir (folder);
}

void
gpuf_session_free (GpufSession *session)
{
  gpuf_remove_scratch (session->folder);
  g_free (session->folder);
  g_free (session);
}

gint
gpuf_session_get_signal (G_GNUC_UNUSED const GpufSession *session)
{
  return stop_signal;
}

gchar *
gpuf_session_alias (G_GNUC_UNUSED GpufSession *session, const gchar *path,
                    G_GNUC_UNUSED const gchar *plain_name, G_GNUC_UNUSED GError **error)
{
  g_autofree gchar *folder = g_get_current_dir ();
  g_autofree gchar *target =
      g_path_is_absolute (path) ? g_strdup (path) : g_build_filename (folder, path, NULL);

#ifdef G_OS_UNIX
  g_autoptr (GFile) link = g_file_new_build_filename (session->folder, plain_name, NULL);

  return g_file_make_symbolic_link (link, target, NULL, error) ? g_file_get_path (link) : NULL;
#else
  return g_steal_pointer (&target);
#endif
}

/* The user's own are kept for their folders and memory limits. Their language is not, since a
 * damaged file shows only in GIMP's words.
 */
static gboolean
write_preferences (const GpufSession *session, const gchar *path, GError **error)
{
  g_autofree gchar *profile = gpuf_gimp_guess_profile (session->gimp->series);
  g_autofree gchar *source  = g_build_filename (profile, "gimprc", NULL);
  g_autoptr (GRegex) language =
      g_regex_new ("^\\(language \".*\"\\)", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autofree gchar *own  = NULL;
  g_autofree gchar *kept = NULL;
  g_autofree gchar *all  = NULL;

  g_file_get_contents (source, &own, NULL, NULL);
  kept = g_regex_replace_literal (language, own ? own : "", -1, 0, "", 0, NULL);

  /* Before and after: GIMP stops reading at a fault in the user's, and the last word counts. */
  all = g_strconcat (PREFERENCES, session->gimp->is_3 ? PREFERENCES_3 : "", kept, PREFERENCES,
                     session->gimp->is_3 ? PREFERENCES_3 : "", NULL);

  return g_file_set_contents (path, all, -1, error);
}

static gboolean
write_script (const GpufSession *session, const gchar *path, const gchar *script, GError **error)
{
  g_autoptr (GBytes) own = g_resources_lookup_data (
      session->gimp->is_3 ? "/gpu-filters/gimp3.scm" : "/gpu-filters/gimp2.scm", 0, NULL);
  g_autoptr (GBytes) common = g_resources_lookup_data ("/gpu-filters/common.scm", 0, NULL);
  g_autofree gchar *all =
      g_strconcat (g_bytes_get_data (own, NULL), g_bytes_get_data (common, NULL), script,
                   "\n(tell \"finished\")\n", NULL);

  return g_file_set_contents (path, all, -1, error);
}

static void
hear (Run *run, const gchar *line)
{
  const gchar *mark    = strstr (line, EVENT_MARK);
  g_auto (GStrv) parts = mark ? g_strsplit (mark + strlen (EVENT_MARK), " ", 2) : NULL;

  if (parts && parts[0])
    {
      run->finished |= g_str_equal (parts[0], "finished");
      run->listener (parts[0], parts[1] ? parts[1] : "", run->data);
      return;
    }

  run->listener (NULL, line, run->data);

  /* The loader's trace, whose lines start with a process id, would crowd out the rest. */
  if (line[strspn (line, G_CSET_DIGITS)] == ':')
    return;

  g_queue_push_tail (&run->last_words, g_strdup (line));
  if (run->last_words.length > N_LAST_WORDS)
    g_free (g_queue_pop_head (&run->last_words));
}

static void
on_line (GObject *source, GAsyncResult *result, gpointer data)
{
  Run              *run    = data;
  GDataInputStream *stream = G_DATA_INPUT_STREAM (source);
  g_autofree gchar *bytes  = g_data_input_stream_read_line_finish (stream, result, NULL, NULL);
  g_autofree gchar *line   = bytes ? g_utf8_make_valid (bytes, -1) : NULL;

  run->closed = ! line;
  if (run->closed)
    return;

  if (*g_strstrip (line) && ! stop_signal)
    hear (run, line);
  g_data_input_stream_read_line_async (stream, G_PRIORITY_LOW, run->reading, on_line, run);
}

static gboolean
stop_reading (gpointer reading)
{
  g_cancellable_cancel (reading);
  return G_SOURCE_REMOVE;
}

/* The pipe closes once GIMP's plug-ins have gone too, but one of them may never go. The priority
 * lets whatever has been written be read first.
 */
static void
on_gimp_exit (G_GNUC_UNUSED GObject *source, G_GNUC_UNUSED GAsyncResult *result, gpointer data)
{
  Run *run = data;

  run->exited = TRUE;
  g_timeout_add_full (G_PRIORITY_LOW + 1, GRACE_MS, stop_reading, g_object_ref (run->reading),
                      g_object_unref);
}

static void
follow (GSubprocess *process, Run *run)
{
  g_autoptr (GDataInputStream) stream =
      g_data_input_stream_new (g_subprocess_get_stdout_pipe (process));
  G_GNUC_UNUSED gboolean told_to_stop = FALSE;

  g_data_input_stream_read_line_async (stream, G_PRIORITY_LOW, run->reading, on_line, run);
  g_subprocess_wait_async (process, NULL, on_gimp_exit, run);

  while (! run->closed || ! run->exited)
    {
      g_main_context_iteration (NULL, TRUE);

#ifdef G_OS_UNIX
      if (stop_signal && ! told_to_stop)
        g_subprocess_send_signal (process, SIGTERM);
      told_to_stop = stop_signal != 0;
#endif
    }
}

gboolean
gpuf_session_run (GpufSession *session, const gchar *script, const gchar *variable,
                  GpufListener listener, gpointer data, GError **error)
{
  g_autofree gchar *preferences    = g_build_filename (session->folder, "gimprc", NULL);
  g_autofree gchar *script_path    = g_build_filename (session->folder, "script.scm", NULL);
  g_autoptr (GString) load         = g_string_new ("(load");
  g_autoptr (GString) last_words   = g_string_new (NULL);
  g_autoptr (GSubprocess) process  = NULL;
  g_autoptr (GCancellable) reading = g_cancellable_new ();
  Run run                          = { .listener = listener, .data = data, .reading = reading };

  if (! write_preferences (session, preferences, error) ||
      ! write_script (session, script_path, script, error))
    return FALSE;

  gpuf_script_add_string (load, script_path);
  g_string_append_c (load, ')');

  /* After an error, GIMP 3 skips the other commands and would wait for ever without --quit. */
  process = gpuf_gimp_start (
      session->gimp,
      (const gchar *[]){ "LANGUAGE=C", "LC_ALL=C", "CHARSET=UTF-8",
                         ("G_MESSAGES_DEBUG=" G_LOG_DOMAIN), variable, NULL },
      (const gchar *[]){ "--new-instance", "--no-interface", "--no-data", "--no-fonts",
                         "--console-messages", "--stack-trace-mode=never", "--gimprc", preferences,
                         "--batch-interpreter", "plug-in-script-fu-eval", "--batch", load->str,
                         session->gimp->is_3 ? "--quit" : "--batch=(gimp-quit TRUE)", NULL },
      error);
  if (! process)
    return FALSE;

  follow (process, &run);

  for (gchar *line; (line = g_queue_pop_head (&run.last_words)); g_free (line))
    g_string_append_printf (last_words, "\n    %s", line);

  return run.finished ||
         gpuf_refuse (error, _ ("GIMP stopped early. Its last messages:%s"), last_words->str);
}
