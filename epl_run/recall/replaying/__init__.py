"""The rounds of `epl apply --all`: `planning` gathers what is known for a run, and `judging` reads the next one."""
