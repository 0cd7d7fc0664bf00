#include "common/refuse.h"

#include "gpu/include/gpuf.h"

gboolean
gpuf_refuse (GError **error, const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (GPUF_ERROR, GPUF_ERROR_INVALID, format, arguments));
  va_end (arguments);

  return FALSE;
}
