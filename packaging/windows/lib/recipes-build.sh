# shellcheck shell=bash disable=SC2154,SC2034 # the other files here set and read these
# shellcheck disable=SC2086 # $host is one word
# What our own build needs: the libraries that ship with the command, and a kit to link GIMP's.

for_build=(toolchain zlib libffi pcre2 gettext glib2.0 libpng1.6 libjpeg-turbo libwebp tiff lcms2 stb
  link-kit)
packages_for_build=(g{cc,++}-mingw-w64-ucrt64 gcc libc6-dev meson cmake make nasm pkgconf dpkg-dev patch
  autoconf automake libtool libltdl-dev gettext libglib2.0-dev libxml2-utils python3-packaging xz-utils)

build_toolchain() {
  mkdir -p "$prefix"/{bin,include,lib/pkgconfig}
  cat >"$work/cross.ini" <<END
[binaries]
c = '$host-gcc'
cpp = '$host-g++'
ar = '$host-ar'
strip = '$host-strip'
windres = '$host-windres'
dlltool = '$host-dlltool'
pkg-config = 'pkgconf'
glib-compile-resources = '/usr/bin/glib-compile-resources'
glib-compile-schemas = '/usr/bin/glib-compile-schemas'
gdk-pixbuf-pixdata = '/usr/bin/gdk-pixbuf-pixdata'

[properties]
pkg_config_libdir = ['$prefix/lib/pkgconfig', '$prefix/share/pkgconfig']

[built-in options]
c_args = ['-I$prefix/include']
cpp_args = ['-I$prefix/include']
c_link_args = ['-L$prefix/lib', '-static-libgcc']
cpp_link_args = ['-L$prefix/lib']

[host_machine]
system = 'windows'
cpu_family = 'x86_64'
cpu = 'x86_64'
endian = 'little'
END
  # windows.h reads every AVX-512 intrinsic through this, which doubles the time of most files.
  echo '#include <emmintrin.h>' >"$prefix/include/x86intrin.h"
  cp "$($host-gcc -print-file-name=libwinpthread-1.dll)" "$prefix/bin"

  origin="Debian's $(dpkg-query -W -f '${source:Package} ${source:Version}' mingw-w64-common)"
  licence mingw-w64 'libwinpthread-1.dll and the start-up code of every file' \
    /usr/share/doc/mingw-w64-common/copyright
}

