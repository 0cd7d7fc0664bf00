/* What differs between libgimp 3, which passes objects, and libgimp 2.10, which passes numbers. */

#pragma once

#include <libgimp/gimp.h>

#if GIMP_MAJOR_VERSION >= 3

typedef GimpImage    *GpufImage;
typedef GimpItem     *GpufItem;
typedef GimpDrawable *GpufDrawable;

#define GPUF_NO_ITEM NULL

#else

typedef gint32 GpufImage;
typedef gint32 GpufItem;
typedef gint32 GpufDrawable;

#define GPUF_NO_ITEM (-1)

#define GIMP_ITEM(id)       (id)
#define GIMP_DRAWABLE(id)   (id)
#define GIMP_LAYER(id)      (id)
#define GIMP_LAYER_MASK(id) (id)

#define gimp_item_id_is_valid(id)   gimp_item_is_valid (id)
#define gimp_image_get_id(id)       (id)
#define gimp_item_get_id(id)        (id)
#define gimp_drawable_get_by_id(id) (id)

#define gimp_drawable_get_offsets gimp_drawable_offsets
#define gimp_drawable_get_width   gimp_drawable_width
#define gimp_drawable_get_height  gimp_drawable_height

#endif

/* Each version's adapter defines these. */

/* Fails with GIMP's own words if the last call to GIMP did. */
gboolean gpuf_check_last_call (GError **error);

/* What the drawable's bytes mean, in its own colour space. */
const Babl *gpuf_drawable_get_stored_format (GpufDrawable drawable, GeglBuffer *buffer);

/* From GIMP 3.2: a text, vector or link layer that still follows its source. */
gboolean gpuf_drawable_is_unrasterized (GpufDrawable drawable);

/* Makes such a layer an ordinary one. A link layer would otherwise lose its new pixels whenever its
 * file is read again.
 */
void gpuf_drawable_rasterize (GpufDrawable drawable);

/* A mark that every plug-in can see, and that GIMP removes when this one ends, however it does. */
void     gpuf_mark_set (const gchar *name);
gboolean gpuf_mark_is_set (const gchar *name);
