parts = ['scan.c', 'scan.cu', 'slide.c', 'strip.c']
