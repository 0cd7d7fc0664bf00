parts = [
  'closing-cpu.c',
  'closing.c',
  'closing.cu',
  'fills.c',
  'page.c',
  'paper-cpu.c',
  'paper.c',
  'paper.cu',
]
