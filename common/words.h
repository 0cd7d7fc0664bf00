/* What the dialogs call things, in the user's language, beside what scripts call them. */

#pragma once

#include "gpu/include/gpuf-filter.h"

/* The parameter as a filter's dialog words it. Its name and its values are the real one's. */
const GpufParam *gpuf_filter_get_shown_param (const GpufFilter *filter, guint index);

/* Without its mnemonic. */
gchar *gpuf_param_get_label (const GpufParam *param);

/* Such as "l2 = Euclidean, l1 = Manhattan"; NULL unless it is a choice. */
gchar *gpuf_param_describe_choices (const GpufParam *param);

/* It ends with the argument's name. */
gchar *gpuf_param_get_tooltip (const GpufParam *param);

/* What it does, and its names in other programs: GIMP's search looks there. */
gchar *gpuf_filter_get_tooltip (const GpufFilter *filter);

/* Untranslated. */
const gchar *gpuf_task_get_label (GpufFilterTask task);
