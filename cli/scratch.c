#define _DEFAULT_SOURCE

#include "cli/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#ifdef G_OS_UNIX
#include <sys/file.h>
#else
#include <sys/locking.h>
#endif

#include "cli/files.h"
#include "cli/output.h"

#define PREFIX    ".gpu-filters-"
#define TEMPLATE  PREFIX "XXXXXX"
#define LOCK_NAME "lock"
#define MAX_TRIES 8

#ifdef G_OS_WIN32
#define TEMPORARY_VARIABLE "TEMP"
#else
#define TEMPORARY_VARIABLE "TMPDIR"
#endif

struct GpufScratch
{
  gchar *folder;
  gint   lock;
};

static GMutex      mutex;
static GQueue      living = G_QUEUE_INIT;
static GHashTable *swept;

typedef enum
{
  LOCK_TAKEN,
  LOCK_BUSY,
  LOCK_UNSUPPORTED
} LockState;

static gint
open_lock (const gchar *folder)
{
  g_autofree gchar *path = g_build_filename (folder, LOCK_NAME, NULL);

#ifdef G_OS_UNIX
  return g_open (path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
#else
  return g_open (path, O_RDWR | O_CREAT | O_NOINHERIT, 0600);
#endif
}

/* A lock that a sweep has just removed is nobody's. */
static LockState
take_lock (gint descriptor)
{
#ifdef G_OS_UNIX
  struct stat status;

  if (flock (descriptor, LOCK_EX | LOCK_NB) != 0)
    return errno == EWOULDBLOCK ? LOCK_BUSY : LOCK_UNSUPPORTED;

  return fstat (descriptor, &status) == 0 && status.st_nlink > 0 ? LOCK_TAKEN : LOCK_BUSY;
#else
  return _locking (descriptor, _LK_NBLCK, 1) == 0 ? LOCK_TAKEN : LOCK_BUSY;
#endif
}

static void
remove_files (const gchar *folder)
{
  g_autoptr (GPtrArray) names = gpuf_list_folder (folder, NULL);

  for (guint i = 0; names && i < names->len; i++)
    {
      g_autofree gchar *path = g_build_filename (folder, g_ptr_array_index (names, i), NULL);

      g_unlink (path);
    }
}

/* Windows may keep a deleted file's name until it is closed, so those that are being written leave
 * the folder first.
 */
static void
evict_open_files (G_GNUC_UNUSED const gchar *folder)
{
#ifdef G_OS_WIN32
  g_autoptr (GPtrArray) names = gpuf_list_folder (folder, NULL);

  for (guint i = 0; names && i < names->len; i++)
    {
      g_autofree gchar *inside  = g_build_filename (folder, g_ptr_array_index (names, i), NULL);
      g_autofree gchar *outside = g_strdup_printf ("%s-%u", folder, i);

      if (g_rename (inside, outside) == 0 && g_unlink (outside) != 0)
        g_rename (outside, inside);
    }
#endif
}

/* Windows and NFS keep an open file's name, and another thread may still be adding files. */
static void
remove_folder (const gchar *folder, gint lock)
{
  remove_files (folder);
  if (lock >= 0)
    g_close (lock, NULL);

  for (gint i = 0; i < MAX_TRIES && g_rmdir (folder) != 0 && errno != ENOENT; i++)
    remove_files (folder);
}

static gboolean
is_swept_for_the_first_time (const gchar *parent)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);

  if (! swept)
    swept = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  return g_hash_table_add (swept, g_strdup (parent));
}

static gboolean
is_scratch_name (const gchar *name)
{
  return g_str_has_prefix (name, PREFIX) && strlen (name) == strlen (TEMPLATE);
}

void
gpuf_scratch_sweep (const gchar *parent)
{
  g_autoptr (GPtrArray) names =
      is_swept_for_the_first_time (parent) ? gpuf_list_folder (parent, NULL) : NULL;

  for (guint i = 0; names && i < names->len; i++)
    if (is_scratch_name (g_ptr_array_index (names, i)))
      {
        g_autofree gchar *folder = g_build_filename (parent, g_ptr_array_index (names, i), NULL);
        const gint lock = gpuf_file_test (folder, G_FILE_TEST_IS_SYMLINK) ? -1 : open_lock (folder);

        if (lock >= 0 && take_lock (lock) == LOCK_TAKEN)
          remove_folder (folder, lock);
        else if (lock >= 0)
          g_close (lock, NULL);
      }
}

/* Another run's sweep may take the folder between its making and its locking. */
static GpufScratch *
make_locked_folder (const gchar *parent)
{
  for (gint i = 0; i < MAX_TRIES; i++)
    {
      g_autofree gchar *folder = g_build_filename (parent, TEMPLATE, NULL);
      GpufScratch      *scratch;
      gint              lock, cause;

      if (! g_mkdtemp (folder))
        return NULL;

      gpuf_file_mark_hidden (folder);
      lock  = open_lock (folder);
      cause = lock < 0 ? errno : EBUSY;
      if (lock >= 0 && take_lock (lock) != LOCK_BUSY)
        {
          scratch  = g_new (GpufScratch, 1);
          *scratch = (GpufScratch){ g_steal_pointer (&folder), lock };
          return scratch;
        }

      remove_folder (folder, lock);
      errno = cause;
    }

  return NULL;
}

GpufScratch *
gpuf_scratch_new (const gchar *parent)
{
  GpufScratch *scratch;
  gint         cause;

  gpuf_scratch_sweep (parent);

  g_mutex_lock (&mutex);
  scratch = make_locked_folder (parent);
  cause   = errno;
  if (scratch)
    g_queue_push_tail (&living, scratch);
  g_mutex_unlock (&mutex);

  errno = cause;
  return scratch;
}

GpufScratch *
gpuf_scratch_new_temporary (GError **error)
{
  g_autofree gchar *parent  = g_canonicalize_filename (g_get_tmp_dir (), NULL);
  GpufScratch      *scratch = gpuf_scratch_new (parent);

  if (! scratch)
    gpuf_refuse (error, _ ("Cannot write in %s (%s). Set %s to another folder."), parent,
                 g_strerror (errno), TEMPORARY_VARIABLE);

  return scratch;
}

void
gpuf_scratch_free (GpufScratch *scratch)
{
  remove_files (scratch->folder);

  g_mutex_lock (&mutex);
  g_queue_remove (&living, scratch);
  remove_folder (scratch->folder, scratch->lock);
  g_mutex_unlock (&mutex);

  g_free (scratch->folder);
  g_free (scratch);
}

gchar *
gpuf_scratch_get_path (const GpufScratch *scratch, const gchar *name)
{
  return g_build_filename (scratch->folder, name, NULL);
}

void
gpuf_scratch_abandon_all (void)
{
  g_mutex_lock (&mutex);

  for (const GList *link = living.head; link; link = link->next)
    {
      const GpufScratch *scratch = link->data;

      evict_open_files (scratch->folder);
      remove_folder (scratch->folder, scratch->lock);
    }
}
