# Sets command, unless this is a build without GIMP on a system without the codecs. It links no
# libgimp: for a format that only GIMP knows, it starts whichever one it finds.
command_deps = [common_dep]
foreach name : ['libjpeg', 'libpng', 'libtiff-4', 'libwebp', 'libwebpmux', 'lcms2', 'stb']
  codec = dependency(name, include_type: 'system', required: gimp_version != 'none')
  if not codec.found()
    subdir_done()
  endif
  command_deps += codec
endforeach

# Without these two, their formats are left to GIMP. libheif is opened at run time.
heif_dep = dependency('libheif', version: '>= 1.13', required: false)
if heif_dep.found()
  command_deps += declare_dependency(
    sources: ['codecs/heif-library.c', 'codecs/heif.c'],
    compile_args: '-DGPUF_HAVE_HEIF',
    dependencies: heif_dep.as_system().partial_dependency(compile_args: true, includes: true))
endif

jxl_dep = dependency('libjxl', version: '>= 0.7', required: false, include_type: 'system')
if jxl_dep.found()
  command_deps += declare_dependency(
    sources: 'codecs/jxl.c',
    compile_args: '-DGPUF_HAVE_JXL',
    dependencies: [jxl_dep, dependency('libjxl_threads', include_type: 'system')])
endif

gimp_numbers = gimp_version == 'none' ? ['3', '0'] : gimp_dep.version().split('.')
# The archive for every Linux has one command beside both plug-ins.
gimp_apis = meson.get_external_property('gimp_apis', gimp_version)
locale_dir = gimp_version == 'none' ? get_option('localedir') : plug_in_dir / 'locale'

# The archive brings the codecs' libraries there. Unlike a RUNPATH, an RPATH serves their needs too.
own_libraries = is_windows ? [] : cc.get_supported_link_arguments(
  '-Wl,--disable-new-dtags,-rpath,$ORIGIN/../lib/gpu-filters')

if is_windows
  command_deps += declare_dependency(
    sources: import('windows').compile_resources('gpu-filters.rc', depend_files: 'gpu-filters.manifest'),
    dependencies: dependency('gio-windows-2.0'))
endif

command = executable('gpu-filters',
  'batch/apply.c',
  'batch/deliver.c',
  'batch/fit.c',
  'batch/gate.c',
  'batch/guide.c',
  'batch/inputs.c',
  'batch/progress.c',
  'batch/route.c',
  'batch/steps.c',
  'batch/task.c',
  'batch/transcode.c',
  'codecs/codec.c',
  'codecs/jpeg-segments.c',
  'codecs/jpeg-trailer.c',
  'codecs/jpeg.c',
  'codecs/layer.c',
  'codecs/png-chunks.c',
  'codecs/png.c',
  'codecs/radiance.c',
  'codecs/tiff-blocks.c',
  'codecs/tiff-read.c',
  'codecs/tiff-tags.c',
  'codecs/tiff-write.c',
  'codecs/webp.c',
  'doctor/doctor-gimp.c',
  'doctor/doctor-gpu.c',
  'doctor/doctor-sandbox.c',
  'doctor/doctor.c',
  'file-names.c',
  'files.c',
  'gimp/child.c',
  'gimp/document.c',
  'gimp/formats.c',
  'gimp/gimp.c',
  'gimp/installed.c',
  'gimp/messages.c',
  'gimp/plain.c',
  'gimp/sandbox.c',
  'gimp/script.c',
  'gimp/server.c',
  'gimp/session.c',
  'list.c',
  'main.c',
  'metadata/jpeg-stream.c',
  'metadata/metadata.c',
  'metadata/previews.c',
  'metadata/sketch.c',
  'metadata/tag-output.c',
  'metadata/tags.c',
  'output.c',
  'picture/buffers.c',
  'picture/encoding.c',
  'picture/levels.c',
  'picture/notes.c',
  'picture/page.c',
  'picture/profile.c',
  'picture/refusals.c',
  'picture/samples.c',
  'preset-options.c',
  'request.c',
  'scratch.c',
  'signals.c',
  'wildcards.c',
  translations_source,
  import('gnome').compile_resources('scripts', 'gimp/scripts.gresource.xml', source_dir: 'gimp'),
  c_args: ['-DGPUF_GIMP_API="@0@"'.format(gimp_apis),
           '-DGPUF_GIMP_SERIES="@0@.@1@"'.format(gimp_numbers[0], gimp_numbers[1]),
           '-DGPUF_LOCALE_FOLDER="@0@"'.format(get_option('prefix') / locale_dir)],
  dependencies: command_deps,
  link_args: own_libraries,
  install: true)

install_man('gpu-filters.1')
