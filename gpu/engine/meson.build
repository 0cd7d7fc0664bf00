parts = [
  'chain.c',
  'choice.c',
  'job.c',
  'preview.c',
  'resident.c',
  'screen-cpu.c',
  'screen.c',
  'screen.cu',
]
