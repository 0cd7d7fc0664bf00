/* The stand-in driver as on a computer that has just started: NVIDIA's own loads nvidia_uvm at its
 * first use, and cannot do so from a sandbox. A plain file stands for the device.
 */

#include <stdio.h>
#include <unistd.h>

#include "tests/driver/stand-in.h"

#define DEVICE             "/dev/nvidia-uvm"
#define CUDA_ERROR_UNKNOWN 999

/* Every other function is found in the stand-in, which this library is linked to. */
int
cuInit (unsigned int flags)
{
  FILE *device;

  stand_in_get ()->n_calls++;
  if (flags != 0 || (access (DEVICE, F_OK) != 0 && access ("/.flatpak-info", F_OK) == 0))
    return CUDA_ERROR_UNKNOWN;

  device = fopen (DEVICE, "a");
  return device && fclose (device) == 0 ? 0 : CUDA_ERROR_UNKNOWN;
}
