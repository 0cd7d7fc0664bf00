/* The pictures that are filtered. */

#pragma once

#include "gpu/include/gpuf.h"

typedef enum
{
  BENCH_PHOTO,  /* mirror-tiled, and opaque */
  BENCH_CUTOUT, /* the same, but its alpha is clear, soft and solid by turns */
  BENCH_SNAKE   /* one faint line that winds over the whole picture, with one strong spot */
} BenchSubject;

typedef struct
{
  GpufFormat   format;
  gint         width;
  gint         height;
  BenchSubject subject;
} BenchShape;

typedef struct
{
  BenchShape shape;
  guint8    *pixels;
  gsize      stride; /* rows are packed */
} BenchPicture;

BenchPicture *bench_picture_new (const BenchShape *shape, const gchar *photo_path, GError **error);
void          bench_picture_free (BenchPicture *picture);
gboolean      bench_picture_has_shape (const BenchPicture *picture, const BenchShape *shape);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BenchPicture, bench_picture_free)
