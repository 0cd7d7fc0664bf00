parts = [
  'guided-blend-cpu.c',
  'guided-blend.cu',
  'guided-fit-cpu.c',
  'guided-fit.cu',
  'guided-merge-cpu.c',
  'guided-merge.c',
  'guided-merge.cu',
  'guided.c',
  'transpose-cpu.c',
]
