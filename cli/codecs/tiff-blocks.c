/* Between a page's pixels and the samples in a TIFF's strips or tiles. */

#include <math.h>
#include <string.h>

#include "cli/codecs/tiff.h"
#include "cli/picture/levels.h"

static guint32
count_across (const GpufTiffLayout *layout, const GpufPage *page)
{
  return ((guint32) page->width - 1) / layout->block_width + 1;
}

static guint32
count_in_plane (const GpufTiffLayout *layout, const GpufPage *page)
{
  return count_across (layout, page) * (((guint32) page->height - 1) / layout->block_height + 1);
}

guint32
gpuf_tiff_count_blocks (const GpufTiffLayout *layout, const GpufPage *page)
{
  return count_in_plane (layout, page) * (layout->is_planar ? layout->samples : 1);
}

GpufTiffBlock
gpuf_tiff_get_block (const GpufTiffLayout *layout, const GpufPage *page, guint32 index)
{
  const guint32 in_plane = index % count_in_plane (layout, page);
  const gsize   bits     = (gsize) layout->bits * (layout->is_planar ? 1 : layout->samples);
  GpufTiffBlock block;

  block.rect.x      = (gint) (in_plane % count_across (layout, page) * layout->block_width);
  block.rect.y      = (gint) (in_plane / count_across (layout, page) * layout->block_height);
  block.rect.width  = MIN ((gint) layout->block_width, page->width - block.rect.x);
  block.rect.height = MIN ((gint) layout->block_height, page->height - block.rect.y);
  block.plane       = layout->is_planar ? (gint) (index / count_in_plane (layout, page)) : -1;
  block.stride      = (bits * layout->block_width + 7) / 8;
  block.size = block.stride * (layout->is_tiled ? layout->block_height : (gsize) block.rect.height);

  return block;
}

/* Where one of the file's samples goes, along a row of the page. */
typedef struct
{
  guint8  *first;
  gsize    step; /* in samples, as is the file's */
  gsize    file_first;
  gsize    file_step;
  gboolean is_color;
} Lane;

static Lane
get_lane (const GpufTiffLayout *layout, const GpufTiffBlock *block, const GpufPage *page,
          gint sample, gint y)
{
  const gsize    size   = gpuf_sample_size (page->type);
  const gsize    pixel  = (gsize) (block->rect.y + y) * (gsize) page->width + (gsize) block->rect.x;
  const gint     colors = layout->samples - page->n_extras - (layout->alpha >= 0);
  const gboolean is_extra = sample >= colors && sample != layout->alpha;
  const gint     index = is_extra ? sample - colors - (layout->alpha >= 0 && sample > layout->alpha)
                         : sample == layout->alpha ? page->channels - 1
                                                   : sample;
  const gsize    step  = (gsize) (is_extra ? page->n_extras : page->channels);

  return (Lane){ (is_extra ? page->extras : page->pixels) + size * (pixel * step + (gsize) index),
                 step, block->plane < 0 ? (gsize) sample : 0,
                 block->plane < 0 ? layout->samples : 1, sample < colors };
}

/* Most files hold a row just as the page does. */
static gboolean
is_plain (const GpufTiffLayout *layout, const GpufPage *page)
{
  return ! layout->is_planar && layout->samples == page->channels && page->n_extras == 0 &&
         layout->bits == 8 * gpuf_sample_size (page->type) &&
         layout->photometric != PHOTOMETRIC_MINISWHITE && ! layout->is_premultiplied;
}

static guint8 *
get_row (const GpufTiffBlock *block, const GpufPage *page, gint y)
{
  return gpuf_page_get_row (page, block->rect.y + y) +
         gpuf_page_get_pixel_size (page) * (gsize) block->rect.x;
}

/* Samples of other sizes than whole bytes lie end to end, highest bit first. */
static guint
get_bits (const guint8 *row, gsize index, guint bits)
{
  const gsize end    = (index + 1) * bits;
  guint       window = 0;

  for (gsize i = index * bits / 8; i * 8 < end; i++)
    window = window << 8 | row[i];

  return window >> (-end % 8) & ((1U << bits) - 1);
}

/* The row starts as zeros. */
static void
put_bits (guint8 *row, gsize index, guint bits, guint number)
{
  const gsize end = (index + 1) * bits;

  number <<= -end % 8;
  for (gsize i = (end - 1) / 8; number != 0; i--, number >>= 8)
    row[i] |= (guint8) number;
}

static gdouble
get_sample (const GpufTiffLayout *layout, GpufSampleType type, const guint8 *row, gsize index)
{
  return layout->bits % 8 == 0
             ? gpuf_sample_get (type, row, index)
             : get_bits (row, index, layout->bits) / (gdouble) ((1U << layout->bits) - 1);
}

