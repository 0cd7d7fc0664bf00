parts = ['run-pool.c', 'run.c', 'settings.c', 'step.c', 'tiler.c']
