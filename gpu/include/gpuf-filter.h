/* Filter descriptors, and the settings chosen for one. */

#pragma once

#include <glib.h>

#include "gpu/include/gpuf-types.h"

G_BEGIN_DECLS

#define GPUF_MAX_PARAMS    12
#define GPUF_MAX_FINDINGS  8
#define GPUF_MAX_MAP_CELLS 6400

typedef struct GpufFilter   GpufFilter;
typedef struct GpufGuide    GpufGuide;
typedef struct GpufMethod   GpufMethod;
typedef struct GpufSettings GpufSettings;

typedef enum
{
  GPUF_PARAM_INT,
  GPUF_PARAM_DOUBLE,
  GPUF_PARAM_BOOLEAN,
  GPUF_PARAM_CHOICE,
  GPUF_PARAM_FILE, /* a file to write */
  GPUF_PARAM_GUIDE /* an optional second picture, which operations do without */
} GpufParamType;

typedef enum
{
  GPUF_UNIT_NONE,
  GPUF_UNIT_PIXELS,
  GPUF_UNIT_LEVELS,
  GPUF_UNIT_PERCENT
} GpufUnit;

typedef enum
{
  GPUF_ALPHA_BLUR,       /* works premultiplied, and filters alpha too */
  GPUF_ALPHA_OVER_WHITE, /* sees the layer over white, and keeps alpha */
  GPUF_ALPHA_WEIGHT,     /* weights neighbours by alpha, and keeps alpha */
  GPUF_ALPHA_CHANNEL     /* alpha is a channel like any other */
} GpufAlphaPolicy;

/* The engine filters the numbers that it is given: its caller converts them, and then tells it
 * whether they are perceptual or linear. */
typedef enum
{
  GPUF_ENCODING_PERCEPTUAL,
  GPUF_ENCODING_LINEAR,
  GPUF_ENCODING_STORED
} GpufEncoding;

typedef enum
{
  GPUF_DEVICE_AUTO,
  GPUF_DEVICE_GPU,
  GPUF_DEVICE_CPU
} GpufDevice;

typedef enum
{
  GPUF_BLEND_NORMAL,
  GPUF_BLEND_COLOR,
  GPUF_BLEND_BRIGHTNESS
} GpufBlendMode;

/* What people come to a filter for. */
typedef enum
{
  GPUF_TASK_NOISE,
  GPUF_TASK_SHARPENING,
  GPUF_TASK_BLUR,
  GPUF_TASK_EDGES,
  GPUF_TASK_PAGES,
  GPUF_TASK_ANALYSIS
} GpufFilterTask;

/* A setting that comes with a filter. */
typedef struct
{
  const gchar *name;   /* untranslated; scripts depend on it, and on the values */
  const gchar *values; /* those that are not the defaults, such as "radius=2 window=square" */
} GpufSuppliedPreset;

/* Labels and tooltips are untranslated; a label marks its mnemonic with an underscore. */
typedef struct
{
  const gchar *nick;
  const gchar *label;
} GpufChoice;

typedef struct
{
  const gchar  *name;
  const gchar  *label;
  const gchar  *tooltip;
  GpufParamType type;
  gdouble       minimum; /* the range is for numbers alone */
  gdouble       maximum;
  gdouble       default_value;
  gdouble       slider_minimum;
  gdouble       slider_maximum;
  gdouble       slider_gamma; /* above 1 gives small values more room */
  gint          digits;
  GpufUnit      unit;
  gboolean      advanced;
  gboolean is_late;    /* added after the filter was released, so a list of arguments may lack it */
  gboolean is_quality; /* its two choices are the exact result, and a fast approximation */
  const GpufChoice *choices; /* ends with a NULL nick */

  /* NULL where the parameter always matters. */
  gboolean (*has_effect) (const GpufSettings *settings, GpufFormat format);
} GpufParam;

struct GpufFilter
{
  const gchar              *name;
  const gchar              *title;
  const gchar              *menu_label;
  const gchar              *blurb;
  const gchar              *help;
  const gchar              *known_as; /* its names in other programs, for searching by */
  GpufFilterTask            task;
  const GpufSuppliedPreset *presets; /* ends with a NULL name; or NULL */
  const GpufParam          *own_params;
  guint                     n_own_params;
  GpufAlphaPolicy           alpha;
  gboolean writes_files; /* and changes no pixel; of the common parameters it has only the device */
  gboolean is_symmetric; /* a turned or flipped layer gives the turned or flipped result */
  gboolean
      needs_guide; /* callers refuse to go on without; the engine would take the layer itself */
  gboolean          heeds_selection; /* its pixels depend on the settings' selection */
  gboolean          mixes_colors;    /* so much that the encoding is one of its main settings */
  const GpufMethod *method;          /* the engine's own */
};

