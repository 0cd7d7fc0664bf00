/* Adds a filter to layers as an effect that can be edited later, and changes no pixel. */

#pragma once

#include "plugin/apply.h"

/* Whether gpuf_effect_add() would work. The error says why not, in words fit for a tooltip. */
gboolean gpuf_effect_check (const GpufTarget *target, const GpufFilter *filter, GError **error);
gboolean gpuf_effect_check_settings (const GpufSettings *settings, GError **error);

/* One that is neither added nor merged yet. GIMP owns it. */
GimpDrawableFilter *gpuf_effect_new (GimpDrawable *layer, const GpufSettings *settings,
                                     GError **error);

/* Checks, then gives every layer the effect as one undo step. The settings' device is ignored. */
gboolean gpuf_effect_add (const GpufTarget *target, const GpufSettings *settings, GError **error);
