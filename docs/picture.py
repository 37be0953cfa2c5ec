"""Draw upgrade.svg from what the real commands print on a terminal.

usage: picture.py VENV

VENV has pydantic 2 and pydantic-settings. What Python prints above its error message is drawn as "…".
"""

import contextlib
import io
import os
import re
import subprocess
import sys
import tempfile
import termios
from pathlib import Path

from rich.console import Console
from rich.text import Text

COLUMNS = 80
RUN = "epl run -- python app.py"
# Both projects were written for pydantic 1.
FILES = {
    "shop/app.py": """\
from pydantic import BaseModel, Field
from pydantic import BaseSettings

class Settings(BaseSettings):
    currency: str = "EUR"

class Product(BaseModel):
    sku: str = Field(regex="^[A-Z]+$")

print(Product(sku="TEA").json(indent=2))
""",
    "billing/models.py": """\
from pydantic import BaseModel

class Invoice(BaseModel):
    total: int
""",
    "billing/app.py": """\
from models import Invoice
print(Invoice(total=3).json(indent=4))
""",
    "billing/worker.py": """\
from pydantic import BaseSettings, Field
class Worker(BaseSettings):
    queue: str = Field(regex="^[a-z]+$")
""",
}
# The upgrade of shop, as it is made by hand: the old text and the new.
MENDS = (
    ("from pydantic import BaseSettings", "from pydantic_settings import BaseSettings"),
    ("regex=", "pattern="),
    (".json(", ".model_dump_json("),
)
# A spinner ends by going up to its own line, and erasing that.
ERASED_LINE = r"[^\n]*\n[^\n]*\x1b\[1A\x1b\[2K"
UP_TO_THE_ERROR = r"\A(?:.*\n)*Traceback .*\n(?:  .*\n)+"
# rich's own template loads a font from the web.
SVG = """<svg viewBox="0 0 {width} {height}" width="620" xml:space="preserve" xmlns="http://www.w3.org/2000/svg">
<style>.{unique_id}-matrix {{ font-family: Menlo, Consolas, monospace; font-size: {char_height}px; }} {styles}</style>
<defs>{lines}</defs>{chrome}
<g transform="translate({terminal_x}, {terminal_y})">{backgrounds}<g class="{unique_id}-matrix">{matrix}</g></g>
</svg>
"""


class User:
    """Someone with a home folder of their own, whose `python` has pydantic 2."""

    def __init__(self, home: Path, venv: Path) -> None:
        self.home = home
        path = f"{venv}/bin:{Path(sys.executable).parent}:{os.defpath}"
        self.env = {"HOME": str(home), "PATH": path, "TERM": "xterm"}

    def type(self, project: str, line: str, expected_status: int) -> str:
        """Return what is left on the terminal."""
        master, slave = os.openpty()
        termios.tcsetwinsize(slave, (24, COLUMNS))
        job = subprocess.Popen(line, shell=True, cwd=self.home / project, env=self.env, stdout=slave, stderr=slave)
        os.close(slave)
        output = b""
        with contextlib.suppress(OSError):  # the end of a pty is EIO
            while chunk := os.read(master, 65536):
                output += chunk
        os.close(master)
        assert job.wait() == expected_status, output.decode()
        return without_spinners(output.decode())


def without_spinners(output: str) -> str:
    output = re.sub(ERASED_LINE, "", output)
    return "\n".join(line.rpartition("\x1b[2K")[2] for line in output.split("\r\n"))


def upgrade_by_hand(user: User) -> None:
    app = user.home / "shop/app.py"
    for old, new in MENDS:
        user.type("shop", RUN, expected_status=1)
        app.write_text(app.read_text().replace(old, new))
    user.type("shop", RUN, expected_status=0)


def draw_step(screen: Console, user: User, line: str, expected_status: int) -> None:
    output = user.type("billing", line, expected_status)
    output = re.sub(UP_TO_THE_ERROR, "…\n", output)
    assert str(user.home) not in output, output
    screen.print(Text.assemble(("billing $ ", "bold cyan"), (line, "bold")))
    screen.print(Text.from_ansi(output.rstrip("\n")))


def main() -> None:
    screen = Console(record=True, width=COLUMNS, file=io.StringIO())
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        user = User(Path(folder).resolve(), Path(sys.argv[1]).absolute())
        for name, source in FILES.items():
            (user.home / name).parent.mkdir(exist_ok=True)
            (user.home / name).write_text(source)
        upgrade_by_hand(user)
        draw_step(screen, user, RUN, expected_status=1)
        draw_step(screen, user, "epl apply --all --yes", expected_status=0)
    screen.save_svg(str(Path(__file__).with_name("upgrade.svg")), title="", code_format=SVG, unique_id="epl")


if __name__ == "__main__":
    main()
