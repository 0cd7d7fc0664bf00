/* The courier sends tiles to GIMP while a job writes others. */

#include <string.h>

#include <gegl.h>

#include <gegl-buffer-backend.h>

#include "plugin/courier.h"
#include "tests/support/settings.h"

#define TILE_SIDE 128
#define TILE_SIZE ((gsize) TILE_SIDE * TILE_SIDE)
#define N_TILES   4
#define LEVEL     200

/* Like libgimp's, it counts a tile as stored once its copy has made the trip. */
typedef struct
{
  GeglTileBackend parent_instance;

  gint n_sending; /* atomic */
} Pipe;

typedef GeglTileBackendClass PipeClass;

static guint8 in_gimp[N_TILES][TILE_SIZE];

G_DEFINE_TYPE (Pipe, pipe, GEGL_TYPE_TILE_BACKEND)

static gpointer
command (GeglTileSource *source, GeglTileCommand kind, gint x, gint y, gint z, gpointer data)
{
  Pipe     *self = (Pipe *) source;
  GeglTile *tile = data;

  if (kind == GEGL_TILE_GET)
    {
      tile = gegl_tile_new (TILE_SIZE);
      memcpy (gegl_tile_get_data (tile), in_gimp[x], TILE_SIZE);
      return tile;
    }

  if (kind != GEGL_TILE_SET)
    return gegl_tile_backend_command (GEGL_TILE_BACKEND (source), kind, x, y, z, data);

  g_atomic_int_inc (&self->n_sending);
  memcpy (in_gimp[x], gegl_tile_get_data (tile), TILE_SIZE);
  g_usleep (20000);
  gegl_tile_mark_as_stored (tile);
  g_atomic_int_add (&self->n_sending, -1);

  return NULL;
}

static void
pipe_class_init (G_GNUC_UNUSED PipeClass *klass)
{
}

static void
pipe_init (Pipe *self)
{
  GEGL_TILE_SOURCE (self)->command = command;
}

typedef struct
{
  Pipe    *pipe;
  GpufSink sink;
} Watch;

/* A write during a trip would be marked as stored, and never reach GIMP. */
static void
write_slowly (const GpufRect *rect, const guint8 *pixels, gsize stride, gpointer data)
{
  const Watch *watch = data;

  g_usleep (2000);
  g_assert_cmpint (g_atomic_int_get (&watch->pipe->n_sending), ==, 0);
  watch->sink.write (rect, pixels, stride, watch->sink.data);
  g_assert_cmpint (g_atomic_int_get (&watch->pipe->n_sending), ==, 0);
}

static void
test_no_write_is_lost (void)
{
  const GeglRectangle extent = { 0, 0, N_TILES * TILE_SIDE, TILE_SIDE };
  const Babl         *format = babl_format ("Y' u8");
  const guint8        level  = LEVEL;
  GpufBufferIo        io     = { .stored = format, .working = format };
  GpufJob             job    = { .budget = 1 };
  Watch               watch;

  watch.pipe = g_object_new (pipe_get_type (), "tile-width", TILE_SIDE, "tile-height", TILE_SIDE,
                             "format", format, NULL);
  gegl_tile_backend_set_extent (GEGL_TILE_BACKEND (watch.pipe), &extent);
  io.output = gegl_buffer_new_for_backend (NULL, GEGL_TILE_BACKEND (watch.pipe));
  io.input  = gegl_buffer_new (&extent, format);
  gegl_buffer_set_color_from_pixel (io.input, &extent, &level, format);

  gpuf_settings_init (&job.settings, gpuf_filter_find ("box-blur"));
  gpuf_settings_set_choice (&job.settings, "device", "cpu");
  gpuf_buffer_io_connect (&io, &job);
  watch.sink = job.sink;
  job.sink   = (GpufSink){ .write = write_slowly, .data = &watch };

  g_assert_true (gpuf_courier_run (&io, &job, NULL, NULL));
  gegl_buffer_flush (io.output);

  for (gsize i = 0; i < N_TILES * TILE_SIZE; i++)
    g_assert_cmpuint (in_gimp[i / TILE_SIZE][i % TILE_SIZE], ==, LEVEL);

  g_object_unref (io.input);
  g_object_unref (io.output);
  g_object_unref (watch.pipe);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_setenv ("GEGL_PATH", G_SEARCHPATH_SEPARATOR_S, TRUE);
  gegl_init (NULL, NULL);

  g_test_add_func ("/courier/no-write-is-lost", test_no_write_is_lost);

  return g_test_run ();
}
