/* Unpacks WINDOW_FILTER (see window-maths.h) into the names that window.cuh and window-template.h
 * use. Formats are those of the layer.
 */

#pragma once

#include "gpu/primitives/window/window-maths.h"

#ifndef WINDOW_FILTER
#error "Include a window filter's header, and define WINDOW_FILTER as the macro that describes it"
#endif

#define WINDOW_PICK_ARGS(sums, Args, ...)           Args
#define WINDOW_PICK_FINISH(sums, Args, finish, ...) finish

#define WINDOW_SUMS   WINDOW_FILTER (GPUF_WINDOW_PICK_SUMS)
#define WINDOW_FINISH WINDOW_FILTER (WINDOW_PICK_FINISH)

typedef WINDOW_FILTER (WINDOW_PICK_ARGS) WindowArgs;

#if WINDOW_SUMS == GPUF_SUM_OWN_TERMS
#define WINDOW_PICK_TERM(sums, Args, finish, term, ...)                  term
#define WINDOW_PICK_TERMS(sums, Args, finish, term, terms, ...)          terms
#define WINDOW_PICK_BITS(sums, Args, finish, term, terms, bits, ...)     bits
#define WINDOW_PICK_SRC(sums, Args, finish, term, terms, bits, src, dst) src
#define WINDOW_PICK_DST(sums, Args, finish, term, terms, bits, src, dst) dst

#define WINDOW_TERM      WINDOW_FILTER (WINDOW_PICK_TERM)
#define WINDOW_TERMS     WINDOW_FILTER (WINDOW_PICK_TERMS)
#define WINDOW_TERM_BITS WINDOW_FILTER (WINDOW_PICK_BITS)
#define WINDOW_SRC_TYPE  WINDOW_FILTER (WINDOW_PICK_SRC)
#define WINDOW_DST_TYPE  WINDOW_FILTER (WINDOW_PICK_DST)
#else
#define WINDOW_PICK_FINISH_FLOAT(sums, Args, finish, finish_float) finish_float

#define WINDOW_FINISH_FLOAT              WINDOW_FILTER (WINDOW_PICK_FINISH_FLOAT)
#define WINDOW_TERM(format, pixel, k)    gpuf_window_term (WINDOW_MOMENTS, format, pixel, k)
#define WINDOW_TERMS(channels)           GPUF_WINDOW_TERMS (WINDOW_MOMENTS, channels)
#define WINDOW_TERM_BITS(type, channels) GPUF_WINDOW_TERM_BITS (WINDOW_MOMENTS, type, channels)
#define WINDOW_SRC_TYPE(type)            (type)
#define WINDOW_DST_TYPE(type)            (type)
#endif

#define WINDOW_MOMENTS GPUF_WINDOW_HAS_MOMENTS (WINDOW_FILTER)

/* Whether alpha is a factor of every term. */
#define WINDOW_WEIGHTED (! WINDOW_MOMENTS)
