parts = ['bilateral-cpu.c', 'bilateral.c', 'bilateral.cu']
