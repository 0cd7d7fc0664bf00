/* The one small job that the tests on the stand-in driver share. */

#pragma once

#include "gpu/include/gpuf-preview.h"
#include "tests/driver/stand-in.h"
#include "tests/support/settings.h"

#define WIDTH  70
#define HEIGHT 90

typedef struct
{
  guint8  source[HEIGHT][WIDTH];
  guint8  result[HEIGHT][WIDTH];
  GpufJob job;
} Fixture;

void start_tests (int *argc, char ***argv);

/* In the parent, runs the test again in a child, which must pass, and returns FALSE. */
gboolean in_subprocess (void);

/* A bilateral filter that is dear enough for `auto` to want a GPU that is warm. */
void set_up (Fixture *fixture, const gchar *device);

void assert_like_cpu (const Fixture *fixture, gint tolerance);

GpufPreview *new_preview (const Fixture *fixture);

/* Renders the job's picture, and checks it. */
GpufReport expect_picture (GpufPreview *preview, Fixture *fixture);
