parts = ['convolution-cpu.c', 'convolution.cu', 'network.c']
