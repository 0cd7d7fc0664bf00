common_dep = declare_dependency(
  link_with: static_library('gpuf-common',
    'free-memory.c',
    'preset-file.c',
    'presets.c',
    'refuse.c',
    'spelling.c',
    'values.c',
    'words.c',
    dependencies: gpuf_dep,
    gnu_symbol_visibility: 'hidden',
    pic: true),
  dependencies: gpuf_dep)
