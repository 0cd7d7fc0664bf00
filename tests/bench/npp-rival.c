#include <math.h>
#include <nppi.h>

#include "tests/bench/npp-rival.h"
#include "tests/bench/runtime.h"

/* Beyond these NPP refuses, or takes minutes. */
#define MAX_BILATERAL_RADIUS 32
#define MAX_BOX_RADIUS       50
#define MAX_MEDIAN_RADIUS    15

/* At radius 7, NPP 13.0's median with a border makes an illegal memory access. */
#define MAX_BORDERED_MEDIAN_RADIUS 2

/* The mean distance, in levels, beyond which NPP cannot have done the same work. It truncates. */
#define SAME_WORK_DISTANCE 1.0

typedef enum
{
  SAMPLE_AS_SOURCE,
  SAMPLE_U8,
  SAMPLE_U16,
  SAMPLE_S16,
  SAMPLE_S32,
  SAMPLE_FLOAT
} Sample;

typedef struct
{
  gpointer pixels;
  gint     step;
} Plane;

typedef struct Function Function;

typedef struct
{
  const BenchCase *subject;
  const Function  *function;
  NppStreamContext stream;
  NppiSize         size;
  gint             radius;
  gdouble          level; /* in the source's units */
  Plane            source;
  Plane            result;
  Plane            squares;
  gpointer         scratch;
} Call;

struct Function
{
  const gchar *filter;
  GpufFormat   format;
  const gchar *name;
  NppStatus (*run) (const Call *call);
  Sample       result;
  gboolean     same_pixels;
  const gchar *caveat;
  NppStatus (*get_scratch_size) (const Call *call, gint *size);
};

#define SOURCE(call)                                                                               \
  (call)->source.pixels, (call)->source.step, (call)->size, (NppiPoint)                            \
  {                                                                                                \
    0, 0                                                                                           \
  }
#define RESULT(call) (call)->result.pixels, (call)->result.step
#define MASK(call)   ((NppiSize){ 2 * (call)->radius + 1, 2 * (call)->radius + 1 })
#define ANCHOR(call) ((NppiPoint){ (call)->radius, (call)->radius })

static Npp32f
squared (const Call *call, const gchar *param_name, gdouble unit)
{
  return (Npp32f) pow (bench_case_get (call->subject, param_name) * unit, 2);
}

#define DEFINE_BILATERAL(kind)                                                                     \
  static NppStatus bilateral_##kind (const Call *call)                                             \
  {                                                                                                \
    return nppiFilterBilateralGaussBorder_##kind##_Ctx (                                           \
        SOURCE (call), RESULT (call), call->size, call->radius, 1,                                 \
        squared (call, "sigma-range", call->level), squared (call, "sigma-spatial", 1),            \
        NPP_BORDER_REPLICATE, call->stream);                                                       \
  }

#define DEFINE_BOXES(kind)                                                                         \
  static NppStatus box_##kind (const Call *call)                                                   \
  {                                                                                                \
    return nppiFilterBoxBorder_##kind##_Ctx (SOURCE (call), RESULT (call), call->size,             \
                                             MASK (call), ANCHOR (call), NPP_BORDER_REPLICATE,     \
                                             call->stream);                                        \
  }                                                                                                \
  static NppStatus advanced_box_##kind (const Call *call)                                          \
  {                                                                                                \
    return nppiFilterBoxBorderAdvanced_##kind##_Ctx (                                              \
        SOURCE (call), RESULT (call), call->size, MASK (call), ANCHOR (call),                      \
        NPP_BORDER_REPLICATE, call->scratch, call->stream);                                        \
  }

#define DEFINE_SOBEL(kind)                                                                         \
  static NppStatus sobel_##kind (const Call *call)                                                 \
  {                                                                                                \
    return nppiGradientVectorSobelBorder_##kind##_Ctx (                                            \
        SOURCE (call), NULL, 0, NULL, 0, RESULT (call), NULL, 0, call->size, NPP_MASK_SIZE_3_X_3,  \
        nppiNormL2, NPP_BORDER_REPLICATE, call->stream);                                           \
  }

#define DEFINE_INTEGRAL(kind)                                                                      \
  static NppStatus integral_##kind (const Call *call)                                              \
  {                                                                                                \
    return nppiSqrIntegral_##kind##_Ctx (call->source.pixels, call->source.step, RESULT (call),    \
                                         call->squares.pixels, call->squares.step, call->size, 0,  \
                                         0, call->stream);                                         \
  }

