/* A GIMP as this process's child: the way to it, the way back, and its end. */

#pragma once

#include "cli/gimp/gimp.h"

typedef struct
{
  GSubprocess   *process;
  gchar         *requests_path; /* what a script opens to read the requests */
  GOutputStream *requests;
  GInputStream  *messages; /* GIMP's and its plug-ins' */
  gpointer       job;      /* on Windows, the HANDLE of the job object that they all run in */
} GpufChild;

/* Sets requests_path, which the script needs before GIMP starts. Clear it even after a failure. */
gboolean gpuf_child_init (GpufChild *child, GError **error);
void     gpuf_child_clear (GpufChild *child);

/* The variables and arguments are gpuf_gimp_start()'s. */
gboolean gpuf_child_start (GpufChild *child, const GpufGimp *gimp, const gchar *const *variables,
                           const gchar *const *arguments, GError **error);

/* Any thread may call this. On Windows, where nothing else ends a read of `messages`, the plug-ins
 * go too.
 */
void gpuf_child_kill (GpufChild *child);
