# Sets help_pages: the manual as web pages, which plugin/help.c finds beside the plug-in.
cmark_gfm = find_program('cmark-gfm', native: true, required: false)
if not cmark_gfm.found()
  help_pages = []
  summary('Help', 'none: it needs cmark-gfm', section: 'Plug-in')
  subdir_done()
endif

help_pages = custom_target(
  output: 'en',
  depfile: 'en.d',
  command: [find_program('make-pages.py'), cmark_gfm, '@SOURCE_ROOT@', '@OUTPUT@', '@DEPFILE@',
            filter_names],
  install: true,
  install_dir: plug_in_dir / 'help')
