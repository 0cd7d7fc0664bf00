/* The guided filter for any pixels and any guide, in floats, one colour at a time. */

#pragma once

#include "gpu/primitives/guided/guided.h"

void gpuf_guided_merge (GpufRun *run, const GpufTile *tile, const GpufGuided *guided);
