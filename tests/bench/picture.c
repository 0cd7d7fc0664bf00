#include <math.h>
#include <png.h>
#include <string.h>

#include "tests/bench/case.h"
#include "tests/oracle/oracle-image.h"

/* A step of 10 levels has a Sobel magnitude of 40, between Canny's default thresholds. */
#define SNAKE_LEVEL     10
#define SNAKE_THICKNESS 4
#define SNAKE_PITCH     (2 * SNAKE_THICKNESS)

static void
store_sample (guint8 *row, gsize index, GpufType type, gdouble level)
{
  oracle_store (type, row + index * gpuf_type_size (type),
                CLAMP (level, 0, 255) / 255 * oracle_white (type));
}

static void
store_pixel (const BenchPicture *picture, gint x, gint y, const gdouble rgb[3], gdouble alpha)
{
  const GpufFormat format = picture->shape.format;
  const gsize      first  = (gsize) x * format.channels;
  guint8          *row    = picture->pixels + y * picture->stride;

  if (gpuf_colors (format.channels) == 1)
    store_sample (row, first, format.type, 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2]);
  else
    for (gint c = 0; c < 3; c++)
      store_sample (row, first + c, format.type, rgb[c]);

  if (gpuf_has_alpha (format.channels))
    store_sample (row, first + format.channels - 1, format.type, alpha);
}

static void
repeat_corner (const BenchPicture *picture, gint width, gint height)
{
  const gsize span = (gsize) width * gpuf_format_size (picture->shape.format);

  for (gint y = 0; y < picture->shape.height; y++)
    {
      guint8 *row = picture->pixels + y * picture->stride;

      if (y >= height)
        memcpy (row, row - height * picture->stride, picture->stride);
      else
        for (gsize at = span; at < picture->stride; at += span)
          memcpy (row + at, row, MIN (span, picture->stride - at));
    }
}

static gint
reflect (gint position, gint size)
{
  return position < size ? position : 2 * size - 1 - position;
}

static void
tile_photo (const BenchPicture *picture, const guint8 *photo, gint photo_width, gint photo_height)
{
  const BenchShape *shape  = &picture->shape;
  const gint        width  = MIN (shape->width, 2 * photo_width);
  const gint        height = MIN (shape->height, 2 * photo_height);
  GRand            *random = g_rand_new_with_seed (1);

  for (gint y = 0; y < height; y++)
    for (gint x = 0; x < width; x++)
      {
        const gint    u    = reflect (x, photo_width);
        const gint    v    = reflect (y, photo_height);
        const guint8 *from = photo + 3 * ((gsize) v * photo_width + u);
        const gdouble alpha =
            shape->subject == BENCH_CUTOUT ? 160 + 400 * cos (u / 45.0) * cos (v / 35.0) : 255;
        gdouble rgb[3];

        /* Deep types get low bits too, as a real deep photo has. */
        for (gint c = 0; c < 3; c++)
          rgb[c] =
              from[c] + (shape->format.type == GPUF_TYPE_U8 ? 0 : g_rand_double (random) - 0.5);

        store_pixel (picture, x, y, rgb, alpha);
      }

  g_rand_free (random);
  repeat_corner (picture, width, height);
}

static gboolean
draw_photo (const BenchPicture *picture, const gchar *path, GError **error)
{
  png_image png = { .version = PNG_IMAGE_VERSION };

  if (png_image_begin_read_from_file (&png, path))
    {
      g_autofree guint8 *photo = g_malloc0_n (png.height, (gsize) 3 * png.width);

      png.format = PNG_FORMAT_RGB;
      if (png_image_finish_read (&png, NULL, photo, 0, NULL))
        {
          tile_photo (picture, photo, (gint) png.width, (gint) png.height);
          return TRUE;
        }
    }

  g_set_error (error, BENCH_ERROR, 0,
               "Cannot read %s: %s. Run from the source folder, or name a PNG file with --photo",
               path, png.message);
  return FALSE;
}

static gdouble
snake_level (gint x, gint y, gint width, gint height)
{
  const gint length  = width - 2 * SNAKE_PITCH;
  const gint n_lanes = height / SNAKE_PITCH - 2;
  const gint u       = x - SNAKE_PITCH;
  const gint v       = y - SNAKE_PITCH;
  const gint lane    = v / SNAKE_PITCH;

  if (u < 0 || v < 0 || u >= length || lane >= n_lanes)
    return 0;

  if (u < SNAKE_THICKNESS && v < SNAKE_THICKNESS)
    return 255;

  if (v % SNAKE_PITCH < SNAKE_THICKNESS)
    return SNAKE_LEVEL;

  return (lane % 2 ? u : length - 1 - u) < SNAKE_THICKNESS ? SNAKE_LEVEL : 0;
}

static void
draw_snake (const BenchPicture *picture)
{
  for (gint y = 0; y < picture->shape.height; y++)
    for (gint x = 0; x < picture->shape.width; x++)
      {
        const gdouble level  = snake_level (x, y, picture->shape.width, picture->shape.height);
        const gdouble rgb[3] = { level, level, level };

        store_pixel (picture, x, y, rgb, 255);
      }
}

BenchPicture *
bench_picture_new (const BenchShape *shape, const gchar *photo_path, GError **error)
{
  g_autoptr (BenchPicture) picture = g_new0 (BenchPicture, 1);

  picture->shape  = *shape;
  picture->stride = (gsize) shape->width * gpuf_format_size (shape->format);
  picture->pixels = g_try_malloc_n (shape->height, picture->stride);
  if (! picture->pixels)
    {
      g_set_error (error, BENCH_ERROR, 0, "No memory for the picture; choose a smaller size");
      return NULL;
    }

  if (shape->subject == BENCH_SNAKE)
    draw_snake (picture);
  else if (! draw_photo (picture, photo_path, error))
    return NULL;

  return g_steal_pointer (&picture);
}

void
bench_picture_free (BenchPicture *picture)
{
  g_free (picture->pixels);
  g_free (picture);
}

gboolean
bench_picture_has_shape (const BenchPicture *picture, const BenchShape *shape)
{
  const BenchShape *own = &picture->shape;

  return own->format.type == shape->format.type && own->format.channels == shape->format.channels &&
         own->width == shape->width && own->height == shape->height &&
         own->subject == shape->subject;
}
