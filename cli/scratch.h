/* Hidden folders for files that are not whole yet. Each is locked while it is in use, so that a
 * later run can clear what a killed one left, and leave alone what a running one is writing.
 */

#pragma once

#include <glib.h>

typedef struct GpufScratch GpufScratch;

/* On failure, errno tells why. */
GpufScratch *gpuf_scratch_new (const gchar *parent);

/* In the system's folder for temporary files. */
GpufScratch *gpuf_scratch_new_temporary (GError **error);

/* Removes the folder, and the files in it. */
void gpuf_scratch_free (GpufScratch *scratch);

gchar *gpuf_scratch_get_path (const GpufScratch *scratch, const gchar *name);

/* Clears the folders that killed runs left there. Only the first call for a parent does anything.
 */
void gpuf_scratch_sweep (const gchar *parent);

/* For a process about to exit: removes every folder, and holds up any thread that comes for one. */
void gpuf_scratch_abandon_all (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GpufScratch, gpuf_scratch_free)
