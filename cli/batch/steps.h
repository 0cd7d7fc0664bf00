/* Runs the request's filters on a page. */

#pragma once

#include "cli/batch/work.h"
#include "cli/picture/page.h"

/* Whether the result would differ if the page were filtered as it is stored. */
gboolean gpuf_steps_need_upright (const GpufRequest *request);

/* Both roughly. The memory is the host's, beside the pages. */
typedef struct
{
  gdouble seconds;
  guint64 memory;
} GpufStepsNeeds;

/* For a page that has no pixels yet. It starts the GPU if the batch will want it. */
GpufStepsNeeds gpuf_steps_foresee (const GpufWork *work, const GpufPage *page);

gboolean gpuf_steps_run (const GpufWork *work, GpufPage *page, const GpufWatch *watch,
                         GError **error);
