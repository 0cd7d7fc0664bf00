parts = [
  'adaptive-threshold-cpu.c',
  'adaptive-threshold.c',
  'adaptive-threshold.cu',
  'document-cpu.c',
  'document-survey.c',
  'document.c',
  'document.cu',
]
