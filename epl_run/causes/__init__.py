"""What has changed since a command last passed, and which of that made it fail.

`keeping` copies a project after a pass. `inquiry` compares that with a failure: `file_suspects` weighs the hunks,
`arrivals` finds their commits, and `surroundings` looks outside the files. `proving` runs subsets of the hunks.
"""
