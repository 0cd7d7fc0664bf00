/* Rows of pixels as planes of floats, which is how the CPU's filters compute. */

#pragma once

#include "gpu/core/cpu.h"
#include "gpu/primitives/pixels/sharpen.h"

typedef enum
{
  GPUF_ROW_STORED,        /* every channel */
  GPUF_ROW_PREMULTIPLIED, /* the same, with the colours times alpha */
  GPUF_ROW_SHADE          /* the colours, through gpuf_shade() */
} GpufRowKind;

/* Channel c of pixel i is samples[c * pitch + i]. */
typedef struct
{
  gfloat *samples;
  gsize   pitch;
} GpufPlanes;

/* Loads count pixels from a position in dst's coordinates, which may lie beyond any edge. */
void GPUF_CPU (gpuf_load_row) (const GpufTile *tile, GpufRowKind kind, gint x, gint y, gint count,
                               GpufPlanes planes);

/* Stores colours into dst. Where dst has alpha, it is kept from src, by way of its plane. */
void GPUF_CPU (gpuf_store_row) (const GpufTile *tile, gint x, gint y, gint count,
                                GpufPlanes planes);

/* Stores the result of a blur of GPUF_ROW_PREMULTIPLIED. Both sets of planes are overwritten. */
void GPUF_CPU (gpuf_store_blurred_row) (const GpufTile *tile, GpufSharpen sharpen, gint x, gint y,
                                        gint count, GpufPlanes means, GpufPlanes spare);

static inline GpufPlanes
gpuf_planes (guint8 *scratch, gsize first_plane, gsize pitch)
{
  return (GpufPlanes){ (gfloat *) scratch + first_plane * pitch, pitch };
}

static inline gfloat *
gpuf_plane (GpufPlanes planes, gint channel)
{
  return planes.samples + (gsize) channel * planes.pitch;
}
