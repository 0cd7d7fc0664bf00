; The installer's own words, in the languages of po/. The translations are model-written.

!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE German
!insertmacro MUI_LANGUAGE Spanish
!insertmacro MUI_LANGUAGE French
!insertmacro MUI_LANGUAGE SimpChinese

!macro Message NAME ENGLISH GERMAN SPANISH FRENCH CHINESE
  LangString ${NAME} ${LANG_ENGLISH} "${ENGLISH}"
  LangString ${NAME} ${LANG_GERMAN} "${GERMAN}"
  LangString ${NAME} ${LANG_SPANISH} "${SPANISH}"
  LangString ${NAME} ${LANG_FRENCH} "${FRENCH}"
  LangString ${NAME} ${LANG_SIMPCHINESE} "${CHINESE}"
!macroend

!insertmacro Message Welcome \
  "This adds the filters to every GIMP 3 on this computer, for you alone, and the command gpu-filters to your Path.$\n$\nClose GIMP first." \
  "Die Filter werden jedem GIMP 3 auf diesem Computer hinzugefügt, nur für Sie, und der Befehl gpu-filters Ihrem Path.$\n$\nSchließen Sie zuerst GIMP." \
  "Se añadirán los filtros a cada GIMP 3 de este equipo, solo para usted, y la orden gpu-filters a su Path.$\n$\nCierre GIMP antes." \
  "Les filtres seront ajoutés à chaque GIMP 3 de cet ordinateur, pour vous uniquement, et la commande gpu-filters à votre Path.$\n$\nFermez d'abord GIMP." \
  "将为当前用户把滤镜添加到这台电脑上的每个 GIMP 3，并把 gpu-filters 命令加入您的 Path。$\n$\n请先关闭 GIMP。"

!insertmacro Message Finished \
  "Start GIMP, and look under Filters > GPU Filters.$\n$\nThe manual is in the Start menu. If something is missing, run gpu-filters doctor in a new terminal." \
  "Starten Sie GIMP und sehen Sie unter Filter > GPU-Filter nach.$\n$\nDas Handbuch steht im Startmenü. Falls etwas fehlt, führen Sie gpu-filters doctor in einem neuen Terminal aus." \
  "Inicie GIMP y mire en Filtros > Filtros GPU.$\n$\nEl manual está en el menú Inicio. Si falta algo, ejecute gpu-filters doctor en un terminal nuevo." \
  "Lancez GIMP et ouvrez Filtres > Filtres GPU.$\n$\nLe manuel est dans le menu Démarrer. S'il manque quelque chose, lancez gpu-filters doctor dans un nouveau terminal." \
  "启动 GIMP，在 滤镜 > GPU 滤镜 中查看。$\n$\n手册在开始菜单中。如有缺失，请在新的终端中运行 gpu-filters doctor。"

!insertmacro Message InUse \
  "GIMP or the command gpu-filters is running. Close it, and try again." \
  "GIMP oder der Befehl gpu-filters läuft noch. Beenden Sie das Programm und versuchen Sie es erneut." \
  "GIMP o la orden gpu-filters está en ejecución. Ciérrelo y vuelva a intentarlo." \
  "GIMP ou la commande gpu-filters est en cours d'exécution. Fermez le programme et réessayez." \
  "GIMP 或 gpu-filters 命令正在运行。请关闭后重试。"

!insertmacro Message NoGimp \
  "No GIMP 3 was found, so only the command works for now. Install GIMP 3, start it once, and run this installer again." \
  "Es wurde kein GIMP 3 gefunden, daher funktioniert vorerst nur der Befehl. Installieren Sie GIMP 3, starten Sie es einmal und führen Sie diese Installation erneut aus." \
  "No se encontró GIMP 3, así que por ahora solo funciona la orden. Instale GIMP 3, inícielo una vez y vuelva a ejecutar este instalador." \
  "Aucun GIMP 3 n'a été trouvé : seule la commande fonctionne pour l'instant. Installez GIMP 3, lancez-le une fois, puis relancez cette installation." \
  "未找到 GIMP 3，目前只有命令可用。请安装 GIMP 3，启动一次，然后重新运行此安装程序。"

!insertmacro Message StartingGimp \
  "Starting GIMP once, so that it makes its folders. This can take a minute." \
  "GIMP wird einmal gestartet, damit es seine Ordner anlegt. Das kann eine Minute dauern." \
  "Iniciando GIMP una vez para que cree sus carpetas. Puede tardar un minuto." \
  "GIMP est lancé une fois pour créer ses dossiers. Cela peut prendre une minute." \
  "正在启动一次 GIMP 以创建其文件夹，可能需要一分钟。"
