parts = ['dehaze-cpu.c', 'dehaze-survey.c', 'dehaze.c', 'dehaze.cu']
