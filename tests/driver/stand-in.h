/* A stand-in for NVIDIA's driver. It runs the kernels' own source on the CPU, so their logic is
 * tested where there is no card, and it fails when told to. It says nothing of races or speed.
 */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct
{
  gint version;
  gint n_cards; /* up to 3, of which the second is the strongest */
  gint opened_card;

  /* One call fails with this result: the one with this number, or each one with this name. With
   * `lasting`, so do all later calls, as when a card is lost.
   */
  gint         result;
  guint        failing_call;
  const gchar *failing_function;
  gboolean     lasting;

  gsize memory; /* on the card */

  /* If not 0, kernels only sleep this long for each block. */
  guint block_microseconds;

  gboolean skips_kernels;

  guint n_calls;
  guint n_launches;
  guint most_blocks; /* in one launch */
  gsize most_bytes;  /* in one allocation */
  gint  n_live;      /* allocations, streams and events */
} StandIn;

StandIn *stand_in_get (void);

/* The names of those that nobody has asked for, each followed by a space. */
gchar *stand_in_list_unused_kernels (void);

typedef void (*StandInKernel) (gpointer *parameters);

/* Between the driver and the kernels. */

typedef struct
{
  guint x;
} StandInIndex;

extern StandInIndex threadIdx, blockIdx, blockDim;

void stand_in_register (const gchar *name, StandInKernel kernel);
void stand_in_run_block (StandInKernel kernel, gpointer *parameters);
void stand_in_sync_block (void);

/* Returns what each lane of the warp passed. */
const guint64 *stand_in_exchange (guint64 value);

G_END_DECLS
