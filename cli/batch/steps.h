/* Runs the request's filters on a page. */

#pragma once

#include "cli/batch/work.h"
#include "cli/picture/page.h"

/* Whether the result would differ if the page were filtered as it is stored. */
gboolean gpuf_steps_need_upright (const GpufRequest *request);

/* For a page that has no pixels yet: starts the GPU if the batch will want it, and returns roughly
 * the seconds that the filters will take.
 */
gdouble gpuf_steps_foresee (const GpufWork *work, const GpufPage *page);

gboolean gpuf_steps_run (const GpufWork *work, GpufPage *page, const GpufWatch *watch,
                         GError **error);
