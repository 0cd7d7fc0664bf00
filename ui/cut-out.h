/* A mask is judged by what it cuts out, so its preview shows the photo through it. */

#pragma once

#include "gpu/include/gpuf-preview.h"

/* The guide's pixels are borrowed, and must lie in memory with their rows packed. */
GpufPreview *gpuf_cut_out_new_photo (const GpufPreviewLayer *mask, const GpufGuide *guide,
                                     GpufEncoding encoding);

/* Turns a finished picture of the mask into the photo with that opacity. */
gboolean gpuf_cut_out (GpufPreview *photo, const GpufPicture *picture, GError **error);
