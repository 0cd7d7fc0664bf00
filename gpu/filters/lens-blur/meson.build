parts = ['lens-blur-cpu.c', 'lens-blur.c', 'lens-blur.cu']
