parts = ['unsharp-mask.c']
