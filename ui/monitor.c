#include "ui/monitor.h"

#define CHUNK_PIXELS 4096

/* Starting a thread costs about as much as converting this many pixels. */
#define THREAD_COST 10000.0

typedef struct
{
  GimpColorTransform *transform;
  guint32            *pixels;
} Conversion;

static const Babl *
get_straight_format (void)
{
  return babl_format ("R'G'B'A u8");
}

GimpColorTransform *
gpuf_monitor_get_transform (GtkWidget *widget, GimpColorProfile *profile)
{
  GimpColorProfile   *shown = NULL;
  GimpColorTransform *transform;

  /* Pictures have sRGB's curve. A profile made of tables has no curve to replace; its layer was
   * taken to have sRGB's, so the numbers are still its own.
   */
  if (profile && gimp_color_profile_is_rgb (profile))
    {
      shown = gimp_color_profile_new_srgb_trc_from_color_profile (profile);
      shown = shown ? shown : g_object_ref (profile);
    }
  else
    shown = gimp_color_profile_new_rgb_srgb ();

  transform = gpuf_widget_get_transform (widget, shown, get_straight_format ());
  g_object_unref (shown);

  return transform;
}

static void
convert_range (gsize offset, gsize size, gpointer data)
{
  const Conversion *conversion = data;
  const Babl       *straight   = get_straight_format ();
  const Babl       *from_cairo = babl_fish (babl_format ("cairo-ARGB32"), straight);
  const Babl       *to_cairo   = babl_fish (straight, babl_format ("cairo-ARGB32"));
  guint32           given[CHUNK_PIXELS];
  guint32           converted[CHUNK_PIXELS];

  for (gsize done = 0; done < size; done += CHUNK_PIXELS)
    {
      guint32    *pixels = conversion->pixels + offset + done;
      const gsize count  = MIN (CHUNK_PIXELS, size - done);

      babl_process (from_cairo, pixels, given, (glong) count);
      gimp_color_transform_process_pixels (conversion->transform, straight, given, straight,
                                           converted, count);
      babl_process (to_cairo, converted, pixels, (glong) count);
    }
}

void
gpuf_monitor_convert (GimpColorTransform *transform, guint32 *pixels, gsize count)
{
  gegl_parallel_distribute_range (count, THREAD_COST, convert_range,
                                  &(Conversion){ .transform = transform, .pixels = pixels });
}
