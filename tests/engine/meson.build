test_engine = executable('test-engine',
  'content.c',
  'harness.c',
  'layer.c',
  'main.c',
  'run.c',
  'test-blurs.c',
  'test-clean-scan.c',
  'test-denoise.c',
  'test-descriptors.c',
  'test-errors.c',
  'test-files.c',
  'test-geometry.c',
  'test-huge.c',
  'test-jobs.c',
  'test-median.c',
  'test-oracle.c',
  'test-preview.c',
  'test-random.c',
  'test-surface-blur.c',
  'test-values.c',
  dependencies: oracle_settings_dep)

foreach part : ['host', 'cpu', 'gpu']
  test(part, test_engine, args: ['--tap', '-p', '/' + part],
    protocol: 'tap', suite: 'engine', timeout: 600)
endforeach

# The test cpu has the widest level that this machine runs.
foreach level : ['baseline', 'avx2']
  test('cpu-' + level, test_engine, args: ['--tap', '-p', '/cpu/random'],
    env: {'GPU_FILTERS_CPU': level},
    protocol: 'tap', suite: 'engine', timeout: 600)
endforeach

# Leave these out with --no-suite large.
foreach part : ['cpu', 'gpu']
  test('large-' + part, test_engine, args: ['--tap', '-p', '/large/' + part],
    protocol: 'tap', suite: ['engine', 'large'], timeout: 3600)
endforeach
