/* A stand-in for NVIDIA's driver. It runs the kernels' own source on the CPU, so their logic is
 * tested where there is no card, and it fails when told to. It says nothing of races or speed.
 */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct
{
  const gchar *name;
  gint         capability; /* such as 86 for 8.6 */
  gint         multiprocessors;
  gint         shared_kilobytes; /* on each */
} StandInCard;

typedef struct
{
  gint version;
  gint n_cards;
  StandInCard
       cards[3]; /* at first of a far generation, which any PTX serves; the second is strongest */
  gint opened_card;

  /* One call fails with this result: the one with this number, or each one with this name. With
   * `lasting`, so do all later calls, as when a card is lost.
   */
  gint         result;
  guint        failing_call;
  const gchar *failing_function;
  gboolean     lasting;

  /* If set, only a call about this card is the failing function. */
  const StandInCard *failing_card;

  /* As after a suspend: every call in the context fails, until it has been released. */
  gboolean context_is_lost;

  /* The card seems busy until somebody waits for it. */
  gboolean is_slow;

  gsize memory; /* on the card */

  /* If not 0, kernels only sleep this long for each block. */
  guint block_microseconds;

  gboolean skips_kernels;

  guint n_calls;
  guint n_launches;
  guint most_blocks; /* in one launch */
  gsize most_bytes;  /* in one allocation */
  gint  n_live;      /* allocations, streams and events */
  gint  n_modules;
  gint  n_contexts; /* now; atomic */
  guint n_contexts_made;
  guint n_sleeps; /* waits that a real driver would sleep through */
  guint n_spins;  /* and those that it would spin through */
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
