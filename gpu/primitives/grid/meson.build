parts = ['grid.c']
