parts = ['cuda-backend.c', 'cuda-card.c', 'cuda-context.c', 'cuda-cures.c', 'cuda-driver.c']
