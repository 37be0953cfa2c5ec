"""epl, the Error Pattern Learner. Its interface is the command line; no module here is public."""

__version__ = "0.2.0"
