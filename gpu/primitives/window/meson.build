parts = ['window-floats-cpu.c', 'window-integers-cpu.c', 'window.c', 'window.cu']
