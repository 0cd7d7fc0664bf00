/* Steps that turn each pixel into another. */

#pragma once

#include "gpu/core/tiler.h"

gboolean gpuf_is_working_type (GpufType type);

/* Half and 32-bit integer pixels as floats; any others as they are. */
GpufImage gpuf_widen (GpufRun *run, const GpufImage *image);

/* Calls func with the tile in a type that filters take. Alpha that func keeps, and with keep_colors
 * any sample that it keeps, comes back with all the bits that a float has no room for.
 */
void gpuf_in_working_type (GpufRun *run, const GpufTile *tile, gboolean keep_colors,
                           GpufTileFunc func, gconstpointer data);

/* The same tile, reading from the guide in a type that filters take; or, without one, as it is. */
GpufTile gpuf_tile_with_guide (GpufRun *run, const GpufTile *tile, const GpufGuide *guide);

/* Over white. */
GpufImage gpuf_get_luma (GpufRun *run, const GpufImage *image);

/* Calls func with the tile's luma over white, and gives each colour of dst its result. */
void gpuf_in_luma (GpufRun *run, const GpufTile *tile, GpufTileFunc func, gconstpointer data);

/* An image for a one-channel result, and the step that spreads it over dst and keeps alpha. */
GpufImage gpuf_get_gray_target (GpufRun *run, const GpufTile *tile);
void      gpuf_spread_gray (GpufRun *run, const GpufTile *tile, const GpufImage *gray);
