parts = ['gaussian-blur.c']