/* clang-format off */
DEFINE_BILATERAL (8u_C1R)
DEFINE_BILATERAL (8u_C3R)
DEFINE_BILATERAL (16u_C3R)
DEFINE_BILATERAL (32f_C3R)
DEFINE_BOXES (8u_C4R)
DEFINE_BOXES (16u_C4R)
DEFINE_BOXES (32f_C4R)
DEFINE_SOBEL (8u16s_C1R)
DEFINE_SOBEL (16u32f_C1R)
DEFINE_SOBEL (32f_C1R)
DEFINE_INTEGRAL (8u32s64f_C1R)
DEFINE_INTEGRAL (8u32f64f_C1R)
/* clang-format on */

static NppStatus
get_box_scratch_size (const Call *call, gint *size)
{
  return nppiFilterBoxBorderAdvancedGetDeviceBufferSize (call->size,
                                                         call->function->format.channels, size);
}

static NppStatus
get_canny_scratch_size (const Call *call, gint *size)
{
  return nppiFilterCannyBorderGetBufferSize (call->size, size);
}

static NppStatus
canny (const Call *call)
{
  return nppiFilterCannyBorder_8u_C1R_Ctx (
      SOURCE (call), RESULT (call), call->size, NPP_FILTER_SOBEL, NPP_MASK_SIZE_3_X_3,
      (Npp16s) bench_case_get (call->subject, "low"),
      (Npp16s) bench_case_get (call->subject, "high"), nppiNormL2, NPP_BORDER_REPLICATE,
      call->scratch, call->stream);
}

static NppStatus
get_bell_size (const Call *call, gint *size)
{
  *size = (2 * call->radius + 1) * (gint) sizeof (Npp32f);
  return NPP_SUCCESS;
}

static gboolean
upload_bell (const Call *call, GError **error)
{
  const gdouble      sigma   = bench_case_get (call->subject, "sigma");
  const gint         taps    = 2 * call->radius + 1;
  g_autofree Npp32f *weights = g_new (Npp32f, taps);
  gdouble            total   = 0;

  for (gint i = 0; i < taps; i++)
    total += weights[i] = (Npp32f) exp (-0.5 * pow ((i - call->radius) / sigma, 2));
  for (gint i = 0; i < taps; i++)
    weights[i] /= (Npp32f) total;

  return BENCH_CUDA (
      cudaMemcpy (call->scratch, weights, taps * sizeof *weights, cudaMemcpyHostToDevice), error);
}

static NppStatus
any_gaussian (const Call *call)
{
  return nppiFilterGaussAdvancedBorder_8u_C4R_Ctx (SOURCE (call), RESULT (call), call->size,
                                                   2 * call->radius + 1, call->scratch,
                                                   NPP_BORDER_REPLICATE, call->stream);
}

static NppStatus
fixed_gaussian (const Call *call)
{
  return nppiFilterGaussBorder_8u_C4R_Ctx (SOURCE (call), RESULT (call), call->size,
                                           NPP_MASK_SIZE_13_X_13, NPP_BORDER_REPLICATE,
                                           call->stream);
}

static NppStatus
bordered_median (const Call *call)
{
  return nppiFilterMedianBorder_8u_C1R_Ctx (SOURCE (call), RESULT (call), call->size, MASK (call),
                                            ANCHOR (call), NULL, NPP_BORDER_REPLICATE,
                                            call->stream);
}

static NppStatus
get_median_scratch_size (const Call *call, gint *size)
{
  return nppiFilterMedianGetBufferSize_8u_C1R_Ctx (call->size, MASK (call), (Npp32u *) size,
                                                   call->stream);
}

static NppStatus
inner_median (const Call *call)
{
  const gint     r     = call->radius;
  const NppiSize inner = { call->size.width - 2 * r, call->size.height - 2 * r };

  return nppiFilterMedian_8u_C1R_Ctx (
      (const Npp8u *) call->source.pixels + (gssize) r * call->source.step + r, call->source.step,
      (Npp8u *) call->result.pixels + (gssize) r * call->result.step + r, call->result.step, inner,
      MASK (call), ANCHOR (call), call->scratch, call->stream);
}

static NppStatus
threshold (const Call *call)
{
  return nppiFilterThresholdAdaptiveBoxBorder_8u_C1R_Ctx (
      SOURCE (call), RESULT (call), call->size, MASK (call),
      (Npp32f) bench_case_get (call->subject, "offset"), 255, 0, NPP_BORDER_REPLICATE,
      call->stream);
}

