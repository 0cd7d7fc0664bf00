/* The CPU loops of the window filter that WINDOW_FILTER describes; see window-maths.h. */

#pragma once

#include "gpu/primitives/window/window-cpu.h"
#include "gpu/primitives/window/window-terms.h"

#if WINDOW_SUMS == GPUF_SUM_LUMA_MOMENTS
#define WINDOW_FORMAT(format) gpuf_format ((format).type, 1)
#else
#define WINDOW_FORMAT(format) (format)
#endif

GPUF_INLINE void
accumulate_row (GpufFormat format, bool wide, const guint8 *entering, const guint8 *leaving,
                gint count, GpufSumPlanes columns)
{
  const gint       terms  = WINDOW_TERMS (format.channels);
  const GpufFormat stored = { WINDOW_SRC_TYPE (format.type), format.channels };
  const guint64    keep   = leaving ? G_MAXUINT64 : 0;

  leaving = leaving ? leaving : entering;

  GPUF_VECTORIZE
  for (gssize x = 0; x < count; x++)
    {
      guint32 in[4], out[4];

      gpuf_get_pixel (stored, entering, x, in);
      gpuf_get_pixel (stored, leaving, x, out);

      GPUF_UNROLL
      for (gint k = 0; k < terms; k++)
        gpuf_put_sum (wide, columns, k, x,
                      gpuf_get_sum (wide, columns, k, x) + WINDOW_TERM (format, in, k) -
                          (WINDOW_TERM (format, out, k) & keep));
    }
}

static void
accumulate (GpufFormat format, const guint8 *entering, const guint8 *leaving, gint count,
            GpufSumPlanes columns)
{
  format = WINDOW_FORMAT (format);

  if (columns.wide)
    GPUF_SPECIALIZE_INTEGER (format, accumulate_row, true, entering, leaving, count, columns);
  else
    GPUF_SPECIALIZE_INTEGER (format, accumulate_row, false, entering, leaving, count, columns);
}

GPUF_INLINE void
finish_row (GpufFormat format, bool wide, const WindowArgs *args, gint x, gint y, gint count,
            GpufSumPlanes prefixes)
{
  const GpufTile  *tile      = &args->window.tile;
  const gint       terms     = WINDOW_TERMS (format.channels);
  const gint       side      = 2 * args->window.radius + 1;
  const GpufFormat stored    = { WINDOW_DST_TYPE (format.type), format.channels };
  const guint8    *originals = gpuf_pixel (&args->window.originals, tile->x + x, tile->y + y);
  guint8          *row       = gpuf_pixel (&tile->dst, x, y);

  GPUF_VECTORIZE
  for (gssize i = 0; i < count; i++)
    {
      guint64 sums[GPUF_WINDOW_MAX_TERMS];
      guint32 result[4];

      GPUF_UNROLL
      for (gint k = 0; k < terms; k++)
        {
          const guint64 sum =
              gpuf_get_sum (wide, prefixes, k, i + side) - gpuf_get_sum (wide, prefixes, k, i);

          sums[k] = wide ? sum : (guint32) sum;
        }

      WINDOW_FINISH (format, wide, args, sums, originals + i * gpuf_format_size (format), result);
      gpuf_put_pixel (stored, row, i, result);
    }
}

static void
finish (const GpufWindow *window, gint x, gint y, gint count, GpufSumPlanes prefixes)
{
  /* A copy, which the compiler knows that no store changes. */
  const WindowArgs args   = *(const WindowArgs *) window;
  const GpufFormat format = WINDOW_FORMAT (window->originals.format);

  if (prefixes.wide)
    GPUF_SPECIALIZE_INTEGER (format, finish_row, true, &args, x, y, count, prefixes);
  else
    GPUF_SPECIALIZE_INTEGER (format, finish_row, false, &args, x, y, count, prefixes);
}

#ifdef WINDOW_FINISH_FLOAT
GPUF_INLINE void
finish_float_row (GpufFormat format, const WindowArgs *args, gint x, gint y, gint count,
                  GpufPlanes means)
{
  const GpufTile *tile      = &args->window.tile;
  const gint      values    = GPUF_WINDOW_VALUES (WINDOW_MOMENTS, format.channels);
  const gint      variances = args->window.variances ? values : 0;
  const gfloat   *originals = (const gfloat *) gpuf_pixel (&tile->src, tile->x + x, tile->y + y);
  gfloat         *row       = (gfloat *) gpuf_pixel (&tile->dst, x, y);

  GPUF_VECTORIZE
  for (gssize i = 0; i < count; i++)
    {
      GpufMoments moments[4];

      GPUF_UNROLL
      for (gint k = 0; k < values; k++)
        {
          moments[k].mean     = gpuf_plane (means, k)[i];
          moments[k].variance = gpuf_plane (means, variances + k)[i];
        }

      WINDOW_FINISH_FLOAT (format.channels, args, moments, originals + i * format.channels,
                           row + i * format.channels);
    }
}

static void
finish_float (const GpufWindow *window, gint x, gint y, gint count, GpufPlanes means)
{
  const WindowArgs args   = *(const WindowArgs *) window;
  const GpufFormat format = WINDOW_FORMAT (window->tile.dst.format);

  GPUF_SPECIALIZE_CHANNELS (GPUF_TYPE_FLOAT, format.channels, finish_float_row, &args, x, y, count,
                            means);
}
#else
#define finish_float NULL
#endif

static void
window_run_cpu (GpufRun *run, const WindowArgs *args)
{
  static const GpufWindowLoops loops = { accumulate, finish, finish_float };

  if (args->window.tile.src.format.type == GPUF_TYPE_FLOAT)
    GPUF_CPU (gpuf_sum_floats) (run, &args->window, &loops);
  else
    GPUF_CPU (gpuf_sum_integers) (run, &args->window, &loops);
}
