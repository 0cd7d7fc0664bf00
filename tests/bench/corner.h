/* The top-left corner of a result, kept to compare it with NPP's. */

#pragma once

#include <glib.h>

#define BENCH_CORNER_SIDE 256

/* In levels; an integral table's entries are as they are. */
typedef struct
{
  gint    width;
  gint    height;
  gdouble samples[BENCH_CORNER_SIDE][BENCH_CORNER_SIDE * 4];
} BenchCorner;
