# shellcheck shell=bash disable=SC2154 # toolchain.sh and the running step set these
# Ways to get and to build a library. Each runs in its unpacked source, and optimises to $level.

configure_meson() {
  rm -rf _build
  env -u PKG_CONFIG_LIBDIR meson setup _build --cross-file "$work/cross.ini" --prefix "$prefix" \
    --libdir lib -Ddebug=false "-Doptimization=$level" --wrap-mode nodownload \
    -Dauto_features=disabled "$@"
}

with_meson() {
  configure_meson "$@"
  ninja -C _build -j "$(nproc)"
  meson install -C _build --no-rebuild --quiet
}

with_cmake() {
  cmake -B _build -G Ninja -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=x86_64 \
    "-DCMAKE_C_COMPILER=$host-gcc" "-DCMAKE_CXX_COMPILER=$host-g++" \
    "-DCMAKE_RC_COMPILER=$host-windres" -DCMAKE_{FIND_ROOT_PATH,PREFIX_PATH,INSTALL_PREFIX}="$prefix" \
    -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,INCLUDE,PACKAGE}=ONLY -DCMAKE_INSTALL_LIBDIR=lib \
    -DCMAKE_{C,CXX}_FLAGS="-O$level -DNDEBUG -I$prefix/include" \
    -DCMAKE_BUILD_TYPE=None -DBUILD_SHARED_LIBS=ON -DBUILD_TESTING=OFF "$@"
  ninja -C _build -j "$(nproc)" install
}

# config.sub does not know the "ucrt" in the compiler's name.
with_configure() {
  ./configure --host=x86_64-w64-mingw32 --prefix="$prefix" --disable-static \
    --disable-dependency-tracking "CC=$host-gcc" "CXX=$host-g++" "AR=$host-ar" "RANLIB=$host-ranlib" \
    "NM=$host-nm" "OBJDUMP=$host-objdump" "DLLTOOL=$host-dlltool" "STRIP=$host-strip" \
    {RC,WINDRES}="$host-windres" CFLAGS="-O$level -I$prefix/include" "$@"
  make -j "$(nproc)" install
}

# pc NAME VERSION [LIBS [CFLAGS [REQUIRES]]]
pc() {
  printf 'prefix=%s\nName: %s\nDescription: -\nVersion: %s\nLibs: -L%s %s\nCflags: -I%s %s\nRequires: %s\n' \
    "$prefix" "$1" "$2" "$prefix/lib" "${3:-}" "$prefix/include" "${4:-}" "${5:-}" \
    >"$prefix/lib/pkgconfig/$1.pc"
}

# With lists of its own, so that the system's need no deb-src lines.
apt_sources() {
  apt-get -qq -o Dir::Etc::SourceList="$work/apt/sources.list" -o Dir::Etc::SourceParts=/nonexistent \
    -o Dir::State::Lists="$work/apt/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache= \
    -o APT::Sandbox::User="$(id -un)" "$@"
}

list_sources() {
  local mirror

  [ -z "${sources_listed:-}" ] || return 0
  update_package_lists
  # shellcheck disable=SC2016 # apt expands it
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Codename: trixie' | sed -n 1p)
  mkdir -p "$work/apt/lists/partial"
  printf "deb-src $mirror %s main\n" trixie bookworm forky >"$work/apt/sources.list"
  apt_sources update
  sources_listed=yes
}

# fetch NAME: unpacks the upstream tarball of a source package here, and sets $origin. A mirror may
# lack some of a package's files, so it comes from the first suite that has it. apt checks its sum.
fetch() {
  local suite tarball

  for suite in trixie bookworm forky; do
    apt_sources source --download-only --only-source -t $suite "$1" || true
    for tarball in "$1"_*.orig.tar.{xz,gz,bz2}; do
      [ -e "$tarball" ] || continue
      tar xf "$tarball" --strip-components=1
      origin="$tarball, from Debian's source package"
      return
    done
    rm -f "$1"_[0-9]*
  done
  die "no suite has the source of $1"
}

# For the libraries that read users' files: Debian's patches are mostly security fixes.
apply_debian_patches() {
  local tarballs=(./*.debian.tar.*)

  if [ -e "${tarballs[0]}" ]; then
    tar xf "${tarballs[0]}"
    dpkg-source --format='3.0 (quilt)' --before-build .
    origin+=", with the patches of ${tarballs[0]#./}"
  else
    origin+=", without its patches, which the mirror lacked"
  fi
}

# unpack FOLDER PACKAGE...: the files of binary packages, without installing them.
unpack() {
  local package

  apt-get -qq download "${@:2}"
  for package in ./*.deb; do dpkg-deb -x "$package" "$1" && rm "$package"; done
}

# exports LIBRARY.so: its symbols, as the lines of a .def file.
exports() {
  nm -D --defined-only "$1" | awk '{ sub(/@.*/, "", $3); print $3, $2 == "T" ? "" : "DATA" }'
}

# licence NAME 'DLL...' FILE...: keeps the terms and the origin of what may ship with the command.
licence() {
  local folder=$prefix/licences/$1

  rm -rf "$folder"
  install -D -m 644 -t "$folder" "${@:3}"
  printf '%s\n' "Files: $2" "Built from: $origin" >"$folder/ORIGIN.txt"
}
