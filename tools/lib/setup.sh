# shellcheck shell=bash
# What the scripts in tools/ share: packages, GIMP's version, CUDA and the build folder.

source_root=$(dirname "$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")")

say() {
  printf '%s\n' "$*" >&2
}

die() {
  say "${0##*/}: $*"
  exit 1
}

# Prints the comment at the top of the running script.
show_help() {
  sed -n '2,/^[^#]/s/^# \?//p' "$0"
  exit 0
}

have() {
  command -v "$1" >/dev/null
}

as_root() {
  if [ "$(id -u)" = 0 ]; then
    "$@"
  elif have sudo; then
    sudo "$@"
  else
    die "there is no sudo. Run this as root, then try again: $*"
  fi
}

update_package_lists() {
  [ -z "${lists_updated:-}" ] || return 0
  as_root apt-get -qq update >&2 || say "Some package lists are out of date; trying anyway."
  lists_updated=yes
}

is_installed() {
  [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

# Installs those of the Debian packages that are missing. Elsewhere it lists them.
need_packages() {
  local package missing=()

  if ! have apt-get || ! have dpkg-query; then
    say "This is not Debian or Ubuntu. If a step fails, install your system's equivalents of: $*"
    return
  fi
  for package; do
    is_installed "$package" || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0

  say "Installing ${missing[*]}"
  update_package_lists
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Dpkg::Use-Pty=0 \
    install -y --no-install-recommends --no-remove "${missing[@]}" >/dev/null ||
    die "apt-get could not install ${missing[*]}"
}

# The command's codecs. Where the last two are missing or too old, GIMP takes their formats.
need_codecs() {
  local package wanted=(libjpeg-dev libpng-dev libtiff-dev libwebp-dev liblcms2-dev libstb-dev)

  for package in libheif-dev libjxl-dev; do
    if have apt-cache && ! is_installed "$package"; then
      update_package_lists
      apt-cache show "$package" &>/dev/null || continue
    fi
    wanted+=("$package")
  done
  need_packages "${wanted[@]}"
}

# Installs GIMP unless it is there, then its headers, the codecs and the build tools.
# Sets gimp_console, and gimp_api to 2.10 or 3.
# shellcheck disable=SC2034 # the caller reads them
need_gimp() {
  local version headers=(libgimp-3.0-dev libgegl-dev)

  have gimp-console || have gimp || need_packages gimp
  gimp_console=$(command -v gimp-console || command -v gimp) ||
    die "GIMP 2.10 or 3 is not on PATH. Install it with its headers, gcc, meson and gettext."

  version=$(LC_ALL=C "$gimp_console" --version | grep -oE '[0-9]+\.[0-9]+' | head -n 1) || true
  case $version in
    2.10) gimp_api=2.10 headers=(libgimp2.0-dev libgegl-dev) ;;
    3.*) gimp_api=3 ;;
    *) die "$gimp_console is version ${version:-unknown}; GIMP 2.10 or 3 is needed." ;;
  esac
  need_packages gcc libc6-dev meson ninja-build pkgconf gettext libglib2.0-dev "${headers[@]}"
  need_codecs
}

# Succeeds if nvcc is there and accepts this system's compiler; otherwise says how to get it.
find_nvcc() {
  local complaint

  have nvcc || PATH=$PATH:/usr/local/cuda/bin
  if ! have nvcc; then
    say "There is no nvcc, so this build is for the CPU alone. For an NVIDIA card, install the"
    say "CUDA toolkit from https://developer.nvidia.com/cuda-downloads and run this again."
    return 1
  fi
  have g++ || need_packages g++
  if ! complaint=$(nvcc -ptx -x cu /dev/null -o /dev/null 2>&1); then
    say "$(head -n 5 <<<"$complaint")"
    say "nvcc does not work here, so this build is for the CPU alone. For an NVIDIA card, install a"
    say "toolkit that supports this system from https://developer.nvidia.com/cuda-downloads."
    return 1
  fi
}

# One a line, oldest first: 75 is compute capability 7.5.
nvcc_archs() {
  nvcc --list-gpu-arch | sed 's/^compute_//' | sort -n
}

# Those of the cards present, with commas; nothing unless nvcc knows every one.
card_archs() {
  local cards

  cards=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null) || return 0
  cards=$(tr -d '. ' <<<"$cards" | sort -u)
  grep -qvxFf <(nvcc_archs) <<<"$cards" || paste -sd, <<<"$cards"
}

# configure FOLDER [MESON-OPTION...]: sets the folder up, unless its options are the same as last time.
configure() {
  local folder=$1 again=()
  shift

  if [ -e "$folder/build.ninja" ]; then
    [ "$(cat "$folder/.options" 2>/dev/null)" != "$*" ] || return 0
    again=(--reconfigure)
  fi
  meson setup "${again[@]}" "$@" "$folder" "$source_root" >&2 || return
  printf '%s\n' "$*" >"$folder/.options"
}
