if gimp_version == 'none'
  subdir_done()
endif

# GEGL must not find a module that the user has installed.
gegl_test_env = {
  'GPUF_TEST_MODULES': meson.project_build_root() / 'plugin' / 'gegl',
  'XDG_DATA_HOME': meson.current_build_dir() / 'data',
}

graph_dep = declare_dependency(
  link_with: static_library('graph', 'graph.c', dependencies: [gpuf_dep, gegl_dep]),
  dependencies: [gpuf_dep, gegl_dep])

test('operations', executable('test-operations', 'test-operations.c', dependencies: graph_dep),
  args: ['--tap'], env: gegl_test_env, depends: gegl_module,
  protocol: 'tap', suite: 'gegl', timeout: 600)

test('courier', executable('test-courier', 'test-courier.c', '../../plugin/courier.c',
                           dependencies: buffer_io_dep),
  args: ['--tap'], protocol: 'tap', suite: 'gegl', timeout: 600)

if is_variable('stand_in')
  test_devices = executable('test-devices', 'test-devices.c',
    link_with: stand_in, dependencies: graph_dep, build_by_default: false)

  test('operations-on-gpu', test_devices,
    args: ['--tap'], env: gegl_test_env + stand_in_env, depends: gegl_module,
    protocol: 'tap', suite: 'gegl', timeout: 600)
endif
