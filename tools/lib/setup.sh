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
    die "GIMP 2.10 or 3 is not on PATH. Install it with its headers, gcc, meson, gettext and cmark-gfm."

  version=$(LC_ALL=C "$gimp_console" --version | grep -oE '[0-9]+\.[0-9]+' | head -n 1) || true
  case $version in
    2.10) gimp_api=2.10 headers=(libgimp2.0-dev libgegl-dev) ;;
    3.*) gimp_api=3 ;;
    *) die "$gimp_console is version ${version:-unknown}; GIMP 2.10 or 3 is needed." ;;
  esac
  need_packages gcc libc6-dev meson ninja-build pkgconf gettext cmark-gfm libglib2.0-dev \
    "${headers[@]}"
  need_codecs
}

# Succeeds if that nvcc accepts this system's compiler; otherwise shows its complaint.
nvcc_works() {
  local complaint

  have g++ || need_packages g++
  complaint=$("$1" -ptx -x cu /dev/null -o /dev/null 2>&1) && return
  say "$(head -n 5 <<<"$complaint")"
  return 1
}

# recommend_toolkit [NEWEST-CARD]: CUDA 12 runs on every driver since 525. CUDA 13 needs 580, which
# Debian 12 and 13 do not have, and drops the GTX 10.
recommend_toolkit() {
  say "Install CUDA 12 in one of these ways, and run this again:"
  if [ "${1:-0}" -le 90 ]; then
    say "  - on Debian 13 or Ubuntu 24.04: apt install nvidia-cuda-toolkit (in non-free or multiverse)"
  fi
  say "  - NVIDIA's package cuda-nvcc-12-9: https://developer.nvidia.com/cuda-12-9-1-download-archive"
  say "  - conda create -p ~/cuda-12.9 -c conda-forge cuda-nvcc=12.9, with its bin first on PATH"
}

# Succeeds if nvcc is there and works, whatever the driver; otherwise says how to get it.
find_nvcc() {
  have nvcc || PATH=$PATH:/usr/local/cuda/bin
  have nvcc && nvcc_works nvcc && return
  say "There is no nvcc that works, so this build is for the CPU alone."
  recommend_toolkit
  return 1
}

# archs_for_cards NVCC CARD...: for each card that it can serve, the latest target that runs there.
archs_for_cards() {
  local known card

  known=$("$1" --list-gpu-arch | sed 's/^compute_//' | sort -n)
  for card in "${@:2}"; do
    awk -v card="$card" '$1 >= 50 && $1 <= card { latest = $1 } END { if (latest) print latest }' \
      <<<"$known"
  done
}

# Puts first on PATH the nvcc that serves most of the cards present, with code that the installed
# driver can run, and sets archs. Otherwise fails, and says what would help.
# shellcheck disable=SC2034 # the caller reads archs
find_nvcc_for_cards() {
  local answer cards driver runs=12 candidates nvcc release served best='' most=0

  if ! answer=$(nvidia-smi --query-gpu=compute_cap,driver_version --format=csv,noheader 2>/dev/null) ||
    [[ ! $answer =~ ^[0-9]+\.[0-9],\ ([0-9]+) ]] || [ "${BASH_REMATCH[1]}" -lt 525 ]; then
    say "nvidia-smi shows no card with driver 525 or later, so this build is for the CPU alone. For a"
    say "GTX 750 or later, install such a driver and nvidia-smi, and run this again."
    return 1
  fi
  driver=${BASH_REMATCH[1]}
  [ "$driver" -lt 580 ] || runs=13
  mapfile -t cards < <(sed -n 's/^\([0-9]*\)\.\([0-9]\),.*/\1\2/p' <<<"$answer" | sort -nu)

  mapfile -t candidates < <(type -aP nvcc; printf '%s\n' "${CUDA_FOLDERS:-/usr/local}"/cuda*/bin/nvcc | sort -rV)
  for nvcc in "${candidates[@]}"; do
    [ -x "$nvcc" ] || continue
    release=$("$nvcc" --version | sed -n 's/.*release \([0-9]*\)\..*/\1/p')
    if [ "${release:-0}" -gt "$runs" ]; then
      say "Passing over $nvcc: driver $driver cannot run CUDA $release."
      continue
    fi

    mapfile -t served < <(archs_for_cards "$nvcc" "${cards[@]}")
    [ ${#served[@]} -gt 0 ] || say "Passing over $nvcc: CUDA $release does not support this card."
    if [ ${#served[@]} -gt "$most" ] && nvcc_works "$nvcc"; then
      best=$nvcc most=${#served[@]}
      archs=$(printf '%s\n' "${served[@]}" | sort -nu | paste -sd,)
    fi
  done

  if [ -z "$best" ]; then
    say "No nvcc here suits this card and driver, so this build is for the CPU alone."
    recommend_toolkit "${cards[-1]}"
    return 1
  fi
  [ "$best" = "$(command -v nvcc)" ] || PATH=${best%/*}:$PATH
}

# One a line, oldest first: 75 is compute capability 7.5.
nvcc_archs() {
  nvcc --list-gpu-arch | sed 's/^compute_//' | sort -n
}

# configure FOLDER [MESON-OPTION...]: sets the folder up, unless its options and nvcc are the same as
# last time.
configure() {
  local folder=$1 again=() choices
  shift
  choices="$* $(type -P nvcc | xargs -rd '\n' readlink -f || true)"

  if [ -e "$folder/build.ninja" ]; then
    [ "$(cat "$folder/.options" 2>/dev/null)" != "$choices" ] || return 0
    again=(--reconfigure)
  fi
  meson setup "${again[@]}" "$@" "$folder" "$source_root" >&2 || return
  printf '%s\n' "$choices" >"$folder/.options"
}
