/* The part of the CUDA driver API that the engine uses, opened at run time. It is declared here so
 * that the C code builds without a toolkit.
 */

#pragma once

#include "gpu/include/gpuf.h"

typedef gint                CUresult;
typedef guint64             CUdeviceptr;
typedef struct CUctx_st    *CUcontext;
typedef struct CUmod_st    *CUmodule;
typedef struct CUfunc_st   *CUfunction;
typedef struct CUstream_st *CUstream;
typedef struct CUevent_st  *CUevent;

enum
{
  CUDA_SUCCESS                       = 0,
  CUDA_ERROR_OUT_OF_MEMORY           = 2,
  CUDA_ERROR_STUB_LIBRARY            = 34,
  CUDA_ERROR_NO_DEVICE               = 100,
  CUDA_ERROR_INVALID_IMAGE           = 200,
  CUDA_ERROR_NO_BINARY_FOR_GPU       = 209,
  CUDA_ERROR_INVALID_PTX             = 218,
  CUDA_ERROR_JIT_COMPILER_NOT_FOUND  = 221,
  CUDA_ERROR_UNSUPPORTED_PTX_VERSION = 222
};

enum
{
  CU_DEVICE_ATTRIBUTE_CLOCK_RATE           = 13,
  CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16
};

enum
{
  CU_STREAM_NON_BLOCKING = 1
};

/* Each is X (name, version suffix, parameters). */
/* clang-format off */
#define GPUF_CUDA_FUNCTIONS(X) \
  X (cuInit, , (guint flags)) \
  X (cuDriverGetVersion, , (gint *version)) \
  X (cuGetErrorString, , (CUresult result, const gchar **text)) \
  X (cuDeviceGetCount, , (gint *count)) \
  X (cuDeviceGet, , (gint *device, gint ordinal)) \
  X (cuDeviceGetName, , (gchar *name, gint length, gint device)) \
  X (cuDeviceGetAttribute, , (gint *value, gint attribute, gint device)) \
  X (cuDevicePrimaryCtxRetain, , (CUcontext *context, gint device)) \
  X (cuDevicePrimaryCtxRelease, _v2, (gint device)) \
  X (cuCtxSetCurrent, , (CUcontext context)) \
  X (cuModuleLoadData, , (CUmodule *module, gconstpointer image)) \
  X (cuModuleGetFunction, , (CUfunction *function, CUmodule module, const gchar *name)) \
  X (cuOccupancyMaxPotentialBlockSize, , (gint *blocks, gint *threads, CUfunction function, \
                                          gsize (*shared) (gint), gsize fixed_shared, gint limit)) \
  X (cuLaunchKernel, , (CUfunction function, guint blocks_x, guint blocks_y, guint blocks_z, \
                        guint threads_x, guint threads_y, guint threads_z, guint shared, \
                        CUstream stream, gpointer *parameters, gpointer *extra)) \
  X (cuMemGetInfo, _v2, (gsize *available, gsize *total)) \
  X (cuMemAlloc, _v2, (CUdeviceptr *memory, gsize bytes)) \
  X (cuMemFree, _v2, (CUdeviceptr memory)) \
  X (cuMemHostAlloc, , (gpointer *memory, gsize bytes, guint flags)) \
  X (cuMemFreeHost, , (gpointer memory)) \
  X (cuMemcpyHtoDAsync, _v2, (CUdeviceptr to, gconstpointer from, gsize bytes, CUstream stream)) \
  X (cuMemcpyDtoHAsync, _v2, (gpointer to, CUdeviceptr from, gsize bytes, CUstream stream)) \
  X (cuStreamCreate, , (CUstream *stream, guint flags)) \
  X (cuStreamSynchronize, , (CUstream stream)) \
  X (cuStreamDestroy, _v2, (CUstream stream)) \
  X (cuEventCreate, , (CUevent *event, guint flags)) \
  X (cuEventRecord, , (CUevent event, CUstream stream)) \
  X (cuEventSynchronize, , (CUevent event)) \
  X (cuEventElapsedTime, , (gfloat *milliseconds, CUevent start, CUevent end)) \
  X (cuEventDestroy, _v2, (CUevent event))
/* clang-format on */

typedef struct
{
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declarator */
#define GPUF_CUDA_MEMBER(name, suffix, parameters) CUresult (*name) parameters;
  GPUF_CUDA_FUNCTIONS (GPUF_CUDA_MEMBER)
#undef GPUF_CUDA_MEMBER

  CUcontext context;
  gchar     name[128];
  gint      multiprocessors;
  gdouble   instructions_per_nanosecond; /* a cautious guess */
} GpufCuda;

/* Valid once gpuf_gpu_start() has succeeded. */
extern GpufCuda gpuf_cuda;

/* Any failure but a lack of memory ends this process's use of the GPU. The error may be NULL, or
 * hold an earlier failure, which is kept.
 */
gboolean gpuf_cuda_check (CUresult result, const gchar *call, GError **error);

#define GPUF_CUDA(error, name, ...) gpuf_cuda_check (gpuf_cuda.name (__VA_ARGS__), #name, error)

/* Makes the context current on this thread. */
gboolean gpuf_cuda_enter (GError **error);

typedef struct
{
  CUfunction function;
  guint      best_threads; /* for a kernel that takes any whole number of warps */
} GpufCudaKernel;

/* Loads each module and kernel when it is first wanted. */
const GpufCudaKernel *gpuf_cuda_get_kernel (const gchar *module, const gchar *name, GError **error);

typedef struct
{
  const gchar  *name;
  gconstpointer image;
} GpufCudaModule;

/* The embedded fat binaries, ending with a NULL name. */
extern const GpufCudaModule gpuf_cuda_modules[];

/* The major version of the toolkit that made them, or 0 in a build without CUDA. */
extern const gint gpuf_cuda_toolkit;
