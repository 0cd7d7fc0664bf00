/* A trained U-Net, which turns cells into cells (features.h).
 *
 *   1/2 of the size,  32 channels:  3×3, blocks ───────────────────── + blocks, 3×3
 *   1/4,              64 channels:          └ down, blocks ───── + blocks, up ┘
 *   1/8,             128 channels:                     └ down, blocks, up ┘
 *
 * A block adds to its input a 3×3 convolution of a rectified one. Nothing has a bias. The network's
 * grid is anchored to the layer, so a pixel's result does not depend on the tile.
 */

#pragma once

#include "gpu/core/step.h"
#include "gpu/primitives/network/features.h"

#define GPUF_NETWORK_LEVELS 3

typedef struct
{
  const guint16 *weights; /* each layer's matrix (convolution.h), in the order of use */
  gint           blocks[GPUF_NETWORK_LEVELS]; /* in each place of the diagram */
  gint           margin; /* the pixels that it sees beyond the layer's edges; a multiple of 8 */
} GpufNetwork;

/* The cells for a tile. Rects are in pixels, from the corner of its dst. */
typedef struct
{
  GpufFeatures cells;
  GpufRect     covered; /* by the cells */
  GpufRect     seen;    /* the cells' other pixels must be zeros */
  GpufRect     wanted;
} GpufNetworkTile;

gint gpuf_network_get_reach (const GpufNetwork *network);

/* The caller then fills the cells. */
GpufNetworkTile gpuf_network_take_tile (GpufRun *run, const GpufNetwork *network,
                                        const GpufTile *tile);

/* Replaces the cells under dst with the network's answer, and spoils the others. */
void gpuf_network_run (GpufRun *run, const GpufNetwork *network, const GpufNetworkTile *tile);
