#include "cli/batch/inputs.h"

#include <glib/gi18n-lib.h>

#include "cli/codecs/codec.h"
#include "cli/file-names.h"
#include "cli/files.h"
#include "cli/gimp/formats.h"
#include "cli/output.h"
#include "cli/wildcards.h"

typedef struct
{
  const GpufRequest *request;
  gchar             *output_id; /* of the output folder, if it is there */
  GArray            *inputs;
  guint              n_raw;
} Search;

static void
clear_input (gpointer data)
{
  GpufInput *input = data;

  g_free (input->path);
  g_free (input->folder);
  g_free (input->refusal);
}

static void
add (Search *search, const gchar *path, const gchar *folder, const gchar *refusal)
{
  const GpufInput input = { g_strdup (path), g_strdup (folder), g_strdup (refusal) };

  g_array_append_val (search->inputs, input);
}

/* By its name, so that a damaged picture is still complained of; or else by its first bytes. */
static gboolean
is_picture (const gchar *path)
{
  /* These are JPEGs inside: a camera's thumbnail for a film, and an editor's copy. */
  static const gchar *const sidecars[] = { "thm", "bak", "tmp", "part", NULL };

  /* GIMP reads these too. */
  static const gchar *const rare[]    = { "ico",  "cur",   "icns",   "fit",      "fits",
                                          "dcm",  "dicom", "psp",    "pspimage", "rgb",
                                          "rgba", "bw",    "im1",    "im8",      "im24",
                                          "im32", "jpc",   "cel",    "iff",      "ilbm",
                                          "lbm",  "xcfgz", "xcfbz2", "xcfxz",    NULL };
  static const gchar *const packers[] = { "gz", "bz2", "xz", NULL };

  const gchar      *extension  = gpuf_get_extension (path);
  const GpufCodec  *codec      = gpuf_codec_for_extension (extension);
  g_autofree gchar *stem       = gpuf_get_stem (path);
  g_autoptr (GMappedFile) file = NULL;

  /* ENVI's and Analyze's headers are named .hdr as well. */
  if ((codec && codec != &gpuf_radiance_codec) ||
      gpuf_gimp_format_for_extension (extension)->extensions[0] ||
      gpuf_extension_is_among (extension, rare))
    return TRUE;

  if (gpuf_extension_is_among (extension, packers))
    return g_ascii_strcasecmp (gpuf_get_extension (stem), "xcf") == 0;

  if (gpuf_extension_is_among (extension, sidecars) || g_str_has_suffix (path, "~") ||
      g_str_has_suffix (path, "_original") || ! gpuf_file_test (path, G_FILE_TEST_IS_REGULAR))
    return FALSE;

  file = gpuf_map_file (path, NULL);

  /* A bare JPEG XL starts with only two telling bytes. */
  return file && g_mapped_file_get_length (file) > 2 &&
         g_mapped_file_get_contents (file)[1] != '\n' && gpuf_codec_for_file (file);
}

static gboolean
is_output_folder (const Search *search, const gchar *path)
{
  g_autofree gchar *id = gpuf_identify_file (path);

  return id && g_strcmp0 (id, search->output_id) == 0;
}

/* Those of macOS and of a NAS hold previews under the pictures' own names. */
static gboolean
is_hidden (const gchar *name)
{
  return name[0] == '.' || g_str_equal (name, "__MACOSX") || g_str_equal (name, "@eaDir");
}

static void
search_folder (Search *search, const gchar *path, const gchar *folder)
{
  g_autoptr (GError) error    = NULL;
  g_autoptr (GPtrArray) names = gpuf_list_folder (path, &error);

  if (! names)
    add (search, path, folder, error->message);

  for (guint i = 0; names && i < names->len; i++)
    {
      const gchar      *name  = g_ptr_array_index (names, i);
      g_autofree gchar *child = g_build_filename (path, name, NULL);
      g_autofree gchar *inner = g_build_filename (folder, name, NULL);

      if (is_hidden (name) || gpuf_file_is_marked_hidden (child))
        continue;

      if (gpuf_file_test (child, G_FILE_TEST_IS_DIR))
        {
          if (search->request->recursive && ! gpuf_file_test (child, G_FILE_TEST_IS_SYMLINK) &&
              ! is_output_folder (search, child))
            search_folder (search, child, inner);
        }
      else if (gpuf_extension_is_raw (gpuf_get_extension (name)))
        search->n_raw++;
      else if (is_picture (child))
        add (search, child, folder, NULL);
    }
}

static void
take_folder (Search *search, const gchar *path)
{
  const GpufRequest *request = search->request;
  const guint        before  = search->inputs->len;

  /* As when a wildcard takes in the results of the last run. */
  if (request->inputs->len > 1 && is_output_folder (search, path))
    {
      gpuf_complain (_ ("%s: Note: %s"), path, _ ("It is the output folder, and is passed over."));
      return;
    }

  search->n_raw = 0;
  search_folder (search, path, "");

  if (search->n_raw > 0)
    {
      g_autofree gchar *text = g_strdup_printf (
          _ ("Cameras' raw files passed over: %u. Develop them first."), search->n_raw);

      gpuf_complain (_ ("%s: Note: %s"), path, text);
    }

  if (search->inputs->len == before)
    add (search, path, "",
         request->recursive ? _ ("There are no pictures in this folder.")
                            : _ ("There are no pictures in this folder. For the folders within it, "
                                 "add --recursive."));
}

GArray *
gpuf_list_inputs (const GpufRequest *request)
{
  g_autofree gchar *output_id = gpuf_identify_file (request->output_dir);
  Search search = { request, output_id, g_array_new (FALSE, FALSE, sizeof (GpufInput)), 0 };

  g_array_set_clear_func (search.inputs, clear_input);

  for (guint i = 0; i < request->inputs->len; i++)
    {
      const gchar *path = g_ptr_array_index (request->inputs, i);

      if (gpuf_file_test (path, G_FILE_TEST_IS_DIR))
        take_folder (&search, path);
      else
        add (&search, path, "", gpuf_has_wildcards (path) ? _ ("No file matches it.") : NULL);
    }

  return search.inputs;
}
