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

#ifdef G_OS_WIN32
#define CUDAAPI __stdcall
#else
#define CUDAAPI
#endif

enum
{
  CUDA_SUCCESS                              = 0,
  CUDA_ERROR_OUT_OF_MEMORY                  = 2,
  CUDA_ERROR_STUB_LIBRARY                   = 34,
  CUDA_ERROR_NO_DEVICE                      = 100,
  CUDA_ERROR_INVALID_IMAGE                  = 200,
  CUDA_ERROR_NO_BINARY_FOR_GPU              = 209,
  CUDA_ERROR_INVALID_PTX                    = 218,
  CUDA_ERROR_JIT_COMPILER_NOT_FOUND         = 221,
  CUDA_ERROR_UNSUPPORTED_PTX_VERSION        = 222,
  CUDA_ERROR_JIT_COMPILATION_DISABLED       = 223,
  CUDA_ERROR_NOT_READY                      = 600,
  CUDA_ERROR_SYSTEM_DRIVER_MISMATCH         = 803,
  CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE = 804
};

enum
{
  CU_DEVICE_ATTRIBUTE_CLOCK_RATE                           = 13,
  CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT                 = 16,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR             = 75,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR             = 76,
  CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR = 81
};

enum
{
  CU_STREAM_NON_BLOCKING = 1
};

enum
{
  CU_EVENT_BLOCKING_SYNC  = 1,
  CU_EVENT_DISABLE_TIMING = 2
};

/* Each is X (name, version suffix, parameters). CUDA 11.0 has them all. */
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
  X (cuModuleUnload, , (CUmodule module)) \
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
  X (cuStreamQuery, , (CUstream stream)) \
  X (cuStreamSynchronize, , (CUstream stream)) \
  X (cuStreamDestroy, _v2, (CUstream stream)) \
  X (cuEventCreate, , (CUevent *event, guint flags)) \
  X (cuEventRecord, , (CUevent event, CUstream stream)) \
  X (cuEventQuery, , (CUevent event)) \
  X (cuEventSynchronize, , (CUevent event)) \
  X (cuEventElapsedTime, , (gfloat *milliseconds, CUevent start, CUevent end)) \
  X (cuEventDestroy, _v2, (CUevent event))
/* clang-format on */

typedef struct
{
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declarator */
#define GPUF_CUDA_MEMBER(name, suffix, parameters) CUresult (CUDAAPI *name) parameters;
  GPUF_CUDA_FUNCTIONS (GPUF_CUDA_MEMBER)
#undef GPUF_CUDA_MEMBER

  gint         version;   /* of the CUDA that the driver supports, such as 12040 for 12.4 */
  const gchar *card_name; /* for messages, once one is chosen */
} GpufCuda;

/* Valid once gpuf_cuda_open_driver() has succeeded. */
extern GpufCuda gpuf_cuda;

/* Loads the library and initializes it. Not for two threads at once. */
gboolean gpuf_cuda_open_driver (GError **error);

/* Turns a failure into its cause and cure. The error may be NULL, or hold an earlier failure, which
 * is kept.
 */
gboolean gpuf_cuda_succeeded (CUresult result, const gchar *call, GError **error);

/* For calls that need no context. */
#define GPUF_CUDA_ASK(error, name, ...)                                                            \
  gpuf_cuda_succeeded (gpuf_cuda.name (__VA_ARGS__), #name, error)
