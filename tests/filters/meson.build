# Each filter has an oracle.c, and may have a cases.c that defines add_NAME_tests().
filter_oracles = files('bilateral/oracle-fast.c')
filter_cases = []
each_with_cases = []

foreach name : filter_names
  filter_oracles += files(name / 'oracle.c')
  if import('fs').exists(name / 'cases.c')
    filter_cases += files(name / 'cases.c')
    each_with_cases += 'X (@0@)'.format(name.underscorify())
  endif
endforeach

configure_file(output: 'with-cases.h', configuration: {'EACH_FILTER_WITH_CASES(X)': ' '.join(each_with_cases)})
