#include "cli/gimp/document.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "cli/codecs/codec.h"
#include "cli/gimp/messages.h"
#include "cli/gimp/script.h"
#include "cli/output.h"
#include "common/layer-file.h"

#define GIMP_INDEXED 2

/* More than any exporter writes at once. */
#define PROBE_SIZE (256 << 10)

struct GpufDocument
{
  GpufServer        *server;
  const GpufScratch *scratch;
  const GpufFacts   *facts;
  GpufNotes         *notes;
  GpufShape          shape;

  /* What the last call brought. */
  GpufShape saved;
  gchar    *failure;
  gchar    *missing_procedure;
  gboolean  is_damaged;
  gboolean  needs_display; /* as some of GIMP 2.10's exporters do */
  gboolean  is_loading;    /* only then are GIMP's warnings about the user's file */
};

/* From a base type, a precision, whether there is alpha, the number of layers, and whether there is
 * a profile. A precision is hundreds for its type, and 50 or more for a curve.
 */
static GpufShape
read_shape (const gchar *text)
{
  static const gint bits_by_hundreds[] = { 8, 8, 16, 32, 32, 16, 32, 64 };

  g_auto (GStrv) words = g_strsplit (text, " ", -1);
  guint64 numbers[5]   = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (numbers) && words[i]; i++)
    numbers[i] = g_ascii_strtoull (words[i], NULL, 10);

  return (GpufShape){ .base_type   = (gint) numbers[0],
                      .bits        = bits_by_hundreds[MIN (numbers[1] / 100, 7)],
                      .is_linear   = numbers[1] % 100 == 0,
                      .has_alpha   = numbers[2] != 0,
                      .n_layers    = (guint) numbers[3],
                      .has_profile = numbers[4] != 0 };
}

static void
hear (const gchar *event, const gchar *text, gpointer data)
{
  GpufDocument *document = data;

  if (! event)
    {
      g_autofree gchar *warning = gpuf_message_get_warning (text);

      document->is_damaged |= gpuf_message_tells_of_damage (text);
      document->needs_display |= gpuf_message_tells_of_no_exporter (text);
      if (warning && document->is_loading)
        gpuf_note_loss (document->notes, "%s", warning);
    }
  else if (g_str_equal (event, "loaded"))
    document->shape = read_shape (text);
  else if (g_str_equal (event, "saved"))
    document->saved = read_shape (text);
  else if (g_str_equal (event, "failed") && ! document->failure)
    document->failure = gpuf_message_get_cause (text);
  else if (g_str_equal (event, "no-procedure") && ! document->missing_procedure)
    document->missing_procedure = g_strdup (text);
}

/* The expression is `before`, the path as a string if there is one, and `after`. */
static gboolean
call (GpufDocument *document, const gchar *before, const gchar *path, const gchar *after,
      GError **error)
{
  g_autoptr (GString) expression = g_string_new (before);

  if (path)
    gpuf_script_add_string (expression, path);
  g_string_append (expression, after);

  g_clear_pointer (&document->failure, g_free);
  document->is_damaged    = FALSE;
  document->needs_display = FALSE;

  return gpuf_server_call (document->server, expression->str, hear, document, error);
}

static gboolean
copy_file (const gchar *from, const gchar *to, GError **error)
{
  g_autoptr (GMappedFile) file = gpuf_map_file (from, error);
  g_auto (GpufWriter) writer   = { 0 };

  if (! file || ! gpuf_writer_open (&writer, to, error))
    return FALSE;

  gpuf_writer_put (&writer, g_mapped_file_get_contents (file), g_mapped_file_get_length (file));

  return gpuf_writer_close (&writer, error);
}

/* A path by which GIMP reaches the file, with a plain name whatever the file's own holds. On
 * Windows few may make links, and GIMP cannot open a long path, so it is a copy.
 */
