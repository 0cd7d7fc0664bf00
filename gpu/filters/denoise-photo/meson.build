parts = ['denoise-photo-cpu.c', 'denoise-photo.c', 'denoise-photo.cu', 'denoise-photo.weights']
