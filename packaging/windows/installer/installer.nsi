; For one user, so it needs no administrator. packaging/windows/build defines VERSION, PAYLOAD and
; OUTPUT. It is a 64-bit program, like all that it installs.

Target amd64-unicode
Name "GPU Filters"
OutFile "${OUTPUT}"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
SetCompressorDictSize 64 ; enough to see that three files hold the same kernels
BrandingText "GPU Filters ${VERSION}"

!include LogicLib.nsh
!include MUI2.nsh

!define HOME "$LOCALAPPDATA\Programs\GPU Filters"
!define GEGL "$LOCALAPPDATA\gegl-0.4"
!define MODULE "${GEGL}\plug-ins\gpu-filters.dll"
!define MODULE_DATA "$LOCALAPPDATA\gpu-filters"
!define SHORTCUT "$SMPROGRAMS\GPU Filters.lnk"
!define UNINSTALL_KEYS "Software\Microsoft\Windows\CurrentVersion\Uninstall"
!define KEY "${UNINSTALL_KEYS}\gpu-filters"

; Exit statuses, beside 0 and NSIS's own 1 and 2.
!define EXIT_NO_GIMP 3
!define EXIT_IN_USE 4

Var GimpProfile ; the one that a visitor is called for
Var Served      ; how many got the plug-in
Var InUse

!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!define MUI_FINISHPAGE_TEXT "$(Finished)"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES

!include messages.nsh
!include profiles.nsh
!include user-path.nsh

; A running program or a loaded DLL cannot be opened for writing.
!macro NoteIfInUse FILE
  ${If} ${FileExists} "${FILE}"
    ClearErrors
    FileOpen $R0 "${FILE}" a
    ${If} ${Errors}
      StrCpy $InUse yes
    ${Else}
      FileClose $R0
    ${EndIf}
  ${EndIf}
!macroend

; What both the installer and the uninstaller do. UN is the prefix of the latter's functions.
!macro RemovalFunctions UN
  Function ${UN}CheckProfile
    !insertmacro NoteIfInUse "$GimpProfile\plug-ins\gpu-filters\gpu-filters.exe"
  FunctionEnd

  Function ${UN}WaitUntilUnused
    ${Do}
      StrCpy $InUse ""
      !insertmacro NoteIfInUse "${MODULE}"
      !insertmacro NoteIfInUse "$INSTDIR\bin\gpu-filters.exe"
      !insertmacro ForEachProfile "${UN}" ${UN}CheckProfile
      ${IfThen} $InUse == "" ${|} ${Break} ${|}
      ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(InUse)" /SD IDCANCEL IDRETRY`
        SetErrorLevel ${EXIT_IN_USE}
        Abort "$(InUse)"
      ${EndIf}
    ${Loop}
  FunctionEnd

  Function ${UN}RemoveFiles
    SetOutPath "$LOCALAPPDATA"
    Delete "${MODULE}"
    RMDir /r "${MODULE_DATA}"
    RMDir /r "$INSTDIR"
  FunctionEnd
!macroend

!insertmacro RemovalFunctions ""
!insertmacro RemovalFunctions un.

; Neither /D nor a moved uninstaller can point the deletions at another folder.
Function .onInit
  StrCpy $INSTDIR "${HOME}"
FunctionEnd

Function un.onInit
  StrCpy $INSTDIR "${HOME}"
FunctionEnd

!macro CopyInto FROM FOLDER
  ClearErrors
  CreateDirectory "${FOLDER}"
  CopyFiles /SILENT "${FROM}" "${FOLDER}"
  ${IfThen} ${Errors} ${|} Abort "$(^ErrorCreating)${FOLDER}" ${|}
!macroend

Function ServeProfile
  RMDir /r "$GimpProfile\plug-ins\gpu-filters"
  !insertmacro CopyInto "$INSTDIR\plug-ins\gpu-filters" "$GimpProfile\plug-ins"
  IntOp $Served $Served + 1
FunctionEnd

; First, so that even an installation that fails half-way can be removed.
Function Register
  WriteUninstaller "$INSTDIR\uninstall.exe"
  WriteRegStr HKCU "${KEY}" DisplayName "GPU Filters for GIMP"
  WriteRegStr HKCU "${KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${KEY}" Publisher "The GPU Filters project"
  WriteRegStr HKCU "${KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${KEY}" NoModify 1
  WriteRegDWORD HKCU "${KEY}" NoRepair 1
FunctionEnd

Section
  Call WaitUntilUnused
  Call RemoveFiles
  Call MakeMissingProfiles

  SetOutPath "$INSTDIR"
  Call Register
  File /r "${PAYLOAD}/*"

  StrCpy $Served 0
  !insertmacro ForEachProfile "" ServeProfile
  !insertmacro CopyInto "$INSTDIR\operations\gpu-filters.dll" "${GEGL}\plug-ins"
  !insertmacro CopyInto "$INSTDIR\plug-ins\gpu-filters\locale" "${MODULE_DATA}"
  CreateShortcut "${SHORTCUT}" "$INSTDIR\plug-ins\gpu-filters\help\en\index.html"
  !insertmacro AddToUserPath "$INSTDIR\bin"

  ${If} $Served = 0
    MessageBox MB_OK|MB_ICONEXCLAMATION "$(NoGimp)" /SD IDOK
    SetErrorLevel ${EXIT_NO_GIMP}
  ${EndIf}
SectionEnd

; Also what the plug-in and the command have written there, and what GIMP keeps for the plug-in.
Function un.CleanProfile
  RMDir /r "$GimpProfile\plug-ins\gpu-filters"
  Delete "$GimpProfile\gpu-filtersrc"
  Delete "$GimpProfile\pluginrc-gpu-filters"
  Delete "$GimpProfile\plug-in-settings\*plug-in-gpu-*"
  Delete "$GimpProfile\plug-in-settings\*gpu-filters*"
  Delete "$GimpProfile\filters\*gpu-filters*"
FunctionEnd

Section Uninstall
  Call un.WaitUntilUnused
  !insertmacro ForEachProfile un. un.CleanProfile
  !insertmacro RemoveFromUserPath "$INSTDIR\bin"
  Delete "${SHORTCUT}"
  Call un.RemoveFiles

  ; These go only if they are empty.
  RMDir "${GEGL}\plug-ins"
  RMDir "${GEGL}"
  RMDir "$LOCALAPPDATA\Programs"
  DeleteRegKey HKCU "${KEY}"
SectionEnd
