gpuf_dep = declare_dependency(include_directories: root_include, dependencies: dependency('gio-2.0'))
