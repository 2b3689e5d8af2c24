#!/bin/sh
# Runs the binary on a test's own X server. Beside the link to this script are the binary, and the display's name.
unset WAYLAND_DISPLAY
DISPLAY=$(cat "$0.display") exec "$0.real" "$@"
