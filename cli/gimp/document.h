/* A file that is open in the batch's GIMP. Other threads wait until it is closed. */

#pragma once

#include "cli/gimp/formats.h"
#include "cli/gimp/server.h"
#include "cli/picture/notes.h"
#include "cli/scratch.h"

typedef struct GpufDocument GpufDocument;

typedef enum
{
  GPUF_OPEN_FLAT,   /* as the one picture that its layers make; pages and frames stay apart */
  GPUF_OPEN_LAYERS, /* to filter each layer */
  GPUF_OPEN_AS_IT_IS
} GpufOpening;

typedef struct
{
  gint     base_type;
  gint     bits;
  gboolean is_linear;
  gboolean has_alpha;
  gboolean has_profile;
  guint    n_layers;
} GpufShape;

typedef struct
{
  const GpufGimpFormat *format;
  const gchar          *extension;
  const gchar          *path;
  gint                  quality;
  gboolean              may_lose_bits;
  gboolean              is_vital; /* it will replace an original */
} GpufExport;

/* Borrows everything. GIMP's files go in the scratch folder, under plain names. */
GpufDocument *gpuf_document_open (GpufServer *server, const GpufScratch *scratch, const gchar *path,
                                  const GpufFacts *facts, GpufOpening opening, GpufNotes *notes,
                                  GError **error);
void          gpuf_document_close (GpufDocument *document);

const GpufShape *gpuf_document_get_shape (const GpufDocument *document);

/* Through a layer file. */
gboolean gpuf_document_export_layer (GpufDocument *document, guint index, const gchar *path,
                                     GError **error);
gboolean gpuf_document_import_layer (GpufDocument *document, guint index, const gchar *path,
                                     GError **error);

/* As an uncompressed TIFF. */
gboolean gpuf_document_save_scratch (GpufDocument *document, const gchar *path, GError **error);

/* Checks that the file is whole, and notes what it lacks. */
gboolean gpuf_document_save (GpufDocument *document, const GpufExport *export, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GpufDocument, gpuf_document_close)
