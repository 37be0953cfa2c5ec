"""Callers that a real commit left behind, to measure the fixes that epl reads from git history."""
