#include "gpu/backends/cuda/cuda-card.h"

#include <glib/gi18n-lib.h>

#include "gpu/backends/cuda/cuda-cures.h"
#include "gpu/include/gpuf-cards.h"

/* Compute capabilities. */
#define OLDEST_IN_CUDA_12 50
#define OLDEST_IN_CUDA_13 75
#define TURING            75
#define UNFORESEEN        200

/* No kernel asks for more blocks on a multiprocessor. */
#define MOST_BLOCKS 4

/* Those that work in batches take 42 KB of shared memory a block, and the driver adds up to 1. */
#define BLOCK_SHARED_BYTES (43 << 10)

/* The latest target from `oldest` up to the card's own, or 0. */
static gint
find_latest (const gint *targets, gint oldest, const GpufCudaCard *card)
{
  gint latest = 0;

  for (; *targets; targets++)
    if (*targets >= oldest && *targets <= card->capability)
      latest = MAX (latest, *targets);

  return latest;
}

/* The card comes before the driver, since an old card's driver has no successor. */
static GError *
explain_mismatch (const GpufCudaCard *card, const GpufCudaBuild *build, gint driver)
{
  if (card->capability < OLDEST_IN_CUDA_12)
    return g_error_new (GPUF_ERROR, GPUF_ERROR_NO_GPU,
                        _ ("The %s is too old for GPU Filters. Use the CPU."), card->name);

  if (card->capability < OLDEST_IN_CUDA_13 && build->toolkit >= 13000)
    return g_error_new (GPUF_ERROR, GPUF_ERROR_NO_GPU,
                        _ ("This build was made with CUDA %d, which does not support the %s. "
                           "Install one made with CUDA 12, or use the CPU."),
                        build->toolkit / 1000, card->name);

  /* A driver runs the machine code of later toolkits of its own major version. */
  if (driver / 1000 >= build->toolkit / 1000)
    return NULL;
  if (driver < 12000)
    return gpuf_cuda_explain_old_driver (build->toolkit);

  return g_error_new (GPUF_ERROR, GPUF_ERROR_NO_GPU,
                      _ ("This build was made with CUDA %d, which the NVIDIA driver cannot run. "
                         "Install one made with CUDA %d, or a newer driver."),
                      build->toolkit / 1000, driver / 1000);
}

gboolean
gpuf_cuda_card_find_target (GpufCudaCard *card, const GpufCudaBuild *build, gint driver,
                            GError **error)
{
  /* Machine code runs on later cards of its own major version. PTX serves every later card, but
   * only a driver as new as the toolkit can compile it.
   */
  const gint machine_code = find_latest (build->machine_code, card->capability / 10 * 10, card);
  const gint ptx          = find_latest (build->ptx, 0, card);
  GError    *mismatch     = explain_mismatch (card, build, driver);

  card->target = 0;
  if (mismatch)
    g_propagate_error (error, mismatch);
  else if (machine_code > 0 || (ptx > 0 && driver >= build->toolkit))
    card->target = machine_code > 0 ? machine_code : ptx;
  else if (ptx > 0)
    g_set_error (error, GPUF_ERROR, GPUF_ERROR_NO_GPU,
                 _ ("On the %s, this build needs a driver for CUDA %d.%d. Update the NVIDIA "
                    "driver, or build GPU Filters for this card."),
                 card->name, build->toolkit / 1000, build->toolkit % 1000 / 10);
  else
    g_set_error (error, GPUF_ERROR, GPUF_ERROR_NO_GPU,
                 _ ("This build has no code for the %s (compute capability %d.%d). Build GPU "
                    "Filters for this card, or use the CPU."),
                 card->name, card->capability / 10, card->capability % 10);

  return card->target > 0;
}

gboolean
gpuf_cuda_card_has_tensor_cores (const GpufCudaCard *card)
{
  if (card->target < TURING || g_strcmp0 (g_getenv ("GPU_FILTERS_TENSOR_CORES"), "0") == 0)
    return FALSE;

  /* Only the name tells apart the Turing cards without: the GTX 16, MX450 and T400 to T2000. */
  if (card->capability == TURING)
    return strstr (card->name, "RTX") || strstr (card->name, "Tesla");

  return card->capability < UNFORESEEN;
}

gsize
gpuf_cuda_card_get_resident_blocks (const GpufCudaCard *card)
{
  const gint fitting = card->shared_bytes / BLOCK_SHARED_BYTES;

  return (gsize) card->multiprocessors * (gsize) CLAMP (fitting, 1, MOST_BLOCKS);
}

static gboolean
read_attribute (const GpufCudaCard *card, gint attribute, gint *value, GError **error)
{
  return GPUF_CUDA_ASK (error, cuDeviceGetAttribute, value, attribute, card->device);
}

