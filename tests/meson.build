subdir('oracle')
