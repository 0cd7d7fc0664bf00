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

void gpuf_doctor_check_gimp (const GpufGimp *gimp, gboolean gpu_works);
