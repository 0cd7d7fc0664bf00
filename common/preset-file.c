#include "common/preset-file.h"

#include <string.h>

#include <glib/gi18n-lib.h>

#include "common/refuse.h"
#include "common/values.h"

#define HEADER  "gpu-filters presets"
#define VERSION 1

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

GpufPreset *
gpuf_preset_new (const GpufFilter *filter, const gchar *name)
{
  GpufPreset *preset = g_new0 (GpufPreset, 1);

  preset->name  = g_strdup (name);
  preset->paths = g_string_chunk_new (64);
  gpuf_settings_init (&preset->settings, filter);

  return preset;
}

void
gpuf_preset_free (GpufPreset *preset)
{
  g_free (preset->name);
  g_string_chunk_free (preset->paths);
  g_free (preset);
}

gboolean
gpuf_preset_keeps (const GpufParam *param)
{
  return param != &gpuf_device_param && param->type != GPUF_PARAM_GUIDE;
}

static gchar *
fold_name (const gchar *name)
{
  g_autofree gchar *valid  = g_utf8_make_valid (name, -1);
  g_autofree gchar *folded = g_utf8_casefold (valid, -1);

  return g_strstrip (g_strdelimit (g_utf8_normalize (folded, -1, G_NORMALIZE_ALL), "-_", ' '));
}

gboolean
gpuf_preset_names_match (const gchar *a, const gchar *b)
{
  g_autofree gchar *first  = fold_name (a);
  g_autofree gchar *second = fold_name (b);

  return g_str_equal (first, second);
}

static gchar *
replace (const gchar *text, const gchar *old, const gchar *fresh)
{
  g_auto (GStrv) pieces = g_strsplit (text, old, -1);

  return g_strjoinv (fresh, pieces);
}

/* A group's name can hold no square bracket, so their wide forms stand in. */
static gchar *
name_group (const GpufFilter *filter, const gchar *name)
{
  g_autoptr (GRegex) control = g_regex_new ("[\\x00-\\x1f\\x7f]", 0, 0, NULL);
  g_autofree gchar *line     = g_regex_replace_literal (control, name, -1, 0, " ", 0, NULL);
  g_autofree gchar *opened   = replace (g_strstrip (line), "[", "［");
  g_autofree gchar *closed   = replace (opened, "]", "］");

  return g_strconcat (filter->name, ": ", closed, NULL);
}

/* The preset that a group's name stands for, at its defaults. */
static GpufPreset *
parse_group (const gchar *group, GError **error)
{
  g_auto (GStrv) parts     = g_strsplit (group, ":", 2);
  g_autofree gchar *opened = NULL;
  g_autofree gchar *name   = NULL;
  const GpufFilter *filter;

  if (g_strv_length (parts) < 2 || ! *g_strstrip (parts[1]))
    {
      gpuf_refuse (error, "%s",
                   _ ("A heading needs a filter, a colon and a name, as in [median: My dust]."));
      return NULL;
    }

  filter = gpuf_parse_filter (g_strstrip (parts[0]), error);
  opened = replace (parts[1], "［", "[");
  name   = replace (opened, "］", "]");

  return filter ? gpuf_preset_new (filter, name) : NULL;
}

/* GKeyFile only edits the file. As a reader it would merge two groups of one name, keep the last of
 * two values, and name no line.
 */
typedef struct
{
  GPtrArray  *presets;
  GpufPreset *preset; /* the one being read; NULL in a header */
  guint       given;  /* a bit for each of its parameters */
  enum
  {
    WANTS_HEADER,
    WANTS_VERSION,
    WANTS_PRESETS,
  } stage;
} Reader;

static gboolean
refuse_beginning (GError **error)
{
  return gpuf_refuse (error, _ ("It must begin with the lines [%s] and version=%d."), HEADER,
                      VERSION);
}

static gboolean
read_version (Reader *reader, const gchar *key, const gchar *text, GError **error)
{
  guint64 version;

  if (reader->stage == WANTS_HEADER || g_ascii_strcasecmp (key, "version") != 0)
    return refuse_beginning (error);

  if (! g_ascii_string_to_unsigned (text, 10, 1, G_MAXINT, &version, NULL))
    return gpuf_refuse (error, _ ("%s takes %s, not “%s”."), key, G_STRINGIFY (VERSION), text);

  reader->stage = WANTS_PRESETS;

  return version <= VERSION ||
         gpuf_refuse (error, _ ("It has version %d, which needs a newer GPU Filters."),
                      (gint) version);
}

