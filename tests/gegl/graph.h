/* A picture, an operation on it, and a record of what the module logs. */

#pragma once

#include <gegl.h>

#include "gpu/include/gpuf.h"

typedef struct
{
  GeglBuffer *input;
  GeglNode   *root;
  GeglNode   *operation;
} Graph;

typedef struct
{
  gint pixels; /* all atomic */
  gint pixels_on_gpu;
  gint messages;
} Tally;

extern Tally tally;

/* Starts GLib's tests and GEGL, and loads the module from the folder GPUF_TEST_MODULES. */
void start_tests (gint *argc, gchar ***argv);

/* Waves under noise. */
GeglBuffer *new_picture (const GeglRectangle *extent, const Babl *format);

/* The operation gets no more of the input than it asks for. The graph takes the input. */
Graph graph_new (GeglBuffer *input, const GpufSettings *settings);
void  graph_clear (Graph *graph);

/* Asks for the whole layer, in chunks of up to this side, and fails unless the operation gives
 * what the engine does on the CPU, within a tolerance in 8-bit levels.
 */
void graph_check (const Graph *graph, const GpufSettings *settings, gint side, gint tolerance);

/* With the default values, but filtered as stored. */
GpufSettings stored_settings (const gchar *filter);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Graph, graph_clear)
