/* What the user is told about a file that was filtered all the same. */

#pragma once

#include <glib.h>

typedef struct
{
  GPtrArray   *texts;      /* NULL until there is one */
  const gchar *first_loss; /* one of the texts, or NULL if the result lacks nothing */
} GpufNotes;

/* A text that has been noted before is dropped. */
void gpuf_note (GpufNotes *notes, const gchar *format, ...) G_GNUC_PRINTF (2, 3);

/* For something that the input has and the result lacks. */
void gpuf_note_loss (GpufNotes *notes, const gchar *format, ...) G_GNUC_PRINTF (2, 3);

void gpuf_notes_clear (GpufNotes *notes);

/* Notes that several formats share. */
void gpuf_note_fewer_bits (GpufNotes *notes, gint now, gint before);
void gpuf_note_lost_metadata (GpufNotes *notes, const gchar *what);
void gpuf_note_lost_attachments (GpufNotes *notes);
void gpuf_note_unfiltered_attachments (GpufNotes *notes);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GpufNotes, gpuf_notes_clear)
