"""fish, whose syntax is not POSIX: reading its lines, and writing commands for it."""
