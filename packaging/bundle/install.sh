#!/bin/sh
# Add this folder's linviz to your application menu, and open .linviz files with it. `install.sh --remove` undoes that.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
share=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$share/applications/linviz.desktop
mime=$share/mime/packages/linviz.xml
icon=$share/icons/hicolor/scalable/apps/linviz.svg

case "${1-}" in
"")
    mkdir -p "${entry%/*}" "${mime%/*}" "${icon%/*}"
    cp "$here/linviz.xml" "$mime"
    cp "$here/linviz.svg" "$icon"
    # A desktop entry unescapes a quoted argument twice.
    program=$(printf '%s' "$here/linviz" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    { grep -v '^Exec=' "$here/linviz.desktop"; printf 'Exec="%s" %%f\n' "$program"; } >"$entry"
    echo "linviz is in your application menu. If you move this folder, run this again."
    ;;
--remove)
    rm -f "$entry" "$mime" "$icon"
    echo "linviz is out of your application menu."
    ;;
*)
    echo "usage: $0 [--remove]" >&2
    exit 2
    ;;
esac

if command -v update-mime-database >/dev/null && [ -d "${mime%/*}" ]; then update-mime-database "$share/mime"; fi
if command -v update-desktop-database >/dev/null && [ -d "${entry%/*}" ]; then update-desktop-database "${entry%/*}"; fi