static gboolean
read_value (Reader *reader, const gchar *key, const gchar *text, GError **error)
{
  GpufPreset       *preset = reader->preset;
  const gint        index  = gpuf_parse_param (preset->settings.filter, key, error);
  g_autofree gchar *path   = NULL;
  const GpufParam  *param;

  if (index < 0)
    return FALSE;

  param = gpuf_filter_get_param (preset->settings.filter, (guint) index);
  if (! gpuf_preset_keeps (param))
    return gpuf_refuse (error, _ ("A preset cannot hold “%s”."), param->name);

  if (reader->given >> index & 1)
    return gpuf_refuse (error, _ ("“%s” gives %s twice."), preset->name, param->name);
  reader->given |= 1U << index;

  if (param->type != GPUF_PARAM_FILE)
    return gpuf_parse_value (param, text, &preset->settings.values[index].number, error);

  /* A key file holds UTF-8, which a path need not be. */
  path                                = *text ? g_filename_from_uri (text, NULL, error) : NULL;
  preset->settings.values[index].path = path ? g_string_chunk_insert (preset->paths, path) : NULL;

  return path || ! *text;
}

static gboolean
read_heading (Reader *reader, const gchar *group, GError **error)
{
  reader->preset = NULL;
  reader->given  = 0;

  /* Files that were pasted together have a header each. */
  if (gpuf_preset_names_match (group, HEADER))
    {
      reader->stage = WANTS_VERSION;
      return TRUE;
    }

  if (reader->stage != WANTS_PRESETS)
    return refuse_beginning (error);

  reader->preset = parse_group (group, error);
  if (! reader->preset)
    return FALSE;

  g_ptr_array_add (reader->presets, reader->preset);

  for (guint i = 0; i + 1 < reader->presets->len; i++)
    {
      const GpufPreset *other = g_ptr_array_index (reader->presets, i);

      if (other->settings.filter == reader->preset->settings.filter &&
          gpuf_preset_names_match (other->name, reader->preset->name))
        return gpuf_refuse (error, _ ("%s has two presets named “%s”."),
                            other->settings.filter->name, other->name);
    }

  return TRUE;
}

static gboolean
read_line (Reader *reader, const gchar *line, GError **error)
{
  g_auto (GStrv) pair = g_strsplit (line, "=", 2);

  if (g_regex_match_simple ("^\\[[^][\\x00-\\x1f\\x7f]+]$", line, 0, 0))
    {
      g_autofree gchar *group = g_strndup (line + 1, strlen (line) - 2);

      return read_heading (reader, group, error);
    }

  if (pair[1] && reader->preset)
    return read_value (reader, g_strstrip (pair[0]), g_strstrip (pair[1]), error);

  /* GKeyFile writes the versions of pasted files under one header. */
  if (reader->stage != WANTS_PRESETS || (pair[1] && g_str_has_prefix (line, "version")))
    return pair[1] ? read_version (reader, g_strstrip (pair[0]), g_strstrip (pair[1]), error)
                   : refuse_beginning (error);

  return gpuf_refuse (error,
                      _ ("“%s” is neither a heading, such as [median: My dust], nor a value under "
                         "one, such as radius=4."),
                      line);
}

/* Windows' editors say by the first bytes which form of Unicode they wrote. */
static gchar *
decode (const gchar *bytes, gsize size, GError **error)
{
  const gboolean is_wide =
      g_str_has_prefix (bytes, "\xff\xfe") || g_str_has_prefix (bytes, "\xfe\xff");
  gsize             length = 0;
  g_autofree gchar *text =
      g_convert (bytes, (gssize) size, "UTF-8", is_wide ? "UTF-16" : "UTF-8", NULL, &length, NULL);

  if (text && g_utf8_validate_len (text, length, NULL))
    return replace (text, BYTE_ORDER_MARK, "");

  gpuf_refuse (error, "%s", _ ("It is not text in Unicode. Save it as UTF-8."));
  return NULL;
}

static gboolean
parse (GpufPresetFile *file, const gchar *bytes, gsize size, GError **error)
{
  g_autofree gchar *text   = decode (bytes, size, error);
  g_auto (GStrv) lines     = NULL;
  g_autofree gchar *tidied = NULL;
  Reader            reader = { .presets = file->presets };

  if (! text)
    return FALSE;

  lines = g_regex_split_simple ("\\r*\\n|\\r", text, 0, 0);
  for (guint i = 0; lines[i]; i++)
    {
      gchar *line = g_strstrip (lines[i]);

      /* Windows' mark for a comment, which GKeyFile does not know. */
      if (*line == ';')
        *line = '#';

      if (*line && *line != '#' && ! read_line (&reader, line, error))
        {
          g_prefix_error (error, _ ("Line %u: "), i + 1);
          return FALSE;
        }
    }

  if (reader.stage != WANTS_PRESETS)
    return reader.stage == WANTS_HEADER || refuse_beginning (error);

  tidied = g_strjoinv ("\n", lines);
  return g_key_file_load_from_data (file->keys, tidied, strlen (tidied), G_KEY_FILE_KEEP_COMMENTS,
                                    error);
}

