parts = ['clean-scan-cpu.c', 'clean-scan.c', 'clean-scan.cu']
