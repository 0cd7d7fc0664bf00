/* Finding a GIMP, and the folders that it uses. */

#pragma once

#include <gio/gio.h>

typedef enum
{
  GPUF_GIMP_NATIVE,
  GPUF_GIMP_FLATPAK,
  GPUF_GIMP_APPIMAGE,
  GPUF_GIMP_SNAP
} GpufGimpKind;

typedef struct
{
  GpufGimpKind kind;
  gchar       *program;
  gchar       *version; /* such as 3.0.4 */
  gchar       *series;  /* such as 3.0 */
  gboolean     is_3;
} GpufGimp;

/* The choice is a program, "flatpak", "snap", or NULL for GPU_FILTERS_GIMP or else the first one
 * found. */
GpufGimp *gpuf_gimp_find (const gchar *choice, GError **error);
void      gpuf_gimp_free (GpufGimp *gimp);

/* Call this before the first temporary file and the first thread. It starts no GIMP. */
void gpuf_gimp_share_temporary_folder (const gchar *choice);

gboolean gpuf_gimp_is_sandboxed (const GpufGimp *gimp);

/* What is wanted of its output and errors. GLib cannot merge the two on Windows. */
#ifdef G_OS_WIN32
#define GPUF_HEAR_ANSWER   (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE)
#define GPUF_HEAR_MESSAGES (G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_PIPE)
#else
#define GPUF_HEAR_ANSWER   (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE)
#define GPUF_HEAR_MESSAGES GPUF_HEAR_ANSWER
#endif

/* Starts it, with a pipe for its input, and one for what is to be heard. The variables are
 * NAME=VALUE. */
GSubprocess *gpuf_gimp_start (const GpufGimp *gimp, GSubprocessFlags heard,
                              const gchar *const *variables, const gchar *const *arguments,
                              GError **error);

/* The Flatpak, Snap, AppImages and Windows installations on this machine, as choices for
 * gpuf_gimp_find(). */
GPtrArray *gpuf_gimp_list_bundles (void);

/* Without asking GIMP, which alone knows for certain. */
gchar *gpuf_gimp_guess_profile (const gchar *series);

gchar *gpuf_gimp_get_operations_folder (const GpufGimp *gimp);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GpufGimp, gpuf_gimp_free)
