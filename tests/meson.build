subdir('oracle')
subdir('engine')
subdir('bench')
