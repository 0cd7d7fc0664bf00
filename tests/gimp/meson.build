# For Windows, tools/test-windows runs these on what the installer has installed.
if gimp_version == 'none' or is_windows
  subdir_done()
endif

gimp_series = '.'.join(gimp_dep.version().split('.')[0], gimp_dep.version().split('.')[1])
gimp_console = find_program('gimp-console-' + gimp_series, 'gimp-console', required: false)
gimp_window = find_program('gimp-' + gimp_series, 'gimp', required: false)
gegl_command = find_program('gegl', required: false)

gimp_test_env = {
  'GPUF_TEST_COMMAND': command.full_path(),
  'GPUF_TEST_GEGL': gegl_command.found() ? '"@0@"'.format(gegl_command.full_path()) : '',
  'GPUF_TEST_GIMP': gimp_console.found() ? '"@0@"'.format(gimp_console.full_path()) : 'gimp-console',
  'GPUF_TEST_GIMP_WINDOW': gimp_window.found() ? '"@0@"'.format(gimp_window.full_path()) : 'gimp',
  'GPUF_TEST_PLUG_IN': plug_in.full_path(),
  'GPUF_TEST_MODULE': gegl_module.full_path(),
  'GPUF_TEST_LOCALE': meson.project_build_root() / 'po',
  'GPUF_TEST_ORACLE': '"@0@"'.format(oracle_check.full_path()),
}

# The distribution's Python is the one that has its NumPy, OpenCV and scikit-image.
system_python = find_program('/usr/bin/python3', 'python3')

foreach name : ['headless', 'window', 'dialogs', 'tuning']
  test('gimp-' + name, system_python,
    args: files(name + '.py'),
    env: gimp_test_env,
    depends: [command, plug_in, gegl_module, oracle_check, catalogues, help_pages],
    suite: 'gimp',
    protocol: 'tap',
    timeout: 900)
endforeach

if gimp_version == '3'
  round_trip = executable('round-trip', 'round-trip.c', dependencies: dependency('gimp-3.0'))

  foreach name, script : {'in-gimp': 'bench', 'peers': 'bench_peers',
                          'denoise-quality': 'denoise_quality'}
    benchmark(name, system_python,
      args: files(script + '.py'),
      env: gimp_test_env + {'GPUF_TEST_BASELINE': round_trip.full_path()},
      depends: [plug_in, gegl_module, round_trip, oracle_check],
      verbose: true,
      timeout: 3600)
  endforeach
endif