GpufPresetFile *
gpuf_preset_file_new (const gchar *path)
{
  GpufPresetFile *file = g_new (GpufPresetFile, 1);

  *file = (GpufPresetFile){ g_strdup (path), g_key_file_new (),
                            g_ptr_array_new_with_free_func ((GDestroyNotify) gpuf_preset_free) };
  g_key_file_set_integer (file->keys, HEADER, "version", VERSION);

  return file;
}

GpufPresetFile *
gpuf_preset_file_open (const gchar *path, gboolean may_be_missing, GError **error)
{
  g_autoptr (GpufPresetFile) file = gpuf_preset_file_new (path);
  g_autoptr (GError) cause        = NULL;
  g_autofree gchar *shown         = g_filename_display_name (path);
  g_autofree gchar *bytes         = NULL;
  gsize             size;

  if ((g_file_get_contents (path, &bytes, &size, &cause) && parse (file, bytes, size, &cause)) ||
      (may_be_missing && g_error_matches (cause, G_FILE_ERROR, G_FILE_ERROR_NOENT)))
    return g_steal_pointer (&file);

  gpuf_refuse (error,
               bytes ? _ ("The presets in “%s” cannot be read. Mend that file in a text editor, or "
                          "move it away. %s")
                     : _ ("The presets in “%s” cannot be read. %s"),
               shown, cause->message);
  return NULL;
}

void
gpuf_preset_file_free (GpufPresetFile *file)
{
  g_free (file->path);
  g_key_file_unref (file->keys);
  g_ptr_array_unref (file->presets);
  g_free (file);
}

static gchar *
find_group (const GpufPresetFile *file, const GpufFilter *filter, const gchar *name)
{
  g_auto (GStrv) groups = g_key_file_get_groups (file->keys, NULL);

  for (gsize i = 0; groups[i]; i++)
    {
      GpufPreset    *preset = parse_group (groups[i], NULL);
      const gboolean found  = preset && preset->settings.filter == filter &&
                             gpuf_preset_names_match (preset->name, name);

      g_clear_pointer (&preset, gpuf_preset_free);
      if (found)
        return g_strdup (groups[i]);
    }

  return NULL;
}

void
gpuf_preset_file_remove (GpufPresetFile *file, const GpufFilter *filter, const gchar *name)
{
  g_autofree gchar *group = find_group (file, filter, name);

  if (group)
    g_key_file_remove_group (file->keys, group, NULL);
}

void
gpuf_preset_file_put (GpufPresetFile *file, const gchar *name, const GpufSettings *settings)
{
  g_autofree gchar *group = name_group (settings->filter, name);

  gpuf_preset_file_remove (file, settings->filter, strchr (group, ':') + 1);

  for (guint i = 0; i < gpuf_filter_get_n_params (settings->filter); i++)
    {
      const GpufParam  *param = gpuf_filter_get_param (settings->filter, i);
      const GpufValue  *value = &settings->values[i];
      g_autofree gchar *text  = NULL;

      if (! gpuf_preset_keeps (param))
        continue;

      if (param->type != GPUF_PARAM_FILE)
        text = gpuf_format_value (param, value->number);
      else if (value->path)
        text = g_filename_to_uri (value->path, NULL, NULL);

      g_key_file_set_value (file->keys, group, param->name, text ? text : "");
    }
}

gboolean
gpuf_preset_file_write (const GpufPresetFile *file, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autofree gchar *path   = g_canonicalize_filename (file->path, NULL);
  g_autofree gchar *folder = g_path_get_dirname (path);
  g_autofree gchar *shown  = g_filename_display_name (path);

  /* A link to a shared folder stays one. */
  g_autofree gchar *link = g_file_read_link (path, NULL);
  g_autofree gchar *real = g_canonicalize_filename (link ? link : path, folder);

  g_mkdir_with_parents (folder, 0777);
  if (g_key_file_save_to_file (file->keys, real, &cause))
    return TRUE;

  return gpuf_refuse (error,
                      _ ("Cannot make %s (%s). Check that the disk has room, and that the folder "
                         "is yours."),
                      shown, cause->message);
}
