# shellcheck shell=bash
# A new Windows under Wine, whose user has a space and more than ASCII in their name.

start_wine() {
  export WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8
  export USER='Zoë 写真' LANG=C.UTF-8 WINEPREFIX
  unset TMPDIR DISPLAY WAYLAND_DISPLAY LANGUAGE "${!XDG_@}"

  WINEPREFIX=$(mktemp -d /tmp/gpu-filters-wine-XXXXXX)
  export GPUF_TEST_WINE_HOME=$WINEPREFIX/drive_c/users/$USER

  {
    wine wineboot --init
    wine reg add 'HKCU\Software\Wine\Drivers' /v Graphics /d null /f
    wineserver --kill
    wineserver --wait

    # The server, the services and the desktop would each hold the pipes of the test that first
    # needed them. So they start here, and a window keeps the desktop there.
    wineserver --persistent
    wine start notepad
    wine winecfg -v win10
  } </dev/null &>/dev/null || die "Wine did not start"
}

stop_wine() {
  wineserver --kill || true
  wineserver --wait
  rm -rf "$WINEPREFIX"
}

# install_gimp PREFIX: as its installer would, in a folder that only the registry tells of.
install_gimp() {
  local folder='C:\Grafik é\GIMP 3'

  mkdir "$WINEPREFIX/drive_c/Grafik é"
  ln -s "$1" "$WINEPREFIX/drive_c/Grafik é/GIMP 3"
  wine reg add 'HKLM\Software\Microsoft\Windows\CurrentVersion\Uninstall\GIMP-3_is1' \
    /v InstallLocation /d "$folder\\" /f </dev/null &>/dev/null

  export GPUF_TEST_GIMP="wine '$folder\\bin\\gimp-console-3.0.exe'"
  export GPUF_TEST_GEGL="wine '$folder\\bin\\gegl.exe'"
}
