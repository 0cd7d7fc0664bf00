/* The subcommands, which take the words that follow their name and return the exit status. */

#pragma once

#include "gpu/include/gpuf.h"

enum
{
  GPUF_EXIT_SUCCESS,
  GPUF_EXIT_FAILURE,
  GPUF_EXIT_USAGE
};

gint gpuf_command_apply (const gchar *const *words);
gint gpuf_command_doctor (const gchar *const *words);
gint gpuf_command_list (const gchar *const *words);

void gpuf_print_help (void);
void gpuf_print_filter (const GpufFilter *filter);
