/* Makes a filtered page, and its metadata, fit the file that is to hold them. */

#pragma once

#include "cli/codecs/codec.h"

/* The depth is the request's. Without `keeps_few_bits`, only --depth 1 gives fewer than 8. */
gboolean gpuf_fit_page (GpufPage *page, const GpufWriter *writer, gint depth,
                        gboolean keeps_few_bits, GError **error);

/* Notes what the writer's format has no place for. */
void gpuf_fit_metadata (GpufMetadata *metadata, const GpufWriter *writer);

/* Notes a resolution that neither the format nor the fitted Exif data holds. */
void gpuf_fit_resolution (const GpufPage *page, const GpufMetadata *metadata,
                          const GpufWriter *writer);
