/* The formats that are left to GIMP, and what their files hold that it would drop without a word.
 */

#pragma once

#include <glib.h>

typedef struct
{
  const gchar *name; /* as the .scm files know it */
  const gchar *extensions[16];
  gboolean     has_layers;
  gboolean     is_opaque;
  gboolean     has_few_tones;
} GpufGimpFormat;

/* Never NULL: GIMP may know an extension that is not listed, whose format then lists none. */
const GpufGimpFormat *gpuf_gimp_format_for_extension (const gchar *extension);

typedef struct
{
  const GpufGimpFormat *format;
  gchar                *extension;  /* by which GIMP will know it: only letters and digits */
  gchar                *profile_id; /* a digest of its colour profile, if that can be found */
  gboolean              has_metadata;

  /* Of a flat file. */
  gint     bits;     /* a sample, or 0 if unknown */
  gboolean is_plain; /* it is known to hold no more than GIMP reads, and the following */
  gboolean has_comment;
  gboolean has_more_pictures;

  /* Of a Photoshop file. */
  gboolean has_adjustments; /* layers or styles that change its look, and that GIMP lacks */
  gboolean has_live_layers; /* text, shapes or smart objects, of which GIMP keeps the pixels */
  gboolean has_composite;
} GpufFacts;

/* Fails, with the cause and the cure, for a file that GIMP would misread. */
gboolean gpuf_inspect (GMappedFile *file, const gchar *extension, GpufFacts *facts, GError **error);
void     gpuf_facts_clear (GpufFacts *facts);

gchar *gpuf_make_plain_extension (const gchar *extension);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GpufFacts, gpuf_facts_clear)
