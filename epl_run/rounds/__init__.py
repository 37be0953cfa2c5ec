"""Cut the output of a command that never exits into rounds, and say what each shows. See docs/rounds.md."""
