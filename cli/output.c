#include "cli/output.h"

#include <glib/gprintf.h>

#include "gpu/include/gpuf.h"

/* With no locale set, as under cron, g_print() would turn file names into question marks. */
static void G_GNUC_PRINTF (3, 0)
    write_line (FILE *stream, const gchar *prefix, const gchar *format, va_list arguments)
{
  g_autofree gchar *text = g_strdup_vprintf (format, arguments);

  g_fprintf (stream, "%s%s\n", prefix, text);
  fflush (stream);
}

void
gpuf_say (const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  write_line (stdout, "", format, arguments);
  va_end (arguments);
}

void
gpuf_complain (const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  write_line (stderr, "gpu-filters: ", format, arguments);
  va_end (arguments);
}

gboolean
gpuf_refuse (GError **error, const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (GPUF_ERROR, GPUF_ERROR_INVALID, format, arguments));
  va_end (arguments);

  return FALSE;
}
