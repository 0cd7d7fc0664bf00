/* The method "document", by the plain driver. Each step does little for a pixel, so all are bound
 * by memory. Only the first and the last see the layer's type.
 */

#include "gpu/core/kernel.cuh"
#include "gpu/filters/adaptive-threshold/document.h"

#define WITH_LUMA(type)                                                                            \
  GPUF_PLAIN_KERNEL (show, type, 1, GpufDocumentArgs, gpuf_document_show)                          \
  GPUF_PLAIN_KERNEL (decide, type, 1, GpufDocumentArgs, gpuf_document_decide)

WITH_LUMA (U8)
WITH_LUMA (U16)
WITH_LUMA (FLOAT)
GPUF_PLAIN_KERNEL (divide, FLOAT, 1, GpufDocumentArgs, gpuf_document_divide)
GPUF_PLAIN_KERNEL (weigh, FLOAT, 1, GpufDocumentArgs, gpuf_document_weigh)
GPUF_PLAIN_KERNEL (gather, FLOAT, 1, GpufDocumentArgs, gpuf_document_gather)
