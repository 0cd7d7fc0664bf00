#pragma once

/* How stored numbers stand for light. */
typedef enum
{
  GPUF_CURVE_OF_SPACE, /* the profile's, or sRGB's if there is none */
  GPUF_CURVE_LINEAR,
  GPUF_CURVE_SRGB
} GpufCurve;
