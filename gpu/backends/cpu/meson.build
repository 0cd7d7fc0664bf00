parts = ['cpu-backend.c', 'cpu-threads.c']
