if gimp_version == 'none'
  subdir_done()
endif

test('viewport', executable('test-viewport', 'test-viewport.c', dependencies: ui_dep),
  args: ['--tap'], protocol: 'tap', suite: 'ui')
