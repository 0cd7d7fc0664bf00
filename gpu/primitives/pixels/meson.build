parts = [
  'map-cpu.c',
  'map.c',
  'map.cu',
  'mix-cpu.c',
  'mix.c',
  'mix.cu',
  'patch.c',
  'rows-cpu.c',
  'shape.c',
]
