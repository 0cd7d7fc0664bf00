subdir('filters')

folders = [
  'core',
  'backends/cpu',
  'backends/cuda',
  'primitives/pixels',
  'primitives/passes',
  'primitives/gaussian',
  'primitives/window',
  'primitives/guided',
  'engine',
]
foreach name : filter_names
  folders += 'filters' / name
endforeach

# Each folder's meson.build lists its parts, whose names say how they are compiled.
gpuf_sources = files('filters/list.c')
gpuf_cpu_sources = []
gpuf_kernels = {} # from a module's name to its file
foreach folder : folders
  subdir(folder)
  foreach part : parts
    if part.endswith('.cu')
      module = part.split('.')[0]
      assert(module not in gpuf_kernels, 'Two files of kernels are called ' + part)
      gpuf_kernels += {module: folder / part}
    elif part.endswith('-cpu.c')
      gpuf_cpu_sources += files(folder / part)
    else
      gpuf_sources += files(folder / part)
    endif
  endforeach
endforeach

gpuf_libs = [
  dependency('gio-2.0', version: '>= 2.64'),
  dependency('gmodule-no-export-2.0'),
  cc.find_library('m', required: false),
]

# The CPU's vector code, once for each level that gpuf_cpu_get_level() can choose.
cpu_levels = {'baseline': []}
level_args = []
if host_machine.cpu_family() == 'x86_64' and get_option('avx')
  avx2 = ['-mavx2', '-mfma', '-mbmi2']
  cpu_levels += {
    'avx2': avx2,
    'avx512': avx2 + ['-mavx512bw', '-mavx512dq', '-mavx512vl', '-mprefer-vector-width=512'],
  }
  level_args += '-DGPUF_HAVE_X86_LEVELS'
endif

cpu_libraries = []
foreach level, flags : cpu_levels
  cpu_libraries += static_library('gpuf-' + level, gpuf_cpu_sources,
    c_args: flags + level_args + ['-DGPUF_CPU_SUFFIX=_' + level, '-ffp-contract=off',
                                  '-fno-math-errno', '-fno-trapping-math'],
    include_directories: root_include,
    dependencies: gpuf_libs,
    gnu_symbol_visibility: 'hidden',
    pic: true)
endforeach

nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))
cuda_toolkit = '0'
fatbins = []

if nvcc.found()
  cuda_toolkit = run_command(nvcc, '--version', check: true).stdout().split('release ')[1].split('.')[0]

  archs = get_option('gpu_archs')
  if archs.length() == 0
    # Code for x.0 runs on every x.y. Only 6.1, 7.5 and 8.6 differ enough to deserve their own.
    supported = run_command(nvcc, '--list-gpu-code', check: true).stdout().split()
    foreach arch : ['50', '61', '70', '75', '80', '86', '90', '100', '120']
      if supported.contains('sm_' + arch)
        archs += arch
      endif
    endforeach
  endif

  # One PTX serves every architecture here, and the driver compiles it for later ones.
  oldest = archs[0]
  codes = []
  foreach arch : archs
    oldest = arch.to_int() < oldest.to_int() ? arch : oldest
    codes += 'sm_' + arch
  endforeach
  gencode = 'arch=compute_@0@,code=[@1@,compute_@0@]'.format(oldest, ','.join(codes))

  foreach module, kernel : gpuf_kernels
    fatbins += custom_target(
      input: kernel,
      output: '@BASENAME@.fatbin',
      depfile: '@BASENAME@.fatbin.d',
      command: [nvcc, '-fatbin', '-std=c++17', '--use_fast_math', '-Wno-deprecated-gpu-targets',
                '-gencode', gencode, '-Xfatbin', '-compress-all',
                get_option('werror') ? ['-Werror', 'all-warnings'] : [],
                '-DGPUF_MODULE=' + module.underscorify(),
                '-I', meson.project_source_root(), '-MD', '-MF', '@DEPFILE@',
                '-o', '@OUTPUT@', '@INPUT@'])
  endforeach

  summary('CUDA', 'toolkit @0@, for @1@'.format(cuda_toolkit, ' '.join(codes)))
else
  summary('CUDA', 'no: the filters will run on the CPU alone')
endif

embedded_kernels = custom_target(
  output: 'embedded-kernels.c',
  command: [find_program('backends/cuda/embed-kernels.py'), '@OUTPUT@', cuda_toolkit, fatbins])

gpuf_library = static_library('gpuf', gpuf_sources, embedded_kernels,
  c_args: level_args,
  include_directories: root_include,
  dependencies: gpuf_libs,
  link_whole: cpu_libraries,
  gnu_symbol_visibility: 'hidden',
  pic: true)

gpuf_dep = declare_dependency(
  link_with: gpuf_library,
  include_directories: root_include,
  dependencies: gpuf_libs)
