/* Which way a file goes. The filters always run in this process; GIMP only reads and writes.
 *
 *   input ─ codec ──────────────┬─ filters ─┬──────────────── codec ─ result
 *   input ─ GIMP ─ scratch TIFF ┘           └ scratch TIFF ── GIMP ── result
 *
 * A document that keeps its layers stays open in GIMP, and they come out and go back one by one.
 */

#include "cli/batch/route.h"

#include <glib/gi18n-lib.h>

#include "cli/batch/deliver.h"
#include "cli/batch/transcode.h"
#include "cli/file-names.h"
#include "cli/gimp/document.h"
#include "cli/output.h"
#include "cli/scratch.h"

typedef struct
{
  GpufWork     work;
  GpufWatch    watch;
  GMappedFile *file;
  GpufReader  *reader; /* of the input; NULL if GIMP must read it */
  GpufFacts    facts;  /* of the input, if GIMP is to read it */
  GpufScratch *scratch;

  /* The result's codec, or else its format in GIMP; or neither, if only tables are wanted. */
  const GpufCodec      *codec;
  const GpufGimpFormat *format;
  const gchar          *extension;
  const gchar          *staged;
} Route;

static void
clear_route (Route *route)
{
  g_clear_pointer (&route->reader, gpuf_reader_free);
  g_clear_pointer (&route->file, g_mapped_file_unref);
  g_clear_pointer (&route->scratch, gpuf_scratch_free);
  gpuf_facts_clear (&route->facts);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Route, clear_route)

static gboolean
filter_scratch_file (const Route *route, const GpufCodec *codec, const gchar *path,
                     const GpufTarget *target, gboolean has_profile, const GpufWatch *watch,
                     GError **error)
{
  g_autoptr (GMappedFile) file = gpuf_map_file (path, error);
  g_autoptr (GpufReader) reader =
      file ? gpuf_reader_new (codec, file, "", &route->work.task->notes, error) : NULL;

  if (! reader)
    return FALSE;

  reader->is_scratch      = TRUE;
  reader->ignores_profile = ! has_profile;

  return gpuf_transcode (&route->work, reader, target, watch, error);
}

static GpufExport
describe_export (const Route *route)
{
  const GpufRequest *request = route->work.place->request;

  return (GpufExport){ .format        = route->format,
                       .extension     = route->extension,
                       .path          = route->staged,
                       .quality       = request->quality,
                       .may_lose_bits = request->format != NULL,
                       .is_vital      = route->work.task->replaces_input };
}

static gboolean
filter_layer (const Route *route, GpufDocument *document, guint index, GError **error)
{
  const gdouble     count  = gpuf_document_get_shape (document)->n_layers;
  const GpufWatch   watch  = gpuf_watch_part (&route->watch, index / count, (index + 1) / count);
  g_autofree gchar *before = gpuf_scratch_get_path (route->scratch, "before.layer");
  g_autofree gchar *after  = gpuf_scratch_get_path (route->scratch, "after.layer");
  const GpufTarget  target = { &gpuf_layer_codec, after, .is_scratch = TRUE, .keeps_form = TRUE };

  return gpuf_document_export_layer (document, index, before, error) &&
         filter_scratch_file (route, &gpuf_layer_codec, before, &target, TRUE, &watch, error) &&
         gpuf_document_import_layer (document, index, after, error);
}

static gboolean
filter_layers (const Route *route, GError **error)
{
  const GpufExport export           = describe_export (route);
  g_autoptr (GpufDocument) document = NULL;

  if (route->work.place->request->depth != 0)
    return gpuf_refuse (error, _ ("This format cannot hold --depth %d. Use --format png or tif."),
                        route->work.place->request->depth);

  document = gpuf_document_open (route->work.place->gimp, route->scratch, route->work.task->input,
                                 &route->facts, GPUF_OPEN_LAYERS, &route->work.task->notes, error);

  for (guint i = 0; document && i < gpuf_document_get_shape (document)->n_layers; i++)
    if (! filter_layer (route, document, i, error))
      return FALSE;

  return document && gpuf_document_save (document, &export, error);
}

/* A file that keeps its format is expected to keep all else too. */
static void
note_unread (const Route *route, const GpufShape *shape)
{
  const GpufFacts *facts = &route->facts;
  GpufTask        *task  = route->work.task;

  if (shape->bits < facts->bits)
    gpuf_note_fewer_bits (&task->notes, shape->bits, facts->bits);
  if (facts->has_more_pictures)
    gpuf_note_lost_attachments (&task->notes);
  if (facts->has_comment)
    gpuf_note_lost_metadata (&task->notes, _ ("comment"));

  if (! facts->is_plain &&
      (task->replaces_input || (route->staged && ! route->work.place->request->format)))
    gpuf_note_loss (&task->notes, "%s",
                    _ ("GIMP may not keep all that this kind of file holds, such as its depth, "
                       "compression or further images."));
}

static gboolean
filter_through_gimp (const Route *route, const GpufTarget *target, GError **error)
{
  g_autofree gchar *path = gpuf_scratch_get_path (route->scratch, "before.tif");
  g_autoptr (GpufDocument) document =
      gpuf_document_open (route->work.place->gimp, route->scratch, route->work.task->input,
                          &route->facts, GPUF_OPEN_FLAT, &route->work.task->notes, error);
  GpufShape shape;

  if (! document)
    return FALSE;

  shape = *gpuf_document_get_shape (document);
  if (shape.n_layers > 1)
    return gpuf_refuse_pages (shape.n_layers, error);

  note_unread (route, &shape);
  if (! gpuf_document_save_scratch (document, path, error))
    return FALSE;

  g_clear_pointer (&document, gpuf_document_close);

  /* GIMP gives its own sRGB profile to a picture that had none. */
  return filter_scratch_file (route, &gpuf_tiff_codec, path, target,
                              shape.has_profile || shape.is_linear, &route->watch, error);
}

