# shellcheck shell=bash disable=SC2154,SC2034 # the other files here set and read these
# shellcheck disable=SC2086 # $host is one word
# A real GIMP 3.0 for Windows, to test in under Wine. Nothing built here is shipped.

for_gimp=(c++-runtime json-glib babl expat freetype fontconfig pixman cairo fribidi harfbuzz pango1.0
  gdk-pixbuf at-spi2-core libepoxy gtk+3.0 json-c libmypaint exiv2 gexiv2 gegl gimp gimp-formats)
for_window=(gimp-window)
packages_for_gimp=(g++-mingw-w64-ucrt64 gperf xsltproc libgdk-pixbuf2.0-bin librsvg2-dev)

build_c++-runtime() {
  local library

  for library in libgcc_s_seh-1 libstdc++-6; do
    cp "$($host-g++ -print-file-name=$library.dll)" "$prefix/bin"
  done
}

build_json-glib() { with_meson -Dtests=false -Dconformance=false; }

build_babl() {
  with_meson -Dwith-docs=false -Denable-gir=false -Denable-vapi=false \
    -Denable-{mmx,sse,sse2,sse4_1,avx2,f16c}=false
}

build_expat() { cd expat && with_cmake -DEXPAT_BUILD_{TOOLS,EXAMPLES,TESTS,DOCS}=OFF; }

build_freetype() { with_meson -Dzlib=system; }

build_fontconfig() { with_meson; }

build_pixman() { with_meson; }

build_cairo() { with_meson -D{fontconfig,freetype,png,zlib,glib}=enabled; }

build_fribidi() { with_meson -D{docs,bin,tests}=false; }

build_harfbuzz() {
  # Only the main library; the subsetter takes longer than it does.
  # shellcheck disable=SC2046 # a list of flags
  $host-g++ -shared -o "$prefix/bin/libharfbuzz-0.dll" -Wa,-mbig-obj -fno-exceptions -fno-rtti \
    -Wl,--out-implib,"$prefix/lib/libharfbuzz.dll.a" -DHAVE_{FREETYPE,GLIB,GDI} \
    '-DHB_EXTERN=__declspec(dllexport) extern' src/harfbuzz.cc \
    $(pkgconf --cflags --libs freetype2 glib-2.0) -lgdi32
  install -Dt "$prefix/include/harfbuzz" src/hb*.h
  pc harfbuzz 10.2.0 -lharfbuzz "-I$prefix/include/harfbuzz"
}

build_pango1.0() { with_meson -D{fontconfig,freetype,cairo}=enabled -Dbuild-{testsuite,examples}=false; }

build_gdk-pixbuf() {
  with_meson -D{png,jpeg}=enabled -Dbuiltin_loaders=png,jpeg -Drelocatable=true \
    -D{man,tests,installed_tests,gio_sniffing}=false
}

build_at-spi2-core() { sed -i '/^libxml_dep/d' meson.build && with_meson -Datk_only=true; }

build_libepoxy() { with_meson -Dtests=false -Dx11=false -Dglx=no -Degl=no; }

build_gtk+3.0() { with_meson -D{introspection,demos,examples,tests}=false -Dbuiltin_immodules=yes; }

build_json-c() { with_cmake -DBUILD_{STATIC_LIBS,APPS}=OFF -DDISABLE_WERROR=ON; }

build_libmypaint() {
  with_configure --disable-{introspection,i18n,nls,gegl} --without-glib
}

# For 0.28, and for 0.27 from a mirror that lacks it.
build_exiv2() {
  with_cmake -DEXIV2_BUILD_{SAMPLES,EXIV2_COMMAND}=OFF -DEXIV2_ENABLE_{BMFF,WIN_UNICODE}=ON \
    -DEXIV2_ENABLE_{NLS,LENSDATA,BROTLI,INIH}=OFF
}

build_gexiv2() {
  sed -i "/subdir('test')/d" meson.build
  with_meson -D{introspection,vapi,tools,python3}=false
}

build_gegl() {
  # For x86-64 it would build the operations three times, for three levels of the CPU.
  sed -i "s/^host_cpu_family = .*/host_cpu_family = 'other'/" meson.build
  with_meson -Ddocs=false -Dintrospection=false -D{cairo,lcms}=enabled
}

