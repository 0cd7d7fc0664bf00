test_engine = executable('test-engine',
  'content.c',
  'harness.c',
  'layer.c',
  'main.c',
  'run.c',
  'test-descriptors.c',
  'test-errors.c',
  'test-float-windows.c',
  'test-geometry.c',
  'test-huge.c',
  'test-jobs.c',
  'test-letting-go.c',
  'test-mix.c',
  'test-oracle.c',
  'test-preview.c',
  'test-random.c',
  'test-values.c',
  filter_cases,
  dependencies: oracle_settings_dep)

find_leaks = {'LSAN_OPTIONS': 'detect_leaks=1'}

foreach part : ['host', 'cpu', 'gpu']
  test(part, test_engine, args: ['--tap', '-p', '/' + part], env: find_leaks,
    protocol: 'tap', suite: 'engine', timeout: 600)
endforeach

# The test cpu has the widest level that this machine runs.
foreach level : cpu_levels.keys().length() > 1 ? ['baseline', 'avx2'] : []
  test('cpu-' + level, test_engine, args: ['--tap', '-p', '/cpu/random'],
    env: {'GPU_FILTERS_CPU': level},
    protocol: 'tap', suite: ['engine', 'levels'], timeout: 600)
endforeach

# --no-suite large leaves out both.
foreach part : ['cpu', 'gpu']
  foreach weight, suites : {'large': ['large'], 'slow': ['large', 'slow']}
    test(weight + '-' + part, test_engine, args: ['--tap', '-p', '/@0@/@1@'.format(weight, part)],
      protocol: 'tap', suite: ['engine'] + suites, timeout: 3600)
  endforeach
endforeach
