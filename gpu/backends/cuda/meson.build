parts = ['cuda-backend.c', 'cuda-driver.c']
