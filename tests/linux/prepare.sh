# shellcheck shell=bash
# What tools/test-flatpak and tools/test-archive share: a quick build of the packages, and the count.

# shellcheck source=tools/lib/setup.sh
. "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../../tools/lib/setup.sh"

work=$source_root/build-linux-tests
quick=(-Doptimization=0 -Davx=false "-Dkernels=$work/kernels")

# The stand-in driver runs the kernels' source and never reads these, so no nvcc is needed.
write_placeholder_kernels() {
  local name

  mkdir -p "$work/kernels"
  while read -r name; do
    [ ! -e "$work/kernels/${name%.cu}.fatbin" ] || continue
    echo placeholder >"$work/kernels/${name%.cu}.fatbin"
    : >"$work/kernels/${name%.cu}.sources"
  done < <(find "$source_root/gpu" -name '*.cu' -printf '%f\n')
  [ -e "$work/kernels/targets" ] || echo sm_75 compute_75 >"$work/kernels/targets"
  [ -e "$work/kernels/toolkit" ] || echo 12.9 >"$work/kernels/toolkit"
}

# prepare [TARGET...]: builds the oracle and those targets for this system, and the archive unless
# the variable of that name has one.
prepare() {
  [ "$(id -u)" = 0 ] || die "only root can make the systems that this tests in; use sudo"
  need_packages gcc g++ libc6-dev meson ninja-build pkgconf libglib2.0-dev python3-numpy python3-pil
  write_placeholder_kernels
  configure "$work/native" -Dgimp=none "${quick[@]}"
  ninja -C "$work/native" tests/oracle/oracle-check "$@" >&2
  [ -n "${archive:-}" ] ||
    archive=$("$source_root/packaging/build" --only archive --output "$work" "${quick[@]}")

  GPUF_TEST_ARCHIVE=$(readlink -f "$archive")
  GPUF_TEST_ORACLE=$(printf %q "$work/native/tests/oracle/oracle-check")
  export GPUF_TEST_ARCHIVE GPUF_TEST_ORACLE
}

# run_and_count NAME COMMAND...: the command prints TAP.
run_and_count() {
  local name=$1 result=OK

  "${@:2}" | tee "$work/$name.tap" || result=FAIL
  python3 -c 'import json, sys
print(json.dumps({"name": sys.argv[1], "result": sys.argv[2], "stdout": sys.stdin.read()}))' \
    "$name" "$result" <"$work/$name.tap" >"$work/$name.json"
  "$source_root/tools/lib/count-tests.py" "$work/$name.json"
}
