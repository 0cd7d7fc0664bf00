/* From GIMP 3.2, changing the pixels of a text, vector or link layer makes it an ordinary one. */

#pragma once

#include "plugin/apply.h"
#include "ui/compat.h"

/* Asks the user if any drawable would become so. The parent widget may be NULL. */
gboolean gpuf_may_rasterize (const GpufTarget *target, const GpufFilter *filter, GtkWidget *parent);