typedef struct
{
  gdouble          number; /* also a boolean, or a choice's index */
  const gchar     *path;   /* borrowed, in GLib's file name encoding; NULL or "" for none */
  const GpufGuide *guide;  /* borrowed, or NULL; it must not change while its address is in use */
} GpufValue;

/* Equal cells over a whole layer, row by row. */
typedef struct
{
  gint   width;
  gint   height;
  guint8 cells[GPUF_MAX_MAP_CELLS][4];
} GpufMap;

/* What the engine has estimated from one whole layer. */
typedef struct
{
  gboolean are_known;
  gdouble  numbers[GPUF_MAX_FINDINGS];
  GpufMap  map;
} GpufFindings;

/* Copied by assignment. The values are in the order of gpuf_filter_get_param(). */
struct GpufSettings
{
  const GpufFilter *filter;
  GpufValue         values[GPUF_MAX_PARAMS];
  const GpufGuide  *selection; /* grey, and borrowed like a guide; NULL where all is selected */
  GpufFindings      findings;  /* the engine's own */
};

extern const GpufParam gpuf_border_param;
extern const GpufParam gpuf_encoding_param;
extern const GpufParam gpuf_device_param;
extern const GpufParam gpuf_opacity_param;
extern const GpufParam gpuf_blend_mode_param;

/* Every filter, then NULL. */
extern const GpufFilter *const gpuf_filters[];

const GpufFilter *gpuf_filter_find (const gchar *name);

/* The filter's own parameters, then border, encoding, device, opacity and blend mode. */
guint            gpuf_filter_get_n_params (const GpufFilter *filter);
const GpufParam *gpuf_filter_get_param (const GpufFilter *filter, guint index);

/* These return -1 where there is no such name. */
gint gpuf_filter_find_param (const GpufFilter *filter, const gchar *name);
gint gpuf_param_find_choice (const GpufParam *param, const gchar *nick);

guint gpuf_param_get_n_choices (const GpufParam *param);

void     gpuf_settings_init (GpufSettings *settings, const GpufFilter *filter);
gboolean gpuf_settings_validate (const GpufSettings *settings, GError **error);
gboolean gpuf_settings_equal (const GpufSettings *a, const GpufSettings *b);

/* The filter must have a parameter of that name. */
void gpuf_settings_set (GpufSettings *settings, const gchar *name, gdouble number);

GpufBorder    gpuf_settings_get_border (const GpufSettings *settings);
GpufEncoding  gpuf_settings_get_encoding (const GpufSettings *settings);
GpufDevice    gpuf_settings_get_device (const GpufSettings *settings);
GpufBlendMode gpuf_settings_get_blend_mode (const GpufSettings *settings);

/* From 0 to 1. */
gdouble gpuf_settings_get_opacity (const GpufSettings *settings);

/* Whether the opacity or the blend mode lets any of the original through. */
gboolean gpuf_settings_mix (const GpufSettings *settings);

/* Whether they ask for a fast approximation, which works in cells that start at the corner. */
gboolean gpuf_settings_approximate (const GpufSettings *settings);

/* Asks for one. Returns FALSE if the filter has none, or it was asked for already. */
gboolean gpuf_settings_hasten (GpufSettings *settings);

/* The same settings, with each value that is picked from the layer's size spelled out. They then
 * give the same result on any part of that layer. Jobs do this for themselves.
 */
GpufSettings gpuf_settings_fit (const GpufSettings *settings, gint width, gint height);

/* Whether something must still be estimated from the whole layer. */
gboolean gpuf_settings_need_survey (const GpufSettings *settings);

/* A layer with a longer side is an endless pattern. It is twice the longest that GIMP allows. */
#define GPUF_ENDLESS_SIDE (1 << 20)

#define GPUF_REACH_WHOLE_LAYER (-1)

/* An excerpt that stands in for a layer must start on a multiple of this: a network's grid is
 * anchored to the corner.
 */
#define GPUF_EXCERPT_GRID 8

/* How far from a pixel its result looks on a layer of that size, or GPUF_REACH_WHOLE_LAYER. */
gint gpuf_settings_get_reach (const GpufSettings *settings, gint width, gint height);

G_END_DECLS
