#include "cli/gimp/child.h"

#ifdef G_OS_WIN32

#include <windows.h>

#include <gio/gwin32outputstream.h>

#include "cli/output.h"

#define PIPE_SIZE 65536

static gboolean
refuse (const gchar *call, GError **error)
{
  g_autofree gchar *cause = g_win32_error_message ((gint) GetLastError ());

  return gpuf_refuse (error, "%s: %s", call, cause);
}

/* Script-Fu can read only what has a name, and standard input has none here. */
static gboolean
make_pipe (GpufChild *child, GError **error)
{
  g_autofree gchar *unique = g_uuid_string_random ();
  HANDLE            pipe;

  child->requests_path = g_strconcat ("\\\\.\\pipe\\gpu-filters-", unique, NULL);

  pipe =
      CreateNamedPipeA (child->requests_path, PIPE_ACCESS_OUTBOUND | FILE_FLAG_FIRST_PIPE_INSTANCE,
                        PIPE_REJECT_REMOTE_CLIENTS, 1, PIPE_SIZE, 0, 0, NULL);
  if (pipe == INVALID_HANDLE_VALUE)
    return refuse ("CreateNamedPipe", error);

  child->requests = g_win32_output_stream_new (pipe, TRUE);
  return TRUE;
}

/* Whatever runs in it ends with this process, however that ends. */
static gboolean
make_job (GpufChild *child, GError **error)
{
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = { .BasicLimitInformation.LimitFlags =
                                                      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE };

  child->job = CreateJobObjectW (NULL, NULL);

  return (child->job && SetInformationJobObject (child->job, JobObjectExtendedLimitInformation,
                                                 &limits, sizeof limits)) ||
         refuse ("CreateJobObject", error);
}

gboolean
gpuf_child_init (GpufChild *child, GError **error)
{
  /* Children inherit it. A plug-in that crashes or lacks a DLL would wait in a message box. */
  SetErrorMode (SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);

  return make_pipe (child, error) && make_job (child, error);
}

/* A GIMP that has already gone has no identifier, and its messages will tell why. */
static void
adopt (GpufChild *child)
{
  g_autofree gchar *id      = g_strdup (g_subprocess_get_identifier (child->process));
  const HANDLE      process = id ? OpenProcess (PROCESS_SET_QUOTA | PROCESS_TERMINATE, FALSE,
                                                (DWORD) g_ascii_strtoull (id, NULL, 10))
                                 : NULL;

  if (process)
    {
      AssignProcessToJobObject (child->job, process);
      CloseHandle (process);
    }
}

#else

gboolean
gpuf_child_init (GpufChild *child, G_GNUC_UNUSED GError **error)
{
  child->requests_path = g_strdup ("/dev/stdin");
  return TRUE;
}

static void
adopt (GpufChild *child)
{
  child->requests = g_object_ref (g_subprocess_get_stdin_pipe (child->process));
}

#endif

gboolean
gpuf_child_start (GpufChild *child, const GpufGimp *gimp, const gchar *const *variables,
                  const gchar *const *arguments, GError **error)
{
  g_autoptr (GPtrArray) all = g_ptr_array_new_with_free_func (g_free);

#ifdef G_OS_WIN32
  /* GLib would start a session bus in the job, whose end would close any GIMP that had joined it.
   */
  g_ptr_array_add (all, g_strdup ("DBUS_SESSION_BUS_ADDRESS=disabled:"));
#endif
  for (gsize i = 0; variables[i]; i++)
    g_ptr_array_add (all, g_strdup (variables[i]));
  g_ptr_array_add (all, NULL);

  child->process = gpuf_gimp_start (gimp, GPUF_HEAR_MESSAGES, (const gchar *const *) all->pdata,
                                    arguments, error);
  if (! child->process)
    return FALSE;

  child->messages = GPUF_HEAR_MESSAGES & G_SUBPROCESS_FLAGS_STDERR_PIPE
                        ? g_subprocess_get_stderr_pipe (child->process)
                        : g_subprocess_get_stdout_pipe (child->process);

  adopt (child);
  return TRUE;
}

void
gpuf_child_kill (GpufChild *child)
{
  g_subprocess_force_exit (child->process);
#ifdef G_OS_WIN32
  TerminateJobObject (child->job, 1);
#endif
}

void
gpuf_child_clear (GpufChild *child)
{
  g_clear_object (&child->requests);
  g_clear_object (&child->process);
  g_clear_pointer (&child->requests_path, g_free);
#ifdef G_OS_WIN32
  if (child->job)
    CloseHandle (g_steal_pointer (&child->job));
#endif
}
