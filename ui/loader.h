/* Copies a subject and its guide into memory in short idle steps, so that the window stays alive.
 */

#pragma once

#include "gpu/include/gpuf-preview.h"
#include "ui/subject.h"

typedef struct GpufLoader GpufLoader;

/* Calls back once, from the main loop, when all is there. Fails if memory is short, or the guide
 * is gone. */
GpufLoader *gpuf_loader_new (const GpufSubject *subject, const GpufSettings *settings,
                             GHookFunc loaded, gpointer data, GError **error);
void        gpuf_loader_free (GpufLoader *loader);

gboolean gpuf_loader_serves (const GpufLoader *loader, const GpufSubject *subject,
                             const GpufSettings *settings);
gdouble  gpuf_loader_get_progress (const GpufLoader *loader);

/* NULL until all is there. */
const GpufPreviewLayer *gpuf_loader_get_layer (const GpufLoader *loader);

/* NULL if there is none. It is whole when the layer is. */
const GpufGuide *gpuf_loader_get_guide (const GpufLoader *loader);
