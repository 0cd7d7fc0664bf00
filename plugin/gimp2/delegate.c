/* GIMP 2.10 lets no plug-in run an operation inside it. */

#include "plugin/delegate.h"

GpufDelegation
gpuf_delegate (const GpufTarget *target G_GNUC_UNUSED, const GpufSettings *settings G_GNUC_UNUSED,
               GError **error G_GNUC_UNUSED)
{
  return GPUF_DELEGATION_DECLINED;
}

void
gpuf_delegate_note_gpu (gboolean works G_GNUC_UNUSED)
{
}
