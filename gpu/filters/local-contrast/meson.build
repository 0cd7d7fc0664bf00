parts = ['local-contrast-cpu.c', 'local-contrast.c', 'local-contrast.cu']
