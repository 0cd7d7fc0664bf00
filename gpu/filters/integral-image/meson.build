parts = ['integral-image-cpu.c', 'integral-image.c', 'integral-image.cu', 'npy-table.c']
