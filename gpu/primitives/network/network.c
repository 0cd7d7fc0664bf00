#include "gpu/primitives/network/network.h"

#include "gpu/primitives/network/convolution.h"

#define LAST_LEVEL (GPUF_NETWORK_LEVELS - 1)

/* In pixels: the side of a level's cells, and of the coarsest. */
#define CELL(level) (2 << (level))
#define GRID        CELL (LAST_LEVEL)

G_STATIC_ASSERT (GPUF_EXCERPT_GRID % GRID == 0);

#define CHANNELS(level) (32 << (level))

/* The CPU's 4 × 4 floats for each pair of channels are the most that any device arranges. */
#define ARRANGED_SIZE (16 * sizeof (gfloat) * CHANNELS (LAST_LEVEL) * CHANNELS (LAST_LEVEL))

/* Each layer is computed only as far around the wanted pixels as later ones look: its "halo". */
typedef struct
{
  GpufRun           *run;
  const GpufNetwork *network;
  GpufRect           wanted; /* in pixels from the cells' corner, and whole on the grid */
  const guint16     *next_matrix;
  guint8            *arranged;
  guint8            *spare; /* for what a block needs between its two layers */
} Walk;

static gint
get_blocks_halo (const GpufNetwork *network, gint level)
{
  return 2 * network->blocks[level] * CELL (level);
}

/* What the level below must give, for this one to give a halo. */
static gint
get_halo_below (const GpufNetwork *network, gint level, gint halo)
{
  return gpuf_round_up (halo + get_blocks_halo (network, level), CELL (level + 1));
}

/* What a level must be given. */
static gint
get_halo_before (const GpufNetwork *network, gint level, gint halo)
{
  gint on_the_way_down = get_blocks_halo (network, LAST_LEVEL);

  for (; level < LAST_LEVEL; level++)
    {
      on_the_way_down += get_blocks_halo (network, level);
      halo = get_halo_below (network, level, halo);
    }

  return halo + on_the_way_down;
}

gint
gpuf_network_get_reach (const GpufNetwork *network)
{
  return get_halo_before (network, 0, CELL (0)) + CELL (0) + GRID - 1;
}

static gsize
count_weights (const GpufNetwork *network)
{
  gsize count = (gsize) 2 * 9 * GPUF_CELL_CHANNELS * CHANNELS (0);

  for (gint level = 0; level < GPUF_NETWORK_LEVELS; level++)
    {
      const gsize square = (gsize) CHANNELS (level) * CHANNELS (level);
      const gsize blocks = square * 2 * 9 * (gsize) network->blocks[level];

      count += level == LAST_LEVEL ? blocks : 2 * (blocks + square * 4 * 2);
    }

  return count;
}

static GpufFeatures
take_features (GpufRun *run, GpufFeatures size, gint room_channels)
{
  const gsize value_size =
      gpuf_run_get_capabilities (run)->runs_kernels ? sizeof (guint16) : sizeof (gfloat);

  size.values = gpuf_run_alloc (run, (gsize) size.width * (gsize) size.height *
                                         (gsize) room_channels * value_size);
  return size;
}

typedef struct
{
  GpufSpan covered;
  GpufSpan seen;
} Axis;

/* `layer` is where the layer lies, seen from dst. */
static Axis
lay_out_axis (const GpufNetwork *network, GpufSpan layer, gint length)
{
  const gint reach  = gpuf_network_get_reach (network);
  const gint origin = layer.start - network->margin;
  const gint first  = MAX (-reach, origin);
  const gint end    = MIN (length + reach, layer.start + layer.length + network->margin);

  /* The CPU takes cells in pairs, which must be the same pairs in every tile. */
  const gint start = first - (first - origin) % (2 * GRID);

  return (Axis){ { start, gpuf_round_up (end - start, GRID) }, { first, end - first } };
}

GpufNetworkTile
gpuf_network_take_tile (GpufRun *run, const GpufNetwork *network, const GpufTile *tile)
{
  const GpufRect *layer = &tile->layer;
  const Axis      x =
      lay_out_axis (network, (GpufSpan){ layer->x - tile->x, layer->width }, tile->dst.width);
  const Axis y =
      lay_out_axis (network, (GpufSpan){ layer->y - tile->y, layer->height }, tile->dst.height);
  const GpufFeatures size = { NULL, x.covered.length / CELL (0), y.covered.length / CELL (0),
                              GPUF_CELL_CHANNELS };

  /* Between the first layer and the last, their memory is the spare. */
  return (GpufNetworkTile){
    .cells   = take_features (run, size, CHANNELS (0)),
    .covered = { x.covered.start, y.covered.start, x.covered.length, y.covered.length },
    .seen    = { x.seen.start, y.seen.start, x.seen.length, y.seen.length },
    .wanted  = { 0, 0, tile->dst.width, tile->dst.height },
  };
}

static void
convolve_on_gpu (GpufRun *run, gconstpointer data)
{
  static const gchar *const  kinds[]   = { "SAME", "DOWN", "UP" };
  const GpufConvolutionArgs *args      = data;
  const gsize                n_weights = (gsize) args->n_inputs * (gsize) args->n_outputs;
  const gint                 rows      = GPUF_CONVOLUTION_ROWS (args->n_outputs);
  const gdouble products = (gdouble) n_weights * GPUF_CONVOLUTION_COLUMNS * rows / GPUF_BLOCK;
  gchar         kernel[32];

  const GpufStep arrange = {
    .module       = "convolution",
    .kernel       = "arrange",
    .args         = args,
    .n_items      = n_weights,
    .item_threads = 1,
    .cost         = 200.0,
  };
  const GpufStep multiply = {
    .module  = "convolution",
    .kernel  = kernel,
    .args    = args,
    .n_items = (gsize) gpuf_div_up (args->area.width, GPUF_CONVOLUTION_COLUMNS) *
               (gsize) gpuf_div_up (args->area.height, rows),
    .item_threads = GPUF_BLOCK,
    .cost         = products * (args->on_tensor_cores ? 0.2 : 1.5),
  };

  g_snprintf (kernel, sizeof kernel, "%s_%d_%d", kinds[args->kind], args->in.channels,
              args->out.channels);
  gpuf_run_launch (run, &arrange);
  gpuf_run_launch (run, &multiply);
}

