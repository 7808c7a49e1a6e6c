"""The open document, background jobs and playback. Qt, but no widgets."""
