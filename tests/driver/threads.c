/* A block's threads, as coroutines that take turns at each barrier. */

#undef _FORTIFY_SOURCE  /* which refuses jumps between stacks */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier) */

#ifdef _WIN32
#include <windows.h>
#else
#include <setjmp.h>
#include <ucontext.h>
#endif

#include "tests/driver/stand-in.h"

#define MAX_THREADS 256
#define WARP        32
#define STACK_SIZE  ((gsize) 256 << 10)

#ifdef G_OS_WIN32
typedef LPVOID Place; /* a fiber */
#else
typedef jmp_buf Place; /* far quicker than swapcontext(), which makes a system call */
#endif

typedef struct
{
  guint arrived;
  guint generation;
} Barrier;

typedef struct
{
  Barrier barrier;
  guint64 values[2][WARP];
} Warp;

typedef struct
{
  Place          jump;
  gboolean       created;
  gboolean       finished;
  const Barrier *awaited;
  guint          generation;
} Thread;

StandInIndex threadIdx, blockIdx, blockDim;

static Thread        threads[MAX_THREADS];
static Warp          warps[MAX_THREADS / WARP];
static Barrier       block_barrier;
static Place         scheduler;
static StandInKernel current_kernel;
static gpointer     *current_parameters;

static void
yield (void)
{
#ifdef G_OS_WIN32
  SwitchToFiber (scheduler);
#else
  if (! _setjmp (threads[threadIdx.x].jump))
    _longjmp (scheduler, 1);
#endif
}

static void
run_kernels (void)
{
  for (;;)
    {
      current_kernel (current_parameters);
      threads[threadIdx.x].finished = TRUE;
      yield ();
    }
}

#ifdef G_OS_WIN32

static void WINAPI
start_fiber (G_GNUC_UNUSED LPVOID data)
{
  run_kernels ();
}

static void
resume (Thread *thread)
{
  static GPrivate own_fiber;

  if (! g_private_get (&own_fiber))
    g_private_set (&own_fiber, ConvertThreadToFiber (NULL));

  scheduler = g_private_get (&own_fiber);
  if (! thread->created)
    thread->jump = CreateFiberEx (STACK_SIZE, STACK_SIZE, 0, start_fiber, NULL);

  thread->created = TRUE;
  g_assert_true (scheduler && thread->jump);
  SwitchToFiber (thread->jump);
}

#else

static void
resume (Thread *thread)
{
  static ucontext_t context;

  if (_setjmp (scheduler))
    return;
  if (thread->created)
    _longjmp (thread->jump, 1);

  thread->created = TRUE;
  getcontext (&context);
  context.uc_stack.ss_sp   = g_malloc (STACK_SIZE);
  context.uc_stack.ss_size = STACK_SIZE;
  makecontext (&context, run_kernels, 0);
  setcontext (&context);
}

#endif

static void
wait_at (Barrier *barrier, guint count)
{
  Thread *thread = &threads[threadIdx.x];

  thread->awaited    = barrier;
  thread->generation = barrier->generation;
  if (++barrier->arrived == count)
    *barrier = (Barrier){ 0, barrier->generation + 1 };
  else
    yield ();
}

void
stand_in_sync_block (void)
{
  wait_at (&block_barrier, blockDim.x);
}

const guint64 *
stand_in_exchange (guint64 value)
{
  Warp    *warp   = &warps[threadIdx.x / WARP];
  guint64 *values = warp->values[warp->barrier.generation % 2];

  values[threadIdx.x % WARP] = value;
  wait_at (&warp->barrier, WARP);

  return values;
}

/* Runs a warp until all of it waits for the others. Returns whether it got any further. */
static gboolean
run_warp (guint first, guint *n_finished)
{
  gboolean moved = FALSE;

  for (guint lane = 0, idle = 0; idle < WARP; lane = (lane + 1) % WARP, idle++)
    {
      Thread *thread = &threads[first + lane];

      if (thread->finished ||
          (thread->awaited && thread->awaited->generation == thread->generation))
        continue;

      threadIdx.x = first + lane;
      resume (thread);
      *n_finished += thread->finished ? 1 : 0;
      moved = TRUE;
      idle  = 0;
    }

  return moved;
}

void
stand_in_run_block (StandInKernel kernel, gpointer *parameters)
{
  guint n_finished = 0;

  g_assert_true (blockDim.x <= MAX_THREADS && blockDim.x % WARP == 0);

  current_kernel     = kernel;
  current_parameters = parameters;
  for (guint i = 0; i < blockDim.x; i++)
    {
      threads[i].finished = FALSE;
      threads[i].awaited  = NULL;
    }

  while (n_finished < blockDim.x)
    {
      gboolean moved = FALSE;

      for (guint first = 0; first < blockDim.x; first += WARP)
        moved |= run_warp (first, &n_finished);
      if (! moved)
        g_error ("Some threads of block %u wait at a barrier that others never reach", blockIdx.x);
    }
}
