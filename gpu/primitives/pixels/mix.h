/* Opacity and blend mode: how much of a filter's result, and which part, replaces the original. */

#pragma once

#include "gpu/core/tiler.h"

/* Writes dst from the original and `filtered`, which stands for dst in the same format. */
void gpuf_mix_with_original (GpufRun *run, const GpufSettings *settings, const GpufTile *tile,
                             const GpufImage *filtered);

/* Calls func, and mixes what it makes unless the settings take all of it. */
void gpuf_mixed (GpufRun *run, const GpufSettings *settings, const GpufTile *tile,
                 GpufTileFunc func, gconstpointer data);
