parts = ['local-statistics-cpu.c', 'local-statistics.c', 'local-statistics.cu']
