/* Cuts a job into tiles that fit its memory budget, for either backend. */

#pragma once

#include "gpu/core/run.h"

/* Tiles start at a multiple of this from the region's left edge. */
#define GPUF_TILE_STEP 32

typedef void (*GpufTileFunc) (GpufRun *run, const GpufTile *tile, gconstpointer data);

/* One sweep over a region of a job's layer, from the top left. */
typedef struct
{
  GpufTileFunc  func;
  gconstpointer data;
  GpufRect      region;
  gint          reach;
  gboolean      no_input;   /* src has a size but no pixels */
  gboolean      no_output;  /* nor has dst, and nothing goes to the job's sink */
  gboolean      whole_rows; /* never cut a row */
  gdouble       progress_from;
  gdouble       progress_to;
} GpufPass;

/* What the pass would take as a single tile. */
GpufNeeds gpuf_tiler_measure (GpufRun *run, const GpufJob *job, const GpufPass *pass);

/* The memory of the largest tile that it would be cut into. */
gsize gpuf_tiler_get_memory (GpufRun *run, const GpufJob *job, const GpufPass *pass);

/* Whether the pass is best done as a single tile. */
gboolean gpuf_tiler_fits (GpufRun *run, const GpufJob *job, const GpufPass *pass);

/* Returns the number of tiles, or 0 on failure. */
guint gpuf_tiler_run (GpufRun *run, const GpufJob *job, const GpufPass *pass, GError **error);

/* The part of src that lies within reach of dst, or of a block of dst. */
GpufRect gpuf_tile_get_reach (const GpufTile *tile, gint reach);
GpufRect gpuf_tile_get_block_reach (const GpufTile *tile, const GpufRect *block, gint reach);

/* The same tile, reading from an image that stands for a rect of its src. */
GpufTile gpuf_tile_with_source (const GpufTile *tile, const GpufImage *image, const GpufRect *rect);

/* The same tile, writing an image that stands for a rect of its src. */
GpufTile gpuf_tile_with_target (const GpufTile *tile, const GpufImage *image, const GpufRect *rect);

/* The part of a guide that lies under src. */
GpufImage gpuf_tile_fetch_guide (GpufRun *run, const GpufTile *tile, const GpufGuide *guide);

/* The pixels of src that lie under dst. */
GpufImage gpuf_tile_get_original (const GpufTile *tile);
