"""A benchmark of `epl why`: one fault among harmless edits in real projects. README.md gives the method."""
