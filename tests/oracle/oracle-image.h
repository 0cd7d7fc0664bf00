/* Samples of any type, read and written as float64. */

#pragma once

#include <glib.h>

#include "gpu/include/gpuf-types.h"

typedef struct
{
  GpufFormat    format;
  gint          width;
  gint          height;
  const guint8 *pixels;
  gsize         stride;
} OracleImage;

#define ORACLE_N_TYPES 5

const gchar *oracle_type_name (GpufType type);
gsize        oracle_type_size (GpufType type);
gboolean     oracle_type_is_integer (GpufType type);
gdouble      oracle_white (GpufType type);

/* The distance between the halves on either side of a value. */
gdouble oracle_half_step (gdouble value);

/* Integers round to nearest, halves up, and are clipped. */
gdouble oracle_round (GpufType type, gdouble value);
gdouble oracle_load (GpufType type, const guint8 *sample);
void    oracle_store (GpufType type, guint8 *sample, gdouble value);

const guint8 *oracle_image_address (const OracleImage *image, gint x, gint y, gint channel);
gdouble       oracle_image_sample (const OracleImage *image, gint x, gint y, gint channel);
gint          oracle_image_colors (const OracleImage *image);
gboolean      oracle_image_has_alpha (const OracleImage *image);
gboolean      oracle_image_is_opaque (const OracleImage *image);
gboolean      oracle_image_is_flat (const OracleImage *image);

/* True of 8 and 16-bit data, for which some results are exact. */
gboolean oracle_image_is_shallow (const OracleImage *image);

/* White where the image has no alpha. */
gdouble oracle_image_alpha (const OracleImage *image, gint x, gint y);
gdouble oracle_image_over_white (const OracleImage *image, gint x, gint y, gint channel);
gdouble oracle_image_luma (const OracleImage *image, gint x, gint y);
