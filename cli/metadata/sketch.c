#include "cli/metadata/sketch.h"

#include <math.h>

#include "cli/metadata/jpeg-stream.h"

#define SIDE GPUF_SKETCH_SIDE
#define TAPS 4

/* Sketches are compared in fewer cells still, so that a small shift does not count. */
#define CELLS (SIDE / TAPS)

#define LEAST_CORRELATION 0.85

/* In levels. A blank picture correlates with nothing. */
#define MOST_DIFFERENCE 4.0

void
gpuf_sketch_draw (GpufSketch *sketch, const GpufPage *page)
{
  sketch->aspect = (gdouble) page->width / page->height;

  for (gint y = 0; y < SIDE; y++)
    for (gint x = 0; x < SIDE; x++)
      {
        gdouble sum = 0.0;

        for (gint j = y * TAPS; j < (y + 1) * TAPS; j++)
          for (gint i = x * TAPS; i < (x + 1) * TAPS; i++)
            {
              const guint8 *pixel =
                  gpuf_page_get_row (page, (gint) ((j + 0.5) * page->height / (SIDE * TAPS))) +
                  (gsize) ((i + 0.5) * page->width / (SIDE * TAPS)) * (gsize) page->channels;

              sum += page->channels == 1 ? pixel[0]
                                         : 0.299 * pixel[0] + 0.587 * pixel[1] + 0.114 * pixel[2];
            }

        sketch->tones[y][x] = (guint8) (sum / (TAPS * TAPS));
      }
}

static void
turn (GpufSketch *sketch)
{
  const GpufSketch old = *sketch;

  sketch->aspect = 1.0 / old.aspect;
  for (gint y = 0; y < SIDE; y++)
    for (gint x = 0; x < SIDE; x++)
      sketch->tones[y][x] = old.tones[SIDE - 1 - x][y];
}

/* Takes the largest part in the middle that has the aspect. */
static void
crop (const GpufSketch *sketch, gdouble aspect, gdouble *cells)
{
  const gdouble across = MIN (aspect / sketch->aspect, 1.0);
  const gdouble down   = MIN (sketch->aspect / aspect, 1.0);

  for (gint y = 0; y < SIDE; y++)
    for (gint x = 0; x < SIDE; x++)
      cells[y / TAPS * CELLS + x / TAPS] +=
          sketch->tones[(gint) (SIDE / 2.0 + (y + 0.5 - SIDE / 2.0) * down)]
                       [(gint) (SIDE / 2.0 + (x + 0.5 - SIDE / 2.0) * across)] /
          (gdouble) (TAPS * TAPS);
}

static gboolean
are_alike (const GpufSketch *one, gdouble one_aspect, const GpufSketch *other, gdouble other_aspect)
{
  const gint count            = CELLS * CELLS;
  gdouble    a[CELLS * CELLS] = { 0 }, b[CELLS * CELLS] = { 0 };
  gdouble    mean_a = 0.0, mean_b = 0.0, aa = 0.0, bb = 0.0, ab = 0.0, difference = 0.0;

  crop (one, one_aspect, a);
  crop (other, other_aspect, b);

  for (gint i = 0; i < count; i++)
    {
      mean_a += a[i] / count;
      mean_b += b[i] / count;
      difference += fabs (a[i] - b[i]) / count;
    }

  for (gint i = 0; i < count; i++)
    {
      aa += (a[i] - mean_a) * (a[i] - mean_a);
      bb += (b[i] - mean_b) * (b[i] - mean_b);
      ab += (a[i] - mean_a) * (b[i] - mean_b);
    }

  return difference < MOST_DIFFERENCE || ab > LEAST_CORRELATION * sqrt (aa * bb) + 1.0;
}

static gboolean G_GNUC_NO_INLINE
read_small (j_decompress_ptr jpeg, const guint8 *bytes, gsize size, GpufPage *page)
{
  jpeg_create_decompress (jpeg);
  jpeg_mem_src (jpeg, bytes, size);
  jpeg_read_header (jpeg, TRUE);
  jpeg->out_color_space = JCS_GRAYSCALE;
  jpeg->scale_num       = 1;
  jpeg->scale_denom     = CLAMP (MIN (jpeg->image_width, jpeg->image_height) / SIDE, 1, 8);
  jpeg_start_decompress (jpeg);

  page->width  = (gint) jpeg->output_width;
  page->height = (gint) jpeg->output_height;
  if (! gpuf_page_allocate (page, NULL))
    return FALSE;

  for (gint y = 0; y < page->height; y++)
    jpeg_read_scanlines (jpeg, &(JSAMPROW){ gpuf_page_get_row (page, y) }, 1);

  return TRUE;
}

static gboolean
try_to_read_small (j_decompress_ptr jpeg, const guint8 *bytes, gsize size, GpufPage *page)
{
  if (setjmp (((GpufJpegTrap *) jpeg->err)->jump))
    return FALSE;

  return read_small (jpeg, bytes, size, page);
}

/* A preview that is a little damaged still shows the picture. */
static void
ignore_message (G_GNUC_UNUSED j_common_ptr jpeg, G_GNUC_UNUSED int level)
{
}

gboolean
gpuf_sketch_resembles (const GpufSketch *sketch, const guint8 *bytes, gsize size)
{
  GpufJpegTrap                  trap;
  struct jpeg_decompress_struct jpeg = { .err = gpuf_jpeg_trap_init (&trap) };
  g_auto (GpufPage) page             = { .channels = 1, .type = GPUF_SAMPLE_U8 };
  GpufSketch other;
  gboolean   is_read;

  trap.manager.emit_message = ignore_message;
  is_read                   = try_to_read_small (&jpeg, bytes, size, &page);
  jpeg_destroy_decompress (&jpeg);
  if (! is_read)
    return FALSE;

  gpuf_sketch_draw (&other, &page);

  /* Stretched, between bars, or cropped. */
  for (gint i = 0; i < 4; i++, turn (&other))
    if (are_alike (sketch, sketch->aspect, &other, other.aspect) ||
        are_alike (sketch, sketch->aspect, &other, sketch->aspect) ||
        are_alike (sketch, other.aspect, &other, other.aspect))
      return TRUE;

  return FALSE;
}
