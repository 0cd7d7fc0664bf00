/* How a filter is computed: the engine's own half of a descriptor. */

#pragma once

#include "gpu/core/step.h"
#include "gpu/core/survey.h"
#include "gpu/core/tiler.h"

struct GpufMethod
{
  /* Optional. Replaces values that mean "pick one from the layer's size", before get_reach and
   * apply see them.
   */
  void (*fit) (GpufSettings *settings, gint width, gint height);

  /* Optional. Estimates from the whole layer what get_reach and apply then read in the settings'
   * findings. It may go by the encoding, but by no other parameter.
   */
  void (*survey) (const GpufSettings *settings, const GpufSurvey *layer, GpufFindings *findings);

  /* Optional, where only some settings need the survey. */
  gboolean (*uses_survey) (const GpufSettings *settings);

  gint (*get_reach) (const GpufSettings *settings);

  /* The plan for one tile, of 8-bit, 16-bit or float pixels. */
  void (*apply) (GpufRun *run, const GpufSettings *settings, const GpufTile *tile);

  /* Optional, for a filter whose own parameters only say how much of one costly result to take.
   * Given `full`, what apply makes of dst at their defaults, it makes what apply would at these
   * settings. The preview then keeps `full` while they change.
   */
  void (*blend) (GpufRun *run, const GpufSettings *settings, const GpufTile *tile,
                 const GpufImage *full);

  /* Replaces the usual single pass, for a filter whose tiles depend on each other. Returns the
   * number of tiles, or 0 on failure.
   */
  guint (*run_job) (GpufRun *run, const GpufJob *job, const GpufPass *usual, GError **error);

  /* apply takes half and 32-bit integer pixels too. */
  gboolean any_type;
};

/* An own parameter, by its place in the descriptor. */
static inline gdouble
gpuf_number (const GpufSettings *settings, guint index)
{
  return settings->values[index].number;
}

static inline gint
gpuf_integer (const GpufSettings *settings, guint index)
{
  return (gint) settings->values[index].number;
}

/* One given in levels, in the unit of a type. */
gdouble gpuf_levels (const GpufSettings *settings, guint index, GpufType type);

/* The has_effect of a parameter that only matters in colour. */
gboolean gpuf_has_color (const GpufSettings *settings, GpufFormat format);

/* Shorthand for descriptors. */
#define GPUF_RANGE(low, high, usual) .minimum = (low), .maximum = (high), .default_value = (usual)
#define GPUF_SLIDER(low, high, gamma)                                                              \
  .slider_minimum = (low), .slider_maximum = (high), .slider_gamma = (gamma)
#define GPUF_OWN_PARAMS(params) .own_params = (params), .n_own_params = G_N_ELEMENTS (params)
