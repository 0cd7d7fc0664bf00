#include "plugin/drawable-subject.h"

#include "plugin/merge.h"

static GpufDrawable
choose_drawable (const GpufTarget *target, GpufRect *bounds)
{
  for (gsize i = 0; i < target->n_drawables; i++)
    if (gimp_drawable_mask_intersect (target->drawables[i], &bounds->x, &bounds->y, &bounds->width,
                                      &bounds->height))
      return target->drawables[i];

  *bounds = (GpufRect){ 0 };
  return target->drawables[0];
}

static gboolean
holds_integers (const Babl *format)
{
  return babl_get_name (babl_format_get_type (format, 0))[0] == 'u';
}

static const GpufGuide *
open_guide (const GpufSettings *settings, gpointer data, GError **error)
{
  GpufDrawableSubject *self = data;

  return gpuf_guide_reader_open (&self->guide, settings, self->drawable, error);
}

const GpufSubject *
gpuf_drawable_subject_init (GpufDrawableSubject *self, const GpufTarget *target,
                            const GpufFilter *filter)
{
  GpufSubject *subject = &self->subject;
  GpufDrawable drawable;
  const Babl  *stored;
  GpufJob      job = { 0 };

  *self        = (GpufDrawableSubject){ 0 };
  drawable     = choose_drawable (target, &subject->bounds);
  self->buffer = filter->writes_files ? NULL : gimp_drawable_get_buffer (drawable);
  if (! self->buffer)
    return NULL;

  stored = gpuf_drawable_get_stored_format (drawable, self->buffer);
  gpuf_settings_init (&job.settings, filter);

  for (gint i = 0; i < GPUF_N_ENCODINGS; i++)
    {
      GpufBufferIo *reader = &self->readers[i];

      gpuf_settings_set (&job.settings, gpuf_encoding_param.name, i);
      reader->input  = self->buffer;
      reader->stored = stored;
      reader->working =
          gpuf_working_format (stored, gpuf_drawable_get_encoding (drawable, &job.settings));
      gpuf_buffer_io_connect (reader, &job);
      subject->pixels[i] = (GpufSubjectPixels){ reader->working, job.format, job.source,
                                                gpuf_settings_get_encoding (&job.settings) };
    }

  subject->width     = job.width;
  subject->height    = job.height;
  subject->bounded   = holds_integers (stored);
  subject->locked    = gpuf_drawable_get_locked_samples (drawable);
  subject->selection = gpuf_drawable_get_selection (drawable);
  gimp_drawable_get_offsets (drawable, &subject->offset_x, &subject->offset_y);

  /* A mask that needs a guide is shown as the photo that it cuts out. */
  if (gimp_item_is_layer (GIMP_ITEM (drawable)) || filter->needs_guide)
    subject->profile = gimp_image_get_color_profile (target->image);

  for (gsize i = 0; i < target->n_drawables; i++)
    {
      GpufRect part;

      subject->has_layer |= gimp_item_is_layer (GIMP_ITEM (target->drawables[i]));
      if (gimp_drawable_mask_intersect (target->drawables[i], &part.x, &part.y, &part.width,
                                        &part.height))
        subject->n_pixels_in_all += (gdouble) part.width * part.height;
    }

  self->drawable      = drawable;
  subject->open_guide = open_guide;
  subject->data       = self;

  return subject;
}

void
gpuf_drawable_subject_clear (GpufDrawableSubject *self)
{
  gpuf_guide_reader_clear (&self->guide);
  g_clear_object (&self->buffer);
  g_clear_object (&self->subject.selection);
  g_clear_object (&self->subject.profile);
}
