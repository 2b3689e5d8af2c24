; Installs for one user, so it needs no administrator. scripts/package defines VERSION, FILES and OUTPUT.

Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
; A running fescue.exe cannot be replaced, and to skip it would leave the old version under the new number.
AllowSkipFiles off
Name Fescue
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Fescue"

!include LogicLib.nsh
!include MUI2.nsh
!include Win\WinError.nsh
!include WinMessages.nsh
!include WordFunc.nsh

!define CURRENT_USER -2147483647
!define ANY_TYPE_UNEXPANDED 0x1000ffff
!define CLASSES "Software\Classes"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Fescue"
!define UNINSTALLER "$INSTDIR\Uninstall Fescue.exe"
; A shell finds bin\fescue.cmd first, and so waits for the program. An editor that starts it looks only for the .exe.
!define PATH_ENTRIES "$INSTDIR\bin;$INSTDIR"

!define MUI_ICON fescue.ico
!define MUI_UNICON fescue.ico
!define MUI_COMPONENTSPAGE_NODESC
!define MUI_FINISHPAGE_RUN "$INSTDIR\fescue.exe"
!insertmacro MUI_PAGE_COMPONENTS
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro ForEachExtension ACTION
    !insertmacro ${ACTION} glsl
    !insertmacro ${ACTION} frag
    !insertmacro ${ACTION} vert
    !insertmacro ${ACTION} geom
    !insertmacro ${ACTION} tesc
    !insertmacro ${ACTION} tese
    !insertmacro ${ACTION} comp
    !insertmacro ${ACTION} fsh
    !insertmacro ${ACTION} vsh
    !insertmacro ${ACTION} shader
    !insertmacro ${ACTION} gdshader
    !insertmacro ${ACTION} ron
!macroend

; This joins "Open with", and leaves the user's own default alone.
!macro Associate EXTENSION
    WriteRegStr HKCU "${CLASSES}\.${EXTENSION}\OpenWithProgids" Fescue.Shader ""
!macroend

!macro Dissociate EXTENSION
    DeleteRegValue HKCU "${CLASSES}\.${EXTENSION}\OpenWithProgids" Fescue.Shader
!macroend

; Sets $0 to the user's PATH without our entries, and $1 to its old length. One that is too long for an NSIS string
; reads as empty, and to write that back would destroy it, so Windows is asked for the length.
!macro ReadPath
    System::Call 'advapi32::RegGetValueW(p ${CURRENT_USER}, w "Environment", w "Path", i ${ANY_TYPE_UNEXPANDED}, \
        p 0, p 0, *i 0 r1) i .r2'
    ${If} $2 = ${ERROR_FILE_NOT_FOUND}
        StrCpy $1 0
    ${ElseIf} $2 = 0
        IntOp $1 $1 / 2
    ${Else}
        StrCpy $1 ${NSIS_MAX_STRLEN}
    ${EndIf}
    ReadRegStr $0 HKCU Environment Path
    ${WordReplace} ";$0;" ";${PATH_ENTRIES};" ";" "+" $0
    StrCpy $0 $0 -1 1
!macroend

!macro WritePath
    ${If} $0 == ""
        DeleteRegValue HKCU Environment Path
    ${Else}
        WriteRegExpandStr HKCU Environment Path $0
    ${EndIf}
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 STR:Environment /TIMEOUT=2000
!macroend

!macro RefreshFileTypes
    ; SHCNE_ASSOCCHANGED
    System::Call 'shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)'
!macroend

Section Fescue
    SectionIn RO
    SetOutPath $INSTDIR
    File /r "${FILES}/*"
    File fescue.ico
    WriteUninstaller "${UNINSTALLER}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName Fescue
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\fescue.ico"
    WriteRegStr HKCU "${UNINSTALL_KEY}" Publisher "The Fescue developers"
    WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"${UNINSTALLER}"'
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
    ; A shortcut starts in this folder.
    SetOutPath $DOCUMENTS
    CreateShortcut "$SMPROGRAMS\Fescue.lnk" "$INSTDIR\fescue.exe" "" "$INSTDIR\fescue.ico"
SectionEnd

Section "Open shaders and folders from Explorer"
    WriteRegStr HKCU "${CLASSES}\Fescue.Shader" "" Shader
    WriteRegStr HKCU "${CLASSES}\Fescue.Shader\DefaultIcon" "" "$INSTDIR\fescue.ico"
    WriteRegStr HKCU "${CLASSES}\Fescue.Shader\shell\open" FriendlyAppName Fescue
    WriteRegStr HKCU "${CLASSES}\Fescue.Shader\shell\open\command" "" '"$INSTDIR\fescue.exe" "%1"'
    !insertmacro ForEachExtension Associate
    WriteRegStr HKCU "${CLASSES}\Directory\shell\Fescue" "" "Open in Fescue"
    WriteRegStr HKCU "${CLASSES}\Directory\shell\Fescue" Icon "$INSTDIR\fescue.ico"
    WriteRegStr HKCU "${CLASSES}\Directory\shell\Fescue\command" "" '"$INSTDIR\fescue.exe" "%V"'
    !insertmacro RefreshFileTypes
SectionEnd

Section "Add to the PATH"
    !insertmacro ReadPath
    StrLen $2 ";;;${PATH_ENTRIES}"
    IntOp $1 $1 + $2
    ${If} $1 >= ${NSIS_MAX_STRLEN}
        MessageBox MB_OK "Your PATH is too long for this installer to change. Add this to it yourself:$\n${PATH_ENTRIES}" /SD IDOK
        Return
    ${EndIf}
    ${If} $0 == ""
        StrCpy $0 "${PATH_ENTRIES}"
    ${Else}
        StrCpy $0 "$0;${PATH_ENTRIES}"
    ${EndIf}
    !insertmacro WritePath
SectionEnd

; It names each file, so that nothing of the user's goes with them. The state folder stays: it may hold unsaved work.
Section Uninstall
    ClearErrors
    Delete "$INSTDIR\fescue.exe"
    ${If} ${Errors}
        MessageBox MB_OK "Fescue is still running. Close it, and any editor that uses it, and try again." /SD IDOK
        Abort
    ${EndIf}
    Delete "$INSTDIR\fescue.ico"
    Delete "$INSTDIR\LICENSE-APACHE"
    Delete "$INSTDIR\LICENSE-MIT"
    Delete "$INSTDIR\THIRD-PARTY-NOTICES.txt"
    Delete "$INSTDIR\bin\fescue.cmd"
    Delete "${UNINSTALLER}"
    RMDir "$INSTDIR\bin"
    RMDir $INSTDIR
    Delete "$SMPROGRAMS\Fescue.lnk"

    DeleteRegKey HKCU "${UNINSTALL_KEY}"
    DeleteRegKey HKCU "${CLASSES}\Fescue.Shader"
    DeleteRegKey HKCU "${CLASSES}\Directory\shell\Fescue"
    !insertmacro ForEachExtension Dissociate
    !insertmacro RefreshFileTypes

    !insertmacro ReadPath
    IntOp $1 $1 + 2
    ${If} $1 < ${NSIS_MAX_STRLEN}
        !insertmacro WritePath
    ${EndIf}
SectionEnd
