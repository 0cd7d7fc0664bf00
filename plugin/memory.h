/* Small things that the plug-in remembers until GIMP quits. They are in no file and no undo step.
 */

#pragma once

#include "plugin/compat.h"

/* Of GIMP as a whole, rather than of one image. */
#define GPUF_ANY_IMAGE GPUF_NO_ITEM

void gpuf_remember (GpufImage image, const gchar *what, gconstpointer data, gsize size);

/* Leaves the data alone if nothing is remembered. */
gboolean gpuf_recall (GpufImage image, const gchar *what, gpointer data, gsize size);
