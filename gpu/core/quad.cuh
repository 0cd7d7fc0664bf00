/* Loads and stores of pixels. A quad is four neighbouring pixels in one thread's registers. They
 * fill whole 32-bit words in every format, even 8-bit RGB, so they move up to 16 bytes to an
 * instruction; and where neighbouring threads take neighbouring quads, a warp touches one stretch
 * of memory.
 */

#pragma once

#include "gpu/core/kernel.cuh"

/* Selectors for __byte_perm (word, fill, selector). Each hex digit picks one byte of the result:
 * 0 to 3 from word, and 4 to 7 from fill. These put byte i, or 16-bit half i, of word at the
 * bottom. With a fill of 0 the rest is zero; the _AS_FLOAT ones keep the top byte of
 * GPUF_ROUNDER_BITS.
 */
#define GPUF_SELECT_BYTE(i)           (0x4440 + (i))
#define GPUF_SELECT_SHORT(i)          ((i) ? 0x4432 : 0x4410)
#define GPUF_SELECT_BYTE_AS_FLOAT(i)  (0x7440 + (i))
#define GPUF_SELECT_SHORT_AS_FLOAT(i) ((i) ? 0x7432 : 0x7410)

/* The source columns of a quad, with the border applied. */
struct GpufQuadColumns
{
  int  x[4];
  bool contiguous;

  GPUF_DEVICE
  GpufQuadColumns (int first, int width, GpufBorder border)
      : contiguous (first >= 0 && first + 4 <= width)
  {
    GPUF_UNROLL
    for (int i = 0; i < 4; i++)
      x[i] = gpuf_border_index (first + i, width, border);
  }
};

template <GpufType kType, int kChannels>
struct GpufQuad
{
  static constexpr int kSampleSize = kType == GPUF_TYPE_U8                               ? 1
                                     : kType == GPUF_TYPE_U16 || kType == GPUF_TYPE_HALF ? 2
                                                                                         : 4;
  static constexpr int kPixelSize  = kSampleSize * kChannels;
  static constexpr int kPerWord    = 4 / kSampleSize;

  uint32_t words[kPixelSize] = {};

  GPUF_DEVICE uint32_t get (int pixel, int channel) const
  {
    const int i = pixel * kChannels + channel;

    if (kSampleSize == 1)
      return __byte_perm (words[i / 4], 0, GPUF_SELECT_BYTE (i % 4));
    if (kSampleSize == 2)
      return __byte_perm (words[i / 2], 0, GPUF_SELECT_SHORT (i % 2));
    return words[i];
  }

  /* An integer goes into GPUF_ROUNDER's mantissa, since the conversion instruction is slow. */
  GPUF_DEVICE float get_float (int pixel, int channel) const
  {
    const int i = pixel * kChannels + channel;

    if (kSampleSize == 4)
      return __uint_as_float (words[i]);

    return __uint_as_float (__byte_perm (words[i / kPerWord], GPUF_ROUNDER_BITS,
                                         kSampleSize == 1 ? GPUF_SELECT_BYTE_AS_FLOAT (i % 4)
                                                          : GPUF_SELECT_SHORT_AS_FLOAT (i % 2))) -
           GPUF_ROUNDER;
  }

  GPUF_DEVICE void get_pixel (int pixel, uint32_t *samples) const
  {
    GPUF_UNROLL
    for (int c = 0; c < kChannels; c++)
      samples[c] = get (pixel, c);
  }

  /* Adds to a word that starts as zero, so each sample may be set only once. */
  GPUF_DEVICE void set (int pixel, int channel, uint32_t bits)
  {
    const int i = pixel * kChannels + channel;

    words[i / kPerWord] += bits << (i % kPerWord * kSampleSize * 8);
  }

  GPUF_DEVICE void set_pixel (int pixel, const uint32_t *samples)
  {
    GPUF_UNROLL
    for (int c = 0; c < kChannels; c++)
      set (pixel, c, samples[c]);
  }

  GPUF_DEVICE
  GpufQuad ()
  {
  }

  GPUF_DEVICE
  GpufQuad (const uint8_t *row, const GpufQuadColumns &columns)
  {
    if (kPixelSize % 4 == 0)
      {
        GPUF_UNROLL
        for (int i = 0; i < 4; i++)
          load_words<kPixelSize / 4> (row + columns.x[i] * kPixelSize, &words[i * kPixelSize / 4]);
      }
    else if (columns.contiguous)
      load_unaligned (row + columns.x[0] * kPixelSize);
    else
      {
        GPUF_UNROLL
        for (int i = 0; i < 4 * kChannels; i++)
          set (i / kChannels, i % kChannels,
               gpuf_get_bits (kType, row, columns.x[i / kChannels] * kChannels + i % kChannels));
      }
  }