static gchar *
make_alias (const GpufDocument *document, const gchar *path, GError **error)
{
  g_autofree gchar *name  = g_strconcat ("picture.", document->facts->extension, NULL);
  g_autofree gchar *alias = gpuf_scratch_get_path (document->scratch, name);

#ifdef G_OS_WIN32
  return copy_file (path, alias, error) ? g_steal_pointer (&alias) : NULL;
#else
  g_autofree gchar *folder = g_get_current_dir ();
  g_autofree gchar *target =
      g_path_is_absolute (path) ? g_strdup (path) : g_build_filename (folder, path, NULL);
  g_autoptr (GFile) link = g_vfs_get_file_for_path (g_vfs_get_local (), alias);

  g_unlink (alias);
  return g_file_make_symbolic_link (link, target, NULL, error) ? g_steal_pointer (&alias) : NULL;
#endif
}

static const gchar *
choose_flags (const GpufFacts *facts, GpufOpening opening)
{
  /* Take the picture that Photoshop saved beside the layers. */
  if (opening == GPUF_OPEN_FLAT && facts->has_adjustments)
    return "composite";

  /* Take the picture that the layers make. */
  if (opening == GPUF_OPEN_FLAT && facts->format->has_layers)
    return "merge";

  /* Turn the pixels as the metadata says. A document's author has already chosen. */
  return facts->format->has_layers ? "" : "upright";
}

static gboolean
refuse_unread (const GpufDocument *document, const gchar *alias, const gchar *path, GError **error)
{
  g_auto (GStrv) pieces   = g_strsplit (document->failure, alias, -1);
  g_autofree gchar *named = g_strjoinv (path, pieces);

  if (! *named)
    return gpuf_refuse (error, "%s", _ ("GIMP cannot read it. It is damaged, or not a picture."));

  return gpuf_refuse (error, _ ("GIMP cannot read it: %s"), named);
}

static gboolean
load (GpufDocument *document, const gchar *path, GpufOpening opening, GError **error)
{
  const GpufFacts  *facts = document->facts;
  g_autofree gchar *alias = make_alias (document, path, error);
  g_autofree gchar *rest =
      g_strdup_printf (" '%s '(%s))", facts->format->name, choose_flags (facts, opening));
  g_autofree gchar *kind = NULL;

  document->is_loading = opening != GPUF_OPEN_AS_IT_IS;
  if (! alias || ! call (document, "(open-document", alias, rest, error))
    return FALSE;

  document->is_loading = FALSE;
  if (document->is_damaged)
    return gpuf_refuse_damaged (error);
  if (document->failure)
    return refuse_unread (document, alias, path, error);

  if (facts->profile_id && document->shape.base_type != GIMP_INDEXED)
    kind = g_strdup_printf ("%d %s", document->shape.base_type, facts->profile_id);

  return ! document->shape.has_profile || ! gpuf_server_meet_profile (document->server, kind) ||
         load (document, path, opening, error);
}

static gboolean
check_photoshop (const GpufFacts *facts, GpufOpening opening, GpufNotes *notes, GError **error)
{
  if (facts->has_adjustments && (opening == GPUF_OPEN_LAYERS || ! facts->has_composite))
    return gpuf_refuse (
        error, "%s",
        facts->has_composite
            ? _ ("It has adjustment layers, styles or vector masks, which GIMP would drop. "
                 "Use --format tif to filter the merged picture.")
            : _ ("It has adjustment layers, styles or vector masks, which GIMP would drop. "
                 "Save it with Maximize Compatibility, or as a TIFF."));

  if (facts->has_live_layers && opening == GPUF_OPEN_LAYERS)
    gpuf_note_loss (notes, "%s", _ ("Its text and smart objects become plain layers."));

  return TRUE;
}

static gboolean
drop_palette (GpufDocument *document, GError **error)
{
  gpuf_note (document->notes, "%s", _ ("The result has 8 bits a sample instead of a palette."));

  return call (document, "(drop-palette", NULL, ")", error);
}

