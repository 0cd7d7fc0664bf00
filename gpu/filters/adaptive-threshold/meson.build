parts = ['adaptive-threshold-cpu.c', 'adaptive-threshold.c', 'adaptive-threshold.cu']
