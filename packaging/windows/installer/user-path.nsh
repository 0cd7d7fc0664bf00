; The user's Path. NSIS's own strings would cut it at 1,024 characters, so it stays in a buffer, with
; a semicolon before and after it: ";a;b;". An empty one is ";".
;
;   $0 the key   $1 the buffer   $2 the value's type   $3 the entry's place in it, or 0
;   $4 whether it could be read

!include WinCore.nsh
!include WinMessages.nsh

!define KEY_READ_AND_WRITE 0x2001F
!define ERROR_NO_VALUE 2
!define TYPE_EXPANDABLE 2

; In bytes. Windows allows a variable 32,767 characters, and ours comes on top.
!define LONGEST_PATH 65536
!define BUFFER_SIZE 70000

!macro ReadUserPath FOLDER
  System::Call 'advapi32::RegCreateKeyExW(p ${HKEY_CURRENT_USER}, w "Environment", i 0, p 0, i 0, \
                                          i ${KEY_READ_AND_WRITE}, p 0, *p 0 r0, p 0)'
  System::Alloc ${BUFFER_SIZE}
  Pop $1
  System::Call 'kernel32::lstrcpyW(p r1, w ";")'
  IntPtrOp $5 $1 + 2
  System::Call 'advapi32::RegQueryValueExW(p r0, w "Path", p 0, *i 0 r2, p r5, *i ${LONGEST_PATH}) i .r4'
  ${If} $4 = ${ERROR_NO_VALUE}
    StrCpy $2 ${TYPE_EXPANDABLE}
    StrCpy $4 0
  ${EndIf}
  ${If} $4 = 0
    StrCpy $4 yes
    System::Call 'kernel32::lstrlenW(p r5) i .r6'
    ${If} $6 > 0
      System::Call 'kernel32::lstrcatW(p r1, w ";")'
    ${EndIf}
  ${EndIf}

  ; The folder goes by way of a register, since a quote in it would end a literal.
  StrCpy $7 ";${FOLDER};"
  System::Call 'shlwapi::StrStrIW(p r1, w r7) p .r3'
!macroend

!macro WriteUserPath
  System::Call 'kernel32::lstrlenW(p r5) i .r6'
  ${If} $6 = 0
    System::Call 'advapi32::RegDeleteValueW(p r0, w "Path")'
  ${Else}
    ; The last semicolon becomes the end of the string.
    IntOp $6 $6 * 2
    IntPtrOp $8 $1 + $6
    System::Call '*$8(&i2 0)'
    System::Call 'advapi32::RegSetValueExW(p r0, w "Path", i 0, i r2, p r5, i r6)'
  ${EndIf}
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

!macro CloseUserPath
  System::Free $1
  System::Call 'advapi32::RegCloseKey(p r0)'
!macroend

!macro AddToUserPath FOLDER
  !insertmacro ReadUserPath "${FOLDER}"
  ${If} $4 == yes
  ${AndIf} $3 P= 0
    StrCpy $7 "${FOLDER};"
    System::Call 'kernel32::lstrcatW(p r1, w r7)'
    !insertmacro WriteUserPath
  ${EndIf}
  !insertmacro CloseUserPath
!macroend

!macro RemoveFromUserPath FOLDER
  !insertmacro ReadUserPath "${FOLDER}"
  ${If} $4 == yes
  ${AndIf} $3 P<> 0
    ; What follows the entry, from its closing semicolon on, moves down over it.
    StrLen $6 ";${FOLDER}"
    IntOp $6 $6 * 2
    IntPtrOp $8 $3 + $6
    System::Call 'kernel32::lstrlenW(p r8) i .r6'
    IntOp $6 $6 + 1
    IntOp $6 $6 * 2
    System::Call 'kernel32::RtlMoveMemory(p r3, p r8, p r6)'
    !insertmacro WriteUserPath
  ${EndIf}
  !insertmacro CloseUserPath
!macroend
