subdir('filters')

folders = [
  'core',
  'backends/cpu',
  'backends/cuda',
  'primitives/pixels',
  'primitives/passes',
  'primitives/gaussian',
  'primitives/grid',
  'primitives/window',
  'primitives/guided',
  'primitives/network',
  'primitives/page',
  'engine',
]
foreach name : filter_names
  folders += 'filters' / name
endforeach

# Each folder's meson.build lists its parts, whose names say how they are compiled.
gpuf_sources = files('filters/list.c')
gpuf_cpu_sources = []
gpuf_weights = []
gpuf_kernels = {} # from a module's name to its file
foreach folder : folders
  subdir(folder)
  foreach part : parts
    if part.endswith('.cu')
      module = part.split('.')[0]
      assert(module not in gpuf_kernels, 'Two files of kernels are called ' + part)
      gpuf_kernels += {module: folder / part}
    elif part.endswith('.weights')
      gpuf_weights += custom_target(input: folder / part, output: '@BASENAME@-weights.c',
        command: [find_program('primitives/network/embed-weights.py'), '@INPUT@', '@OUTPUT@'])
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

  # GCC 14 misaligns 64-byte vectors on the stack that ASan fakes for this check.
  if get_option('b_sanitize').contains('address') and cc.get_id() == 'gcc'
    cpu_levels += {'avx512': cpu_levels['avx512'] + ['--param=asan-use-after-return=0']}
  endif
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

embed_kernels = [find_program('backends/cuda/embed-kernels.py'), '@OUTPUT@', '@DEPFILE@']
released = get_option('kernels')
assert(released == '' or not get_option('cuda').disabled(),
       '-Dkernels embeds CUDA kernels, and -Dcuda=disabled forbids them. Drop one of the two.')

nvcc = dependency('', required: false)
if released == ''
  nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))
endif

if released != ''
  fs = import('fs')
  released = meson.project_source_root() / released
  assert(fs.is_file(released / 'targets'),
         released + ' holds no kernels. Give -Dkernels the folder that packaging/kernels prints.')
  cuda_toolkit = fs.read(released / 'toolkit').strip()
  cuda_targets = fs.read(released / 'targets').split()

  embed_kernels += [cuda_toolkit, ','.join(cuda_targets), '--made-from', meson.project_source_root()]
  foreach module : gpuf_kernels.keys()
    embed_kernels += released / module + '.fatbin'
  endforeach
elif nvcc.found()
  cuda_toolkit = run_command(nvcc, '--version', check: true).stdout().split('release ')[1].split(',')[0]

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

  # Each is compiled for its own features. The driver compiles the PTX for cards that are left out.
  cuda_targets = []
  gencode = []
  foreach arch : archs
    cuda_targets += ['sm_' + arch, 'compute_' + arch]
    gencode += ['-gencode', 'arch=compute_@0@,code=[sm_@0@,compute_@0@]'.format(arch)]
  endforeach

  embed_kernels += [cuda_toolkit, ','.join(cuda_targets)]
  foreach module, kernel : gpuf_kernels
    embed_kernels += custom_target(
      input: kernel,
      output: '@BASENAME@.fatbin',
      depfile: '@BASENAME@.fatbin.d',
      command: [nvcc, '--options-file', files('backends/cuda/nvcc-options'), gencode,
                get_option('werror') ? ['-Werror', 'all-warnings'] : [],
                '-DGPUF_MODULE=' + module.underscorify(),
                '-I', meson.project_source_root(), '-MD', '-MF', '@DEPFILE@',
                '-o', '@OUTPUT@', '@INPUT@'])
  endforeach
else
  cuda_targets = []
  embed_kernels += ['0.0', '']
endif

has_kernels = cuda_targets.length() > 0
summary('CUDA', has_kernels ? 'toolkit @0@, for @1@'.format(cuda_toolkit, ' '.join(cuda_targets))
                            : 'no: the filters will run on the CPU alone')

embedded_kernels = custom_target(
  output: 'embedded-kernels.c',
  depfile: 'embedded-kernels.c.d',
  command: embed_kernels)

# The oracles read them too.
weights_library = static_library('weights', gpuf_weights,
  override_options: 'b_sanitize=none', gnu_symbol_visibility: 'hidden', pic: true)

gpuf_library = static_library('gpuf', gpuf_sources, embedded_kernels,
  c_args: level_args,
  include_directories: root_include,
  dependencies: gpuf_libs,
  link_whole: cpu_libraries,
  link_with: weights_library,
  gnu_symbol_visibility: 'hidden',
  pic: true)

gpuf_dep = declare_dependency(
  link_with: gpuf_library,
  include_directories: root_include,
  dependencies: gpuf_libs)
