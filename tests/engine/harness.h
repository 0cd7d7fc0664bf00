/* Registers tests for both backends, and makes their settings. */

#pragma once

#include "tests/engine/content.h"
#include "tests/engine/run.h"
#include "tests/filters/with-cases.h"

#define FOR_EACH_FILTER(filter)                                                                    \
  for (const GpufFilter *const *next_ = gpuf_filters, *(filter); ((filter) = *next_); next_++)

typedef enum
{
  WEIGHT_LIGHT, /* at /cpu/NAME and /gpu/NAME */
  WEIGHT_LARGE  /* the same under /large, or for a few under /slow */
} Weight;

typedef struct
{
  GpufDevice        device;
  Weight            weight;
  const GpufFilter *filter;                 /* NULL unless the test was added for each filter */
  gchar            *folder;                 /* empty at the start, and removed at the end */
  gchar            *paths[GPUF_MAX_PARAMS]; /* in the folder, for file parameters in their order */
} Fixture;

typedef void (*BackendTest) (const Fixture *fixture);

/* Deals the tests out in turn, to the processes that share them. The next two ask it themselves. */
gboolean next_test_is_ours (void);

void add_backend_test (Weight weight, const gchar *name, BackendTest test);

/* At NAME/FILTER. */
void add_filter_tests (Weight weight, const gchar *name, BackendTest test);

/* The defaults, on the fixture's device and with its paths. */
GpufSettings fixture_defaults (const Fixture *fixture, const GpufFilter *filter);

/* Takes a filter's name and changes to the defaults, such as "box-blur radius=5 border=wrap". */
GpufSettings fixture_settings (const Fixture *fixture, const gchar *format, ...)
    G_GNUC_PRINTF (2, 3);

/* Runs such a command, and fails the test unless the oracle agrees. */
Layer *fixture_filter (const Fixture *fixture, const Layer *source, const gchar *format, ...)
    G_GNUC_PRINTF (3, 4);

/* Empties the folder, and returns how many files it held. */
guint fixture_remove_files (const Fixture *fixture);

/* Does nothing where the filter has no such parameter, and keeps within its range. */
void settings_set_if_present (GpufSettings *settings, const gchar *name, gdouble number);

#define DECLARE_CASES(name) void add_##name##_tests (void);
EACH_FILTER_WITH_CASES (DECLARE_CASES)

void add_descriptor_tests (void);
void add_error_tests (void);
void add_float_window_tests (void);
void add_geometry_tests (void);
void add_huge_tests (void);
void add_job_tests (void);
void add_letting_go_tests (void);
void add_mix_tests (void);
void add_oracle_tests (void);
void add_preview_tests (void);
void add_random_tests (void);
void add_value_tests (void);
