/* GIMP's loaders drop what they have no use for, without a word. Only a few simple kinds of file
 * are known to hold nothing of that sort.
 */

#pragma once

#include "cli/gimp/formats.h"

/* Sets the facts about a flat file. Its extension and profile must be among them already. */
void gpuf_inspect_flat (const guint8 *bytes, gsize size, GpufFacts *facts);
