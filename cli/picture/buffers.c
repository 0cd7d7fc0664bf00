#define _DEFAULT_SOURCE

#include "cli/picture/buffers.h"

#include <glib/gi18n-lib.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

#include "cli/output.h"

/* The C library recycles smaller ones well. */
#define LEAST_KEPT ((gsize) 4 << 20)

#define HUGE_PAGE ((gsize) 2 << 20)

typedef struct
{
  gsize size;
  _Alignas(16) guint8 bytes[];
} Block;

static GMutex mutex;
static GQueue spare_blocks = G_QUEUE_INIT;

/* Where none suits, they all go, so that spare blocks never add to the most memory in use. */
static Block *
take_spare (gsize size)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);

  for (GList *link = spare_blocks.head; link; link = link->next)
    {
      Block *block = link->data;

      if (block->size >= size && block->size - size <= size / 4)
        {
          g_queue_delete_link (&spare_blocks, link);
          return block;
        }
    }

  g_queue_clear_full (&spare_blocks, g_free);
  return NULL;
}

/* Where they are only to be had for the asking, they make a first touch several times cheaper. */
static void
ask_for_huge_pages (G_GNUC_UNUSED Block *block)
{
#ifdef __linux__
  const gsize skipped = -(guintptr) block->bytes % HUGE_PAGE;

  if (block->size >= LEAST_KEPT)
    madvise (block->bytes + skipped, (block->size - skipped) / HUGE_PAGE * HUGE_PAGE,
             MADV_HUGEPAGE);
#endif
}

guint8 *
gpuf_buffer_new (gsize size, GError **error)
{
  Block *block = size >= LEAST_KEPT ? take_spare (size) : NULL;

  if (block)
    return block->bytes;

  block = g_try_malloc (sizeof (Block) + size);
  if (! block)
    {
      gpuf_refuse_for_memory (size, error);
      return NULL;
    }

  block->size = size;
  ask_for_huge_pages (block);

  return block->bytes;
}

void
gpuf_buffer_free (guint8 *buffer)
{
  Block *block = buffer ? (Block *) (buffer - G_STRUCT_OFFSET (Block, bytes)) : NULL;

  if (! block || block->size < LEAST_KEPT)
    {
      g_free (block);
      return;
    }

  g_mutex_lock (&mutex);
  g_queue_push_head (&spare_blocks, block);
  g_mutex_unlock (&mutex);
}

void
gpuf_buffers_release (void)
{
  g_mutex_lock (&mutex);
  g_queue_clear_full (&spare_blocks, g_free);
  g_mutex_unlock (&mutex);
}

gboolean
gpuf_refuse_for_memory (gsize size, GError **error)
{
  g_autofree gchar *amount = g_format_size (size);

  return gpuf_refuse (error,
                      _ ("There is not enough memory: it needs about %s. Close other programs, or "
                         "lower --jobs."),
                      amount);
}