static void
unpack_lane (const GpufTiffLayout *layout, const Lane *lane, const guint8 *row, gsize count,
             const GpufPage *page)
{
  const gboolean inverts = lane->is_color && layout->photometric == PHOTOMETRIC_MINISWHITE;

  for (gsize x = 0; x < count; x++)
    {
      const gsize   index = lane->file_first + lane->file_step * x;
      const gdouble value = get_sample (layout, page->type, row, index);

      gpuf_sample_set (page->type, lane->first, lane->step * x, inverts ? 1.0 - value : value);
    }
}

/* Scans are large and 1-bit, and deserve a loop of their own. */
static void
unpack_bitmap_row (const GpufTiffLayout *layout, const guint8 *row, gsize count, guint8 *pixels)
{
  const guint black = layout->photometric == PHOTOMETRIC_MINISWHITE;

  for (gsize x = 0; x < count; x++)
    pixels[x] = (row[x / 8] >> (7 - x % 8) & 1U) == black ? 0 : G_MAXUINT8;
}

void
gpuf_tiff_unpack (const GpufTiffLayout *layout, const GpufTiffBlock *block, const guint8 *bytes,
                  GpufPage *page)
{
  const gsize count = (gsize) block->rect.width;

  for (gint y = 0; y < block->rect.height; y++, bytes += block->stride)
    if (is_plain (layout, page))
      memcpy (get_row (block, page, y), bytes, gpuf_page_get_pixel_size (page) * count);
    else if (page->palette)
      for (gsize x = 0; x < count; x++)
        memcpy (get_row (block, page, y) + 3 * x,
                page->palette->data + (gsize) 3 * get_bits (bytes, x, layout->bits), 3);
    else if (layout->bits == 1 && layout->samples == 1)
      unpack_bitmap_row (layout, bytes, count, get_row (block, page, y));
    else
      for (gint sample = 0; sample < layout->samples; sample++)
        if (block->plane < 0 || block->plane == sample)
          {
            const Lane lane = get_lane (layout, block, page, sample, y);

            unpack_lane (layout, &lane, bytes, count, page);
          }
}

static void
pack_lane (const GpufTiffLayout *layout, const Lane *lane, const guint8 *alphas, gsize count,
           const GpufPage *page, guint8 *row)
{
  for (gsize x = 0; x < count; x++)
    {
      const gsize index = lane->file_first + lane->file_step * x;
      gdouble     value = gpuf_sample_get (page->type, lane->first, lane->step * x);

      if (lane->is_color && layout->is_premultiplied)
        value *= gpuf_sample_get (page->type, alphas, lane->step * x);
      if (lane->is_color && layout->photometric == PHOTOMETRIC_MINISWHITE)
        value = 1.0 - value;

      if (layout->bits % 8 == 0)
        gpuf_sample_set (page->type, row, index, value);
      else
        put_bits (row, index, layout->bits,
                  (guint) floor (value * ((1U << layout->bits) - 1) + 0.5));
    }
}

static void
pack_indices (const GpufTiffLayout *layout, const GpufTiffBlock *block, const GpufPage *page,
              gint y, guint8 *row)
{
  GpufPage           part    = *page;
  g_autofree guint8 *indices = g_malloc ((gsize) block->rect.width);

  part.pixels = get_row (block, page, y);
  part.width  = block->rect.width;
  gpuf_page_index_row (&part, 0, indices);

  for (gsize x = 0; x < (gsize) part.width; x++)
    put_bits (row, x, layout->bits, indices[x]);
}

static void
pack_bitmap_row (const GpufTiffLayout *layout, const guint8 *pixels, gsize count, guint8 *row)
{
  const guint black = layout->photometric == PHOTOMETRIC_MINISWHITE;

  for (gsize x = 0; x < count; x++)
    row[x / 8] |= (guint8) (((pixels[x] >> 7) ^ black) << (7 - x % 8));
}

void
gpuf_tiff_pack (const GpufTiffLayout *layout, const GpufTiffBlock *block, const GpufPage *page,
                guint8 *bytes)
{
  const gsize count = (gsize) block->rect.width;

  memset (bytes, 0, block->size);

  for (gint y = 0; y < block->rect.height; y++, bytes += block->stride)
    if (is_plain (layout, page))
      memcpy (bytes, get_row (block, page, y), gpuf_page_get_pixel_size (page) * count);
    else if (page->palette)
      pack_indices (layout, block, page, y, bytes);
    else if (layout->bits == 1 && layout->samples == 1)
      pack_bitmap_row (layout, get_row (block, page, y), count, bytes);
    else
      for (gint sample = 0; sample < layout->samples; sample++)
        if (block->plane < 0 || block->plane == sample)
          {
            const Lane lane = get_lane (layout, block, page, sample, y);

            pack_lane (layout, &lane,
                       get_lane (layout, block, page, MAX (layout->alpha, 0), y).first, count, page,
                       bytes);
          }
}
