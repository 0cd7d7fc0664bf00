# The catalogues go beside the plug-in, where it looks for them whatever GIMP's folder is.
if gimp_version != 'none' and find_program('msgfmt', required: false).found()
  catalogues = import('i18n').gettext(meson.project_name(), install_dir: plug_in_dir / 'locale')[0]
else
  catalogues = []
  summary('Translations', 'none: they need the plug-in and gettext', section: 'Plug-in')
endif
