parts = ['line-art-cpu.c', 'line-art.c', 'line-art.cu']
