subdir('oracle')
subdir('engine')
subdir('bench')
subdir('driver')
