/* Copies a subject into memory in short idle steps, so that the window stays alive meanwhile. */

#pragma once

#include "gpu/gpuf-preview.h"
#include "ui/subject.h"

typedef struct GpufLoader GpufLoader;

/* Calls back once, from the main loop, when all is there. Fails if memory is short. */
GpufLoader *gpuf_loader_new (const GpufSubject *subject, GpufEncoding encoding, GHookFunc loaded,
                             gpointer data, GError **error);
void        gpuf_loader_free (GpufLoader *loader);

gboolean gpuf_loader_serves (const GpufLoader *loader, GpufEncoding encoding);
gdouble  gpuf_loader_get_progress (const GpufLoader *loader);

/* NULL until all is there. */
const GpufPreviewLayer *gpuf_loader_get_layer (const GpufLoader *loader);