# Debian's tarball lacks the win32 folder, which zlib's own builds want.
build_zlib() {
  $host-gcc -shared -o "$prefix/bin/zlib1.dll" -Wl,--out-implib,"$prefix/lib/libz.dll.a" "-O$level" ./*.c
  cp zlib.h zconf.h "$prefix/include"
  pc zlib "$(sed -n 's/^#define ZLIB_VERSION "\(.*\)"/\1/p' zlib.h)" -lz
  licence zlib zlib1.dll LICENSE
}

build_libffi() {
  autoreconf -i
  with_configure --disable-docs --disable-symvers --disable-multi-os-directory
  licence libffi libffi-8.dll LICENSE
}

build_pcre2() {
  with_cmake -DPCRE2_BUILD_{TESTS,PCRE2GREP}=OFF -DBUILD_STATIC_LIBS=OFF
  licence pcre2 libpcre2-8.dll LICENCE*
}

# Only libintl, whose Makefile asks for a file of its parent without using it.
build_gettext() {
  cd gettext-runtime/intl || return
  touch ../config.h
  with_configure --enable-threads=windows
  licence gettext libintl-8.dll COPYING.LIB
}

build_glib2.0() {
  with_meson -Dtests=false -Dnls=enabled -Dglib_debug=disabled
  licence glib "$(echo lib{glib,gobject,gmodule,gio}-2.0-0.dll gspawn-win64-helper{,-console}.exe)" \
    LICENSES/LGPL-2.1-or-later.txt
}

build_libpng1.6() {
  apply_debian_patches
  with_cmake -DPNG_{TESTS,TOOLS,STATIC}=OFF
  licence libpng libpng16.dll LICENSE
}

build_libjpeg-turbo() {
  apply_debian_patches
  with_cmake -DENABLE_STATIC=OFF -DWITH_TURBOJPEG=OFF -DREQUIRE_SIMD=ON \
    -DCMAKE_INSTALL_LIBDIR="$prefix/lib"
  licence libjpeg-turbo libjpeg-62.dll LICENSE.md README.ijg
}

build_libwebp() {
  apply_debian_patches
  with_cmake -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,WEBPMUX,EXTRAS}=OFF
  licence libwebp 'libwebp.dll libwebpmux.dll libsharpyuv.dll' COPYING PATENTS
}

build_tiff() {
  apply_debian_patches
  with_cmake -Dtiff-{tools,tests,contrib,docs}=OFF -Dcxx=OFF
  licence libtiff libtiff.dll LICENSE.md
}

build_lcms2() {
  apply_debian_patches
  with_meson
  licence lcms2 liblcms2-2.dll LICENSE
}

# Its headers are its source, and Debian's are patched.
build_stb() {
  unpack . libstb-dev
  cp usr/include/stb/stb_image{,_write}.h "$prefix/include"
  printf '#include <%s.h>\n' stb_image{,_write} |
    $host-gcc -c -x c - -o stb.o "-O$level" "-I$prefix/include" -DSTBI_{ONLY_HDR,NO_THREAD_LOCALS} \
      -DSTB_IMAGE{,_WRITE}_IMPLEMENTATION
  $host-ar rc "$prefix/lib/libstb.a" stb.o
  pc stb 0 -lstb
  origin="Debian's package libstb-dev"
  licence stb 'a part of gpu-filters.exe' usr/share/doc/libstb-dev/copyright
}

# All that linking the plug-in needs beyond GLib, with nothing compiled: Debian's headers, and import
# libraries made from what Debian's libraries export. libNAME.so.N is libNAME-N.dll on Windows.
build_link-kit() {
  local kit=$work/kit libs='' cflags='' library name

  rm -rf "$kit"
  unpack "$kit" libgimp-3.0-{dev,0} libgegl-{dev,0.4-0t64} libbabl-{dev,0.1-0} libgtk-3-{dev,0t64} \
    libcairo2{-dev,} libpango{1.0-dev,-1.0-0,cairo-1.0-0} libgdk-pixbuf-2.0-{dev,0} \
    libatk1.0-{dev,0t64} lib{harfbuzz,gexiv2,json-glib}-dev
  sed -i '/GDK_WINDOWING_\(WAYLAND\|BROADWAY\)/d; s/GDK_WINDOWING_X11/GDK_WINDOWING_WIN32/' \
    "$kit/usr/include/gtk-3.0/gdk/gdkconfig.h"

  mkdir -p "$kit/lib/pkgconfig"
  for library in "$kit"/usr/lib/x86_64-linux-gnu/lib*.so.?; do
    name=${library##*/lib}
    name=${name%.so.?}
    { echo EXPORTS && exports "$library"; } >"$name.def"
    $host-dlltool -d "$name.def" -D "lib$name-${library##*.}.dll" -l "$kit/lib/lib$name.dll.a"
    libs+=" -l$name"
  done
  for name in "$kit"/usr/include/*/; do cflags+=" -isystem$name"; done

  printf 'prefix=/\ngimplibdir=lib/gimp/3.0\npluginsdir=lib/gegl-0.4\nName: kit\nDescription: -\n' >head.pc
  for name in gimp-3.0:3.0.4 gimpui-3.0:3.0.4 gegl-0.4:0.4.62; do
    printf 'Version: %s\nRequires: gio-2.0 gmodule-no-export-2.0\nLibs: %s\nCflags: %s\n' \
      "${name#*:}" "-L$kit/lib$libs" "-isystem$kit/usr/include$cflags" |
      cat head.pc - >"$kit/lib/pkgconfig/${name%:*}.pc"
  done

  # Only the tests need Wine, so Meson is not to look for it.
  sed "s|^pkg_config_libdir = \[|&'$kit/lib/pkgconfig', |
       /^\[binaries]/a exe_wrapper = ['env', 'wine']
       /^\[properties]/a skip_sanity_check = true" "$work/cross.ini" >"$work/cross-kit.ini"
}
