/* For fdopen() and fileno(), which Windows has too, and for O_TMPFILE where there is one. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#ifdef G_OS_WIN32
#include <io.h>
#include <windows.h>
#endif

#include "gpu/filters/integral-image/npy-table.h"

#ifndef O_BINARY
#define O_BINARY 0
#endif

#define TEMPORARY_PREFIX ".gpu-filters-"
#define MAX_LINKS        32
#define HEADER_SIZE      128

struct GpufNpyTable
{
  gchar   *path;
  gchar   *temporary; /* NULL while the file has no name */
  gchar   *doomed;    /* on Windows, its name until then */
  gchar   *old;       /* where what it has replaced waits, in case it is withdrawn */
  gboolean is_published;
  FILE    *file;
  gboolean replaces;
  gsize    pixel_size;
  gsize    row_size;
  guint8  *row; /* the last one written, with its zero pixel */
};

static gboolean
fail (const GpufNpyTable *table, gint code, GError **error)
{
  g_autofree gchar *name = g_filename_display_name (table->path);

  g_set_error (error, GPUF_ERROR, GPUF_ERROR_FILE,
               _ ("Cannot write “%s”: %s. Choose another name or folder, or free some space."),
               name, g_strerror (code));
  return FALSE;
}

static gboolean
fail_to_replace (const GpufNpyTable *table, gint code, GError **error)
{
#ifdef G_OS_WIN32
  if (code == EACCES)
    {
      g_set_error (
          error, GPUF_ERROR, GPUF_ERROR_FILE,
          _ ("%s is read-only, or open in another program. Close it there, and try again."),
          table->path);
      return FALSE;
    }
#endif

  return fail (table, code, error);
}

static gchar *
invent_name (const GpufNpyTable *table)
{
  g_autofree gchar *folder = g_path_get_dirname (table->path);
  g_autofree gchar *name =
      g_strdup_printf (TEMPORARY_PREFIX "%08x%08x", g_random_int (), g_random_int ());

  return g_build_filename (folder, name, NULL);
}

/* Renaming over a link would replace the link, and not the file that it leads to. */
static gchar *
follow_links (const gchar *path)
{
  gchar *followed = g_canonicalize_filename (path, NULL);

  for (gint i = 0; i < MAX_LINKS; i++)
    {
      g_autofree gchar *target = g_file_read_link (followed, NULL);
      g_autofree gchar *folder = g_path_get_dirname (followed);

      if (! target)
        break;

      g_free (followed);
      followed = g_canonicalize_filename (target, folder);
    }

  return followed;
}

#ifdef O_TMPFILE

/* GIMP's Cancel kills the plug-in. A file without a name then vanishes by itself. */
static gint
open_unnamed (GpufNpyTable *table, gint mode)
{
  g_autofree gchar *folder = g_path_get_dirname (table->path);

  return g_file_test ("/proc/self/fd", G_FILE_TEST_IS_DIR)
             ? g_open (folder, O_TMPFILE | O_WRONLY, mode)
             : -1;
}

static gboolean
give_name (GpufNpyTable *table, GError **error)
{
  g_autofree gchar *name    = invent_name (table);
  g_autofree gchar *unnamed = g_strdup_printf ("/proc/self/fd/%d", fileno (table->file));

  if (linkat (AT_FDCWD, unnamed, AT_FDCWD, name, AT_SYMLINK_FOLLOW) != 0)
    return fail (table, errno, error);

  table->temporary = g_steal_pointer (&name);
  return TRUE;
}

#elif defined G_OS_WIN32

static gboolean
set_doomed (HANDLE file, gboolean is_doomed)
{
  FILE_DISPOSITION_INFO disposition = { (BOOLEAN) is_doomed };

  return SetFileInformationByHandle (file, FileDispositionInfo, &disposition, sizeof disposition);
}

/* Here it has a name, but is marked to go when it is closed, as it is if the plug-in is killed. */
static gint
open_unnamed (GpufNpyTable *table, G_GNUC_UNUSED gint mode)
{
  g_autofree gchar     *name = invent_name (table);
  g_autofree gunichar2 *wide = g_utf8_to_utf16 (name, -1, NULL, NULL, NULL);
  const HANDLE file = wide ? CreateFileW (wide, GENERIC_WRITE | DELETE, FILE_SHARE_DELETE, NULL,
                                          CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL)
                           : INVALID_HANDLE_VALUE;

  if (file == INVALID_HANDLE_VALUE)
    return -1;

  if (set_doomed (file, TRUE))
    table->doomed = g_steal_pointer (&name);
  else
    table->temporary = g_steal_pointer (&name);

  return _open_osfhandle ((gintptr) file, O_WRONLY | O_NOINHERIT);
}

static gboolean
give_name (GpufNpyTable *table, GError **error)
{
  if (! set_doomed ((HANDLE) _get_osfhandle (fileno (table->file)), FALSE))
    return fail (table, EACCES, error);

  table->temporary = g_steal_pointer (&table->doomed);
  return TRUE;
}

#else

#define open_unnamed(table, mode) (-1)
#define give_name(table, error)   FALSE

#endif

