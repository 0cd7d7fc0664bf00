parts = ['box-blur-cpu.c', 'box-blur.c', 'box-blur.cu', 'running.c', 'running.cu']
