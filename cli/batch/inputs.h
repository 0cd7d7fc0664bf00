/* From the words on the command line to the files to filter. */

#pragma once

#include "cli/request.h"

typedef struct
{
  gchar *path;
  gchar *folder;  /* for its results, within the output folder; "" for that itself */
  gchar *refusal; /* why this is no file to filter, or NULL */
} GpufInput;

/* An array of GpufInput. What it passes over that the user might miss, it mentions. */
GArray *gpuf_list_inputs (const GpufRequest *request);
