#pragma once

#include "cli/batch/work.h"

/* Filters a task's file and delivers its results, or sets its error. */
void gpuf_do_task (GpufWorkplace *place, GpufTask *task, guint n_to_come);