# librsvg (Rust), Poppler, AppStream, libarchive and others serve only file formats and extensions
# that no test here uses, so GIMP is told that they exist, and those parts are not built. Its data
# and the descriptions of its enumerations, which Script-Fu reads, are Debian's.
build_gimp() {
  local debian=$PWD/_debian name

  unpack "$debian" gimp-data gir1.2-{gimp-3.0,gegl-0.4,babl-0.1,gexiv2-0.10,glib-2.0,freedesktop} \
    gir1.2-{gdkpixbuf-2.0,pango-1.0,harfbuzz-0.0} libappstream-glib{-dev,8} libarchive{-dev,13t64}
  for name in appstream-glib archive; do
    exports "$debian/usr/lib/x86_64-linux-gnu/lib$name.so" | grep -E '^(as|archive)_'
  done | awk '{ print "void " $1 " (void) { __builtin_trap (); }" }' | $host-gcc -c -x c - -o absent.o
  $host-ar rc "$prefix/lib/libabsent.a" absent.o
  cp -r "$debian"/usr/include/{archive*.h,libappstream-glib/*} "$prefix/include"
  for name in appstream-glib libarchive; do pc $name 99 -labsent '' gdk-pixbuf-2.0; done
  for name in librsvg-2.0 poppler-glib poppler-data bzip2 liblzma mypaint-brushes-1.0; do pc $name 99; done
  sed -i '1i brushesdir=/' "$prefix/lib/pkgconfig/mypaint-brushes-1.0.pc"

  # GLib now has the library that was gobject-introspection's, under new names.
  pc gobject-introspection-1.0 99 '' '' girepository-2.0
  sed -i 's|<girepository.h>|<girepository/girepository.h>|; s/g_irepository_get_default/gi_repository_new/
          s/\bg_irepository_/gi_repository_/; s/\bg_\(base\|enum\|value\)_info_/gi_\1_info_/' \
    plug-ins/script-fu/libscriptfu/scheme-wrapper.c
  sed -i 's/if not meson.is_cross_build()/if true/' plug-ins/script-fu/meson.build
  # These need a GIMP that runs, to draw the splash screen.
  sed -i "s/^  *error('\(PyGObject\|When cross-compiling\).*//; /GIMP_SELF_IN_BUILD', native/d
          \%^subdir('\(gimp-data/images/\|libgimp/tests\|docs\|devel-docs\|desktop\)')%d" meson.build

  configure_meson -Dlibunwind=false -Dlibbacktrace=false -Dcheck-update=no -Dprint=false
  make_gimp app/gimp-console-3.0.exe plug-ins/script-fu/script-fu.exe
}

# Those that the tests read and write.
build_gimp-formats() {
  local name targets=(plug-ins/common/file-{png,pnm,pcx,tga,gif-load,gif-export}.exe)

  for name in file-{jpeg,tiff,bmp,psd,sgi}; do targets+=("plug-ins/$name/$name.exe"); done
  cd ../gimp && make_gimp "${targets[@]}"
}

# Only for a look at the dialog.
build_gimp-window() {
  (cd ../gimp && make_gimp app/gimp-3.0.exe)
  unpack . hicolor-icon-theme # GTK aborts without it.
  cp -r usr/share/icons ../gimp/_debian/usr/share/icons "$prefix/share"
  # It also aborts on an SVG icon, as there is no loader for those; they show as missing instead.
  find "$prefix/share" -name '*.svg' -delete
  rm -r "$prefix/share/gimp/3.0/icons/hicolor" # Its index would hide the other.
  glib-compile-schemas "$prefix/share/glib-2.0/schemas"
}

make_gimp() {
  local name

  ninja -C _build -j "$(nproc)" "$@"
  find _build -name '*.dll' -exec cp -t "$prefix/bin" {} +
  cp _build/app/*.exe "$prefix/bin"
  find _build/plug-ins -name '*.exe' | while read -r name; do
    install -Dt "$prefix/lib/gimp/3.0/plug-ins/$(basename "$name" .exe)" "$name"
  done
  cp -r _debian/etc "$prefix"
  [ -d "$prefix/share/gimp" ] || cp -r _debian/usr/share/gimp "$prefix/share" # gimp-window prunes it
  cp -r _debian/usr/lib/x86_64-linux-gnu/girepository-1.0 "$prefix/lib"

  # As in the official build, plug-ins see GIMP's DLLs and nothing of the user's PATH.
  mkdir -p "$prefix/lib/gimp/3.0/environ"
  # shellcheck disable=SC2016 # GIMP expands it
  printf '%s\n' 'PATH=${gimp_installation_dir}\bin' >"$prefix/lib/gimp/3.0/environ/default.env"
}
