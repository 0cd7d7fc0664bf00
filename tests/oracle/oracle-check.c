/* The oracle as a program, for tests in other languages. */

#include <stdio.h>
#include <string.h>

#include "tests/oracle/oracle.h"

enum
{
  STATUS_RIGHT,
  STATUS_WRONG,
  STATUS_USAGE
};

typedef struct
{
  gchar *type;
  gint   channels;
  gchar *size;
  gchar *region;
  gchar *input;
  gchar *result;
  gchar *write;
} Options;

static gboolean
refuse (GError **error, const gchar *message)
{
  g_set_error_literal (error, ORACLE_ERROR, ORACLE_ERROR_USAGE, message);
  return FALSE;
}

static gboolean
parse_integers (const gchar *text, const gchar *separator, gint *const *numbers, guint count)
{
  g_auto (GStrv) parts = g_strsplit (text ? text : "", separator, -1);
  gint64 number;

  if (g_strv_length (parts) != count)
    return FALSE;

  for (guint i = 0; i < count; i++)
    {
      if (! g_ascii_string_to_signed (parts[i], 10, 0, G_MAXINT, &number, NULL))
        return FALSE;
      *numbers[i] = (gint) number;
    }

  return TRUE;
}

static gboolean
parse_shape (const Options *options, OracleImage *image, GpufRect *region, GError **error)
{
  gint type = 0;

  while (type < ORACLE_N_TYPES && g_strcmp0 (options->type, oracle_type_name (type)) != 0)
    type++;

  if (type == ORACLE_N_TYPES)
    return refuse (error, "--type must be u8, u16, u32, half or float");
  if (options->channels < 1 || options->channels > 4)
    return refuse (error, "--channels must be 1, 2, 3 or 4");
  if (! parse_integers (options->size, "x", (gint *[]){ &image->width, &image->height }, 2))
    return refuse (error, "--size must be WIDTHxHEIGHT");

  image->format = (GpufFormat){ type, options->channels };
  image->stride = oracle_type_size (type) * options->channels * image->width;
  *region       = (GpufRect){ 0, 0, image->width, image->height };

  if (options->region &&
      ! parse_integers (options->region, ",",
                        (gint *[]){ &region->x, &region->y, &region->width, &region->height }, 4))
    return refuse (error, "--region must be X,Y,WIDTH,HEIGHT");

  return TRUE;
}

static guint8 *
read_raw (const gchar *path, gsize wanted_size, GError **error)
{
  g_autofree gchar *contents = NULL;
  gsize             size;

  if (! g_file_get_contents (path, &contents, &size, error))
    return NULL;

  if (size != wanted_size)
    {
      g_set_error (error, ORACLE_ERROR, ORACLE_ERROR_USAGE,
                   "%s holds %" G_GSIZE_FORMAT " bytes, not %" G_GSIZE_FORMAT, path, size,
                   wanted_size);
      return NULL;
    }

  return (guint8 *) g_steal_pointer (&contents);
}

static gboolean
write_values (const OracleResult *result, const gchar *path, GError **error)
{
  const GpufRect     *region   = &result->region;
  const gsize         channels = result->source.format.channels;
  const gsize         row      = region->width * channels;
  g_autofree gdouble *values   = g_new (gdouble, row * region->height);

  for (gsize y = 0; y < (gsize) region->height; y++)
    memcpy (values + y * row,
            result->values + ((region->y + y) * result->source.width + region->x) * channels,
            row * sizeof (gdouble));

  return g_file_set_contents (path, (const gchar *) values,
                              (gssize) (row * region->height * sizeof (gdouble)), error);
}

static gboolean
run (const Options *options, const gchar *const *words, GError **error)
{
  g_autoptr (OracleResult) result = NULL;
  g_autofree guint8 *input        = NULL;
  g_autofree guint8 *pixels       = NULL;
  OracleImage        source       = { 0 };
  GpufRect           region;
  gsize              stride;

  if (! words[0] || ! options->input)
    return refuse (error, "name a filter and an --input; see --help");

  if (! parse_shape (options, &source, &region, error))
    return FALSE;

  source.pixels = input = read_raw (options->input, source.stride * source.height, error);
  result                = input ? oracle_run (words[0], words + 1, &source, &region, error) : NULL;
  if (! result)
    return FALSE;

  if (result->filter->check_files)
    return options->result || options->write
               ? refuse (error, "this filter's results are the files that its parameters name")
               : oracle_check (result, NULL, 0, error);

  if (! options->result && ! options->write)
    return refuse (error, "give --result or --write");

  if (options->write && ! write_values (result, options->write, error))
    return FALSE;

  if (! options->result)
    return TRUE;

  stride = source.stride / source.width * region.width;
  pixels = read_raw (options->result, stride * region.height, error);

  return pixels && oracle_check (result, pixels, stride, error);
}

int
main (int argc, char **argv)
{
  static Options            options;
  static const GOptionEntry entries[] = {
    { "type", 0, 0, G_OPTION_ARG_STRING, &options.type, "u8, u16, u32, half or float", "TYPE" },
    { "channels", 0, 0, G_OPTION_ARG_INT, &options.channels, "1 to 4; 2 and 4 have alpha", "N" },
    { "size", 0, 0, G_OPTION_ARG_STRING, &options.size, "The input's size", "WxH" },
    { "region", 0, 0, G_OPTION_ARG_STRING, &options.region,
      "The part of the image that the result holds; all of it by default", "X,Y,W,H" },
    { "input", 0, 0, G_OPTION_ARG_FILENAME, &options.input, "The pixels before", "FILE" },
    { "result", 0, 0, G_OPTION_ARG_FILENAME, &options.result, "The pixels to judge", "FILE" },
    { "write", 0, 0, G_OPTION_ARG_FILENAME, &options.write,
      "Where to write the float64 result, in the type's units, unrounded and unclipped", "FILE" },
    { 0 },
  };
  g_autoptr (GOptionContext) context = g_option_context_new ("FILTER [NAME=VALUE...]");
  g_autoptr (GError) error           = NULL;

  g_option_context_set_summary (
      context, "Judges a filter's result. Files hold packed, interleaved samples in the machine's\n"
               "byte order. For integral-image, the .npy files that sum-file and squares-file\n"
               "name are judged. Exits with 0 if right, 1 if wrong, 2 if nothing was judged.");
  g_option_context_add_main_entries (context, entries, NULL);

  if (g_option_context_parse (context, &argc, &argv, &error) &&
      run (&options, (const gchar *const *) argv + 1, &error))
    {
      puts (options.write && ! options.result ? "written" : "right");
      return STATUS_RIGHT;
    }

  if (g_error_matches (error, ORACLE_ERROR, ORACLE_ERROR_WRONG))
    {
      printf ("wrong: %s\n", error->message);
      return STATUS_WRONG;
    }

  g_printerr ("oracle-check: %s\n", error->message);
  return STATUS_USAGE;
}
