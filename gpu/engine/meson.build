parts = [
  'blend.c',
  'chain.c',
  'choice.c',
  'dispatch.c',
  'job.c',
  'preview.c',
  'resident.c',
  'screen-cpu.c',
  'screen.c',
  'screen.cu',
]
