/* Converts a preview's pictures to the colours of a monitor. */

#pragma once

#include "ui/compat.h"

/* The profile is the layer's, or NULL for sRGB. Returns NULL if there is nothing to convert. */
GimpColorTransform *gpuf_monitor_get_transform (GtkWidget *widget, GimpColorProfile *profile);

/* Takes Cairo's ARGB32. Any thread may call it. */
void gpuf_monitor_convert (GimpColorTransform *transform, guint32 *pixels, gsize count);
