/* What a new layer effect would be given: the layer as the effects that it has leave it. */

#pragma once

#include "plugin/drawable-subject.h"

typedef struct
{
  gboolean            is_made;
  GimpImage          *scratch; /* NULL where the layer has no effects */
  GpufDrawableSubject drawable;
} GpufUnderEffect;

gboolean gpuf_drawable_has_effects (GimpDrawable *drawable);

/* Whether any is switched on. */
gboolean gpuf_drawable_shows_effects (GimpDrawable *drawable);

/* It starts out all zero, and is made once. Returns NULL if GIMP cannot render the effects. */
const GpufSubject *gpuf_under_effect_get (GpufUnderEffect *self, const GpufDrawableSubject *plain,
                                          const GpufFilter *filter);
void               gpuf_under_effect_clear (GpufUnderEffect *self);
