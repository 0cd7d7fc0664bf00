#include "cli/gimp/session.h"

#include <glib/gi18n-lib.h>

#include "cli/gimp/child.h"
#include "cli/gimp/script.h"
#include "cli/output.h"
#include "cli/scratch.h"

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
#define PREFERENCES_3 "(metadata-rotation-policy rotate) (export-comment yes) " LANGUAGE_3 "\n"

/* On Windows GIMP compares the desktop's language, unless one is chosen. That becomes LANG, whose
 * encoding GLib writes its messages in.
 */
#ifdef G_OS_WIN32
#define LANGUAGE_3 "(language \"C.UTF-8\") (prev-language \"C.UTF-8\")"
#else
#define LANGUAGE_3 "(prev-language \"C-C\")"
#endif

struct GpufSession
{
  GpufScratch      *scratch;
  GMainContext     *context; /* its own, as the main thread's is busy with the batch */
  GpufChild         child;
  GDataInputStream *lines;
  GCancellable     *reading;
  GQueue            last_words;
  gboolean          closed;
  gboolean          exited;

  /* While someone listens. */
  GpufListener listener;
  gpointer     data;
  gboolean     finished;
};

/* The user's own are kept for their folders and memory limits. Their language is not, since a
 * damaged file shows only in GIMP's words.
 */
