"""A benchmark of learning: real bug-fix commits among unrelated edits. README.md gives the method."""
