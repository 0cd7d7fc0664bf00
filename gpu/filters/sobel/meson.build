parts = ['sobel-cpu.c', 'sobel.c', 'sobel.cu']
