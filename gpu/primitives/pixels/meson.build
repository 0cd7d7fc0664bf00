parts = ['map-cpu.c', 'map.c', 'map.cu', 'patch.c', 'rows-cpu.c', 'shape.c']
