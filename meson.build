project('gpu-filters', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=release'])

cc = meson.get_compiler('c')

add_project_arguments(
  '-DGETTEXT_PACKAGE="gpu-filters"',
  '-DGPUF_VERSION="@0@"'.format(meson.project_version()),
  '-DG_LOG_DOMAIN="gpu-filters"',
  language: 'c')

root_include = include_directories('.')

is_windows = host_machine.system() == 'windows'
translations_source = files('common/translations.c')

subdir('gpu')
subdir('common')
subdir('ui')
subdir('plugin')
subdir('cli')
subdir('po')
subdir('tests')
subdir('tests/cli')
