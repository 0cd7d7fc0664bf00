#include <glib/gi18n-lib.h>

#include "gpu/core/cpu.h"
#include "gpu/filters/denoise/denoise.h"
#include "gpu/core/method.h"

/* Likeness falls by e for each (FALLOFF × strength)² that patches differ by beyond their noise. */
#define FALLOFF 0.8

enum
{
  STRENGTH,
  PATCH_RADIUS,
  SEARCH_RADIUS
};

static const GpufParam params[] = {
  [STRENGTH] = {
    .name    = "strength",
    .label   = N_ ("S_trength"),
    .tooltip = N_ ("How strong the noise is; raise this until the grain goes, and no further"),
    .type    = GPUF_PARAM_DOUBLE,
    .unit    = GPUF_UNIT_LEVELS,
    .digits  = 1,
    GPUF_RANGE (0.001, 100, 10),
    GPUF_SLIDER (0.5, 50, 1.5),
  },
  [PATCH_RADIUS] = {
    .name    = "patch-radius",
    .label   = N_ ("P_atch radius"),
    .tooltip = N_ ("The size of the patches that are compared; larger suits coarser grain"),
    .type    = GPUF_PARAM_INT,
    .unit    = GPUF_UNIT_PIXELS,
    GPUF_RANGE (1, GPUF_DENOISE_MAX_PATCH, 2),
    GPUF_SLIDER (1, GPUF_DENOISE_MAX_PATCH, 1),
  },
  [SEARCH_RADIUS] = {
    .name    = "search-radius",
    .label   = N_ ("S_earch radius"),
    .tooltip = N_ ("How far to look for similar patches; larger is smoother, and slower"),
    .type    = GPUF_PARAM_INT,
    .unit    = GPUF_UNIT_PIXELS,
    GPUF_RANGE (1, GPUF_DENOISE_MAX_SEARCH, 7),
    GPUF_SLIDER (1, GPUF_DENOISE_MAX_SEARCH, 1),
  },
};

static gint
get_reach (const GpufSettings *settings)
{
  return gpuf_denoise_reach (gpuf_integer (settings, PATCH_RADIUS),
                             gpuf_integer (settings, SEARCH_RADIUS));
}

static void
denoise_on_gpu (GpufRun *run, gconstpointer data)
{
  GpufDenoiseArgs  args    = *(const GpufDenoiseArgs *) data;
  const GpufImage *dst     = &args.tile.dst;
  const gint       reach   = gpuf_denoise_reach (args.patch, args.search);
  const gint       columns = GPUF_DENOISE_COLUMNS (args.patch);
  const gint       across  = gpuf_div_up (dst->width, columns);
  const gint       down    = gpuf_div_up (dst->height, GPUF_DENOISE_ROWS);
  const gdouble    side    = 2.0 * args.search + 1.0;
  gchar            kernel[16];
  gsize            n_pixels;

  args.n_strips     = gpuf_div_up (across * columns + 2 * reach, GPUF_WARP);
  args.strip_height = gpuf_round_up (down * GPUF_DENOISE_ROWS + 2 * reach, GPUF_DENOISE_FILL_ROWS);
  n_pixels          = (gsize) args.n_strips * GPUF_WARP * (gsize) args.strip_height;
  args.strips =
      (gfloat *) gpuf_run_alloc (run, n_pixels * (gsize) dst->format.channels * sizeof (gfloat));

  const GpufStep fill = {
    .module       = "denoise",
    .kernel       = "fill",
    .format       = dst->format,
    .args         = &args,
    .n_items      = n_pixels / GPUF_DENOISE_FILL_ROWS,
    .item_threads = 1,
    .cost         = 100.0 * dst->format.channels,
  };
  const GpufStep average = {
    .module       = "denoise",
    .kernel       = kernel,
    .format       = gpuf_format (GPUF_TYPE_FLOAT, dst->format.channels),
    .args         = &args,
    .n_items      = (gsize) across * (gsize) down,
    .item_threads = GPUF_WARP,
    .cost         = side * side * (160.0 + 60.0 * args.patch + 80.0 * dst->format.channels),
  };

  g_snprintf (kernel, sizeof kernel, "patch%d", args.patch);
  gpuf_run_launch (run, &fill);
  gpuf_run_launch (run, &average);
}

static void
apply (GpufRun *run, const GpufSettings *settings, const GpufTile *tile)
{
  const gint    patch    = gpuf_integer (settings, PATCH_RADIUS);
  const gdouble area     = (2.0 * patch + 1.0) * (2.0 * patch + 1.0);
  const gdouble sigma    = gpuf_levels (settings, STRENGTH, tile->src.format.type);
  const gdouble variance = sigma * sigma * gpuf_colors (tile->src.format.channels);
  const gdouble rate     = 1.0 / (FALLOFF * FALLOFF * G_LN2);

  GpufDenoiseArgs args = {
    .tile   = *tile,
    .patch  = patch,
    .search = gpuf_integer (settings, SEARCH_RADIUS),
    .noise  = (gfloat) (2.0 * variance),
    .slope  = (gfloat) (-rate / (variance * area)),
    .lift   = (gfloat) (2.0 * rate),
  };

  gpuf_run_launch (
      run, &(const GpufStep){ GPUF_ARGS (gpuf_denoise_cpu, &args), .passes = denoise_on_gpu });
}

static const GpufSuppliedPreset presets[] = {
  { N_ ("Fine grain"), "strength=2.5" },
  { N_ ("Coarse grain"), "strength=6 search-radius=10 opacity=80" },
  { N_ ("Color noise only"), "strength=10 search-radius=10 blend-mode=color" },
  { NULL, NULL },
};

const GpufFilter gpuf_denoise_filter = {
  .name       = "denoise",
  .title      = N_ ("Non-Local Means"),
  .menu_label = N_ ("N_on-Local Means..."),
  .blurb      = N_ ("Remove noise and grain, and keep detail"),
  .known_as   = N_ ("NLM, NL-Means"),
  .task       = GPUF_TASK_NOISE,
  .help  = N_ ("Replaces each pixel with a mean of nearby ones whose surroundings look like its "
                "own (non-local means)."),
  .alpha = GPUF_ALPHA_WEIGHT,
  .is_symmetric = TRUE,
  .method       = &(const GpufMethod){ .get_reach = get_reach, .apply = apply },
  .presets      = presets,
  GPUF_OWN_PARAMS (params),
};
