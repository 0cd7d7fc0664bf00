/* Plain data that the engine's users, its C code and its CUDA kernels all share.
 * nvcc reads this file, so it does without GLib.
 */

#pragma once

typedef enum
{
  GPUF_TYPE_U8,
  GPUF_TYPE_U16,
  GPUF_TYPE_FLOAT,
  GPUF_TYPE_HALF,
  GPUF_TYPE_U32
} GpufType;

/* Interleaved samples with straight alpha last: 1 is grey, 2 grey and alpha, 3 RGB, 4 RGBA. */
typedef struct
{
  GpufType type;
  int      channels;
} GpufFormat;

typedef enum
{
  GPUF_BORDER_CLAMP,
  GPUF_BORDER_MIRROR,
  GPUF_BORDER_WRAP
} GpufBorder;

typedef struct
{
  int x;
  int y;
  int width;
  int height;
} GpufRect;

/* A sanitizer needs only one copy of each function, and takes ten times as long to compile all. */
#if defined(__CUDACC__)
#define GPUF_INLINE static __device__ __forceinline__
#elif defined(__SANITIZE_ADDRESS__)
#define GPUF_INLINE static inline __attribute__ ((unused))
#else
#define GPUF_INLINE static inline __attribute__ ((always_inline, unused))
#endif

GPUF_INLINE int
gpuf_type_size (GpufType type)
{
  return type == GPUF_TYPE_U8 ? 1 : type == GPUF_TYPE_U16 || type == GPUF_TYPE_HALF ? 2 : 4;
}

GPUF_INLINE int
gpuf_format_size (GpufFormat format)
{
  return gpuf_type_size (format.type) * format.channels;
}

GPUF_INLINE int
gpuf_has_alpha (int channels)
{
  return channels % 2 == 0;
}

GPUF_INLINE int
gpuf_colors (int channels)
{
  return channels < 3 ? 1 : 3;
}
