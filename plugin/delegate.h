/* Has GIMP run a filter's operation itself, so that no pixel crosses the pipe and CUDA stays
 * started. Each version's adapter defines it.
 */

#pragma once

#include "plugin/apply.h"

typedef enum
{
  GPUF_DELEGATION_DECLINED, /* nothing has changed, and there is no error */
  GPUF_DELEGATION_DONE,
  GPUF_DELEGATION_FAILED
} GpufDelegation;

/* For a target and settings that have been checked. It declines unless the pixels would be the
 * same, and the run too short to miss its progress bar and Cancel.
 */
GpufDelegation gpuf_delegate (const GpufTarget *target, const GpufSettings *settings,
                              GError **error);

/* Tells later runs in this GIMP whether they can count on a GPU. */
void gpuf_delegate_note_gpu (gboolean works);
