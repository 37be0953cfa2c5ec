"""vite's server. It logs no request that worked, so only a later build shows that an error is mended."""

from epl_run.rounds.watcher import Watcher

WATCHER = Watcher(
    "vite",
    sign=r"\bVITE v\S+ +ready in",
    begins=r"\[vite\] .*(?:page reload|hmr update|restarting server)",
    errs_only_on_requests=True,
)
