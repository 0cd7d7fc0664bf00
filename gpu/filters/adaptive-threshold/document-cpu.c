#include "gpu/filters/adaptive-threshold/document.h"

#define SPECIALIZE_GRAY(format, func, ...)                                                         \
  GPUF_SPECIALIZE (gpuf_format ((format).type, 1), func, __VA_ARGS__)

GPUF_PLAIN_CPU (gpuf_document_show_cpu, GpufDocumentArgs, SPECIALIZE_GRAY, gpuf_document_show)
GPUF_PLAIN_CPU (gpuf_document_divide_cpu, GpufDocumentArgs, GPUF_SPECIALIZE_NONE,
                gpuf_document_divide)
GPUF_PLAIN_CPU (gpuf_document_weigh_cpu, GpufDocumentArgs, GPUF_SPECIALIZE_NONE,
                gpuf_document_weigh)
GPUF_PLAIN_CPU (gpuf_document_gather_cpu, GpufDocumentArgs, GPUF_SPECIALIZE_NONE,
                gpuf_document_gather)
GPUF_PLAIN_CPU (gpuf_document_decide_cpu, GpufDocumentArgs, SPECIALIZE_GRAY, gpuf_document_decide)
