parts = ['map-cpu.c', 'map.c', 'map.cu', 'rows-cpu.c', 'shape.c']
