/* The cards beside the one that is used. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* The cause and the cure, for each card that this build cannot use. Valid once gpuf_gpu_start() has
 * succeeded. Free it with g_strfreev().
 */
GStrv gpuf_gpu_explain_unusable_cards (void);

G_END_DECLS
