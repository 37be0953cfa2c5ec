"""Cycles to fixes.

`failing` keeps a snapshot of each failed run. At the pass, `passing` makes a `Timeline` of them, `attribution`
draws a `Lesson` from it for each bug, `closing` puts those in the store, and `review` sums the cycle up.
"""
