#include "gpu/core/backend.h"
#include "gpu/core/cpu.h"

#define MAX_THREADS 256

/* Less work than this is not worth waking a thread for. */
#define NANOSECONDS_PER_THREAD 50000.0

typedef struct
{
  const GpufCpuStep *step;
  guint8            *scratch;
  gsize              scratch_stride;
  gint               columns;
  gint               n_blocks;
  gint               next_block; /* atomic */
  gint               next_slot;  /* atomic */

  GMutex   mutex;
  GCond    cond;
  gint     n_working;
  gboolean closed;
} Team;

GpufCpuLevel
gpuf_cpu_get_level (void)
{
  static gsize level_plus_one;

  if (g_once_init_enter (&level_plus_one))
    {
      GpufCpuLevel level = GPUF_CPU_BASELINE;

#ifdef GPUF_HAVE_X86_LEVELS
      const gchar *cap = g_getenv ("GPU_FILTERS_CPU");

      if (g_strcmp0 (cap, "baseline") != 0 && __builtin_cpu_supports ("avx2") &&
          __builtin_cpu_supports ("fma") && __builtin_cpu_supports ("bmi2"))
        level = GPUF_CPU_AVX2;
      if (g_strcmp0 (cap, "avx2") != 0 && level == GPUF_CPU_AVX2 &&
          __builtin_cpu_supports ("avx512bw") && __builtin_cpu_supports ("avx512dq") &&
          __builtin_cpu_supports ("avx512vl"))
        level = GPUF_CPU_AVX512;
#endif

      g_once_init_leave (&level_plus_one, (gsize) level + 1);
    }

  return (GpufCpuLevel) (level_plus_one - 1);
}

gint
gpuf_cpu_get_threads (void)
{
  static gsize threads;

  if (g_once_init_enter (&threads))
    {
      const gchar *cap   = g_getenv ("GPU_FILTERS_THREADS");
      guint64      count = MAX_THREADS;

      if (cap)
        g_ascii_string_to_unsigned (cap, 10, 1, MAX_THREADS, &count, NULL);
      g_once_init_leave (&threads, MIN (count, g_get_num_processors ()));
    }

  return (gint) threads;
}

static guint8 *
take_scratch (Team *team)
{
  const gsize slot = (gsize) g_atomic_int_add (&team->next_slot, 1);

  return team->scratch ? team->scratch + slot * team->scratch_stride : NULL;
}

static void
do_block (const Team *team, gint index, guint8 *scratch)
{
  const GpufCpuStep *step = team->step;
  GpufRect           block;

  block.x      = index % team->columns * step->block_width;
  block.y      = index / team->columns * step->block_height;
  block.width  = MIN (step->block_width, step->width - block.x);
  block.height = MIN (step->block_height, step->height - block.y);
  step->func (step->args, &block, scratch);
}

static gint
take_block (Team *team)
{
  return g_atomic_int_add (&team->next_block, 1);
}

static void
clear_team (gpointer data)
{
  Team *team = data;

  g_mutex_clear (&team->mutex);
  g_cond_clear (&team->cond);
}

/* A helper that was busy with another job may come after the step is over. */
static void
help (gpointer data, G_GNUC_UNUSED gpointer pool_data)
{
  Team *team = data;

  g_mutex_lock (&team->mutex);
  if (! team->closed)
    {
      guint8 *scratch = take_scratch (team);

      team->n_working++;
      g_mutex_unlock (&team->mutex);

      for (gint index = take_block (team); index < team->n_blocks; index = take_block (team))
        do_block (team, index, scratch);

      g_mutex_lock (&team->mutex);
      team->n_working--;
      g_cond_signal (&team->cond);
    }
  g_mutex_unlock (&team->mutex);

  g_atomic_rc_box_release_full (team, clear_team);
}

/* The system may grant fewer threads than asked for, or none. */
static GThreadPool *
get_helpers (void)
{
  static gsize        started;
  static GThreadPool *pool;

  if (g_once_init_enter (&started))
    {
      g_autoptr (GError) error = NULL;

      pool = g_thread_pool_new (help, NULL, gpuf_cpu_get_threads () - 1, TRUE, &error);
      g_once_init_leave (&started, 1);
    }

  return pool && g_thread_pool_get_num_threads (pool) > 0 ? pool : NULL;
}

/* The calling thread works too, and alone reports progress; so the first block is its own. The
 * run may be NULL.
 */
static void
lead (GpufRun *run, Team *team, gdouble nanoseconds)
{
  guint8 *scratch  = take_scratch (team);
  gint    reported = 0;

  for (gint index = 0; index < team->n_blocks; index = take_block (team))
    {
      do_block (team, index, scratch);
      if (run && ! gpuf_run_advance (run, nanoseconds * (index + 1 - reported) / team->n_blocks))
        g_atomic_int_set (&team->next_block, team->n_blocks);
      reported = index + 1;
    }

  g_mutex_lock (&team->mutex);
  team->closed = TRUE;
  while (team->n_working > 0)
    g_cond_wait (&team->cond, &team->mutex);
  g_mutex_unlock (&team->mutex);

  if (run)
    gpuf_run_advance (run, nanoseconds * (team->n_blocks - reported) / team->n_blocks);
}

void
gpuf_cpu_run (GpufRun *run, const GpufCpuStep *step)
{
  const gint    columns  = gpuf_div_up (step->width, step->block_width);
  const gdouble n_blocks = (gdouble) columns * gpuf_div_up (step->height, step->block_height);
  const gdouble work     = step->cost * step->width * step->height;
  const gdouble useful   = MIN (n_blocks, 1.0 + work / NANOSECONDS_PER_THREAD);
  const gint    threads  = (gint) MIN (useful, gpuf_cpu_get_threads ());
  const gsize   stride   = (step->scratch + GPUF_ALIGNMENT - 1) / GPUF_ALIGNMENT * GPUF_ALIGNMENT;
  guint8       *scratch  = run ? gpuf_run_alloc (run, stride * (gsize) threads) : NULL;
  Team         *team;

  if (run && ! gpuf_run_step (run, work / threads))
    return;

  team                 = g_atomic_rc_box_new0 (Team);
  team->step           = step;
  team->scratch        = scratch;
  team->scratch_stride = stride;
  team->columns        = columns;
  team->n_blocks       = (gint) n_blocks;
  team->next_block     = 1;
  g_mutex_init (&team->mutex);
  g_cond_init (&team->cond);

  for (gint i = 1; i < threads && get_helpers (); i++)
    g_thread_pool_push (get_helpers (), g_atomic_rc_box_acquire (team), NULL);

  lead (run, team, work / threads);
  g_atomic_rc_box_release_full (team, clear_team);
}
