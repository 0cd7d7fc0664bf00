#include "cli/output.h"

#include <stdio.h>

#ifdef G_OS_WIN32
#include <io.h>
#include <windows.h>
#endif

/* Windows' console would read bytes in its own code page. */
static gboolean
write_to_console (G_GNUC_UNUSED FILE *stream, G_GNUC_UNUSED const gchar *text)
{
#ifdef G_OS_WIN32
  const HANDLE          console = (HANDLE) _get_osfhandle (_fileno (stream));
  glong                 length  = 0;
  g_autofree gunichar2 *wide    = g_utf8_to_utf16 (text, -1, NULL, &length, NULL);
  DWORD                 mode, n_written;

  return wide && GetConsoleMode (console, &mode) &&
         WriteConsoleW (console, wide, (DWORD) length, &n_written, NULL);
#else
  return FALSE;
#endif
}

/* With no locale set, as under cron, g_print() would turn file names into question marks. */
static void
write_text (FILE *stream, const gchar *text)
{
  if (! write_to_console (stream, text))
    fputs (text, stream);
  fflush (stream);
}

static void G_GNUC_PRINTF (3, 0)
    write_line (FILE *stream, const gchar *prefix, const gchar *format, va_list arguments)
{
  g_autofree gchar *text = g_strdup_vprintf (format, arguments);
  g_autofree gchar *line = g_strconcat (prefix, text, "\n", NULL);

  write_text (stream, line);
}

void
gpuf_draw (const gchar *text)
{
  write_text (stderr, text);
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
