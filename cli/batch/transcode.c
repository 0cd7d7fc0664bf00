#include "cli/batch/transcode.h"

#include <glib/gi18n-lib.h>

#include "cli/batch/fit.h"
#include "cli/batch/steps.h"
#include "cli/output.h"

typedef struct
{
  const GpufWork   *work;
  GpufReader       *reader;
  const GpufTarget *target;
  GpufWriter        writer;
  gdouble           read_share; /* of a page's time */
  gdouble           write_share;
} Trip;

/* A layer goes back to GIMP at its image's own depth. */
static gint
get_depth (const Trip *trip)
{
  return trip->target->codec == &gpuf_layer_codec ? 0 : trip->work->place->request->depth;
}

/* Widening comes before the filters, so that they have the finer levels to work in. */
static gboolean
widen (GpufPage *page, gint depth, GError **error)
{
  if (depth != 16 || page->type != GPUF_SAMPLE_U8)
    return TRUE;

  g_clear_pointer (&page->palette, g_byte_array_unref);
  return gpuf_page_convert (page, GPUF_SAMPLE_U16, page->channels, error);
}

static gboolean
write_page (Trip *trip, GpufPage *page, GError **error)
{
  const GpufTarget *target       = trip->target;
  const GpufReader *reader       = trip->reader;
  GpufWriter       *writer       = &trip->writer;
  g_auto (GpufMetadata) metadata = { 0 };

  if (! gpuf_fit_page (page, writer, get_depth (trip), target->keeps_form || ! target->is_scratch,
                       error))
    return FALSE;

  if (! writer->source && reader->codec->get_metadata)
    {
      reader->codec->get_metadata (reader, &metadata);
      gpuf_fit_metadata (&metadata, writer);
      gpuf_metadata_update (&metadata, page, writer->notes);

      /* GIMP makes up a resolution for a file that had none. */
      if (! reader->is_scratch)
        gpuf_fit_resolution (page, &metadata, writer);
    }

  writer->metadata = &metadata;
  return writer->codec->write (writer, page, error);
}

/* A result in its own format stays as it was stored, since the rest of its metadata speaks of that.
 * One in another format is turned upright, as not every reader of it would heed the tag.
 */
static gboolean
do_page (Trip *trip, guint index, const GpufWatch *watch, GError **error)
{
  const GpufRequest *request   = trip->work->place->request;
  const GpufWatch    filtering = gpuf_watch_part (watch, trip->read_share, 1.0 - trip->write_share);
  const gboolean     converts  = trip->target->codec && ! trip->writer.source;
  g_auto (GpufPage) page       = { 0 };
  gint orientation;

  trip->reader->watch = gpuf_watch_part (watch, 0.0, trip->read_share);
  trip->writer.watch  = gpuf_watch_part (watch, 1.0 - trip->write_share, 1.0);

  if (! gpuf_reader_read (trip->reader, index, &page, error))
    return FALSE;

  orientation = converts ? GPUF_UPRIGHT : page.orientation;
  if ((converts || gpuf_steps_need_upright (request)) &&
      ! gpuf_page_turn (&page, GPUF_UPRIGHT, error))
    return FALSE;

  if (! widen (&page, get_depth (trip), error) ||
      ! gpuf_steps_run (trip->work, &page, &filtering, error))
    return FALSE;

  return ! trip->target->codec ||
         (gpuf_page_turn (&page, orientation, error) && write_page (trip, &page, error));
}

/* An original is replaced only by a file that has been decoded to its end. */
static gboolean
verify (const GpufTarget *target, guint n_pages, GError **error)
{
  g_autoptr (GError) cause     = NULL;
  g_auto (GpufNotes) unwanted  = { 0 };
  g_autoptr (GMappedFile) file = gpuf_map_file (target->path, &cause);
  g_autoptr (GpufReader) reader =
      file ? gpuf_reader_new (target->codec, file, "", &unwanted, &cause) : NULL;

  for (guint i = 0; reader && i < reader->n_pages && ! cause; i++)
    {
      g_auto (GpufPage) page = { 0 };

      gpuf_reader_read (reader, i, &page, &cause);
    }

  return (reader && ! cause && reader->n_pages == n_pages) ||
         gpuf_refuse (
             error, "%s",
             _ ("The result does not read back whole, so the original stays. Check the disk."));
}

static gboolean
do_pages (Trip *trip, const GpufWatch *watch, GError **error)
{
  const GpufTarget *target  = trip->target;
  const guint       n_pages = trip->reader->n_pages;

  if (target->codec && ! gpuf_writer_open (&trip->writer, target->path, error))
    return FALSE;

  for (guint i = 0; i < n_pages && trip->writer.failure == 0; i++)
    {
      const GpufWatch part = gpuf_watch_part (watch, (gdouble) i / n_pages, (i + 1.0) / n_pages);

      if (! do_page (trip, i, &part, error))
        return FALSE;
    }

  return ! target->codec || (gpuf_writer_close (&trip->writer, error) &&
                             (! trip->work->task->replaces_input || target->is_scratch ||
                              verify (target, n_pages, error)));
}

static void
share_out_time (Trip *trip, gdouble filtering)
{
  const GpufPage *page       = &trip->reader->largest;
  const gdouble   megapixels = 1e-6 * page->width * page->height;
  const gdouble   reading    = megapixels * MIN (trip->reader->codec->seconds / 2, 0.02);
  const gdouble writing = trip->target->codec ? megapixels * trip->target->codec->seconds / 2 : 0.0;
  const gdouble total   = reading + filtering + writing;

  trip->read_share  = reading / total;
  trip->write_share = writing / total;
}

gboolean
gpuf_transcode (const GpufWork *work, GpufReader *reader, const GpufTarget *target,
                const GpufWatch *watch, GError **error)
{
  GpufWorkplace     *place   = work->place;
  const GpufRequest *request = place->request;
  const GpufCodec   *codec   = target->codec;

  /* Beside the page there is its result, a chain's spare page, or the codecs' copies. */
  const guint64 size = gpuf_page_get_size (&reader->largest) * (request->depth == 16 ? 2 : 1);
  const guint   copies =
      MAX (MAX (reader->codec->copies, codec ? codec->copies : 0), request->steps->len > 1 ? 2 : 1);
  const guint64 needed = size * (1 + copies);

  Trip           trip = { work, reader, target,
                          .writer = { .codec = codec,
                                      .source = target->keeps_form && codec == reader->codec ? reader : NULL,
                                      .n_pages     = reader->n_pages,
                                      .quality     = request->quality,
                                      .has_quality = request->has_quality,
                                      .wants_fax   = request->depth == 1,
                                      .is_scratch  = target->is_scratch,
                                      .notes       = &work->task->notes } };
  GpufStepsNeeds filters;
  gboolean       done;

  if (reader->n_pages > 1 &&
      (! codec || ! (codec->holds & GPUF_HOLDS_PAGES) || gpuf_request_writes_tables (request)))
    return gpuf_refuse_pages (reader->n_pages, error);

  if (reader->is_animation)
    return gpuf_refuse_animation (error);

  if (needed > place->free_memory)
    return gpuf_refuse_for_memory (needed, error);

  filters = gpuf_steps_foresee (work, &reader->largest);
  share_out_time (&trip, filters.seconds);

  gpuf_gate_enter (&place->memory, needed + filters.memory);
  done = do_pages (&trip, watch, error);
  gpuf_gate_leave (&place->memory, needed + filters.memory);
  gpuf_writer_clear (&trip.writer);

  return done;
}
