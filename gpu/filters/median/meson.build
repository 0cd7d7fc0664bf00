parts = [
  'median-cpu.c',
  'median-small-cpu.c',
  'median-tally-cpu.c',
  'median-walk-cpu.c',
  'median.c',
  'median.cu',
]
