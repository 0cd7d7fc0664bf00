#include "plugin/gimp3/under-effect.h"

#include "plugin/buffer-io.h"

gboolean
gpuf_drawable_has_effects (GimpDrawable *drawable)
{
  g_autofree GimpDrawableFilter **effects = gimp_drawable_get_filters (drawable);

  return effects && effects[0];
}

gboolean
gpuf_drawable_shows_effects (GimpDrawable *drawable)
{
  g_autofree GimpDrawableFilter **effects = gimp_drawable_get_filters (drawable);

  for (gsize i = 0; effects && effects[i]; i++)
    if (gimp_drawable_filter_get_visible (effects[i]))
      return TRUE;

  return FALSE;
}

/* Between effects, GIMP neither rounds nor clips. */
static GimpImage *
new_scratch_image (GimpDrawable *layer)
{
  static const GimpPrecision floats[] = {
    [GPUF_CURVE_OF_SPACE] = GIMP_PRECISION_FLOAT_NON_LINEAR,
    [GPUF_CURVE_LINEAR]   = GIMP_PRECISION_FLOAT_LINEAR,
    [GPUF_CURVE_SRGB]     = GIMP_PRECISION_FLOAT_PERCEPTUAL,
  };

  GimpImage *image            = gimp_item_get_image (GIMP_ITEM (layer));
  g_autoptr (GObject) profile = G_OBJECT (gimp_image_get_color_profile (image));
  GimpImage *scratch          = gimp_image_new_with_precision (
               gimp_image_get_width (image), gimp_image_get_height (image), gimp_image_get_base_type (image),
               floats[gpuf_format_get_curve (gimp_drawable_get_format (layer))]);

  if (scratch)
    gimp_image_undo_disable (scratch);
  if (scratch && profile)
    gimp_image_set_color_profile (scratch, GIMP_COLOR_PROFILE (profile));

  return scratch;
}

static GimpLayer *
insert_copy (GimpImage *scratch, GimpDrawable *layer)
{
  GimpLayer *first = gimp_layer_new_from_drawable (layer, scratch);
  GimpLayer *copy;

  if (! first || ! gimp_image_insert_layer (scratch, first, NULL, 0))
    return NULL;

  /* GIMP 3.2 has cropped the first one's effects to the other image's selection. */
  copy = gimp_layer_new_from_drawable (GIMP_DRAWABLE (first), scratch);
  gimp_image_remove_layer (scratch, first);
  if (! copy || ! gimp_image_insert_layer (scratch, copy, NULL, 0))
    return NULL;

  gimp_item_set_lock_content (GIMP_ITEM (copy), FALSE);
  if (gimp_layer_get_mask (copy))
    gimp_layer_remove_mask (copy, GIMP_MASK_DISCARD);

  return copy;
}

/* Merging effects that spread, such as a shadow, loses what lies left of the layer and above it.
 * So the layer is drawn on a canvas with margins that are sure to hold it all.
 */
static GimpLayer *
render_with_margins (GimpImage *scratch, GimpDrawable *layer, gint across, gint down)
{
  GimpLayer *copy = insert_copy (scratch, layer);
  GimpLayer *drawn;
  gint       x, y;

  if (! copy || ! gimp_image_resize (scratch, gimp_drawable_get_width (layer) + 2 * across,
                                     gimp_drawable_get_height (layer) + 2 * down, 0, 0))
    return NULL;

  gimp_layer_set_offsets (copy, across, down);
  gimp_layer_set_mode (copy, GIMP_LAYER_MODE_NORMAL);
  gimp_layer_set_opacity (copy, 100.0);
  gimp_item_set_visible (GIMP_ITEM (copy), TRUE);

  drawn = gimp_layer_new_from_visible (scratch, scratch, NULL);
  if (! drawn || ! gimp_image_insert_layer (scratch, drawn, NULL, 0))
    return NULL;

  gimp_drawable_get_offsets (layer, &x, &y);
  gimp_layer_set_offsets (drawn, x - across, y - down);

  return drawn;
}

/* An effect above another is given RGB, even in a grey image. */
static GimpDrawable *
render_effects (GimpImage *scratch, GimpDrawable *layer)
{
  GimpLayer *copy = insert_copy (scratch, layer);
  gint       wider, taller;

  if (! copy || ! gimp_drawable_merge_filters (GIMP_DRAWABLE (copy)))
    return NULL;

  wider  = gimp_drawable_get_width (GIMP_DRAWABLE (copy)) - gimp_drawable_get_width (layer);
  taller = gimp_drawable_get_height (GIMP_DRAWABLE (copy)) - gimp_drawable_get_height (layer);
  if (wider != 0 || taller != 0)
    {
      gimp_image_remove_layer (scratch, copy);
      copy = render_with_margins (scratch, layer, MAX (wider, 0), MAX (taller, 0));
    }

  if (copy && gimp_drawable_is_gray (layer) && ! gimp_image_convert_rgb (scratch))
    return NULL;

  return GIMP_DRAWABLE (copy);
}

/* From grey and alpha to red, green, blue and alpha. */
static guint
spread_locks (guint locked)
{
  return (locked & 1U ? 7U : 0U) | (locked & 2U) << 2;
}

static const GpufSubject *
init_from_effects (GpufUnderEffect *self, const GpufDrawableSubject *plain,
                   const GpufFilter *filter)
{
  GpufSubject  *subject = &self->drawable.subject;
  GimpDrawable *rendered;

  self->scratch = new_scratch_image (plain->drawable);
  rendered      = self->scratch ? render_effects (self->scratch, plain->drawable) : NULL;
  if (! rendered || ! gpuf_drawable_subject_init (
                        &self->drawable, &(GpufTarget){ self->scratch, &rendered, 1 }, filter))
    return NULL;

  subject->pixels[GPUF_ENCODING_STORED] = subject->pixels[GPUF_ENCODING_LINEAR];
  subject->bounded                      = plain->subject.bounded;
  subject->n_pixels_in_all              = plain->subject.n_pixels_in_all;
  subject->locked = gimp_drawable_is_gray (plain->drawable) ? spread_locks (plain->subject.locked)
                                                            : plain->subject.locked;
  g_set_object (&subject->selection, plain->subject.selection);

  return subject;
}

const GpufSubject *
gpuf_under_effect_get (GpufUnderEffect *self, const GpufDrawableSubject *plain,
                       const GpufFilter *filter)
{
  GpufSubject *subject = &self->drawable.subject;

  if (! self->is_made && gpuf_drawable_shows_effects (plain->drawable))
    init_from_effects (self, plain, filter);
  else if (! self->is_made && plain->subject.selection &&
           ! gpuf_drawable_has_effects (plain->drawable))
    {
      /* The lowest effect, with not even a hidden one under it, is given only the selection's
       * bounding box. */
      *subject            = plain->subject;
      subject->is_cropped = TRUE;
    }
  else if (! self->is_made)
    return &plain->subject;

  self->is_made = TRUE;
  return subject->width > 0 ? subject : NULL;
}

void
gpuf_under_effect_clear (GpufUnderEffect *self)
{
  if (! self->scratch)
    return;

  gpuf_drawable_subject_clear (&self->drawable);
  gimp_image_delete (g_steal_pointer (&self->scratch));
}
