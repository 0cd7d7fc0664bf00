#include "common/words.h"

#include <glib/gi18n-lib.h>

/* The encoding, in the words for a blur. */
static const GpufParam mixing_param = {
  .name  = "encoding",
  .label = N_ ("Ble_nd colors"),
  .tooltip =
      N_ ("Blending amounts of light, as a lens does, leaves no dark seam between bright colors"),
  .type    = GPUF_PARAM_CHOICE,
  .choices = (const GpufChoice[]){ { "perceptual", N_ ("As they look") },
                                   { "linear", N_ ("As light does") },
                                   { "stored", N_ ("As stored") },
                                   { NULL, NULL } },
};

const GpufParam *
gpuf_filter_get_shown_param (const GpufFilter *filter, guint index)
{
  const GpufParam *param = gpuf_filter_get_param (filter, index);

  return param == &gpuf_encoding_param && filter->mixes_colors ? &mixing_param : param;
}

gchar *
gpuf_param_get_label (const GpufParam *param)
{
  g_autoptr (GRegex) mnemonic = g_regex_new (" ?\\(_.\\)|_", 0, 0, NULL);

  return g_regex_replace_literal (mnemonic, _ (param->label), -1, 0, "", 0, NULL);
}

gchar *
gpuf_param_describe_choices (const GpufParam *param)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < gpuf_param_get_n_choices (param); i++)
    g_string_append_printf (text, "%s%s = %s", i > 0 ? ", " : "", param->choices[i].nick,
                            _ (param->choices[i].label));

  return g_string_free (text, text->len == 0);
}

gchar *
gpuf_param_get_tooltip (const GpufParam *param)
{
  g_autofree gchar *choices = gpuf_param_describe_choices (param);
  /* Translators: what scripts and the command call a setting, such as sigma. */
  g_autofree gchar *argument = g_strdup_printf (_ ("Argument: %s"), param->name);

  return g_strjoin ("\n", _ (param->tooltip), "", argument, choices, NULL);
}

gchar *
gpuf_filter_get_tooltip (const GpufFilter *filter)
{
  /* Translators: what a filter does, then what other programs call it. */
  return g_strdup_printf (_ ("%s (like %s)"), _ (filter->blurb), _ (filter->known_as));
}

const gchar *
gpuf_task_get_label (GpufFilterTask task)
{
  static const gchar *const labels[] = {
    [GPUF_TASK_NOISE] = N_ ("Noise"),          [GPUF_TASK_SHARPENING] = N_ ("Sharpen and Clarify"),
    [GPUF_TASK_BLUR] = N_ ("Blur and Smooth"), [GPUF_TASK_EDGES] = N_ ("Edges and Masks"),
    [GPUF_TASK_PAGES] = N_ ("Pages"),          [GPUF_TASK_ANALYSIS] = N_ ("Analysis"),
  };

  return labels[task];
}