static gboolean
create (GpufNpyTable *table, GError **error)
{
  g_autofree gchar *folder = g_path_get_dirname (table->path);
  GStatBuf          old;
  gint              descriptor, mode;

  /* A rename would also replace what may not be written, or is no file. */
  table->replaces = g_stat (table->path, &old) == 0;
  if (! table->replaces && errno != ENOENT)
    return fail (table, errno, error);
  if (table->replaces && ! S_ISREG (old.st_mode))
    return fail (table, S_ISDIR (old.st_mode) ? EISDIR : EINVAL, error);
  if (table->replaces && g_access (table->path, W_OK) != 0)
    return fail (table, errno, error);

  mode       = table->replaces ? (gint) old.st_mode & 0777 : 0666;
  descriptor = open_unnamed (table, mode);
  if (descriptor < 0)
    {
      table->temporary = g_build_filename (folder, TEMPORARY_PREFIX "XXXXXX", NULL);
      descriptor       = g_mkstemp_full (table->temporary, O_WRONLY | O_BINARY, mode);
    }

  table->file = descriptor >= 0 ? fdopen (descriptor, "wb") : NULL;
  if (table->file)
    return TRUE;

  fail (table, errno, error);
  if (descriptor >= 0)
    g_close (descriptor, NULL);
  else
    g_clear_pointer (&table->temporary, g_free);

  return FALSE;
}

static gboolean
put (GpufNpyTable *table, gconstpointer bytes, gsize size, GError **error)
{
  return fwrite (bytes, 1, size, table->file) == size || fail (table, errno, error);
}

GpufNpyTable *
gpuf_npy_table_new (const gchar *path, gint width, gint height, gint channels, gboolean real,
                    GError **error)
{
  static const guint8 magic[] = { 0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER_SIZE - 10, 0 };

  g_autofree gchar *fields =
      g_strdup_printf ("{'descr': '%c%c8', 'fortran_order': False, 'shape': (%d, %d, %d), }",
                       G_BYTE_ORDER == G_LITTLE_ENDIAN ? '<' : '>', real ? 'f' : 'u', height + 1,
                       width + 1, channels);
  g_autofree gchar *header =
      g_strdup_printf ("%-*s\n", (gint) (HEADER_SIZE - sizeof magic - 1), fields);
  GpufNpyTable *table = g_new0 (GpufNpyTable, 1);

  table->path       = follow_links (path);
  table->pixel_size = sizeof (guint64) * (gsize) channels;
  table->row_size   = table->pixel_size * ((gsize) width + 1);
  table->row        = g_try_malloc0 (table->row_size);

  if (! (table->row || fail (table, ENOMEM, error)) || ! create (table, error) ||
      ! put (table, magic, sizeof magic, error) || ! put (table, header, strlen (header), error) ||
      ! put (table, table->row, table->row_size, error))
    g_clear_pointer (&table, gpuf_npy_table_free);

  return table;
}

void
gpuf_npy_table_free (GpufNpyTable *table)
{
  if (table->file)
    (void) fclose (table->file);
  if (table->temporary)
    g_unlink (table->temporary);
  if (table->old)
    g_unlink (table->old);

  g_free (table->doomed);
  g_free (table->old);
  g_free (table->temporary);
  g_free (table->path);
  g_free (table->row);
  g_free (table);
}

/* Two paths may lead to one folder, so it goes by the system's own name for that. */
static gchar *
identify (const GpufNpyTable *table)
{
  g_autofree gchar *name = g_path_get_basename (table->path);
  g_autofree gchar *path = g_path_get_dirname (table->path);
  GStatBuf          folder;

#ifdef G_OS_WIN32
  /* It gives no such name, and ignores case. */
  return g_utf8_strup (table->path, -1);
#endif

  if (g_stat (path, &folder) != 0 || folder.st_ino == 0)
    return g_strdup (table->path);

  return g_strdup_printf ("%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %s", (guint64) folder.st_dev,
                          (guint64) folder.st_ino, name);
}

gboolean
gpuf_npy_table_same_file (const GpufNpyTable *a, const GpufNpyTable *b)
{
  g_autofree gchar *first  = identify (a);
  g_autofree gchar *second = identify (b);

  return g_str_equal (first, second);
}

gboolean
gpuf_npy_table_append (GpufNpyTable *table, const guint8 *rows, gsize stride, gint count,
                       GError **error)
{
  for (gsize y = 0; y < (gsize) count; y++)
    {
      memcpy (table->row + table->pixel_size, rows + y * stride,
              table->row_size - table->pixel_size);
      if (! put (table, table->row, table->row_size, error))
        return FALSE;
    }

  return TRUE;
}

const guint8 *
gpuf_npy_table_get_last_row (const GpufNpyTable *table)
{
  return table->row + table->pixel_size;
}

gboolean
gpuf_npy_table_close (GpufNpyTable *table, GError **error)
{
  /* A crash soon after must not leave an empty file in place of the old one. */
  if (fflush (table->file) != 0 || (table->replaces && g_fsync (fileno (table->file)) != 0))
    return fail (table, errno, error);

  if (! table->temporary && ! give_name (table, error))
    return FALSE;

  return fclose (g_steal_pointer (&table->file)) == 0 || fail (table, errno, error);
}

gboolean
gpuf_npy_table_publish (GpufNpyTable *table, GError **error)
{
  g_autofree gchar *old = table->replaces ? invent_name (table) : NULL;

  if (old && g_rename (table->path, old) == 0)
    table->old = g_steal_pointer (&old);
  else if (old && errno != ENOENT)
    return fail_to_replace (table, errno, error);

  if (g_rename (table->temporary, table->path) != 0)
    {
      fail (table, errno, error);
      gpuf_npy_table_withdraw (table);
      return FALSE;
    }

  g_clear_pointer (&table->temporary, g_free);
  table->is_published = TRUE;
  return TRUE;
}

/* If even this fails, the old file is at least not deleted. */
void
gpuf_npy_table_withdraw (GpufNpyTable *table)
{
  if (table->old)
    g_rename (table->old, table->path);
  else if (table->is_published)
    g_unlink (table->path);

  g_clear_pointer (&table->old, g_free);
  table->is_published = FALSE;
}