/* clang-format off */
#define BILATERAL(type, channels, kind) \
  { "bilateral", { type, channels }, "BilateralGaussBorder", bilateral_##kind, SAMPLE_AS_SOURCE, \
    FALSE, "weighs in its own way", NULL }
#define BOXES(type, kind) \
  { "box-blur", { type, 4 }, "BoxBorder", box_##kind, SAMPLE_AS_SOURCE, \
    TRUE, "does not premultiply", NULL }, \
  { "box-blur", { type, 4 }, "BoxBorderAdvanced", advanced_box_##kind, SAMPLE_AS_SOURCE, \
    TRUE, "does not premultiply", get_box_scratch_size }
#define SOBEL(type, kind, result, caveat) \
  { "sobel", { type, 1 }, "GradientVectorSobelBorder", sobel_##kind, result, TRUE, caveat, NULL }
#define INTEGRAL(kind, result, caveat) \
  { "integral-image", { GPUF_TYPE_U8, 1 }, "SqrIntegral", integral_##kind, result, \
    TRUE, caveat, NULL }

static const Function functions[] = {
  BILATERAL (GPUF_TYPE_U8, 1, 8u_C1R),
  BILATERAL (GPUF_TYPE_U8, 3, 8u_C3R),
  BILATERAL (GPUF_TYPE_U16, 3, 16u_C3R),
  BILATERAL (GPUF_TYPE_FLOAT, 3, 32f_C3R),
  BOXES (GPUF_TYPE_U8, 8u_C4R),
  BOXES (GPUF_TYPE_U16, 16u_C4R),
  BOXES (GPUF_TYPE_FLOAT, 32f_C4R),
  SOBEL (GPUF_TYPE_U8, 8u16s_C1R, SAMPLE_S16, "writes 16 bits"),
  SOBEL (GPUF_TYPE_U16, 16u32f_C1R, SAMPLE_FLOAT, "writes float"),
  SOBEL (GPUF_TYPE_FLOAT, 32f_C1R, SAMPLE_FLOAT, NULL),
  INTEGRAL (8u32s64f_C1R, SAMPLE_S32, "sums in int32"),
  INTEGRAL (8u32f64f_C1R, SAMPLE_FLOAT, "sums in float32"),
  { "canny", { GPUF_TYPE_U8, 1 }, "CannyBorder", canny, SAMPLE_U8,
    FALSE, "links edges only locally", get_canny_scratch_size },
  { "adaptive-threshold", { GPUF_TYPE_U8, 1 }, "ThresholdAdaptiveBoxBorder", threshold, SAMPLE_U8,
    TRUE, NULL, NULL },
  { "gaussian-blur", { GPUF_TYPE_U8, 4 }, "GaussAdvancedBorder", any_gaussian, SAMPLE_U8,
    TRUE, "does not premultiply", get_bell_size },
  { "gaussian-blur", { GPUF_TYPE_U8, 4 }, "GaussBorder", fixed_gaussian, SAMPLE_U8,
    FALSE, "has fixed weights and does not premultiply", NULL },
  { "median", { GPUF_TYPE_U8, 1 }, "MedianBorder", bordered_median, SAMPLE_U8,
    TRUE, NULL, NULL },
  { "median", { GPUF_TYPE_U8, 1 }, "Median", inner_median, SAMPLE_U8,
    FALSE, "leaves out the frame", get_median_scratch_size },
};
/* clang-format on */

static gint
get_radius (const BenchCase *subject)
{
  if (bench_case_is (subject, "gaussian-blur"))
    return (gint) ceil (4 * bench_case_get (subject, "sigma"));

  return gpuf_filter_find_param (subject->settings.filter, "radius") < 0
             ? 0
             : gpuf_settings_get_reach (&subject->settings, subject->shape.width,
                                        subject->shape.height);
}

static gboolean
npp_has_settings (const BenchCase *subject)
{
  const gint radius = get_radius (subject);

  if (bench_case_is (subject, "integral-image"))
    return TRUE;
  if (! bench_case_chooses (subject, "border", "clamp"))
    return FALSE;
  if (bench_case_is (subject, "bilateral"))
    return bench_case_chooses (subject, "window", "square") &&
           bench_case_get (subject, "iterations") == 1 && radius <= MAX_BILATERAL_RADIUS;
  if (bench_case_is (subject, "median"))
    return bench_case_chooses (subject, "window", "square") &&
           bench_case_get (subject, "percentile") == 50 &&
           bench_case_get (subject, "threshold") == 0 && radius <= MAX_MEDIAN_RADIUS;
  if (bench_case_is (subject, "sobel"))
    return bench_case_chooses (subject, "component", "magnitude");
  if (bench_case_is (subject, "canny"))
    return bench_case_get (subject, "sigma") == 0 && bench_case_chooses (subject, "norm", "l2");
  if (bench_case_is (subject, "adaptive-threshold") &&
      ! bench_case_chooses (subject, "method", "mean"))
    return FALSE;

  return radius <= MAX_BOX_RADIUS;
}

static gboolean
fits (const Function *function, const BenchCase *subject)
{
  return bench_case_is (subject, function->filter) &&
         function->format.type == subject->shape.format.type &&
         function->format.channels == subject->shape.format.channels &&
         subject->shape.subject != BENCH_CUTOUT && npp_has_settings (subject) &&
         (function->run != fixed_gaussian || get_radius (subject) == 6) &&
         (function->run != bordered_median || get_radius (subject) <= MAX_BORDERED_MEDIAN_RADIUS);
}

static Sample
get_result_sample (const Function *function)
{
  if (function->result != SAMPLE_AS_SOURCE)
    return function->result;

  return function->format.type == GPUF_TYPE_U8    ? SAMPLE_U8
         : function->format.type == GPUF_TYPE_U16 ? SAMPLE_U16
                                                  : SAMPLE_FLOAT;
}

static gsize
get_sample_size (Sample sample)
{
  return sample == SAMPLE_U8 ? 1 : sample == SAMPLE_U16 || sample == SAMPLE_S16 ? 2 : 4;
}

static gdouble
load_sample (const guint8 *samples, gsize index, Sample sample)
{
  switch (sample)
    {
    case SAMPLE_U16:
      return ((const guint16 *) samples)[index];
    case SAMPLE_S16:
      return ((const gint16 *) samples)[index];
    case SAMPLE_S32:
      return ((const gint32 *) samples)[index];
    case SAMPLE_FLOAT:
      return ((const gfloat *) samples)[index];
    default:
      return samples[index];
    }
}

/* Positive statuses are warnings, such as that nothing was done; none is expected. */
static gboolean
check_npp (NppStatus status, GError **error)
{
  if (status != NPP_SUCCESS)
    g_set_error (error, BENCH_ERROR, 0, "status %d", status);

  return status == NPP_SUCCESS;
}

static gboolean
describe_default_stream (NppStreamContext *stream, GError **error)
{
  struct cudaDeviceProp card;

  if (! BENCH_CUDA (cudaGetDevice (&stream->nCudaDeviceId), error) ||
      ! BENCH_CUDA (cudaGetDeviceProperties (&card, stream->nCudaDeviceId), error))
    return FALSE;

  stream->nMultiProcessorCount               = card.multiProcessorCount;
  stream->nMaxThreadsPerMultiProcessor       = card.maxThreadsPerMultiProcessor;
  stream->nMaxThreadsPerBlock                = card.maxThreadsPerBlock;
  stream->nSharedMemPerBlock                 = card.sharedMemPerBlock;
  stream->nCudaDevAttrComputeCapabilityMajor = card.major;
  stream->nCudaDevAttrComputeCapabilityMinor = card.minor;
  return BENCH_CUDA (cudaStreamGetFlags (stream->hStream, &stream->nStreamFlags), error);
}

/* Pitched, as NPP likes it, and with the extra row and column of an integral table. */
static gboolean
allocate_plane (Plane *plane, NppiSize size, gsize pixel_size, GError **error)
{
  const gsize row_size = (size.width + 1) * pixel_size;
  const gsize n_rows   = size.height + 1;
  gsize       pitch;

  if (! BENCH_CUDA (cudaMallocPitch (&plane->pixels, &pitch, row_size, n_rows), error))
    return FALSE;

  plane->step = (gint) pitch;
  return BENCH_CUDA (cudaMemset (plane->pixels, 0, pitch * n_rows), error);
}

static gboolean
prepare (Call *call, const BenchPicture *picture, GError **error)
{
  const Function *function    = call->function;
  const gsize     result_size = get_sample_size (get_result_sample (function));
  gint            scratch_size;

  if (! describe_default_stream (&call->stream, error) ||
      ! allocate_plane (&call->source, call->size, gpuf_format_size (function->format), error) ||
      ! allocate_plane (&call->result, call->size, result_size * function->format.channels, error))
    return FALSE;

  if (call->subject->settings.filter->writes_files &&
      ! allocate_plane (&call->squares, call->size, sizeof (Npp64f), error))
    return FALSE;

  if (function->get_scratch_size &&
      ! (check_npp (function->get_scratch_size (call, &scratch_size), error) &&
         BENCH_CUDA (cudaMalloc (&call->scratch, (guint) scratch_size), error)))
    return FALSE;

  if (function->run == any_gaussian && ! upload_bell (call, error))
    return FALSE;

  return BENCH_CUDA (cudaMemcpy2D (call->source.pixels, call->source.step, picture->pixels,
                                   picture->stride, picture->stride, call->size.height,
                                   cudaMemcpyHostToDevice),
                     error);
}

static gboolean
launch (gconstpointer data, GError **error)
{
  const Call *call = data;

  return check_npp (call->function->run (call), error);
}

static gboolean
compare (const Call *call, const BenchCorner *ours, gdouble *distance, GError **error)
{
  const Sample   sample   = get_result_sample (call->function);
  const gsize    n_across = (gsize) ours->width * call->function->format.channels;
  const gsize    row_size = n_across * get_sample_size (sample);
  const gboolean is_sobel = bench_case_is (call->subject, "sobel");
  const gboolean is_table = call->subject->settings.filter->writes_files;
  const gdouble  gain     = is_sobel ? bench_case_get (call->subject, "gain") : 1;
  const gdouble  ceiling =
      is_table || call->function->format.type == GPUF_TYPE_FLOAT ? INFINITY : 255;

  g_autofree guint8 *theirs = g_malloc (row_size * ours->height);
  gdouble            total  = 0;

  if (! BENCH_CUDA (cudaMemcpy2D (theirs, row_size, call->result.pixels, call->result.step,
                                  row_size, ours->height, cudaMemcpyDeviceToHost),
                    error))
    return FALSE;

  for (gint y = 0; y < ours->height; y++)
    for (gsize i = 0; i < n_across; i++)
      {
        const gdouble levels = load_sample (theirs, y * n_across + i, sample) * gain / call->level;

        total += fabs ((levels > ceiling ? ceiling : levels) - ours->samples[y][i]);
      }

  *distance = total / (gdouble) (n_across * ours->height);
  return TRUE;
}

static gdouble
measure (const Function *function, const BenchCase *subject, const BenchPicture *picture,
         const BenchCorner *ours, gdouble *distance, GError **error)
{
  const GpufType type    = function->format.type;
  gdouble        seconds = -1;

  Call call = {
    .subject  = subject,
    .function = function,
    .size     = { subject->shape.width, subject->shape.height },
    .radius   = get_radius (subject),
    .level    = (type == GPUF_TYPE_U8    ? 255
                 : type == GPUF_TYPE_U16 ? 65535
                                         : 1) /
             255.0,
  };

  if (prepare (&call, picture, error))
    seconds = bench_runtime_time (launch, &call, error);
  if (seconds >= 0 && ! compare (&call, ours, distance, error))
    seconds = -1;

  cudaFree (call.source.pixels);
  cudaFree (call.result.pixels);
  cudaFree (call.squares.pixels);
  cudaFree (call.scratch);
  return seconds;
}

void
bench_npp_measure (const BenchCase *subject, const BenchPicture *picture, const BenchCorner *ours,
                   BenchRival *rival)
{
  for (const Function *function = functions; function < functions + G_N_ELEMENTS (functions);
       function++)
    {
      g_autoptr (GError) error = NULL;
      gdouble distance         = 0;
      gdouble seconds;

      if (! fits (function, subject))
        continue;

      seconds = measure (function, subject, picture, ours, &distance, &error);
      if (seconds < 0)
        {
          g_snprintf (rival->failure, sizeof rival->failure, "%s FAILED: %s", function->name,
                      error->message);
          continue;
        }

      /* Its time still counts: leaving it out could only flatter us. */
      if (function->same_pixels && ! (distance <= SAME_WORK_DISTANCE))
        g_snprintf (rival->failure, sizeof rival->failure, "%s DISAGREES by %.3g levels",
                    function->name, distance);

      if (rival->seconds == 0 || seconds < rival->seconds)
        {
          rival->seconds  = seconds;
          rival->function = function->name;
          rival->caveat   = function->caveat;
          rival->distance = distance;
        }
    }
}
