@echo off
rem Open .linviz files with the linviz in this folder, for the current user.
reg add "HKCU\Software\Classes\.linviz" /ve /d "linviz.experiment" /f
reg add "HKCU\Software\Classes\linviz.experiment" /ve /d "linviz experiment" /f
reg add "HKCU\Software\Classes\linviz.experiment\shell\open\command" /ve /d "\"%~dp0linviz.exe\" \"%%1\"" /f
