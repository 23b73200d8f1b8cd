"""Pictures. A scene says what goes where, in pixels; a painter puts it on a page."""
