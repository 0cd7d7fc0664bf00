# Sets gimp_version ('3', '2.10' or 'none') and, unless it is 'none', the dependencies on GIMP.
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

ui_dep = declare_dependency(
  link_with: static_library('gpuf-ui',
    'canvas-draw.c',
    'canvas.c',
    'compat.c',
    'controls.c',
    'cut-out.c',
    'forecast.c',
    'loader.c',
    'monitor.c',
    'notes.c',
    'panel.c',
    'preferences.c',
    'preset-bar.c',
    'previewer.c',
    'renderer.c',
    'viewport.c',
    dependencies: [common_dep, gegl_dep, gimp_ui_dep]),
  dependencies: [common_dep, gegl_dep, gimp_ui_dep])
