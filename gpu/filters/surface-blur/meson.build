parts = [
  'surface-blur-cpu.c',
  'surface-blur-histogram-cpu.c',
  'surface-blur-sweep-cpu.c',
  'surface-blur.c',
  'surface-blur.cu',
]
