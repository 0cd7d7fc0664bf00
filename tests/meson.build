subdir('oracle')
subdir('engine')
