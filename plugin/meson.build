# Unless gimp_version is 'none', sets plug_in and plug_in_dir.
if gimp_version == 'none'
  subdir_done()
endif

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

plug_in_manifest = []
if is_windows
  plug_in_manifest = import('windows').compile_resources('gpu-filters.rc',
    depend_files: 'gpu-filters.manifest')
endif

gimp_3_only = [
  'gimp3/dialog.c',
  'gimp3/effect.c',
  'gimp3/enable-effects.c',
  'gimp3/rasterize.c',
  'gimp3/under-effect.c',
]

plug_in = executable('gpu-filters',
  'apply.c',
  'courier.c',
  'dialog.c',
  'drawable-subject.c',
  'exchange.c',
  'guide.c',
  'help.c',
  'memory.c',
  'merge.c',
  'procedure.c',
  'snippets.c',
  adapter / 'arguments.c',
  adapter / 'compat.c',
  adapter / 'delegate.c',
  adapter / 'main.c',
  adapter / 'saved-settings.c',
  gimp_version == '3' ? gimp_3_only : [],
  plug_in_manifest,
  dependencies: [buffer_io_dep, ui_dep],
  win_subsystem: 'windows',
  install: true,
  install_dir: plug_in_dir)

summary({'GIMP': gimp_dep.version(), 'Installs in': plug_in_dir}, section: 'Plug-in')

subdir('gegl')
subdir('help')
