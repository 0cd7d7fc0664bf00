parts = [
  'gaussian-cpu.c',
  'gaussian.c',
  'gaussian.cu',
  'pyramid-cpu.c',
  'pyramid.c',
  'pyramid.cu',
]
