/* Images on a device, as C code and CUDA kernels both see them. */

#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "gpu/include/gpuf-types.h"

#if defined(__CUDACC__)
#define GPUF_UNROLL _Pragma ("unroll")
#elif defined(__SANITIZE_ADDRESS__) /* see GPUF_INLINE */
#define GPUF_UNROLL
#else
#define GPUF_UNROLL _Pragma ("GCC unroll 8")
#endif

/* On the GPU, rows are aligned and padded to whole groups of four pixels, but a tile's src may be a
 * crop that starts at any pixel. On the CPU they may be the caller's own, so nothing beyond the
 * last pixel is ours.
 */
typedef struct
{
  uint8_t   *pixels;
  size_t     stride;
  int        width;
  int        height;
  GpufFormat format;
} GpufImage;

/* One piece of work. Filters apply the border at the edges of src: wherever one is not the layer's
 * own edge, it lies beyond their reach.
 */
typedef struct
{
  GpufImage  src;
  GpufImage  dst;
  int        x; /* where dst lies in src */
  int        y;
  GpufRect   layer; /* where the layer lies, seen from src */
  GpufBorder border;
} GpufTile;

/* The items of work that one kernel launch does. */
typedef struct
{
  unsigned first;
  unsigned end;
} GpufSlice;

/* Threads that share a tile. With at most 48 KB of shared memory, every CUDA card takes this. */
#define GPUF_BLOCK 256
#define GPUF_WARP  32

GPUF_INLINE int
gpuf_min (int a, int b)
{
  return a < b ? a : b;
}

GPUF_INLINE int
gpuf_max (int a, int b)
{
  return a > b ? a : b;
}

GPUF_INLINE int
gpuf_div_up (int a, int b)
{
  return (a + b - 1) / b;
}

GPUF_INLINE int
gpuf_round_up (int a, int b)
{
  return gpuf_div_up (a, b) * b;
}

GPUF_INLINE int
gpuf_div_down (int a, int b)
{
  return a / b - (a % b < 0);
}

GPUF_INLINE GpufFormat
gpuf_format (GpufType type, int channels)
{
  const GpufFormat format = { type, channels };

  return format;
}

GPUF_INLINE int
gpuf_border_index (int i, int length, GpufBorder border)
{
  int period;

  if ((unsigned) i < (unsigned) length)
    return i;
  if (border == GPUF_BORDER_CLAMP || length <= 1)
    return i < 0 ? 0 : length - 1;

  period = border == GPUF_BORDER_WRAP ? length : 2 * length - 2;
  i %= period;
  if (i < 0)
    i += period;

  return i < length ? i : period - i;
}

GPUF_INLINE uint8_t *
gpuf_row (const GpufImage *image, int y)
{
  return image->pixels + (size_t) y * image->stride;
}

GPUF_INLINE uint8_t *
gpuf_pixel (const GpufImage *image, int x, int y)
{
  return gpuf_row (image, y) + (size_t) x * (size_t) gpuf_format_size (image->format);
}

/* The source's row and column at a position in dst, which may lie beyond any edge. */
GPUF_INLINE const uint8_t *
gpuf_source_row (const GpufTile *tile, int y)
{
  return gpuf_row (&tile->src, gpuf_border_index (tile->y + y, tile->src.height, tile->border));
}

GPUF_INLINE int
gpuf_source_column (const GpufTile *tile, int x)
{
  return gpuf_border_index (tile->x + x, tile->src.width, tile->border);
}

/* A stretch of a row or column. */
typedef struct
{
  int start;
  int length;
} GpufSpan;

/* Of a stretch that may run over an axis's edges, the part up to the next edge, in its own place.
 */
GPUF_INLINE GpufSpan
gpuf_wrap_span (int start, int length, int axis)
{
  const int      inside = gpuf_border_index (start, axis, GPUF_BORDER_WRAP);
  const GpufSpan span   = { inside, gpuf_min (length, axis - inside) };

  return span;
}

/* Of so many pixels of a row from x in dst, those that lie inside src. A quick loop takes them, and
 * the few others go through the border one by one.
 */
GPUF_INLINE GpufSpan
gpuf_inner_span (const GpufTile *tile, int x, int count)
{
  const int      start = gpuf_min (gpuf_max (-(tile->x + x), 0), count);
  const GpufSpan span  = { start,
                           gpuf_max (gpuf_min (tile->src.width - (tile->x + x), count) - start, 0) };

  return span;
}

/* Which of the pixels is the i-th outside the span. */
GPUF_INLINE int
gpuf_outside_span (GpufSpan inner, int i)
{
  return i < inner.start ? i : i + inner.length;
}
