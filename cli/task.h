/* One input file: what GIMP is to do with it, and whether the result may be kept. */

#pragma once

#include "cli/formats.h"
#include "cli/request.h"
#include "cli/session.h"

/* What the tasks of a batch share. */
typedef struct
{
  const GpufRequest *request;
  const GpufGimp    *gimp;
  GpufSession       *session;
  gchar             *staging;       /* a hidden folder inside the output folder */
  gchar             *staging_alias; /* the same, for GIMP */
  GHashTable        *claimed;       /* from an output's name to the input that will write it */
} GpufWorkplace;

/* A picture as GIMP has it. */
typedef struct
{
  gboolean is_indexed;
  gint     bits;
  gboolean has_alpha;
  guint    n_layers; /* 0 until GIMP has told */
} GpufShape;

typedef struct
{
  const gchar          *input;
  gchar                *input_alias;
  GpufFileFacts         facts;
  const GpufFileFormat *format;  /* of the picture to write, or NULL */
  GPtrArray            *staged;  /* names in the staging folder; any picture is first */
  GPtrArray            *outputs; /* the paths that they are to have */
  GString              *script;
  GpufShape             loaded;
  GpufShape             saved;
  GPtrArray            *notes;
} GpufTask;

/* Fails for a file that need not be shown to GIMP. */
GpufTask *gpuf_task_new (GpufWorkplace *place, guint index, GError **error);
void      gpuf_task_free (GpufTask *task);

/* Takes the text, and drops it if it has been noted before. */
void gpuf_task_note (GpufTask *task, gchar *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GpufTask, gpuf_task_free)

/* Whether the result keeps the input's pages or layers apart. */
gboolean gpuf_task_keeps_layers (const GpufTask *task);
