/* Plans for kernels whose items walk down strips of columns, as with strip.cuh. */

#pragma once

#include "gpu/core/run.h"

typedef struct
{
  gint strips; /* side by side */
  gint height;

  /* Each band repeats some rows of the one above, so tall ones do less work, but they are fewer. */
  gint least_rows;
  gint most_rows;

  /* How many items a multiprocessor holds at once. */
  gint resident_items;
} GpufStrips;

/* The rows of a band, such that the items fill the device a whole number of times. */
gint gpuf_strips_get_band (const GpufRun *run, const GpufStrips *strips);