static void
note_metadata (const GpufDocument *document)
{
  if (document->facts->has_metadata)
    gpuf_note_loss (document->notes, "%s",
                    _ ("GIMP rewrites its metadata, and may change or drop some values."));
}

GpufDocument *
gpuf_document_open (GpufServer *server, const GpufScratch *scratch, const gchar *path,
                    const GpufFacts *facts, GpufOpening opening, GpufNotes *notes, GError **error)
{
  g_autoptr (GpufDocument) document = g_new (GpufDocument, 1);

  *document =
      (GpufDocument){ .server = server, .scratch = scratch, .facts = facts, .notes = notes };
  gpuf_server_take (server);

  if (! check_photoshop (facts, opening, notes, error) || ! load (document, path, opening, error))
    return NULL;

  /* A TIFF's palette has no alpha. */
  if (document->shape.base_type == GIMP_INDEXED &&
      (opening == GPUF_OPEN_LAYERS || (opening == GPUF_OPEN_FLAT && document->shape.has_alpha)) &&
      ! drop_palette (document, error))
    return NULL;

  return g_steal_pointer (&document);
}

void
gpuf_document_close (GpufDocument *document)
{
  gpuf_server_release (document->server);
  g_free (document->failure);
  g_free (document->missing_procedure);
  g_free (document);
}

const GpufShape *
gpuf_document_get_shape (const GpufDocument *document)
{
  return &document->shape;
}

static gboolean
pass_layer (GpufDocument *document, const gchar *procedure, guint index, const gchar *path,
            GError **error)
{
  g_autofree gchar *start = g_strdup_printf ("(if (check-procedure \"%s\") (pass-layer '%s %u",
                                             procedure, procedure, index);

  if (! call (document, start, path, "))", error))
    return FALSE;

  if (document->missing_procedure)
    return gpuf_refuse (error, _ ("GIMP %s does not have %s. Run gpu-filters doctor."),
                        gpuf_server_get_gimp (document->server)->version,
                        document->missing_procedure);

  return ! document->failure || gpuf_refuse (error, "%s", document->failure);
}

gboolean
gpuf_document_export_layer (GpufDocument *document, guint index, const gchar *path, GError **error)
{
  return pass_layer (document, GPUF_EXPORT_LAYER_PROCEDURE, index, path, error);
}

gboolean
gpuf_document_import_layer (GpufDocument *document, guint index, const gchar *path, GError **error)
{
  return pass_layer (document, GPUF_IMPORT_LAYER_PROCEDURE, index, path, error);
}

static gboolean
refuse_unwritten (GError **error)
{
  return gpuf_refuse (error, "%s",
                      _ ("GIMP did not write the whole result. Check that the disk has room, or "
                         "try another --format."));
}

/* Many of GIMP's exporters do not notice a full disk. A file that can still grow was not cut short
 * by one. Returns the file's size before that, or -1.
 */
static gint64
probe (const gchar *path, GError **error)
{
  g_autofree guint8 *filler        = g_malloc (PROBE_SIZE);
  g_autoptr (GFile) file           = g_vfs_get_file_for_path (g_vfs_get_local (), path);
  g_autoptr (GFileIOStream) stream = g_file_open_readwrite (file, NULL, NULL);
  goffset size                     = 0;

  /* A disk that compresses would find room for zeros. */
  for (gsize i = 0; i < PROBE_SIZE / sizeof (guint32); i++)
    ((guint32 *) filler)[i] = g_random_int ();

  if (stream && g_seekable_seek (G_SEEKABLE (stream), 0, G_SEEK_END, NULL, NULL))
    size = g_seekable_tell (G_SEEKABLE (stream));

  if (size > 0 &&
      g_output_stream_write_all (g_io_stream_get_output_stream (G_IO_STREAM (stream)), filler,
                                 PROBE_SIZE, NULL, NULL, NULL) &&
      g_seekable_truncate (G_SEEKABLE (stream), size, NULL, NULL) &&
      g_io_stream_close (G_IO_STREAM (stream), NULL, NULL))
    return size;

  refuse_unwritten (error);
  return -1;
}

