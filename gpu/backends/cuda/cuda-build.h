/* The kernels that this build holds. embed-kernels.py writes the definition. */

#pragma once

#include <glib.h>

typedef struct
{
  const gchar  *name;
  gconstpointer image; /* a fat binary */
} GpufCudaModule;

/* Targets are compute capabilities, such as 86 for 8.6. Their lists end with 0. */
typedef struct
{
  gint                  toolkit;      /* such as 12090 for CUDA 12.9; 0 in a build without CUDA */
  const gint           *machine_code; /* the targets whose code is ready to run */
  const gint           *ptx;          /* those whose code the driver can compile */
  const GpufCudaModule *modules;      /* ends with a NULL name */
} GpufCudaBuild;

extern const GpufCudaBuild gpuf_cuda_build;
