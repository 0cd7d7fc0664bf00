#include "common/free-memory.h"

#include <string.h>

#ifdef G_OS_WIN32
#include <windows.h>

static guint64
ask_system (void)
{
  MEMORYSTATUSEX status = { .dwLength = sizeof status };

  return GlobalMemoryStatusEx (&status) ? status.ullAvailPhys : G_MAXINT64;
}

#else

/* The number after the key, in a file of the kernel's. */
static guint64
read_number (const gchar *folder, const gchar *name, const gchar *key, guint64 otherwise)
{
  g_autofree gchar *path = g_build_filename (folder, name, NULL);
  g_autofree gchar *text = NULL;
  const gchar  *found = g_file_get_contents (path, &text, NULL, NULL) ? strstr (text, key) : NULL;
  gchar        *end   = NULL;
  const guint64 value = found ? g_ascii_strtoull (found + strlen (key), &end, 10) : 0;

  return found && end > found + strlen (key) ? value : otherwise;
}

/* A container, or a job on a cluster, has a limit of its own in some enclosing control group. */
static guint64
ask_control_groups (void)
{
  g_autofree gchar *text = NULL;
  const gchar      *line =
      g_file_get_contents ("/proc/self/cgroup", &text, NULL, NULL) ? strstr (text, "0::/") : NULL;
  g_autofree gchar *folder =
      line ? g_strdup_printf ("/sys/fs/cgroup%.*s/", (gint) strcspn (line + 3, "\n"), line + 3)
           : NULL;
  guint64 least = G_MAXINT64;

  for (gchar *slash;
       folder && (slash = strrchr (folder, '/')) >= folder + strlen ("/sys/fs/cgroup");)
    {
      guint64 limit;

      *slash = '\0';
      limit  = read_number (folder, "memory.max", "", G_MAXINT64);
      least  = MIN (least, limit - MIN (limit, read_number (folder, "memory.stat", "anon ", 0)));
    }

  return least;
}

static guint64
ask_system (void)
{
  return MIN (read_number ("/proc", "meminfo", "MemAvailable:", G_MAXINT64 / 1024) * 1024,
              ask_control_groups ());
}

#endif

guint64
gpuf_get_free_memory (void)
{
  const gchar  *cap       = g_getenv ("GPU_FILTERS_MEMORY");
  const guint64 available = ask_system ();
  guint64       megabytes;

  if (cap && g_ascii_string_to_unsigned (cap, 10, 1, G_MAXINT32, &megabytes, NULL))
    return MIN (available, megabytes * 1000000);

  return available;
}
