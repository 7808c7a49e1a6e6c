@echo off
rem Open .linviz files with the linviz in this folder, for the current user.
rem The path is expanded late, or cmd would take an ampersand in it for the start of another command.
setlocal DisableDelayedExpansion
set "program=%~dp0linviz-window.exe"
setlocal EnableDelayedExpansion
reg add "HKCU\Software\Classes\.linviz" /ve /d "linviz.experiment" /f
reg add "HKCU\Software\Classes\linviz.experiment" /ve /d "linviz experiment" /f
reg add "HKCU\Software\Classes\linviz.experiment\shell\open\command" /ve /d "\"!program!\" \"%%1\"" /f
