# Sets gimp_version ('3', '2.10' or 'none') and, unless it is 'none', plug_in and plug_in_dir.
gimp_version = get_option('gimp')
if gimp_version == 'none'
  subdir_done()
endif

gimp_dep = dependency('', required: false)
if gimp_version != '2.10'
  gimp_dep = dependency('gimpui-3.0', required: false)
endif
if gimp_dep.found()
  gimp_version = '3'
elif gimp_version != '3'
  # GTK 2's own headers raise warnings.
  gimp_dep = dependency('gimpui-2.0', version: '>= 2.10.14', required: false, include_type: 'system')
  gimp_version = '2.10'
endif
if not gimp_dep.found()
  error('The headers for -Dgimp=@0@ were not found. '.format(get_option('gimp')) +
        'Install libgimp-3.0-dev (GIMP 3) or libgimp2.0-dev (GIMP 2.10), ' +
        'or pass -Dgimp=none to build the engine alone.')
endif

# One of GIMP 3.0's own headers raises this warning.
gimp_ui_dep = declare_dependency(dependencies: gimp_dep,
  compile_args: gimp_version == '3' ? cc.get_supported_arguments('-Wno-ignored-qualifiers') : [])

gegl_dep = dependency('gegl-0.4', version: '>= 0.4.18')

buffer_io_dep = declare_dependency(
  link_with: static_library('buffer-io', 'buffer-io.c', dependencies: [gpuf_dep, gegl_dep],
                            gnu_symbol_visibility: 'hidden', pic: true),
  dependencies: [gpuf_dep, gegl_dep])

adapter = gimp_version == '3' ? 'gimp3' : 'gimp2'

gimp_dir = get_option('gimp_dir')
if gimp_dir == ''
  # Where GIMP keeps its own plug-ins, moved from its prefix to ours.
  libgimp = dependency(gimp_version == '3' ? 'gimp-3.0' : 'gimp-2.0')
  gimp_dir = libgimp.get_variable(pkgconfig: 'gimplibdir')
  gimp_prefix = libgimp.get_variable(pkgconfig: 'prefix') + '/'
  if gimp_dir.startswith(gimp_prefix)
    gimp_dir = ('^' + gimp_dir).replace('^' + gimp_prefix, '')
  endif
endif
plug_in_dir = gimp_dir / 'plug-ins' / 'gpu-filters'

plug_in = executable('gpu-filters',
  'apply.c',
  'courier.c',
  'merge.c',
  'procedure.c',
  adapter / 'arguments.c',
  adapter / 'compat.c',
  adapter / 'dialog.c',
  adapter / 'main.c',
  gimp_version == '3' ? 'gimp3/effect.c' : [],
  dependencies: [buffer_io_dep, gimp_ui_dep],
  win_subsystem: 'windows',
  install: true,
  install_dir: plug_in_dir)

summary({'GIMP': gimp_dep.version(), 'Installs in': plug_in_dir}, section: 'Plug-in')

subdir('gegl')