static gboolean
write_preferences (const GpufGimp *gimp, const gchar *path, GError **error)
{
  g_autofree gchar *profile = gpuf_gimp_guess_profile (gimp->series);
  g_autofree gchar *source  = g_build_filename (profile, "gimprc", NULL);
  g_autoptr (GRegex) language =
      g_regex_new ("^\\(language \".*\"\\)", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autofree gchar *own  = NULL;
  g_autofree gchar *kept = NULL;
  g_autofree gchar *all  = NULL;

  g_file_get_contents (source, &own, NULL, NULL);
  kept = g_regex_replace_literal (language, own ? own : "", -1, 0, "", 0, NULL);

  /* Before and after: GIMP stops reading at a fault in the user's, and the last word counts. */
  all = g_strconcat (PREFERENCES, gimp->is_3 ? PREFERENCES_3 : "", kept, PREFERENCES,
                     gimp->is_3 ? PREFERENCES_3 : "", NULL);

  return g_file_set_contents (path, all, -1, error);
}

static gboolean
write_script (const GpufGimp *gimp, const gchar *path, const gchar *requests_path,
              const gchar *script, GError **error)
{
  g_autoptr (GBytes) own = g_resources_lookup_data (
      gimp->is_3 ? "/gpu-filters/gimp3.scm" : "/gpu-filters/gimp2.scm", 0, NULL);
  g_autoptr (GBytes) common = g_resources_lookup_data ("/gpu-filters/common.scm", 0, NULL);
  g_autoptr (GString) all   = g_string_new ("(define requests-path");

  gpuf_script_add_string (all, requests_path);
  g_string_append_printf (all, ")\n%s%s%s", (const gchar *) g_bytes_get_data (own, NULL),
                          (const gchar *) g_bytes_get_data (common, NULL), script);

  return g_file_set_contents (path, all->str, -1, error);
}

static void
hear (GpufSession *session, const gchar *line)
{
  const gchar *mark    = strstr (line, EVENT_MARK);
  g_auto (GStrv) parts = mark ? g_strsplit (mark + strlen (EVENT_MARK), " ", 2) : NULL;

  if (parts && parts[0])
    {
      session->finished |= g_str_equal (parts[0], "finished");
      session->listener (parts[0], parts[1] ? parts[1] : "", session->data);
      return;
    }

  session->listener (NULL, line, session->data);

  /* The loader's trace, whose lines start with a process id, would crowd out the rest. */
  if (line[strspn (line, G_CSET_DIGITS)] == ':')
    return;

  g_queue_push_tail (&session->last_words, g_strdup (line));
  if (session->last_words.length > N_LAST_WORDS)
    g_free (g_queue_pop_head (&session->last_words));
}

static void
on_line (GObject *source, GAsyncResult *result, gpointer data)
{
  GpufSession      *session = data;
  GDataInputStream *stream  = G_DATA_INPUT_STREAM (source);
  g_autofree gchar *bytes   = g_data_input_stream_read_line_finish (stream, result, NULL, NULL);
  g_autofree gchar *line    = bytes ? g_utf8_make_valid (bytes, -1) : NULL;

  session->closed = ! line;
  if (session->closed)
    return;

  if (*g_strstrip (line) && session->listener)
    hear (session, line);
  g_data_input_stream_read_line_async (stream, G_PRIORITY_LOW, session->reading, on_line, session);
}

static gboolean
stop_reading (gpointer data)
{
  GpufSession *session = data;

  g_cancellable_cancel (session->reading);
  gpuf_child_kill (&session->child);
  return G_SOURCE_REMOVE;
}

/* The pipe closes once GIMP's plug-ins have gone too, but one of them may never go. The priority
 * lets whatever has been written be read first.
 */
static void
on_gimp_exit (G_GNUC_UNUSED GObject *source, G_GNUC_UNUSED GAsyncResult *result, gpointer data)
{
  GpufSession *session      = data;
  g_autoptr (GSource) timer = g_timeout_source_new (GRACE_MS);

  session->exited = TRUE;
  g_source_set_priority (timer, G_PRIORITY_LOW + 1);
  g_source_set_callback (timer, stop_reading, session, NULL);
  g_source_attach (timer, session->context);
}

static gboolean
start (GpufSession *session, const GpufGimp *gimp, const gchar *script, const gchar *variable,
       GError **error)
{
  g_autofree gchar *preferences = gpuf_scratch_get_path (session->scratch, "gimprc");
  g_autofree gchar *script_path = gpuf_scratch_get_path (session->scratch, "script.scm");
  g_autoptr (GString) load      = g_string_new ("(load");

  if (! gpuf_child_init (&session->child, error) ||
      ! write_preferences (gimp, preferences, error) ||
      ! write_script (gimp, script_path, session->child.requests_path, script, error))
    return FALSE;

  gpuf_script_add_string (load, script_path);
  g_string_append_c (load, ')');

  /* After an error, GIMP 3 skips the other commands and would wait for ever without --quit. */
  return gpuf_child_start (
      &session->child, gimp,
      (const gchar *[]){ "LANGUAGE=C", "LC_ALL=C", "LANG=C.UTF-8", "CHARSET=UTF-8", variable,
                         NULL },
      (const gchar *[]){ "--new-instance", "--no-interface", "--no-data", "--no-fonts",
                         "--console-messages", "--stack-trace-mode=never", "--gimprc", preferences,
                         "--batch-interpreter", "plug-in-script-fu-eval", "--batch", load->str,
                         gimp->is_3 ? "--quit" : "--batch=(gimp-quit TRUE)", NULL },
      error);
}

GpufSession *
gpuf_session_new (const GpufGimp *gimp, const gchar *script, const gchar *variable, GError **error)
{
  g_autoptr (GpufSession) session = g_new0 (GpufSession, 1);

  session->scratch = gpuf_scratch_new_temporary (error);
  if (! session->scratch || ! start (session, gimp, script, variable, error))
    return NULL;

  session->context = g_main_context_new ();
  session->reading = g_cancellable_new ();
  session->lines   = g_data_input_stream_new (session->child.messages);

  g_main_context_push_thread_default (session->context);
  g_data_input_stream_read_line_async (session->lines, G_PRIORITY_LOW, session->reading, on_line,
                                       session);
  g_subprocess_wait_async (session->child.process, NULL, on_gimp_exit, session);
  g_main_context_pop_thread_default (session->context);

  return g_steal_pointer (&session);
}

static void
follow (GpufSession *session, GpufListener listener, gpointer data)
{
  session->listener = listener;
  session->data     = data;
  session->finished = FALSE;

  g_main_context_push_thread_default (session->context);
  while (! session->finished && (! session->closed || ! session->exited))
    g_main_context_iteration (session->context, TRUE);
  g_main_context_pop_thread_default (session->context);
}

void
gpuf_session_free (GpufSession *session)
{
  if (session->child.process)
    {
      g_output_stream_close (session->child.requests, NULL, NULL);
      follow (session, NULL, NULL);
    }

  g_clear_object (&session->lines);
  g_clear_object (&session->reading);
  gpuf_child_clear (&session->child);
  g_clear_pointer (&session->context, g_main_context_unref);
  g_clear_pointer (&session->scratch, gpuf_scratch_free);
  g_queue_clear_full (&session->last_words, g_free);
  g_free (session);
}

/* If GIMP has gone, listening will tell. */
void
gpuf_session_send (GpufSession *session, const gchar *text)
{
  g_output_stream_write_all (session->child.requests, text, strlen (text), NULL, NULL, NULL);
}

gboolean
gpuf_session_listen (GpufSession *session, GpufListener listener, gpointer data, GError **error)
{
  g_autoptr (GString) last_words = g_string_new (NULL);

  follow (session, listener, data);

  for (const GList *link = session->last_words.head; link; link = link->next)
    g_string_append_printf (last_words, "\n    %s", (const gchar *) link->data);

  return session->finished ||
         gpuf_refuse (error, _ ("GIMP stopped early. Its last messages:%s"), last_words->str);
}

void
gpuf_session_kill (GpufSession *session)
{
  gpuf_child_kill (&session->child);
}
