/* What the command says, one line at a time. */

#pragma once

#include "common/refuse.h"

void gpuf_say (const gchar *format, ...) G_GNUC_PRINTF (1, 2);

/* On standard error, after the command's name. */
void gpuf_complain (const gchar *format, ...) G_GNUC_PRINTF (1, 2);

/* On standard error, as it is. */
void gpuf_draw (const gchar *text);
