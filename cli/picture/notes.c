#include "cli/picture/notes.h"

#include <glib/gi18n-lib.h>

static const gchar *G_GNUC_PRINTF (2, 0)
    add (GpufNotes *notes, const gchar *format, va_list arguments)
{
  g_autofree gchar *text = g_strdup_vprintf (format, arguments);
  guint             index;

  if (! notes->texts)
    notes->texts = g_ptr_array_new_with_free_func (g_free);

  if (! g_ptr_array_find_with_equal_func (notes->texts, text, g_str_equal, &index))
    {
      index = notes->texts->len;
      g_ptr_array_add (notes->texts, g_steal_pointer (&text));
    }

  return g_ptr_array_index (notes->texts, index);
}

void
gpuf_note (GpufNotes *notes, const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  add (notes, format, arguments);
  va_end (arguments);
}

void
gpuf_note_loss (GpufNotes *notes, const gchar *format, ...)
{
  const gchar *text;
  va_list      arguments;

  va_start (arguments, format);
  text = add (notes, format, arguments);
  va_end (arguments);

  if (! notes->first_loss)
    notes->first_loss = text;
}

void
gpuf_notes_clear (GpufNotes *notes)
{
  g_clear_pointer (&notes->texts, g_ptr_array_unref);
  notes->first_loss = NULL;
}

void
gpuf_note_fewer_bits (GpufNotes *notes, gint now, gint before)
{
  gpuf_note_loss (notes, _ ("The result has %d bits a sample instead of %d."), now, before);
}

void
gpuf_note_lost_metadata (GpufNotes *notes, const gchar *what)
{
  gpuf_note_loss (notes, _ ("The result lacks this metadata: %s."), what);
}

void
gpuf_note_lost_attachments (GpufNotes *notes)
{
  gpuf_note_loss (notes, "%s",
                  _ ("Only the main picture is kept, without the video, depth or HDR maps or other "
                     "data that is attached to it."));
}

void
gpuf_note_unfiltered_attachments (GpufNotes *notes)
{
  gpuf_note (notes, "%s",
             _ ("The video, maps or other data that is attached to it is kept unfiltered."));
}
