parts = [
  'bilateral-cpu.c',
  'bilateral-fast-cpu.c',
  'bilateral-fast.c',
  'bilateral-fast.cu',
  'bilateral.c',
  'bilateral.cu',
]
