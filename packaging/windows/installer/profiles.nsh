; The user's folders for GIMP 3.0, 3.2 and so on.

; Calls the function VISITOR for each, with $GimpProfile set. It may change only $R0 to $R9.
!macro ForEachProfile UN VISITOR
  GetFunctionAddress $9 ${VISITOR}
  Call ${UN}VisitProfiles
!macroend

!macro ProfileFunctions UN
  ; Those in the folder $8.
  Function ${UN}VisitProfilesIn
    FindFirst $0 $1 "$8\3.*"
    ${DoWhile} $1 != ""
      StrCpy $GimpProfile "$8\$1"
      ${IfThen} ${FileExists} "$GimpProfile\*.*" ${|} Call $9 ${|}
      FindNext $0 $1
    ${Loop}
    FindClose $0
  FunctionEnd

  Function ${UN}VisitProfiles
    StrCpy $8 "$APPDATA\GIMP"
    Call ${UN}VisitProfilesIn

    ; What the Microsoft Store's GIMP 3.0 writes there is diverted to its package's folder.
    FindFirst $2 $3 "$LOCALAPPDATA\Packages\GIMP.*"
    ${DoWhile} $3 != ""
      StrCpy $8 "$LOCALAPPDATA\Packages\$3\LocalCache\Roaming\GIMP"
      Call ${UN}VisitProfilesIn
      FindNext $2 $3
    ${Loop}
    FindClose $2
  FunctionEnd
!macroend

!insertmacro ProfileFunctions ""
!insertmacro ProfileFunctions un.

; GIMP brings an older version's settings along only if it makes the folder itself, so one that has
; never run is started once. It is installed in the folder $4.
Function MakeProfileOf
  FindFirst $5 $6 "$4\bin\gimp-console-3.*.exe"
  ${DoWhile} $6 != ""
    StrCpy $7 $6 -4 13 ; between "gimp-console-" and ".exe"
    ${If} $7 != ""
    ${AndIfNot} ${FileExists} "$APPDATA\GIMP\$7\*.*"
      DetailPrint "$(StartingGimp)"
      nsExec::Exec /TIMEOUT=300000 '"$4\bin\$6" --new-instance --no-data --no-fonts --quit'
      Pop $7
    ${EndIf}
    FindNext $5 $6
  ${Loop}
  FindClose $5
FunctionEnd

; GIMP's installer leaves the key GIMP-3_is1, or for a version in development GIMP-3.1_is1.
!macro MakeProfilesOfKeys ROOT
  StrCpy $0 0
  ${Do}
    EnumRegKey $1 ${ROOT} "${UNINSTALL_KEYS}" $0
    ${IfThen} $1 == "" ${|} ${Break} ${|}
    StrCpy $2 $1 6
    ReadRegStr $4 ${ROOT} "${UNINSTALL_KEYS}\$1" InstallLocation
    ${If} $2 == "GIMP-3"
    ${AndIf} $4 != ""
      Call MakeProfileOf
    ${EndIf}
    IntOp $0 $0 + 1
  ${Loop}
!macroend

Function MakeMissingProfiles
  !insertmacro MakeProfilesOfKeys HKCU64
  !insertmacro MakeProfilesOfKeys HKLM64
FunctionEnd
