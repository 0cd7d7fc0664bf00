# Sets gegl_module.
gegl_dir = get_option('gegl_dir')
if gegl_dir == ''
  if get_option('gimp_dir') != ''
    gegl_dir = import('fs').expanduser('~/.local/share/gegl-0.4/plug-ins')
  elif get_option('prefix') == gegl_dep.get_variable(pkgconfig: 'prefix')
    gegl_dir = gegl_dep.get_variable(pkgconfig: 'pluginsdir') / 'plug-ins'
  else
    gegl_dir = get_option('datadir') / 'gegl-0.4' / 'plug-ins'
  endif
endif

# GEGL tries to load every file in its folder, so the translations stay with the plug-in.
gegl_module = shared_module('gpu-filters',
  'module.c',
  'operation.c',
  'properties.c',
  'regions.c',
  'render.c',
  translations_source,
  name_prefix: '',
  c_args: '-DGPUF_LOCALE_FOLDER="@0@"'.format(get_option('prefix') / plug_in_dir / 'locale'),
  # GEGL unloads a module and loads it again, and ASan cannot start twice.
  link_args: get_option('b_sanitize') == 'none' ? [] : ['-Wl,-z,nodelete'],
  dependencies: [buffer_io_dep, common_dep],
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: gegl_dir)

summary('Operations in', gegl_dir, section: 'Plug-in')
