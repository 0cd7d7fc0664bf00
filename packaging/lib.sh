# shellcheck shell=bash
# What the scripts that make packages share.

# shellcheck source=tools/lib/setup.sh
. "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../tools/lib/setup.sh"

# choose_kernels [MESON-OPTION...]: sets kernels to the options that must precede those.
# shellcheck disable=SC2034 # the caller reads it
choose_kernels() {
  local folder

  kernels=(-Dcuda=disabled)
  case " $* " in
    *' -Dcuda=disabled '*) kernels=() ;;
    *' -Dkernels='*) kernels=() ;;
    *' -Dgpu_archs='*) ! find_nvcc || kernels=(-Dcuda=enabled) ;;
    *)
      have nvcc || PATH=$PATH:/usr/local/cuda/bin
      if folder=$("$source_root/packaging/kernels"); then
        kernels=("-Dkernels=$folder")
      else
        say "Going on without the released kernels: this package will serve fewer cards."
        ! find_nvcc || kernels=(-Dcuda=enabled)
      fi
      ;;
  esac
}

# name_for [MESON-OPTION...]: part of a build folder's name. Meson remembers an option that is no
# longer given, and the nvcc that it first found, so those must each have their own folder.
name_for() {
  local option

  for option; do
    [ "$option" != -Dcuda=enabled ] || nvcc --version
    [[ $option != -Dkernels=* ]] || option=-Dkernels
    echo "$option"
  done | sha256sum | cut -c 1-8
}

# read_version COMMAND: sets version, gimp_api, backend, and flavour for the names of files.
# shellcheck disable=SC2034 # the caller reads them
read_version() {
  [[ $("$1" --version) =~ ^gpu-filters\ (.*)\ \(GIMP\ (.*),\ (.*)\)$ ]] ||
    die "$1 is no finished build"
  version=${BASH_REMATCH[1]} gimp_api=${BASH_REMATCH[2]} backend=${BASH_REMATCH[3]}
  flavour=${backend,,}
  flavour=${flavour/ only/}
  flavour=${flavour/ /}
}

# deliver FILE FOLDER: by way of another name, since a move between disks can stop half-way.
deliver() {
  mkdir -p "$2"
  mv "$1" "$2/.unfinished"
  mv "$2/.unfinished" "$2/${1##*/}"
  echo "$2/${1##*/}"
}
