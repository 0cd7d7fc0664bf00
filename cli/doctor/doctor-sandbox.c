/* The GPU as a Flatpak or a Snap has it.
 *
 * NVIDIA's driver loads the kernel's module nvidia_uvm at its first use, and cannot do so from a
 * sandbox. Starting the GPU here, or running nvidia-smi, would hide that until the next reboot.
 */

#include <glib/gi18n-lib.h>

#include "cli/doctor/doctor.h"
#include "cli/gimp/sandbox.h"

static gboolean
has_card (void)
{
  return g_file_test ("/dev/nvidiactl", G_FILE_TEST_EXISTS);
}

void
gpuf_doctor_warn_of_sleeping_driver (void)
{
  if (has_card () && ! g_file_test ("/dev/nvidia-uvm", G_FILE_TEST_EXISTS) &&
      (gpuf_flatpak_is_installed () || gpuf_snap_is_installed ()))
    gpuf_doctor_report (GPUF_FINDING_NOTE, "GPU", "%s",
                        _ ("NVIDIA's module nvidia_uvm was not loaded, and GIMP's Flatpak or Snap "
                           "cannot load it. For those, run “nvidia-modprobe -u -c 0” after each "
                           "reboot."));
}

void
gpuf_doctor_report_sandboxed_gpu (const gchar *failure)
{
  if (*failure)
    gpuf_doctor_report (has_card () ? GPUF_FINDING_PROBLEM : GPUF_FINDING_NOTE, "GPU",
                        _ ("The filters will run on the CPU. %s"), failure);
  else
    gpuf_doctor_report (GPUF_FINDING_OK, "GPU", "%s",
                        _ ("A filter runs on it inside GIMP's sandbox."));
}
