/* What a thread has at hand while it works on one task. */

#pragma once

#include "cli/batch/gate.h"
#include "cli/batch/task.h"
#include "cli/gimp/server.h"
#include "cli/picture/watch.h"

/* What the threads of a batch share. */
typedef struct
{
  const GpufRequest *request;
  GpufServer        *gimp;
  guint64            free_memory; /* at the start */
  GpufGate           memory;      /* bytes */
  GpufGate           gpu;         /* jobs on the card */
} GpufWorkplace;

typedef struct
{
  GpufWorkplace      *place;
  GpufTask           *task;
  guint               n_to_come; /* tasks that follow this one */
  const gchar *const *tables;    /* where to write them, in the steps' order */
} GpufWork;
