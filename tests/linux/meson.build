# For tools/test-flatpak, which copies it and the stand-in into one folder.
if host_machine.system() == 'linux' and is_variable('stand_in')
  shared_module('sleeping-driver', 'sleeping-driver.c',
    name_prefix: '',
    link_with: stand_in,
    dependencies: gpuf_libs,
    include_directories: root_include,
    build_rpath: '$ORIGIN',
    override_options: ['b_sanitize=none'],
    build_by_default: false)
endif
