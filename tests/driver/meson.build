if not is_windows
  test('toolkits', find_program('test-toolkits.py'), protocol: 'tap', suite: 'driver', timeout: 600)
endif

if not has_kernels or not add_languages('cpp', required: false, native: false)
  subdir_done()
endif

emulated_kernels = []
foreach name, kernel : gpuf_kernels
  module = name.underscorify()
  emulated_kernels += static_library('emulated-' + module, 'kernels.cc',
    cpp_args: ['-DKERNEL_FILE="gpu/@0@"'.format(kernel), '-DGPUF_MODULE=' + module,
               '-DG_LOG_DOMAIN="stand-in"', '-Wno-unknown-pragmas', '-Wno-maybe-uninitialized',
               '-fno-strict-aliasing', '-fno-exceptions'],
    override_options: ['cpp_std=c++17', 'optimization=1', 'b_sanitize=none'],
    include_directories: root_include,
    dependencies: gpuf_libs,
    build_by_default: false,
    pic: true)
endforeach

# Sanitizers cannot follow its jumps between stacks.
stand_in = shared_library(is_windows ? 'nvcuda' : 'stand-in-cuda', 'driver.c', 'threads.c',
  name_prefix: is_windows ? '' : [],
  link_args: is_windows ? ['-static-libgcc', '-static-libstdc++'] : [],
  override_options: ['b_sanitize=none'],
  link_whole: emulated_kernels,
  build_by_default: false,
  include_directories: root_include,
  dependencies: gpuf_libs)

stand_in_env = {'GPU_FILTERS_DRIVER': stand_in.full_path()}

fixture_dep = declare_dependency(
  link_with: [stand_in, static_library('fixture', 'fixture.c',
                                       dependencies: oracle_settings_dep, build_by_default: false)],
  dependencies: oracle_settings_dep)

foreach name : ['faults', 'cards', 'lifetime']
  test(name,
    executable('test-' + name, 'test-@0@.c'.format(name),
      dependencies: fixture_dep, build_by_default: false),
    args: ['--tap'], env: stand_in_env, protocol: 'tap', suite: 'driver', timeout: 600)
endforeach

test('kernel-names',
  executable('test-kernel-names', 'test-kernel-names.c',
    link_with: stand_in, dependencies: gpuf_dep, build_by_default: false),
  args: ['--tap'], env: stand_in_env, protocol: 'tap', suite: 'driver', timeout: 600)

# Emulation is slow, so this is a sample of what a card runs.
test('emulated-kernels', test_engine,
  args: ['--tap', '-p', '/gpu', '-s', '/gpu/values/sixteen-bit-sums',
         '-s', '/gpu/tiles/denoise-photo'],
  env: stand_in_env + {'GPU_FILTERS_REQUIRE_GPU': '1', 'GPU_FILTERS_CHECK_MEMORY': '1',
                       'GPU_FILTERS_TEST_SCALE': '0.25', 'GPU_FILTERS_TEST_WHOLE': '1'},
  depends: stand_in, protocol: 'tap', suite: 'driver', timeout: 1200)
