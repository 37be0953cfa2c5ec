"""Whether a script opens a shell for the person. The hook's runs ask first, so this imports nothing of weight."""

import os

MAX_BYTES = 64_000
_SHELLS = ("bash", "zsh", "sh", "dash", "fish")
_FLAGS_WITH_FILES = ("--rcfile", "--init-file")
_PROMPT_FLAGS = ("-i", "-l", "-il", "-li", "-f", "--login", "--norc", "--noprofile")


def opens_a_shell(argv: list[str]) -> bool:
    """Return whether the command is a script with a line such as `exec bash -l` or `"$SHELL"`."""
    operands = [word for word in argv[1:] if not word.startswith("-")]
    is_given_a_script = os.path.basename(argv[0]) in _SHELLS and bool(operands)
    text = _start_of(operands[0] if is_given_a_script else argv[0])
    is_shell_script = is_given_a_script or text.partition("\n")[0].endswith("sh")
    return is_shell_script and any(_is_a_prompt(command.split()) for command in text.replace(";", "\n").splitlines())


def _start_of(path: str) -> str:
    if not os.path.isfile(path):  # reading a pipe would take the script away
        return ""
    try:
        with open(path, errors="replace") as file:
            return file.read(MAX_BYTES)
    except OSError:
        return ""


def _is_a_prompt(words: list[str]) -> bool:
    while words and (words[0] in ("exec", "env", "then", "else") or "=" in words[0]):
        words.pop(0)
    if not words or words[0].startswith("#"):
        return False
    program, *arguments = words
    program = program.strip('"')
    if os.path.basename(program) not in _SHELLS and not program.startswith(("$SHELL", "${SHELL")):
        return False
    has_startup_file = any(word in _FLAGS_WITH_FILES for word in arguments)
    return has_startup_file or all(word in _PROMPT_FLAGS for word in arguments)
