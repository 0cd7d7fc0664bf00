/* Under a selection or a locked component GIMP merges in linear float, even where nothing is to be
 * blended. That moves the low bits of deep pixels, and lets a NaN on one side spoil the other. So
 * the shadow is first given the samples that must stay, and after GIMP has merged it and recorded
 * the undo step, all but the feathered samples are copied from it as they are.
 */

#include "plugin/merge.h"

#include <string.h>

typedef enum
{
  COPY_PROTECTED, /* unselected or locked */
  COPY_UNBLENDED  /* those, and the wholly selected */
} CopyRule;

static gboolean
is_alpha_locked (GpufDrawable layer)
{
  for (GpufItem item = GIMP_ITEM (layer); item != GPUF_NO_ITEM; item = gimp_item_get_parent (item))
    if (gimp_layer_get_lock_alpha (GIMP_LAYER (item)))
      return TRUE;

  return FALSE;
}

guint
gpuf_drawable_get_locked_samples (GpufDrawable drawable)
{
  static const GimpChannelType rgb[] = { GIMP_CHANNEL_RED, GIMP_CHANNEL_GREEN, GIMP_CHANNEL_BLUE };

  const GpufImage image  = gimp_item_get_image (GIMP_ITEM (drawable));
  guint           locked = 0;
  guint           n_colors;

  if (! gimp_item_is_layer (GIMP_ITEM (drawable)))
    return 0;

  n_colors = gimp_drawable_is_rgb (drawable) ? 3 : 1;

  for (guint i = 0; i < n_colors; i++)
    if (! gimp_image_get_component_active (image, n_colors == 3 ? rgb[i] : GIMP_CHANNEL_GRAY))
      locked |= 1U << i;

  if (gimp_drawable_has_alpha (drawable) &&
      (is_alpha_locked (drawable) ||
       (n_colors == 3 && ! gimp_image_get_component_active (image, GIMP_CHANNEL_ALPHA))))
    locked |= 1U << n_colors;

  return locked;
}

GeglBuffer *
gpuf_drawable_get_selection (GpufDrawable drawable)
{
  const GpufImage image = gimp_item_get_image (GIMP_ITEM (drawable));

  if (gimp_selection_is_empty (image) || gimp_item_is_selection (GIMP_ITEM (drawable)))
    return NULL;

  return gimp_drawable_get_buffer (GIMP_DRAWABLE (gimp_image_get_selection (image)));
}

static gboolean
survives_linear_float (const Babl *format)
{
  return babl_format_get_type (format, 0) == babl_type ("u8") &&
         babl_format_get_space (format) == babl_space ("sRGB");
}

static gboolean
blends_under_alpha_lock (GpufDrawable drawable)
{
  return gimp_drawable_has_alpha (drawable) && is_alpha_locked (drawable) &&
         ! gimp_selection_is_empty (gimp_item_get_image (GIMP_ITEM (drawable)));
}

/* Returns whether GIMP's merge needs this help at all. */
static gboolean
copy_samples (GpufDrawable drawable, const GeglRectangle *region, GeglBuffer *from, GeglBuffer *to,
              CopyRule rule)
{
  const Babl *format      = gegl_buffer_get_format (to);
  const gsize n_samples   = (gsize) babl_format_get_n_components (format);
  const gsize sample_size = (gsize) babl_format_get_bytes_per_pixel (format) / n_samples;

  g_autoptr (GeglBuffer) selection = NULL;
  GeglBufferIterator *tiles;
  guint               locked;
  guint               uncertain;

  /* A feathered edge is blended by the shadow's alpha, even where that is locked. */
  if (survives_linear_float (format) &&
      ! (rule == COPY_PROTECTED && blends_under_alpha_lock (drawable)))
    return FALSE;

  selection = gpuf_drawable_get_selection (drawable);
  locked    = gpuf_drawable_get_locked_samples (drawable);
  if (! selection && ! locked)
    return FALSE;

  /* GIMP will not say whether a grey image's alpha is switched off, so its merge must stand. */
  uncertain = n_samples == 2 ? 1U << 1 : 0;

  tiles = gegl_buffer_iterator_new (to, region, 0, NULL, GEGL_ACCESS_READWRITE, GEGL_ABYSS_NONE, 3);
  gegl_buffer_iterator_add (tiles, from, region, 0, NULL, GEGL_ACCESS_READ, GEGL_ABYSS_NONE);

  if (selection)
    {
      GeglRectangle on_canvas = *region;

      gimp_drawable_get_offsets (drawable, &on_canvas.x, &on_canvas.y);
      on_canvas.x += region->x;
      on_canvas.y += region->y;
      gegl_buffer_iterator_add (tiles, selection, &on_canvas, 0, babl_format ("Y float"),
                                GEGL_ACCESS_READ, GEGL_ABYSS_NONE);
    }

  while (gegl_buffer_iterator_next (tiles))
    {
      guint8       *target   = tiles->items[0].data;
      const guint8 *source   = tiles->items[1].data;
      const gfloat *coverage = selection ? tiles->items[2].data : NULL;

      for (gsize pixel = 0; pixel < (gsize) tiles->length; pixel++)
        {
          const gfloat selected = coverage ? coverage[pixel] : 1.0F;
          guint        copied   = locked;

          if (selected <= 0.0F)
            copied = G_MAXUINT;
          else if (rule == COPY_UNBLENDED && selected >= 1.0F)
            copied |= ~uncertain;

          for (gsize i = 0; i < n_samples; i++)
            if (copied & (1U << i))
              {
                const gsize offset = (pixel * n_samples + i) * sample_size;

                memcpy (target + offset, source + offset, sample_size);
              }
        }
    }

  return TRUE;
}

void
gpuf_merge_prepare (GpufDrawable drawable, const GeglRectangle *region, GeglBuffer *original,
                    GeglBuffer *shadow)
{
  copy_samples (drawable, region, original, shadow, COPY_PROTECTED);
}

gboolean
gpuf_merge (GpufDrawable drawable, const GeglRectangle *region, GError **error)
{
  g_autoptr (GeglBuffer) shadow = NULL;
  g_autoptr (GeglBuffer) merged = NULL;

  gpuf_drawable_rasterize (drawable);
  gimp_drawable_merge_shadow (drawable, TRUE);
  if (! gpuf_check_last_call (error))
    return FALSE;

  shadow = gimp_drawable_get_shadow_buffer (drawable);
  merged = gimp_drawable_get_buffer (drawable);
  if (copy_samples (drawable, region, shadow, merged, COPY_UNBLENDED))
    gegl_buffer_flush (merged);

  gimp_drawable_update (drawable, region->x, region->y, region->width, region->height);

  return TRUE;
}
