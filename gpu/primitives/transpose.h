#pragma once

#include "gpu/device/run.h"

/* Swaps the rows and columns of planes of floats, which lie one above another. An image's height is
 * that of one plane.
 */
void gpuf_transpose (GpufRun *run, const GpufImage *in, const GpufImage *out, gint planes);