  /* x is a multiple of four. All four pixels are written, even into the row's padding. */
  GPUF_DEVICE void store (const GpufImage &image, int x, int y) const
  {
    uint8_t *to = gpuf_row (&image, y) + x * kPixelSize;

    GPUF_UNROLL
    for (int i = 0; i < kPixelSize; i++)
      if (kPixelSize % 4 == 0 && i % 4 == 0)
        ((uint4 *) to)[i / 4] =
            make_uint4 (words[i], words[(i + 1) % kPixelSize], words[(i + 2) % kPixelSize],
                        words[(i + 3) % kPixelSize]);
      else if (kPixelSize % 4 == 2 && i % 2 == 0)
        ((uint2 *) to)[i / 2] = make_uint2 (words[i], words[(i + 1) % kPixelSize]);
      else if (kPixelSize % 2 == 1)
        ((uint32_t *) to)[i] = words[i];
  }

private:
  template <int kWords>
  static GPUF_DEVICE void load_words (const uint8_t *from, uint32_t *to)
  {
    if (kWords == 4)
      {
        const uint4 all = __ldg ((const uint4 *) from);

        to[0] = all.x, to[1] = all.y, to[2] = all.z, to[3] = all.w;
      }
    else if (kWords == 2)
      {
        const uint2 both = __ldg ((const uint2 *) from);

        to[0] = both.x, to[1] = both.y;
      }
    else
      {
        GPUF_UNROLL
        for (int i = 0; i < kWords; i++)
          to[i] = __ldg ((const uint32_t *) from + i);
      }
  }

  /* Reads the aligned words that hold the quad; rows are aligned, so those lie inside the row. */
  GPUF_DEVICE void load_unaligned (const uint8_t *from)
  {
    const unsigned  misalignment = (unsigned) (size_t) from % 4;
    const uint32_t *aligned      = (const uint32_t *) (from - misalignment);
    uint32_t        loaded[kPixelSize + 1];

    GPUF_UNROLL
    for (int i = 0; i < kPixelSize; i++)
      loaded[i] = __ldg (aligned + i);
    loaded[kPixelSize] = misalignment ? __ldg (aligned + kPixelSize) : 0;

    GPUF_UNROLL
    for (int i = 0; i < kPixelSize; i++)
      words[i] = __funnelshift_r (loaded[i], loaded[i + 1], misalignment * 8);
  }
};

/* One pixel, aligned as well as its size allows, so that it moves in few instructions. */
template <GpufType kType, int kChannels>
struct alignas (GpufQuad<kType, kChannels == 3 ? 1 : kChannels>::kPixelSize) GpufPixel
{
  typedef typename GpufChoose<kType == GPUF_TYPE_U8, uint8_t, uint16_t>::Type Integer;

  typename GpufChoose<kType == GPUF_TYPE_FLOAT, float, Integer>::Type samples[kChannels];
};

template <GpufType kType, int kChannels>
static GPUF_DEVICE void
gpuf_load_floats (const uint8_t *row, int x, float *samples)
{
  const GpufPixel<kType, kChannels> pixel = ((const GpufPixel<kType, kChannels> *) row)[x];

  GPUF_UNROLL
  for (int c = 0; c < kChannels; c++)
    samples[c] = pixel.samples[c];
}

template <int kChannels>
static GPUF_DEVICE void
gpuf_store_floats (uint8_t *row, int x, const float *samples)
{
  GpufPixel<GPUF_TYPE_FLOAT, kChannels> pixel;

  GPUF_UNROLL
  for (int c = 0; c < kChannels; c++)
    pixel.samples[c] = samples[c];
  ((GpufPixel<GPUF_TYPE_FLOAT, kChannels> *) row)[x] = pixel;
}

template <GpufType kType, int kChannels>
static GPUF_DEVICE void
gpuf_store_pixel (uint8_t *row, int x, const uint32_t *bits)
{
  GpufPixel<kType, kChannels> pixel;

  GPUF_UNROLL
  for (int c = 0; c < kChannels; c++)
    if constexpr (kType == GPUF_TYPE_FLOAT)
      pixel.samples[c] = __uint_as_float (bits[c]);
    else
      pixel.samples[c] = (typename GpufPixel<kType, kChannels>::Integer) bits[c];
  ((GpufPixel<kType, kChannels> *) row)[x] = pixel;
}
