/* Scores the bilateral's `fast` against its `exact`, on a folder of PNG photos such as Kodak24. */

#include <math.h>
#include <png.h>
#include <string.h>

#include "gpu/include/gpuf.h"

#define PROMISED_DECIBELS 40.0
#define MOST_DECIBELS     99.0 /* stands for equal pictures */

static const gchar description[] =
    "A CASE is settings, such as sigma-spatial=20:sigma-range=10. With alpha=1 among them, alpha\n"
    "rises in ramps from clear to opaque, and visible pixels are compared.\n"
    "Without any, the cases cover the sliders, and some go beyond. The exact filter takes a\n"
    "minute on a GPU, and hours on a few cores.\n"
    "The exit status is 1 if any photo is under 40 dB.\n";

/* Each is tried at every range sigma. */
static const gchar *const usual_cases[] = {
  "sigma-spatial=8.5",
  "sigma-spatial=12.5",
  "sigma-spatial=16.5",
  "sigma-spatial=20",
  "sigma-spatial=20:window=square",
  "sigma-spatial=20:distance=manhattan",
  "sigma-spatial=20:alpha=1",
  "sigma-spatial=20:radius=17",
  "sigma-spatial=5.7:radius=40",
  "sigma-spatial=11:radius=40",
  "sigma-spatial=11:radius=40:iterations=3",
  "sigma-spatial=20:iterations=3",
  "sigma-spatial=20:distance=manhattan:iterations=3",
  "sigma-spatial=15.5:iterations=6",
  "sigma-spatial=11:radius=40:iterations=6",
  "sigma-spatial=20:iterations=6",
  "sigma-spatial=7:radius=40:iterations=10",
  "sigma-spatial=20:iterations=10",
  "sigma-spatial=50",
  "sigma-spatial=100",
  NULL,
};

static const gint range_sigmas[] = { 1, 5, 10, 25, 50, 100 };

typedef struct
{
  gint    width;
  gint    height;
  guint8 *rgb;
  guint8 *rgba;
} Photo;

static void
photo_clear (gpointer data)
{
  Photo *photo = data;

  g_free (photo->rgb);
  g_free (photo->rgba);
}

static gboolean
add_photo (GArray *photos, const gchar *path, GError **error)
{
  const gint ramp  = 200; /* its length; a quarter is clear, and a quarter opaque */
  png_image  image = { .version = PNG_IMAGE_VERSION };
  Photo      photo = { 0 };

  if (png_image_begin_read_from_file (&image, path))
    {
      image.format = PNG_FORMAT_RGB;
      photo        = (Photo){ (gint) image.width, (gint) image.height,
                              g_malloc0_n (image.height, (gsize) image.width * 3),
                              g_malloc_n (image.height, (gsize) image.width * 4) };
      g_array_append_val (photos, photo);
    }

  if (! photo.rgb || ! png_image_finish_read (&image, NULL, photo.rgb, 0, NULL))
    {
      g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "%s: %s", path, image.message);
      return FALSE;
    }

  for (gsize i = 0; i < (gsize) image.width * image.height; i++)
    {
      const gint along = (gint) ((i % image.width + i / image.width) % ramp);

      memcpy (photo.rgba + 4 * i, photo.rgb + 3 * i, 3);
      photo.rgba[4 * i + 3] = (guint8) CLAMP (along * 510 / ramp - 128, 0, 255);
    }

  return TRUE;
}

static gboolean
add_folder (GArray *photos, const gchar *path, GError **error)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, error);

  if (! folder)
    return FALSE;

  for (const gchar *name; (name = g_dir_read_name (folder));)
    {
      g_autofree gchar *file = g_build_filename (path, name, NULL);

      if (g_str_has_suffix (name, ".png") && ! add_photo (photos, file, error))
        return FALSE;
    }

  if (photos->len == 0)
    g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "%s holds no .png files", path);

  return photos->len > 0;
}

static gboolean
parse_field (GpufJob *job, const gchar *field)
{
  g_auto (GStrv) pair      = g_strsplit (field, "=", 2);
  const GpufFilter *filter = job->settings.filter;
  const gint index = g_strv_length (pair) == 2 ? gpuf_filter_find_param (filter, pair[0]) : -1;
  const GpufParam *param;
  gchar           *end;

  if (g_str_equal (field, "alpha=1"))
    {
      job->format.channels = 4;
      return TRUE;
    }

  if (index < 0)
    return FALSE;

  param = gpuf_filter_get_param (filter, (guint) index);
  if (param->type == GPUF_PARAM_CHOICE)
    {
      job->settings.values[index].number = gpuf_param_find_choice (param, pair[1]);
      return job->settings.values[index].number >= 0;
    }

  job->settings.values[index].number = g_ascii_strtod (pair[1], &end);
  return end != pair[1] && *end == '\0';
}

