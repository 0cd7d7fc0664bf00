/* The parts of `gpu-filters doctor`. */

#pragma once

#include "cli/gimp/gimp.h"

typedef enum
{
  GPUF_FINDING_OK,
  GPUF_FINDING_NOTE,
  GPUF_FINDING_PROBLEM
} GpufFinding;

/* Prints one finding. Any problem makes the command fail. */
void gpuf_doctor_report (GpufFinding finding, const gchar *topic, const gchar *format, ...)
    G_GNUC_PRINTF (3, 4);

/* Returns whether the GPU works. */
gboolean gpuf_doctor_check_gpu (void);

/* With try_gpu, the plug-in is run on the GPU too. */
void gpuf_doctor_check_gimp (const GpufGimp *gimp, gboolean try_gpu);

/* Before this process starts the GPU, which mends for a while what a sandbox cannot. */
void gpuf_doctor_warn_of_sleeping_driver (void);

/* The failure is that of the plug-in in a Flatpak or a Snap, and is empty if there was none. */
void gpuf_doctor_report_sandboxed_gpu (const gchar *failure);
