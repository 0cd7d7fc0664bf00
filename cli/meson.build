# Unless gimp_version is 'none', sets command. It links no libgimp: it starts whichever GIMP it finds.
if gimp_version == 'none'
  subdir_done()
endif

gimp_numbers = gimp_dep.version().split('.')

command = executable('gpu-filters',
  'apply.c',
  'deliver.c',
  'doctor-gimp.c',
  'doctor-gpu.c',
  'doctor.c',
  'formats.c',
  'gimp.c',
  'list.c',
  'main.c',
  'messages.c',
  'output.c',
  'request.c',
  'script.c',
  'session.c',
  'task.c',
  'tiff.c',
  'values.c',
  import('gnome').compile_resources('scripts', 'scripts.gresource.xml'),
  c_args: ['-DGPUF_GIMP_API="@0@"'.format(gimp_version),
           '-DGPUF_GIMP_SERIES="@0@.@1@"'.format(gimp_numbers[0], gimp_numbers[1]),
           '-DGPUF_LOCALE_FOLDER="@0@"'.format(get_option('prefix') / plug_in_dir / 'locale')],
  dependencies: gpuf_dep,
  install: true)

install_man('gpu-filters.1')
