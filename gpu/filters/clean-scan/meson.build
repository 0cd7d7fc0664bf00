parts = [
  'clean-scan-cpu.c',
  'clean-scan.c',
  'clean-scan.cu',
  'closing-cpu.c',
  'closing.c',
  'closing.cu',
]
