# For Windows, tools/test-windows runs these on what the installer has installed.
if gimp_version == 'none' or is_windows
  subdir_done()
endif

cli_test_env = gimp_test_env + {'GPUF_TEST_BUILD': meson.project_build_root()}
cli_test_needs = [command, plug_in, gegl_module, oracle_check, catalogues, help_pages]
if is_variable('stand_in')
  cli_test_env += {'GPUF_TEST_STAND_IN': stand_in.full_path()}
  cli_test_needs += stand_in
endif

test('cli', system_python,
  args: files('main.py'),
  env: cli_test_env,
  depends: cli_test_needs,
  suite: 'cli',
  protocol: 'tap',
  timeout: 1500)
