parts = ['exit-guard.c', 'run-pool.c', 'run.c', 'settings.c', 'step.c', 'survey.c', 'tiler.c']