static gboolean
filter_flat (const Route *route, const GpufTarget *target, GError **error)
{
  return route->reader ? gpuf_transcode (&route->work, route->reader, target, &route->watch, error)
                       : filter_through_gimp (route, target, error);
}

static gboolean
filter_for_gimp (const Route *route, GError **error)
{
  g_autofree gchar *path            = gpuf_scratch_get_path (route->scratch, "after.tif");
  const GpufTarget  target          = { &gpuf_tiff_codec, path, .is_scratch = TRUE,
                                        .keeps_form =
                                            ! route->reader && route->format == route->facts.format };
  const GpufExport export           = describe_export (route);
  const guint n_pages               = route->reader ? route->reader->n_pages : 1;
  g_autoptr (GpufDocument) document = NULL;
  g_autoptr (GMappedFile) file      = NULL;
  g_auto (GpufFacts) facts          = { 0 };

  if (n_pages > 1 && ! route->format->has_layers)
    return gpuf_refuse_pages (n_pages, error);

  if (! filter_flat (route, &target, error))
    return FALSE;

  file = gpuf_map_file (path, error);
  if (! file || ! gpuf_inspect (file, "tif", &facts, error))
    return FALSE;

  /* Of an input that GIMP read, its own facts have told. */
  facts.has_metadata = route->reader && facts.has_metadata;
  document           = gpuf_document_open (route->work.place->gimp, route->scratch, path, &facts,
                                           GPUF_OPEN_AS_IT_IS, &route->work.task->notes, error);

  if (document && gpuf_document_get_shape (document)->n_layers < n_pages)
    return gpuf_refuse (
        error, _ ("GIMP reads only %u of its %u pages. Split the file first, with tiffsplit."),
        gpuf_document_get_shape (document)->n_layers, n_pages);

  return document && gpuf_document_save (document, &export, error);
}

/* The extension that the user chose, or NULL. To name the original itself chooses nothing. */
static const gchar *
get_chosen_extension (const Route *route)
{
  const GpufRequest *request = route->work.place->request;
  const gchar       *extension;

  if (request->format || ! request->output_file || route->work.task->replaces_input)
    return request->format;

  extension = gpuf_get_extension (request->output_file);

  return gpuf_codec_for_extension (extension) ||
                 gpuf_gimp_format_for_extension (extension)->extensions[0]
             ? extension
             : NULL;
}

/* Unless another is chosen, a file keeps its true format, whatever its name says. */
static gboolean
choose_format (Route *route, GError **error)
{
  const GpufRequest *request = route->work.place->request;
  const GpufCodec   *own     = route->reader ? route->reader->codec : NULL;
  const gchar       *chosen  = get_chosen_extension (route);

  route->extension = chosen ? chosen
                     : own  ? own->extensions[0]
                            : gpuf_get_extension (route->work.task->input);
  route->codec     = gpuf_codec_for_extension (route->extension);

  if (route->codec && gpuf_codec_can_write (route->codec))
    return TRUE;

  route->codec  = NULL;
  route->format = gpuf_gimp_format_for_extension (route->extension);

  return ! route->format->has_few_tones || request->depth == 1 ||
         gpuf_refuse (error, _ ("A .%s file cannot hold the result's tones. Use --format png."),
                      route->extension);
}

static gboolean
open_input (Route *route, GError **error)
{
  GpufTask        *task      = route->work.task;
  const gchar     *extension = gpuf_get_extension (task->input);
  const GpufCodec *codec;

  route->file = gpuf_map_file (task->input, error);
  if (! route->file)
    return FALSE;

  codec = gpuf_codec_for_file (route->file);
  if (! codec)
    return gpuf_inspect (route->file, extension, &route->facts, error);

  route->reader = gpuf_reader_new (codec, route->file, extension, &task->notes, error);

  return route->reader && (! route->reader->is_animation ||
                           gpuf_inspect (route->file, "webp", &route->facts, error));
}

static gboolean
write_results (const GpufWork *work, const gchar *staged, GError **error)
{
  const GpufRequest *request = work->place->request;
  g_auto (Route)
      route = { .work = *work, .watch = { &work->task->done, 0.0, 1.0 }, .staged = staged };

  if (! open_input (&route, error) || (staged && ! choose_format (&route, error)))
    return FALSE;

  if (! route.reader || route.format)
    {
      route.scratch = gpuf_scratch_new_temporary (error);
      if (! route.scratch)
        return FALSE;
    }

  if (! route.format)
    return filter_flat (
        &route, &(GpufTarget){ route.codec, staged, .keeps_form = route.reader != NULL }, error);

  /* A table is of one picture. */
  if (route.format->has_layers && (! route.reader || route.reader->is_animation) &&
      ! gpuf_request_writes_tables (request))
    return filter_layers (&route, error);

  return filter_for_gimp (&route, error);
}

void
gpuf_do_task (GpufWorkplace *place, GpufTask *task, guint n_to_come)
{
  const gint64   start           = g_get_monotonic_time ();
  const gboolean has_picture     = gpuf_request_changes_pixels (place->request);
  g_auto (GpufDelivery) delivery = { 0 };

  if (gpuf_delivery_open (&delivery, task, &task->error))
    {
      const gchar *const *staged = (const gchar *const *) delivery.staged->pdata;
      const GpufWork      work   = { place, task, n_to_come, staged + has_picture };

      if (write_results (&work, has_picture ? staged[0] : NULL, &task->error))
        gpuf_delivery_finish (&delivery, task, place->request, &task->error);
    }

  task->seconds = (gdouble) (g_get_monotonic_time () - start) / G_TIME_SPAN_SECOND;
}
