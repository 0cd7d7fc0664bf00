parts = ['sharpen-cpu.c', 'sharpen-survey.c', 'sharpen.c', 'sharpen.cu']
