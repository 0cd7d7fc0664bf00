/* Test images. Every byte starts poisoned, and the allocation ends with the last pixel. */

#pragma once

#include "tests/oracle/oracle.h"

#define GREY_U8    ((GpufFormat){ GPUF_TYPE_U8, 1 })
#define RGB_U8     ((GpufFormat){ GPUF_TYPE_U8, 3 })
#define RGBA_U8    ((GpufFormat){ GPUF_TYPE_U8, 4 })
#define GREY_FLOAT ((GpufFormat){ GPUF_TYPE_FLOAT, 1 })
#define RGBA_FLOAT ((GpufFormat){ GPUF_TYPE_FLOAT, 4 })

#define N_FORMATS (ORACLE_N_TYPES * 4)

/* Both in bytes. */
typedef struct
{
  gsize padding;
  gsize misalignment;
} Layout;

typedef struct
{
  OracleImage image;
  Layout      layout;
  guint8     *allocation;
} Layer;

GpufFormat nth_format (guint index);

Layer *layer_new_laid_out (GpufFormat format, gint width, gint height, Layout layout);
Layer *layer_new (GpufFormat format, gint width, gint height);

/* Every channel gets the value, alpha too. */
Layer *layer_new_flat (GpufFormat format, gint width, gint height, gdouble value);

/* Eight rows, with an upright edge. */
Layer *layer_new_step (GpufFormat format, gint width, gint edge, gdouble left, gdouble right);
Layer *layer_copy (const Layer *layer, Layout layout);
void   layer_free (Layer *layer);

GpufRect layer_bounds (const Layer *layer);
guint8  *layer_address (const Layer *layer, gint x, gint y);
gdouble  layer_get (const Layer *layer, gint x, gint y, gint channel);
void     layer_set (Layer *layer, gint x, gint y, gint channel, gdouble value);

/* The rect is clipped to the layer. */
void layer_fill (Layer *layer, GpufRect rect, gdouble value);

/* How many of the rect's samples have the value. */
gsize layer_count (const Layer *layer, GpufRect rect, gdouble value);

gboolean layer_padding_is_untouched (const Layer *layer);
gboolean layer_is_untouched (const Layer *layer);

/* Whether the part equals the whole's pixels from (x, y) on. All NaNs are alike. */
gboolean layer_equals_crop (const Layer *part, const Layer *whole, gint x, gint y, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Layer, layer_free)
