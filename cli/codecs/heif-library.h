/* libheif is opened at run time, and never packed with the command: its encoders come under
 * patents and licences of their own, and are slow to load for a folder of JPEGs.
 */

#pragma once

#include <glib.h>
#include <libheif/heif.h>

/* clang-format off */
#define GPUF_HEIF_FUNCTIONS(X) \
  X (init) X (have_decoder_for_format) X (have_encoder_for_format) \
  X (context_alloc) X (context_free) X (context_read_from_memory_without_copy) \
  X (context_get_number_of_top_level_images) X (context_get_primary_image_handle) \
  X (context_get_encoder_for_format) X (context_encode_image) X (context_write) \
  X (context_add_exif_metadata) X (context_add_XMP_metadata) \
  X (image_handle_release) X (image_handle_get_width) X (image_handle_get_height) \
  X (image_handle_has_alpha_channel) X (image_handle_is_premultiplied_alpha) \
  X (image_handle_get_luma_bits_per_pixel) X (image_handle_get_number_of_auxiliary_images) \
  X (image_handle_get_list_of_metadata_block_IDs) X (image_handle_get_metadata_type) \
  X (image_handle_get_metadata_content_type) X (image_handle_get_metadata_size) \
  X (image_handle_get_metadata) X (image_handle_get_raw_color_profile_size) \
  X (image_handle_get_raw_color_profile) X (image_handle_get_nclx_color_profile) \
  X (decode_image) X (image_create) X (image_release) X (image_add_plane) X (image_get_plane) \
  X (image_get_width) X (image_get_height) X (image_set_raw_color_profile) \
  X (image_set_nclx_color_profile) X (nclx_color_profile_alloc) X (nclx_color_profile_free) \
  X (encoder_release) X (encoder_set_lossless) X (encoder_set_lossy_quality) \
  X (encoder_set_parameter_string) X (encoding_options_alloc) X (encoding_options_free)
/* clang-format on */

typedef struct
{
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declarator */
#define GPUF_HEIF_MEMBER(name) __typeof__ (heif_##name) *name;
  GPUF_HEIF_FUNCTIONS (GPUF_HEIF_MEMBER)
#undef GPUF_HEIF_MEMBER
} GpufHeif;

/* Valid once gpuf_heif_load() has succeeded. */
extern GpufHeif gpuf_heif;

gboolean gpuf_heif_load (void);
