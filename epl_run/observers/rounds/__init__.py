"""Hand each round of a command that keeps running to the pipeline, as an observation."""