static GpufRect
get_area (const Walk *walk, const GpufFeatures *features, gint level, gint halo)
{
  const GpufRect *wanted = &walk->wanted;
  const gint      x      = MAX (wanted->x - halo, 0) / CELL (level);
  const gint      y      = MAX (wanted->y - halo, 0) / CELL (level);

  return (GpufRect){
    x,
    y,
    MIN ((wanted->x + wanted->width + halo) / CELL (level), features->width) - x,
    MIN ((wanted->y + wanted->height + halo) / CELL (level), features->height) - y,
  };
}

/* The level is that of the coarser features. */
static void
convolve (Walk *walk, GpufConvolutionArgs args, gint level, gint halo)
{
  static const gint cells_in[] = { 9, 4, 1 }, cells_out[] = { 1, 1, 4 };

  args.area = get_area (walk, args.kind == GPUF_CONVOLUTION_UP ? &args.in : &args.out, level, halo);
  args.on_tensor_cores = gpuf_run_get_capabilities (walk->run)->has_tensor_cores;
  args.matrix          = walk->next_matrix;
  args.n_inputs        = cells_in[args.kind] * args.in.channels;
  args.n_outputs       = cells_out[args.kind] * args.out.channels;
  args.arranged        = walk->arranged;
  walk->next_matrix += (gsize) args.n_inputs * (gsize) args.n_outputs;

  gpuf_run_launch (walk->run, &(const GpufStep){ GPUF_ARGS (gpuf_convolution_cpu, &args),
                                                 .passes = convolve_on_gpu });
}

static void
run_blocks (Walk *walk, const GpufFeatures *features, gint level, gint halo)
{
  GpufFeatures between = *features;

  between.values = walk->spare;
  for (gint left = walk->network->blocks[level] - 1; left >= 0; left--)
    {
      const gint after = halo + 2 * left * CELL (level);

      convolve (walk, (GpufConvolutionArgs){ .in = *features, .out = between, .rectifies = true },
                level, after + CELL (level));
      convolve (walk, (GpufConvolutionArgs){ .in = between, .out = *features, .adds = true }, level,
                after);
    }
}

static GpufSpan
widen_to_grid (gint start, gint length)
{
  return (GpufSpan){ start - start % GRID, gpuf_round_up (start % GRID + length, GRID) };
}

static Walk
start_walk (GpufRun *run, const GpufNetwork *network, const GpufNetworkTile *tile)
{
  const gsize      count   = count_weights (network);
  const GpufSource weights = { .pixels = (const guint8 *) network->weights,
                               .stride = count * sizeof (guint16) };
  const GpufImage  copy    = gpuf_run_input (run, &weights, &(GpufRect){ 0, 0, (gint) count, 1 },
                                             gpuf_format (GPUF_TYPE_U16, 1));
  const GpufSpan   x       = widen_to_grid (-tile->covered.x, tile->wanted.width);
  const GpufSpan   y       = widen_to_grid (-tile->covered.y, tile->wanted.height);

  return (Walk){
    .run         = run,
    .network     = network,
    .wanted      = { x.start, y.start, x.length, y.length },
    .next_matrix = (const guint16 *) copy.pixels,
    .arranged    = gpuf_run_alloc (run, ARRANGED_SIZE),
    .spare       = tile->cells.values,
  };
}

void
gpuf_network_run (GpufRun *run, const GpufNetwork *network, const GpufNetworkTile *tile)
{
  const GpufFeatures *cells = &tile->cells;
  Walk                walk  = start_walk (run, network, tile);
  GpufFeatures        levels[GPUF_NETWORK_LEVELS];
  gint                halos[GPUF_NETWORK_LEVELS]; /* that each level gives in the end */

  for (gint level = 0; level < GPUF_NETWORK_LEVELS; level++)
    {
      const GpufFeatures size = { NULL, cells->width >> level, cells->height >> level,
                                  CHANNELS (level) };

      levels[level] = take_features (run, size, size.channels);
      halos[level]  = level == 0 ? CELL (0) : get_halo_below (network, level - 1, halos[level - 1]);
    }

  for (gint level = 0; level < GPUF_NETWORK_LEVELS; level++)
    {
      const gint halo = get_halo_before (network, level, halos[level]);

      convolve (&walk,
                (GpufConvolutionArgs){
                    .in   = level == 0 ? *cells : levels[level - 1],
                    .out  = levels[level],
                    .kind = level == 0 ? GPUF_CONVOLUTION_SAME : GPUF_CONVOLUTION_DOWN,
                },
                level, halo);
      run_blocks (&walk, &levels[level], level, halo - get_blocks_halo (network, level));
    }

  for (gint level = LAST_LEVEL - 1; level >= 0; level--)
    {
      const GpufConvolutionArgs up = {
        .in = levels[level + 1], .out = levels[level], .kind = GPUF_CONVOLUTION_UP, .adds = true
      };

      convolve (&walk, up, level + 1, halos[level + 1]);
      run_blocks (&walk, &levels[level], level, halos[level]);
    }

  convolve (&walk, (GpufConvolutionArgs){ .in = levels[0], .out = *cells }, 0, 0);
}
