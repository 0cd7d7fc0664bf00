# Every filter: the name of its folders, here and in tests/filters/.
filter_names = [
  'bilateral',
  'box-blur',
  'sobel',
  'canny',
  'integral-image',
  'local-statistics',
  'adaptive-threshold',
  'gaussian-blur',
  'unsharp-mask',
  'surface-blur',
  'guided',
  'median',
  'denoise',
  'clean-scan',
  'denoise-photo',
  'sharpen',
  'local-contrast',
  'dehaze',
  'lens-blur',
  'refine-mask',
  'line-art',
]

each_filter = []
foreach name : filter_names
  each_filter += 'X (@0@)'.format(name.underscorify())
endforeach
configure_file(output: 'names.h', configuration: {'GPUF_EACH_FILTER(X)': ' '.join(each_filter)})
