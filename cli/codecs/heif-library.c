#include "cli/codecs/heif-library.h"

#include <gmodule.h>

#ifdef G_OS_WIN32
#define LIBRARY "libheif.dll"
#else
#define LIBRARY "libheif.so.1"
#endif

GpufHeif gpuf_heif;

static gpointer
load (G_GNUC_UNUSED gpointer data)
{
  GModule *library  = g_module_open (LIBRARY, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  gboolean complete = library != NULL;

#define LOAD(name)                                                                                 \
  complete = complete && g_module_symbol (library, "heif_" #name, (gpointer *) &gpuf_heif.name);
  GPUF_HEIF_FUNCTIONS (LOAD)
#undef LOAD

  return complete && gpuf_heif.init (NULL).code == heif_error_Ok ? library : NULL;
}

gboolean
gpuf_heif_load (void)
{
  static GOnce once = G_ONCE_INIT;

  return g_once (&once, load, NULL) != NULL;
}
