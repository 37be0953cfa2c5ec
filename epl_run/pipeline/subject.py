"""The command that is observed, and the project that it runs in."""

from epl_run import config, redact
from epl_run.project import Project
from epl_run.toolchains.invocation import Invocation


class Subject:
    """The project, its settings and the masked command.

    Make it before the command starts: a build may write a Makefile, say, and so change where the project seems to be.
    """

    def __init__(self, argv: tuple[str, ...], cwd: str) -> None:
        self.cwd = cwd
        self.project = Project.around(cwd)
        self.config = config.load(self.project)
        self.is_ignored = self.project.is_among(self.config.ignore_projects)
        self.command = redact.mask_words(argv)
        self._argv = argv
        self.invocation = Invocation(self.command)

    def secrets(self) -> list[str]:
        """Return those that the command was given, and that its output may repeat."""
        from epl_run.redact import secret_files  # a passing run does without it

        secrets = redact.secrets_among(self._argv)
        for folder in {self.cwd, self.project.root}:
            secrets += secret_files.secrets_in_env_files(folder)
        return secrets
