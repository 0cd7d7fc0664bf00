/* What a window filter sums, unless it has terms of its own. Formats are those of the layer. */

#pragma once

#include "gpu/primitives/window/window-maths.h"

#ifdef WINDOW_MOMENTS
#define WINDOW_TERMS(channels)           GPUF_WINDOW_TERMS (WINDOW_MOMENTS, channels)
#define WINDOW_TERM_BITS(type, channels) GPUF_WINDOW_TERM_BITS (WINDOW_MOMENTS, type, channels)
#define WINDOW_TERM(format, pixel, k)    gpuf_window_term (WINDOW_MOMENTS, format, pixel, k)
#define WINDOW_SRC_TYPE(type)            (type)
#define WINDOW_DST_TYPE(type)            (type)

/* Whether alpha is a factor of every term. */
#define WINDOW_WEIGHTED (! WINDOW_MOMENTS)
#endif
