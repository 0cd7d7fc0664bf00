parts = [
  'canny-cpu.c',
  'canny.c',
  'canny.cu',
  'hysteresis-cpu.c',
  'hysteresis.c',
  'hysteresis.cu',
]