/* Returns the file's size, or -1. */
static gint64
save (GpufDocument *document, const gchar *path, const gchar *format, gint quality, GError **error)
{
  g_autofree gchar *rest = g_strdup_printf (" '%s %d)", format, quality);

  if (! call (document, "(save-document", path, rest, error))
    return -1;

  if (! document->failure)
    return probe (path, error);

  if (document->needs_display || gpuf_message_tells_of_no_exporter (document->failure))
    gpuf_refuse (error, "%s", _ ("This GIMP cannot write that format. Use --format png or tif."));
  else if (! *document->failure)
    refuse_unwritten (error);
  else
    gpuf_refuse (error,
                 _ ("GIMP cannot write the result (%s). Check that the disk has room, or try "
                    "another --format."),
                 document->failure);

  return -1;
}

gboolean
gpuf_document_save_scratch (GpufDocument *document, const gchar *path, GError **error)
{
  note_metadata (document);

  return save (document, path, "scratch", 0, error) >= 0;
}

static gboolean
check_saved (GpufDocument *document, const gchar *path, const GpufExport *export, GError **error)
{
  const GpufShape  *before = &document->shape;
  const GpufShape  *after  = &document->saved;
  g_autofree gchar *rest   = g_strdup_printf (" '%s)", export->format->name);

  if (! call (document, "(read-back", path, rest, error))
    return FALSE;

  if (document->failure || document->is_damaged || after->n_layers < before->n_layers)
    return refuse_unwritten (error);

  if (after->bits < before->bits && ! export->may_lose_bits)
    return gpuf_refuse (error,
                        _ ("GIMP would write only %d of its %d bits a sample. Use --format tif."),
                        after->bits, before->bits);

  if (after->bits < before->bits)
    gpuf_note_fewer_bits (document->notes, after->bits, before->bits);
  if (before->has_alpha && ! after->has_alpha)
    gpuf_note_loss (document->notes, "%s", _ ("The result has no transparency."));
  if (before->has_profile && ! after->has_profile && ! before->is_linear)
    gpuf_note_lost_metadata (document->notes, "ICC");

  return TRUE;
}

static gchar *
name_result (const GpufDocument *document, const gchar *stem, const GpufExport *export)
{
  g_autofree gchar *extension = gpuf_make_plain_extension (export->extension);
  g_autofree gchar *name      = g_strconcat (stem, ".", extension, NULL);

  return gpuf_scratch_get_path (document->scratch, name);
}

/* Room may have been freed between the export and the probe; it would not be so twice alike. */
static gboolean
save_again (GpufDocument *document, const GpufExport *export, gint64 size, GError **error)
{
  g_autofree gchar *path   = name_result (document, "second", export);
  const gint64      second = save (document, path, export->format->name, export->quality, error);

  /* A time or a name inside may pack a little differently. */
  return second >= 0 && (ABS (second - size) <= 64 || refuse_unwritten (error));
}

/* GIMP writes only in the temporary folder, which even a Flatpak can reach. */
gboolean
gpuf_document_save (GpufDocument *document, const GpufExport *export, GError **error)
{
  g_autofree gchar *path = name_result (document, "result", export);
  gint64            size;

  if (! g_str_equal (export->format->name, "xcf") || export->format != document->facts->format)
    note_metadata (document);

  if (export->format->is_opaque && document->shape.has_alpha &&
      ! call (document, "(put-on-white", NULL, ")", error))
    return FALSE;

  size = save (document, path, export->format->name, export->quality, error);

  return size >= 0 && (! export->is_vital || save_again (document, export, size, error)) &&
         check_saved (document, path, export, error) && copy_file (path, export->path, error);
}
