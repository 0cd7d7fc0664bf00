<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/gpu-filters">
    <file>common.scm</file>
    <file>gimp2.scm</file>
    <file>gimp3.scm</file>
  </gresource>
</gresources>
