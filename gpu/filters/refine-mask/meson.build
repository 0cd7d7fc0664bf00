parts = ['refine-mask-cpu.c', 'refine-mask.c', 'refine-mask.cu']