static guint8 *
filter_photo (GpufJob job, const Photo *photo, const gchar *quality, GError **error)
{
  const gsize        stride = (gsize) photo->width * (gsize) job.format.channels;
  g_autofree guint8 *result = g_malloc_n ((gsize) photo->height, stride);

  parse_field (&job, quality);
  job.width  = photo->width;
  job.height = photo->height;
  job.source = (GpufSource){ .pixels = job.format.channels == 4 ? photo->rgba : photo->rgb,
                             .stride = stride };
  job.sink   = (GpufSink){ .pixels = result, .stride = stride };

  return gpuf_job_run (&job, NULL, error) ? g_steal_pointer (&result) : NULL;
}

/* Returns the PSNR, or a negative number on failure. */
static gdouble
score_photo (const GpufJob *job, const Photo *photo, GError **error)
{
  const gsize        channels = (gsize) job->format.channels;
  g_autofree guint8 *exact    = filter_photo (*job, photo, "quality=exact", error);
  g_autofree guint8 *fast     = exact ? filter_photo (*job, photo, "quality=fast", error) : NULL;
  gint64             squares = 0, count = 0;

  if (! fast)
    return -1.0;

  for (gsize i = 0; i < (gsize) photo->width * (gsize) photo->height * channels; i += channels)
    for (gsize c = 0; c < 3 && (channels == 3 || exact[i + 3] > 0); c++, count++)
      squares += (gint64) (fast[i + c] - exact[i + c]) * (fast[i + c] - exact[i + c]);

  return squares == 0 ? MOST_DECIBELS
                      : 10.0 * log10 (255.0 * 255.0 * (gdouble) count / (gdouble) squares);
}

/* Lowers `least` to the worst photo's score. */
static gboolean
report (const GArray *photos, const gchar *name, gdouble *least, GError **error)
{
  g_auto (GStrv) fields = g_strsplit (name, ":", -1);
  GpufJob job           = { .format = { GPUF_TYPE_U8, 3 }, .one_of_many = TRUE };
  gdouble worst = MOST_DECIBELS, sum = 0.0;

  gpuf_settings_init (&job.settings, gpuf_filter_find ("bilateral"));
  for (gchar **field = fields; *field; field++)
    if (! parse_field (&job, *field))
      {
        g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                     "bilateral takes no %s; see --help", *field);
        return FALSE;
      }

  for (guint i = 0; i < photos->len; i++)
    {
      const gdouble decibels = score_photo (&job, &g_array_index (photos, Photo, i), error);

      if (decibels < 0.0)
        return FALSE;
      worst = MIN (worst, decibels);
      sum += decibels;
    }

  g_print ("%-56s mean %5.1f dB, worst %5.1f dB\n", name, sum / photos->len, worst);
  *least = MIN (*least, worst);
  return TRUE;
}

static void
report_usual (const GArray *photos, gdouble *least, GError **error)
{
  for (const gchar *const *usual = usual_cases; *usual; usual++)
    for (gsize i = 0; i < G_N_ELEMENTS (range_sigmas); i++)
      {
        g_autofree gchar *name = g_strdup_printf ("%s:sigma-range=%d", *usual, range_sigmas[i]);

        if (! report (photos, name, least, error))
          return;
      }
}

int
main (int argc, char **argv)
{
  g_autoptr (GOptionContext) context = g_option_context_new ("FOLDER [CASE...]");
  g_autoptr (GArray) photos          = g_array_new (FALSE, FALSE, sizeof (Photo));
  g_autoptr (GError) error           = NULL;
  gdouble least                      = MOST_DECIBELS;

  g_array_set_clear_func (photos, photo_clear);
  g_option_context_set_summary (context, "Gives the PSNR of the fast bilateral against the exact.");
  g_option_context_set_description (context, description);

  if (g_option_context_parse (context, &argc, &argv, &error) && argc < 2)
    g_set_error (&error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, "Name a folder; see --help");

  if (! error && add_folder (photos, argv[1], &error) && argc == 2)
    report_usual (photos, &least, &error);
  for (gint i = 2; i < argc && ! error; i++)
    report (photos, argv[i], &least, &error);

  if (error)
    g_printerr ("%s\n", error->message);

  return error || least < PROMISED_DECIBELS ? 1 : 0;
}
