/* gpu-filters doctor */

#include "cli/doctor/doctor.h"

#include <glib/gi18n-lib.h>

#include "cli/cli.h"
#include "cli/output.h"

static guint n_problems;

void
gpuf_doctor_report (GpufFinding finding, const gchar *topic, const gchar *format, ...)
{
  /* Scripts and bug reports read these, so they are the same in every language. */
  static const gchar *const marks[] = { "ok", "note", "PROBLEM" };

  g_autofree gchar *text = NULL;
  va_list           arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  n_problems += finding == GPUF_FINDING_PROBLEM;
  gpuf_say ("%-8s%s: %s", marks[finding], topic, text);
}

/* No path on Windows holds a double quote, and cmd knows no other. */
static gchar *
quote (const gchar *path)
{
#ifdef G_OS_WIN32
  return g_strconcat ("\"", path, "\"", NULL);
#else
  return g_shell_quote (path);
#endif
}

static void
mention_other_gimps (const GpufGimp *gimp)
{
  g_autoptr (GPtrArray) bundles = gpuf_gimp_list_bundles ();

  for (guint i = 0; i < bundles->len; i++)
    {
      const gchar      *choice  = g_ptr_array_index (bundles, i);
      g_autofree gchar *program = g_find_program_in_path (choice);
      g_autofree gchar *quoted  = quote (choice);

      if (gimp && gimp->kind == GPUF_GIMP_SNAP && g_str_equal (choice, "snap"))
        continue;

      if (! gimp || g_strcmp0 (program, gimp->program) != 0)
        gpuf_doctor_report (GPUF_FINDING_NOTE, "GIMP",
                            _ ("There is also this one: gpu-filters doctor --gimp %s"), quoted);
    }
}

gint
gpuf_command_doctor (const gchar *const *words)
{
  const gchar *choice       = NULL;
  g_autoptr (GError) error  = NULL;
  g_autoptr (GpufGimp) gimp = NULL;
  gboolean try_gpu          = TRUE;

  if (words[0] && g_str_has_prefix (words[0], "--gimp=") && ! words[1])
    choice = words[0] + strlen ("--gimp=");
  else if (g_strcmp0 (words[0], "--gimp") == 0 && words[1] && ! words[2])
    choice = words[1];
  else if (words[0])
    {
      gpuf_complain ("%s", _ ("The only option of doctor is --gimp PROGRAM."));
      return GPUF_EXIT_USAGE;
    }

  gpuf_gimp_share_temporary_folder (choice);
  gimp = gpuf_gimp_find (choice, &error);

  if (! gimp || ! gpuf_gimp_is_sandboxed (gimp))
    {
      gpuf_doctor_warn_of_sleeping_driver ();
      try_gpu = gpuf_doctor_check_gpu ();
    }

  if (gimp)
    gpuf_doctor_check_gimp (gimp, try_gpu);
  else
    gpuf_doctor_report (GPUF_FINDING_PROBLEM, "GIMP", "%s", error->message);

  mention_other_gimps (gimp);

  if (n_problems > 0)
    gpuf_say (_ ("Problems found: %u."), n_problems);
  else
    gpuf_say ("%s", _ ("No problems found."));

  return n_problems > 0 ? GPUF_EXIT_FAILURE : GPUF_EXIT_SUCCESS;
}
