oracle_needs = [dependency('glib-2.0'), cc.find_library('m', required: false)]

# Optimised and unsanitized in every build: it is the slower half of most tests.
oracle_options = ['optimization=3', 'b_sanitize=none']

oracle_lib = static_library('oracle',
  filter_oracles,
  'oracle.c',
  'oracle-compare.c',
  'oracle-image.c',
  'oracle-mix.c',
  'oracle-npy.c',
  'oracle-page.c',
  'oracle-paper.c',
  'oracle-photo.c',
  'oracle-plane.c',
  'oracle-screen.c',
  'oracle-window.c',
  include_directories: root_include,
  dependencies: oracle_needs,
  link_with: weights_library,
  override_options: oracle_options)

oracle_dep = declare_dependency(link_with: oracle_lib,
  include_directories: root_include, dependencies: oracle_needs)

# For programs that link both the oracle and the engine.
oracle_settings_dep = declare_dependency(sources: files('oracle-preview.c', 'oracle-settings.c'),
  dependencies: [oracle_dep, gpuf_dep])

oracle_check = executable('oracle-check', 'oracle-check.c',
  dependencies: oracle_dep, override_options: oracle_options)
