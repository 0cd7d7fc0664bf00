/* Running a step on the CPU's threads, with the best vector code that it has. */

#pragma once

#include "gpu/core/sample.h"
#include "gpu/core/step.h"

typedef enum
{
  GPUF_CPU_BASELINE,
  GPUF_CPU_AVX2,
  GPUF_CPU_AVX512
} GpufCpuLevel;

GpufCpuLevel gpuf_cpu_get_level (void);
gint         gpuf_cpu_get_threads (void);

/* Each *-cpu.c file is compiled once per level, and names what it exports with GPUF_CPU(). */
#define GPUF_CPU(name) G_PASTE (name, GPUF_CPU_SUFFIX)

#ifdef GPUF_HAVE_X86_LEVELS
#define GPUF_CPU_DECLARE(name, parameters)                                                         \
  void name##_baseline parameters, name##_avx2 parameters, name##_avx512 parameters
#define GPUF_CPU_BEST(name)                                                                        \
  (gpuf_cpu_get_level () == GPUF_CPU_AVX512 ? name##_avx512                                        \
   : gpuf_cpu_get_level () == GPUF_CPU_AVX2 ? name##_avx2                                          \
                                            : name##_baseline)
#else
#define GPUF_CPU_DECLARE(name, parameters) void name##_baseline parameters
#define GPUF_CPU_BEST(name)                name##_baseline
#endif

/* The scratch memory is the thread's own, and aligned for any vector. */
typedef void (*GpufBlockFunc) (gconstpointer args, const GpufRect *block, guint8 *scratch);

/* An area cut into blocks, each quick enough to cancel after. */
typedef struct
{
  GpufBlockFunc func;
  gconstpointer args;
  gint          width;
  gint          height;
  gint          block_width;
  gint          block_height;
  gsize         scratch;
  gdouble       cost; /* nanoseconds a pixel on one core with AVX2, roughly */
} GpufCpuStep;

/* Without a run, the step has no scratch memory, and cannot be cancelled. */
void gpuf_cpu_run (GpufRun *run, const GpufCpuStep *step);

/* A step over an image in bands of whole rows, without scratch memory. */
static inline GpufCpuStep
gpuf_cpu_rows (GpufBlockFunc func, gconstpointer args, const GpufImage *image, gdouble cost)
{
  return (GpufCpuStep){ func, args, image->width, image->height, image->width, 16, 0, cost };
}

/* Call an inline function with the format as a constant, so that its loops become vector code. */
#define GPUF_SPECIALIZE_CHANNELS(type, channels, func, ...)                                        \
  ((channels) == 1   ? func (gpuf_format (type, 1), __VA_ARGS__)                                   \
   : (channels) == 2 ? func (gpuf_format (type, 2), __VA_ARGS__)                                   \
   : (channels) == 3 ? func (gpuf_format (type, 3), __VA_ARGS__)                                   \
                     : func (gpuf_format (type, 4), __VA_ARGS__))

#define GPUF_SPECIALIZE_INTEGER(format, ...)                                                       \
  ((format).type == GPUF_TYPE_U8                                                                   \
       ? GPUF_SPECIALIZE_CHANNELS (GPUF_TYPE_U8, (format).channels, __VA_ARGS__)                   \
       : GPUF_SPECIALIZE_CHANNELS (GPUF_TYPE_U16, (format).channels, __VA_ARGS__))

#define GPUF_SPECIALIZE(format, ...)                                                               \
  ((format).type == GPUF_TYPE_FLOAT                                                                \
       ? GPUF_SPECIALIZE_CHANNELS (GPUF_TYPE_FLOAT, (format).channels, __VA_ARGS__)                \
       : GPUF_SPECIALIZE_INTEGER (format, __VA_ARGS__))

#define GPUF_SPECIALIZE_RARE(format, ...)                                                          \
  ((format).type == GPUF_TYPE_HALF                                                                 \
       ? GPUF_SPECIALIZE_CHANNELS (GPUF_TYPE_HALF, (format).channels, __VA_ARGS__)                 \
       : GPUF_SPECIALIZE_CHANNELS (GPUF_TYPE_U32, (format).channels, __VA_ARGS__))

#define GPUF_SPECIALIZE_ANY(format, ...)                                                           \
  ((format).type == GPUF_TYPE_HALF || (format).type == GPUF_TYPE_U32                               \
       ? GPUF_SPECIALIZE_RARE (format, __VA_ARGS__)                                                \
       : GPUF_SPECIALIZE (format, __VA_ARGS__))

/* Before a loop whose iterations are independent. */
#ifdef __clang__
#define GPUF_VECTORIZE _Pragma ("clang loop vectorize(assume_safety)")
#else
#define GPUF_VECTORIZE _Pragma ("GCC ivdep")
#endif

/* Room for a row of floats, such that rows laid end to end stay aligned but share no cache set. */
static inline gsize
gpuf_plane_size (gint width)
{
  return (gsize) (gpuf_div_up (width, 16) | 1) * 16;
}
