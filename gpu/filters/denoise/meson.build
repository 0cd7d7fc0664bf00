parts = ['denoise-cpu.c', 'denoise.c', 'denoise.cu']
