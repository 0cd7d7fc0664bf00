/* Whether a page's tones are few enough for a palette, or for fewer than 8 bits. */

#pragma once

#include "cli/picture/page.h"

/* For an 8-bit page. */
gboolean gpuf_page_fits_bits (const GpufPage *page, gint bits);
gboolean gpuf_page_fits_palette (const GpufPage *page);

/* The page must fit its palette. */
void gpuf_page_index_row (const GpufPage *page, gint y, guint8 *indices);

gboolean gpuf_page_is_opaque (const GpufPage *page);

/* Alpha counts for nothing. */
gboolean gpuf_page_is_black_and_white (const GpufPage *page);
