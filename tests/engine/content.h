/* Paints test images from a random source. */

#pragma once

#include "tests/engine/layer.h"

typedef enum
{
  COLORS_NOISE,
  COLORS_PHOTO, /* slopes, edges and a little noise */
  COLORS_SMOOTH,
  COLORS_FLAT,
  COLORS_EXTREMES,
  COLORS_NEAR_WHITE,
  N_COLORS
} Colors;

typedef enum
{
  ALPHA_OPAQUE,
  ALPHA_NOISE,
  ALPHA_CUT_OUT, /* clear, faint and opaque areas */
  ALPHA_ONE_HOLE,
  ALPHA_FLAT,
  N_ALPHAS
} Alpha;

/* For half and float; integers have no such values. */
typedef enum
{
  ODDITY_NONE,
  ODDITY_BEYOND_WHITE,
  ODDITY_HUGE_SPOTS,
  ODDITY_NON_FINITE_SPOTS,
  ODDITY_HIDDEN_NON_FINITE,
  N_ODDITIES
} Oddity;

typedef struct
{
  Colors colors;
  Alpha  alpha;
  Oddity oddity;
} Content;

void   content_paint (Content content, Layer *layer, GRand *rand);
gchar *content_describe (Content content);

/* The same pixels every time, with noisy alpha where there is any. */
Layer *content_new_layer (Colors colors, GpufFormat format, gint width, gint height);
