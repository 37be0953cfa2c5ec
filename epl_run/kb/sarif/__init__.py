"""Read a report in SARIF 2.1.0, the format that most scanners and review tools can write."""