static gboolean
read_card (gint number, GpufCudaCard *card, GError **error)
{
  gint major, minor, kilohertz;

  *card = (GpufCudaCard){ 0 };
  if (! GPUF_CUDA_ASK (error, cuDeviceGet, &card->device, number) ||
      ! GPUF_CUDA_ASK (error, cuDeviceGetName, card->name, sizeof card->name - 1, card->device) ||
      ! read_attribute (card, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &major, error) ||
      ! read_attribute (card, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &minor, error) ||
      ! read_attribute (card, CU_DEVICE_ATTRIBUTE_CLOCK_RATE, &kilohertz, error) ||
      ! read_attribute (card, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &card->multiprocessors,
                        error) ||
      ! read_attribute (card, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR,
                        &card->shared_bytes, error))
    return FALSE;

  card->capability      = 10 * major + minor;
  card->multiprocessors = MAX (card->multiprocessors, 1);

  /* No supported card has fewer than 64 lanes a multiprocessor. */
  card->instructions_per_nanosecond = 64.0 * card->multiprocessors * MAX (kilohertz, 100000) / 1e6;

  return TRUE;
}

/* One digit is a card's number, since models have longer ones. */
static gboolean
is_named (gint number, const gchar *name, const gchar *wanted)
{
  g_autofree gchar *folded = g_ascii_strdown (name, -1);
  g_autofree gchar *part   = g_ascii_strdown (wanted, -1);

  if (g_ascii_isdigit (wanted[0]) && ! wanted[1])
    return g_ascii_digit_value (wanted[0]) == number;

  return strstr (folded, part) != NULL;
}

static gboolean
refuse_name (const gchar *wanted, const gchar *cards, GError **error)
{
  g_autofree gchar *shown = g_utf8_make_valid (wanted, -1);

  g_set_error (error, GPUF_ERROR, GPUF_ERROR_NO_GPU,
               _ ("GPU_FILTERS_DEVICE names the card “%s”, but there is none such. "
                  "Choose from: %s."),
               shown, cards);
  return FALSE;
}

/* Among cards that cannot be used, the newest is the likeliest to have a cure. */
static gboolean
is_better (const GpufCudaCard *card, const GpufCudaCard *other)
{
  if (card->target > 0 && other->target > 0)
    return card->instructions_per_nanosecond > other->instructions_per_nanosecond;

  return card->target > 0 || (other->target == 0 && card->capability > other->capability);
}

static gboolean
is_among (const GpufCudaCard *card, const GArray *devices)
{
  for (guint i = 0; i < devices->len; i++)
    if (g_array_index (devices, gint, i) == card->device)
      return TRUE;

  return FALSE;
}

gboolean
gpuf_cuda_choose_card (GpufCudaCard *card, const GArray *refusing, GError **error)
{
  const gchar *setting      = g_getenv ("GPU_FILTERS_DEVICE");
  const gchar *wanted       = setting && strchr (setting, ':') ? strchr (setting, ':') + 1 : "";
  g_autoptr (GString) cards = g_string_new (NULL);
  g_autoptr (GError) unread = NULL;
  gboolean found            = FALSE;
  gint     count;

  if (! GPUF_CUDA_ASK (error, cuDeviceGetCount, &count))
    return FALSE;
  if (count == 0)
    return gpuf_cuda_succeeded (CUDA_ERROR_NO_DEVICE, "cuDeviceGetCount", error);

  for (gint i = 0; i < count; i++)
    {
      GpufCudaCard next;

      if (! read_card (i, &next, &unread) || is_among (&next, refusing))
        continue;

      g_string_append_printf (cards, "%s%d (%s)", i > 0 ? ", " : "", i, next.name);
      gpuf_cuda_card_find_target (&next, &gpuf_cuda_build, gpuf_cuda.version, NULL);
      if (is_named (i, next.name, wanted) && (! found || is_better (&next, card)))
        {
          *card = next;
          found = TRUE;
        }
    }

  /* That one may recover, whereas the other errors are for good. */
  if (unread && ! (found && card->target > 0))
    {
      g_propagate_error (error, g_steal_pointer (&unread));
      return FALSE;
    }

  return found ? gpuf_cuda_card_find_target (card, &gpuf_cuda_build, gpuf_cuda.version, error)
               : refuse_name (wanted, cards->str, error);
}

GStrv
gpuf_gpu_explain_unusable_cards (void)
{
  GPtrArray *messages = g_ptr_array_new ();
  gint       count;

  if (! GPUF_CUDA_ASK (NULL, cuDeviceGetCount, &count))
    count = 0;

  for (gint i = 0; i < count; i++)
    {
      g_autoptr (GError) error = NULL;
      GpufCudaCard card;

      if (! read_card (i, &card, &error) ||
          ! gpuf_cuda_card_find_target (&card, &gpuf_cuda_build, gpuf_cuda.version, &error))
        g_ptr_array_add (messages, g_strdup (error->message));
    }

  g_ptr_array_add (messages, NULL);
  return (GStrv) g_ptr_array_free (messages, FALSE);
}
