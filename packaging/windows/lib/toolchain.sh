# shellcheck shell=bash disable=SC2034,SC2154 # the scripts that read this share its names
# Where the cross-build runs, and where its cache is.

# shellcheck source=tools/lib/setup.sh
. "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../../../tools/lib/setup.sh"

host=x86_64-w64-mingw32ucrt
cache=${XDG_CACHE_HOME:-$HOME/.cache}/gpu-filters

# With $quick, the same libraries and the same build, hardly optimised.
choose_cache() {
  work=$cache/windows${quick:+-quick}
  prefix=$work/prefix
  build=$source_root/build-for-windows${quick:+-quick}
}

has_kernels() {
  [[ " ${options[*]} " != *" -Dcuda=disabled "* ]]
}

# Adds to $options, unless they have chosen. It runs where nvcc is, outside any root.
choose_kernels() {
  local folder

  has_kernels && [[ " ${options[*]} " != *" -Dkernels="* ]] || return 0
  if [ -n "$quick" ]; then
    options+=(-Dcuda=disabled)
  else
    folder=$("$source_root/packaging/kernels") || die "to build for the CPU alone, add -Dcuda=disabled"
    options+=("-Dkernels=$folder")
  fi
}

# Meson keeps an option until it is told otherwise, so both of CUDA's are always given.
configure_for_windows() {
  configure "$build" --cross-file "$work/cross-kit.ini" --prefix=/ -Dgimp=3 -Dcuda=auto -Dkernels= \
    ${quick:+-Doptimization=1 -Davx=false} "${options[@]}"
}

is_debian_13() {
  grep -qsx VERSION_CODENAME=trixie /etc/os-release
}

# in_debian_13 COMMAND...: it has MinGW for the UCRT, and GIMP 3's headers. Of a root made for it,
# the cache and the folders in $visible, which is a list with colons, can be seen.
in_debian_13() {
  if is_debian_13; then
    "$@"
  else
    mkdir -p "$cache"
    GIMP3_MOUNTS=$cache:${visible:-} SUITE=trixie "$source_root/tools/in-gimp3" "$@"
  fi
}

# The DLLs that a program or a DLL imports, one a line.
imported_dlls() {
  $host-objdump -p "$1" | sed -n 's/^\tDLL Name: //p'
}
