png_dep = dependency('libpng', required: false)
if not png_dep.found()
  message('The benchmark is left out: it needs libpng')
  subdir_done()
endif

bench_sources = files('bench.c', 'cancel.c', 'case.c', 'check.c', 'main.c', 'picture.c',
                      'preview.c', 'scaling.c', 'sweep.c', 'table.c', 'targets.c', 'timing.c')
bench_deps = [oracle_settings_dep, png_dep, cc.find_library('m', required: false)]
bench_args = []

# The CUDA runtime is linked statically, so that the program starts on a machine without it.
toolkit_nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: false)
if toolkit_nvcc.found() and (not get_option('cuda').disabled() or get_option('npp_prefix') != '')
  toolkit = import('fs').parent(import('fs').parent(toolkit_nvcc.full_path()))
  runtime_include = toolkit == '/usr' ? [] : ['-isystem', toolkit / 'include']
  runtime = cc.find_library('cudart_static', static: true, required: false,
                            dirs: [toolkit / 'lib64', toolkit / 'lib'])
  if runtime.found() and cc.has_header('cuda_runtime_api.h', args: runtime_include)
    bench_sources += files('runtime.c')
    bench_args += runtime_include + ['-DHAVE_CUDA_RUNTIME']
    bench_deps += [runtime, dependency('threads'), cc.find_library('dl', required: false),
                   cc.find_library('rt', required: false)]
  endif
endif

npp_prefix = get_option('npp_prefix')
if npp_prefix != ''
  assert('-DHAVE_CUDA_RUNTIME' in bench_args, 'npp_prefix needs the CUDA toolkit: put nvcc on PATH')
  bench_sources += files('npp-rival.c')
  bench_args += ['-isystem', npp_prefix / 'include', '-DHAVE_NPP']
  foreach name : ['nppif', 'nppist', 'nppc']
    bench_deps += cc.find_library(name, dirs: [npp_prefix / 'lib64', npp_prefix / 'lib'])
  endforeach
endif

bench = executable('bench', bench_sources, c_args: bench_args, dependencies: bench_deps)

bilateral_quality = executable('bilateral-quality', 'bilateral-quality.c',
  dependencies: [gpuf_dep, png_dep])

test('bilateral-quality', bilateral_quality,
  args: [meson.project_source_root() / 'tests/photos',
         'sigma-spatial=13:sigma-range=10',
         'sigma-spatial=9:window=square:distance=manhattan:alpha=1'],
  suite: 'engine', timeout: 600)

# The network sees little beyond the layer's edge, so the oracle's excerpt must keep that edge. The
# benchmark does not build for Windows.
if not is_windows
  test('bench-wraps', bench,
    args: ['--device=cpu', '--sweep', '--size=600x400',
           '--match=denoise-photo:float:grey:border=wrap'],
    workdir: meson.project_source_root(), suite: 'engine', timeout: 600)
endif
