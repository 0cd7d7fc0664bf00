/* Finding a GIMP, and the folders that it uses. */

#pragma once

#include <gio/gio.h>

#define GPUF_FLATPAK_ID "org.gimp.GIMP"

typedef enum
{
  GPUF_GIMP_NATIVE,
  GPUF_GIMP_FLATPAK,
  GPUF_GIMP_APPIMAGE
} GpufGimpKind;

typedef struct
{
  GpufGimpKind kind;
  gchar       *program;
  gchar       *version; /* such as 3.0.4 */
  gchar       *series;  /* such as 3.0 */
  gboolean     is_3;
} GpufGimp;

/* The choice is a program, "flatpak", or NULL for GPU_FILTERS_GIMP or else the first one found. */
GpufGimp *gpuf_gimp_find (const gchar *choice, GError **error);
void      gpuf_gimp_free (GpufGimp *gimp);

/* Starts it, with a pipe for its input, and one for its output and errors. The variables are
 * NAME=VALUE. */
GSubprocess *gpuf_gimp_start (const GpufGimp *gimp, const gchar *const *variables,
                              const gchar *const *arguments, GError **error);

/* The Flatpak and AppImages on this machine, as choices for gpuf_gimp_find(). */
GPtrArray *gpuf_gimp_list_bundles (void);

/* Without asking GIMP, which alone knows for certain. */
gchar *gpuf_gimp_guess_profile (const gchar *series);

gchar *gpuf_gimp_get_operations_folder (const GpufGimp *gimp);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GpufGimp, gpuf_gimp_free)
