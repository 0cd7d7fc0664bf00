parts = ['guided.c']
