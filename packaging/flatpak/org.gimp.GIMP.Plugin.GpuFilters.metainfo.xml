<?xml version="1.0" encoding="UTF-8"?>
<component type="addon">
  <id>org.gimp.GIMP.Plugin.GpuFilters</id>
  <extends>org.gimp.GIMP</extends>
  <name>GPU Filters</name>
  <summary>Blur, sharpen and denoise on the graphics card</summary>
  <description>
    <p>
      Filters that smooth, sharpen, denoise, find edges and clean up scans, each with a live
      preview. They run on an NVIDIA graphics card, and on the processor where there is none.
    </p>
    <p>
      They are in the menu Filters, under GPU Filters. To keep them editable on a layer, choose
      Enable Layer Effects there once, and restart GIMP.
    </p>
  </description>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>MIT</project_license>
  <developer_name>The GPU Filters project</developer_name>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.1.0" date="2026-12-26"/>
  </releases>
</component>
