# epl for zsh. `epl init zsh --install` adds it to your shell.
# Nothing here starts a process, except where a comment says so.
#
# Just before a line runs, the names of its commands that are to be wrapped are pointed at a launcher in zsh's table of
# commands. Where that table would not hold, they become functions. Before the next prompt it is all undone.

if [[ -o interactive ]]; then

# tools/hook_lists.py writes these three lines.
__epl_git_wrapped='cherry-pick commit merge pull push rebase'
__epl_usual='./* Rscript bandit bash bun bundle bunx c++ cargo cc clang clang++ clang-tidy cmake composer coverage ctest dash deno docker docker-compose dotnet esbuild eslint flake8 flask g++ gcc gfortran git gmake go golangci-lint gradle gradlew gunicorn hatch java javac jest just lua make meson mix mocha mvn mvnw mypy next ninja node nodejs nodemon nox npm npx parcel pdm perl php phpunit pip pip3 pipenv playwright pnpm podman poetry pre-commit ptw pylint pyright pytest python python3 rails rake rollup rspec ruby ruff rustc sass sh swift task terraform tflint tofu tox tsc tsx uv uvicorn uvx vite vitest watchexec webpack yarn zig zsh'
__epl_launchers='cross-env env nice sudo time timeout xvfb-run'

# An earlier hook kept a function for each name.
if [[ -n ${__epl_wrapped-} ]]; then
    builtin unfunction -- $__epl_wrapped 2>/dev/null
    builtin unset __epl_wrapped
fi

export EPL_HOOK=zsh-4
typeset -g __epl_bin=${EPL_BIN:-epl}
# The names to wrap, those of them that the user gave, and those that epl-unwrap took away.
typeset -g __epl_listed=" ${EPL_WRAP-$__epl_usual} " __epl_chosen=" ${EPL_WRAP-} " __epl_unwrapped=' '
# The names that config files add, and the folder for which they were read since the last prompt.
typeset -g __epl_configured=' ' __epl_configured_in=
# What has been changed for the running line: entries of the table of commands, functions, and aliases for paths.
typeset -ga __epl_hashed __epl_defined __epl_aliased
# The text of each function in which nothing was found to wrap.
typeset -gA __epl_plain_functions
# The Python that was last seen to start.
typeset -g __epl_sound_python=
typeset -g __epl_is_loaded=
# The line that is running, as typed and with aliases expanded, and the folder in which it was entered.
typeset -g __epl_line= __epl_expanded= __epl_folder=
# The wrapped commands of that line that have ended, each as NAME:STATUS, or `?` if the shell cannot know.
typeset -g __epl_runs=
# Whether a hidden line has run, in this shell or in the one that opened it.
typeset -g __epl_has_hidden=${__epl_has_hidden-}${EPL_HIDDEN-}${EPL_SHOWN_NAMES+1}
typeset -ga precmd_functions preexec_functions

# --- Before and after each line ---

function __epl_preexec {
    { builtin setopt local_options no_xtrace no_all_export no_warn_nested_var } 2>/dev/null
    [[ -z ${__epl_aliased-} ]] || __epl_remove_aliases
    __epl_line=${1:-${3-}} __epl_expanded=${3-} __epl_folder=$PWD __epl_runs=
    # These are exported so that they reach an `epl run` that is typed out, too.
    if __epl_is_hidden "$__epl_line"; then
        __epl_line= __epl_expanded= __epl_has_hidden=1
        export EPL_HIDDEN=1
    elif [[ -n $__epl_has_hidden ]]; then
        __epl_export_shown_names
    fi
    if __epl_may_matter "${3-}"; then __epl_load && __epl_wrap_line "${3-}"; fi
    return 0
}

# Tell whether a line needs a closer look. Plain commands, joined by `|`, `&&` or `||`, do not if none is listed.
function __epl_may_matter {
    builtin emulate -L zsh
    local command
    [[ $1 != *[\;$'\n']* ]] || return 0
    [[ $1 != *[\&\|]* || $#1 -lt 300 ]] || return 0
    for command in ${(s:|:)${1//\&/|}}; do
        __epl_command_may_matter "${command# }" && return 0
    done
    return 1
}

function __epl_command_may_matter {
    local name=${1%% *} rest=${1#* }
    [[ $name != (|*[^A-Za-z-]*) && -z ${functions[$name]+set} ]] || return 0
    __epl_read_configs
    if [[ $name == git && $rest == [a-z]* && $__epl_chosen$__epl_configured != *' git '* ]]; then
        [[ " $__epl_git_wrapped " == *" ${rest%% *} "* ]]
    else
        [[ " epl noglob nocorrect $__epl_launchers$__epl_listed$__epl_configured" == *" $name "* ]]
    fi
}

# Set __epl_configured from the user's config and the project's. EPL_WRAP overrules both.
function __epl_read_configs {
    [[ $__epl_configured_in != $PWD && -z ${EPL_WRAP+set} ]] || return 0
    local folder=$PWD own=${EPL_HOME:-${XDG_CONFIG_HOME:-$HOME/.config}/epl}/config.toml
    __epl_configured=' ' __epl_configured_in=$PWD
    [[ ! -f $own ]] || __epl_read_config $own
    while [[ $folder == /?* && ! -d $folder/.epl && ! -e $folder/.git ]]; do folder=${folder%/*}; done
    [[ ! -f $folder/.epl/config.toml ]] || __epl_read_config $folder/.epl/config.toml
}

# Add the names in a file's `wrap = [...]`. They are only ever compared with what was typed.
function __epl_read_config {
    local row is_inside=
    local -a small=($1(N-.rL-100001))
    (($#small)) || return 0
    for row in "${(@)${(@f)$(<$1)}[1,200]}"; do
        [[ $row != \[* ]] || break # a table starts
        [[ -n $is_inside || $row == *[Ww][Rr][Aa][Pp]* ]] || continue
        row=" ${${${row[1,2000]}%%\#*}//[^]A-Za-z0-9_.+\/@=-]/ } "
        [[ -n $is_inside || ${row//=/ =} == *\ [Ww][Rr][Aa][Pp]\ *=* ]] || continue
        is_inside=1 row=${row#*=}
        __epl_configured+="${row%%]*} "
        [[ $row != *]* ]] || break
    done
}

# This runs as a line is entered, before zsh parses it.
function __epl_line_finish {
    { builtin setopt local_options no_xtrace } 2>/dev/null
    # A path can be a command only as the first word, or after a variable, a keyword or an operator.
    if [[ (${BUFFER%% *} == *[/=\(\{]* || $BUFFER == (time\ *|*[\;\&\|$'\n']*)/*) ]] &&
        [[ $CONTEXT == (start|cont) && ${EPL_DISABLE:-0} == 0 && -o aliases ]]; then
        ! __epl_is_hidden "$PREBUFFER$BUFFER" && __epl_load && __epl_alias_paths
    fi
    [[ -z ${__epl_follows_a_widget-} ]] || builtin zle __epl_their_line_finish -- "$@"
    return 0
}

# The usual way to add such a hook takes milliseconds to load, so it serves only if it is in use already.
function __epl_hook_line_finish {
    builtin zmodload zsh/zle
    if builtin typeset +f add-zle-hook-widget >/dev/null; then
        add-zle-hook-widget line-finish __epl_line_finish
        return
    fi
    if builtin zle -A zle-line-finish __epl_their_line_finish 2>/dev/null; then typeset -g __epl_follows_a_widget=1; fi
    builtin zle -N zle-line-finish __epl_line_finish
}

# Tell whether a line starts with a space, or history was told to leave it out. This needs the user's own options.
function __epl_is_hidden {
    [[ $1 == ' '* ]] && return 0
    [[ -n ${HISTORY_IGNORE-} && $1 == ${~HISTORY_IGNORE} ]] && return 0
    [[ -o hist_ignore_space ]] && __epl_uses_hiding_alias "$1"
}

# Tell whether a command of a line is an alias whose text starts with a space.
function __epl_uses_hiding_alias {
    builtin emulate -L zsh
    local word starts_command=1
    for word in ${(z)1}; do
        ((starts_command)) && [[ ${aliases[$word]-} == ' '* ]] && return 0
        case $word in
            (';' | '&'(|'&'|'|'|'!') | '|'(|'|'|'&') | '(' | '{') starts_command=1 ;;
            ('!' | if | then | elif | else | while | until | do | time | *=*) ;;
            (*) starts_command=0 ;;
        esac
    done
    return 1
}

# Name the variables that the running line assigns. A hidden line may have set any other, so epl stores no other value.
function __epl_export_shown_names {
    builtin emulate -L zsh
    local -a assignments
    assignments=(${(M)${(z)__epl_expanded}:#*=*})
    export EPL_SHOWN_NAMES="${(j: :)${(@)assignments%%=*}}"
}

function __epl_prompt {
    { local code=$? && builtin emulate -L zsh -o no_xtrace } 2>/dev/null
    builtin unset EPL_HIDDEN EPL_SHOWN_NAMES EPL_SHELL_FACTS
    [[ -z $__epl_aliased ]] || __epl_remove_aliases
    if [[ ${EPL_DISABLE:-0} == 0 && -n $__epl_line ]]; then __epl_after_line $code; fi
    __epl_line= __epl_configured_in=
    # No other hook should run once the line's names are wrapped.
    preexec_functions=(${preexec_functions:#__epl_preexec} __epl_preexec)
    if [[ -z ${__epl_has_widget-} && -o zle ]]; then
        typeset -g __epl_has_widget=1
        __epl_hook_line_finish
    fi
    # compinit often comes later in .zshrc than this file.
    if [[ -z ${__epl_completing-} ]] && builtin typeset -f compdef >/dev/null; then
        typeset -g __epl_completing=1
        compdef __epl_load_and_complete epl
    fi
    return 0
}

# Look up or note the line that ended with this status.
function __epl_after_line {
    if (($1 == 126 || $1 == 127)); then
        __epl_load && __epl_tell missing $1
    elif (($1 == 0)) && ! __epl_plainly_looks && __epl_open_cycle $__epl_folder $PWD; then
        __epl_load && ! __epl_only_looks $__epl_expanded && __epl_tell note 0
    fi
}

# Tell whether the line was one plain command that only looks. That is quicker than finding whether a cycle is open.
function __epl_plainly_looks {
    [[ -n $__epl_is_loaded && $__epl_expanded != *[\;\&\|\>\(\`$'\n']* ]] || return 1
    local name=${__epl_expanded%% *} rest=${__epl_expanded#* }
    [[ ($name == git && " $__epl_git_looking " == *" ${rest%% *} "*) || " $__epl_looking " == *" $name "* ]]
}

# Tell whether a cycle is open in the project around one of these folders.
function __epl_open_cycle {
    local file root folder
    for file in ${EPL_HOME:-${XDG_STATE_HOME:-$HOME/.local/state}/epl}/cycles/*/root(N); do
        { IFS= builtin read -r root <$file } 2>/dev/null || continue
        for folder; do
            [[ ${folder:A}/ == ${root%/}/* ]] && return 0
        done
    done
    return 1
}

function epl-wrap { __epl_load && __epl_wrap "$@" }
function epl-unwrap { __epl_load && __epl_unwrap "$@" }
function __epl_load_and_complete { __epl_load && __epl_complete "$@" }

# The rest is parsed when it is first needed, so that a new shell does not wait for it. No alias applies to it.
function __epl_load {
    [[ -z $__epl_is_loaded ]] || return 0
    builtin emulate -L zsh -o no_aliases
    __epl_read_the_rest 2>/dev/null && __epl_is_loaded=1
}

function __epl_read_the_rest { builtin source /dev/stdin <<'END_OF_THE_REST'

# --- Which commands are wrapped ---

# tools/hook_lists.py writes the lines from here to its closing mark.
__epl_looking=': [ [[ ack ag basename bat bg cat cd clear cmp code column comm complete cut df diff dig dirname dirs dmesg du echo egrep emacs epl epl-unwrap epl-wrap exit false fg fgrep file free gdb grep groups head help hexdump history host htop hx id idea info jobs journalctl jq l la ldd less ll lldb logout ls lsof man md5sum micro more nano netstat nl nm nproc nslookup nvim objdump od open otool paste pg_isready pgrep ping pkg-config popd printenv printf ps pushd pwd read readelf readlink realpath reset rev rg screen seq setopt sha1sum sha256sum shasum shopt sleep ss stat strings subl tac tail test tldr tmux top tr trap tree true type uname uniq uptime vi view vim wait wc whereis which whoami xdg-open xxd z zcat'
__epl_git_looking='annotate blame cat-file check-attr check-ignore cherry count-objects describe diff for-each-ref grep help log ls-files ls-remote ls-tree merge-base name-rev range-diff rev-list rev-parse shortlog show show-ref status version whatchanged'
__epl_launcher_code='"""Stand in for the program after which a link to this file is named, and run it under epl.

The shell hook writes this file. The shell then sees a process with the typed name, and not a function.
"""

import os
import signal
import sys

EPL = "@EPL@"

command = [os.path.basename(sys.argv[0]), *sys.argv[1:]]
path = "".join(command[1:2])
if command[0] == "env" and "/" in path and "=" not in path and not path.startswith("-"):
    del command[0]  # a shell looks up no path in its table, so the hook puts `env` in front of one
sys.argv = [EPL, "run", "--", *command]
sys.path[0] = os.path.dirname(EPL)
if "EPL_PATH" in os.environ:  # bash finds the link through a PATH of its own
    os.environ["PATH"] = os.environ.pop("EPL_PATH")
os.environ.setdefault("EPL_PENDING", "")  # epl removes it as it starts the command
try:
    with open(EPL, "rb") as script:
        exec(script.read(), {"__name__": "__main__"})
except KeyboardInterrupt:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.raise_signal(signal.SIGINT)
except BaseException:
    if "EPL_PENDING" not in os.environ:
        raise

if marker := os.environ.pop("EPL_PENDING"):
    os.unlink(marker)
for name in [name for name in os.environ if name.startswith(("EPL_LINE", "EPL_SCRIPT_SHELL"))]:
    del os.environ[name]
print(f"epl: could not start, so {command[0]} runs without it; reinstall epl", file=sys.stderr, flush=True)
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
os.execv("/usr/bin/env", ["env", *command])  # it runs a script with no `#!` too, and names what is missing
'
function __epl_rules_of_Rscript { case $1 in
    '--version'|'') meaning=bare ;;
    '-e'|'-i') meaning=if-chosen ;;
    '-'*) meaning=flag ;;
    *) meaning=wrap ;;
esac; }
function __epl_rules_of_bash { case $1 in
    '--version'|'-i'|'--rcfile'|'--init-file'|'') meaning=bare ;;
    '-'*'c'|'-s') meaning=if-chosen ;;
    '-o') meaning=value ;;
    '-'*) meaning=flag ;;
    *) meaning=wrap ;;
esac; }
function __epl_rules_of_bun { case $1 in
    '--version'|'repl') meaning=bare ;;
    'exec'|'x'|'dlx') meaning=launch ;;
    '-'*) meaning=flag ;;
    *) meaning=wrap ;;
esac; }
function __epl_rules_of_bundle { case $1 in
    '--version'|'console'|'open') meaning=bare ;;
    'exec') meaning=launch ;;
    '-'*) meaning=flag ;;
    *) meaning=wrap ;;
esac; }
function __epl_rules_of_bunx { case $1 in
    '-'*|*'='*) meaning=flag ;;
    *) meaning=program ;;
esac; }
function __epl_rules_of_coverage { case $1 in
    '--version') meaning=bare ;;
    'run') meaning=launch ;;
    '-'*) meaning=flag ;;
    *) meaning=wrap ;;
esac; }
function __epl_rules_of_cross_env { case $1 in
    '--adjustment'|'-n') meaning=value ;;
    '-'*|*'='*) meaning=flag ;;
    *) meaning=program ;;
esac; }
function __epl_rules_of_deno { case $1 in
    '--version'|'repl'|'lsp'|'') meaning=bare ;;
    '-'*) meaning=flag ;;
    *) meaning=wrap ;;
esac; }
function __epl_rules_of_docker { case $1 in
    '--version') meaning=bare ;;
    'buildx'|'compose'|'image') meaning=subcommand ;;
    'build') meaning=wrap ;;
    '-'*) meaning=flag ;;
    *) meaning=if-chosen ;;
esac; }
function __epl_rules_of_docker_buildx { case $1 in
    '--version') meaning=bare ;;
    'build') meaning=wrap ;;
    '-'*) meaning=flag ;;
    *) meaning=if-chosen ;;
esac; }
function __epl_rules_of_docker_compose { case $1 in
    '--version') meaning=bare ;;
    'build'|'up'|'run'|'pull'|'create'|'start') meaning=wrap ;;
    '--env-file'|'--file'|'--profile'|'--project-name'|'-f'|'-p') meaning=value ;;
    '-'*) meaning=flag ;;
    *) meaning=if-chosen ;;
esac; }
function __epl_rules_of_env { case $1 in
    'EPL_DISABLE='|'EPL_DISABLE=0') meaning=flag ;;
    'EPL_DISABLE='*|'LD_PRELOAD='*|'DYLD_INSERT_LIBRARIES='*) meaning=bare ;;
    '--chdir'|'--unset'|'-C'|'-u') meaning=value ;;
    '-'*|*'='*) meaning=flag ;;
    *) meaning=program ;;
esac; }
function __epl_rules_of_flask { case $1 in
    '--version'|'shell') meaning=bare ;;
    '-'*) meaning=flag ;;
    *) meaning=wrap ;;
esac; }
function __epl_rules_of_git { case $1 in
    '--version'|'status'|'diff'|'log'|'show'|'blame'|'annotate'|'grep'|'shortlog'|'describe'|'whatchanged'|'range-diff'|'rev-parse'|'rev-list'|'ls-files'|'ls-tree'|'ls-remote'|'cat-file'|'show-ref'|'for-each-ref'|'merge-base'|'check-ignore'|'check-attr'|'count-objects'|'cherry'|'help'|'version'|'name-rev') meaning=bare ;;
    'commit'|'merge'|'rebase'|'cherry-pick'|'pull'|'push') meaning=wrap ;;
    '--git-dir'|'--work-tree'|'-C'|'-c') meaning=value ;;
    '-'*) meaning=flag ;;
    *) meaning=if-chosen ;;
esac; }
function __epl_rules_of_go { case $1 in
    '--version'|'version') meaning=bare ;;
    '-'*) meaning=flag ;;
    *) meaning=wrap ;;
esac; }
function __epl_rules_of_hatch { case $1 in
    '--version'|'shell') meaning=bare ;;
    'run') meaning=launch ;;
    '-'*) meaning=flag ;;
    *) meaning=wrap ;;
esac; }
function __epl_rules_of_java { case $1 in
    '--version'|'') meaning=bare ;;
    '--add-modules'|'--add-opens'|'--class-path'|'--module-path'|'--source'|'-classpath'|'-cp'|'-p') meaning=value ;;
    '-'*) meaning=flag ;;
    *) meaning=wrap ;;
esac; }
function __epl_rules_of_mix { case $1 in
    '--version'|'repl'|'') meaning=bare ;;
    '-'*) meaning=flag ;;
    *) meaning=wrap ;;
esac; }
function __epl_rules_of_node { case $1 in
    '--version'|'') meaning=bare ;;
    '-e'|'--eval'|'-p'|'--print'|'-pe'|'-i'|'--interactive'|'-') meaning=if-chosen ;;
    '--test') meaning=wrap ;;
    '--conditions'|'--env-file'|'--experimental-loader'|'--import'|'--input-type'|'--loader'|'--max-old-space-size'|'--require'|'--tsconfig'|'-C'|'-r') meaning=value ;;
    '-'*) meaning=flag ;;
    *) meaning=wrap ;;
esac; }
function __epl_rules_of_perl { case $1 in
    '--version'|'') meaning=bare ;;
    '-e'|'-E'|'-'*'le'|'-'*'ne'|'-'*'pe'|'-'*'ie') meaning=if-chosen ;;
    '-I'|'-M') meaning=value ;;
    '-'*) meaning=flag ;;
    *) meaning=wrap ;;
esac; }
function __epl_rules_of_php { case $1 in
    '--version'|'') meaning=bare ;;
    '-r'|'-a') meaning=if-chosen ;;
    '-c'|'-d') meaning=value ;;
    '-'*) meaning=flag ;;
    *) meaning=wrap ;;
esac; }
function __epl_rules_of_python { case $1 in
    '--version'|'') meaning=bare ;;
    '-c'|'-i'|'-') meaning=if-chosen ;;
    '--check-hash-based-pycs'|'-W'|'-X') meaning=value ;;
    '-'*) meaning=flag ;;
    *) meaning=wrap ;;
esac; }
function __epl_rules_of_rails { case $1 in
    '--version'|'console'|'c'|'dbconsole'|'db') meaning=bare ;;
    '-'*) meaning=flag ;;
    *) meaning=wrap ;;
esac; }
function __epl_rules_of_ruby { case $1 in
    '--version'|'') meaning=bare ;;
    '-e'|'-E'|'-'*'le'|'-'*'ne'|'-'*'pe'|'-'*'ie') meaning=if-chosen ;;
    '-I'|'-r') meaning=value ;;
    '-'*) meaning=flag ;;
    *) meaning=wrap ;;
esac; }
function __epl_rules_of_sudo { case $1 in
    '--chdir'|'--group'|'--user'|'-D'|'-g'|'-u') meaning=value ;;
    '-'*|*'='*) meaning=flag ;;
    *) meaning=program ;;
esac; }
function __epl_rules_of_terraform { case $1 in
    '--version'|'console'|'version') meaning=bare ;;
    '-'*) meaning=flag ;;
    *) meaning=wrap ;;
esac; }
function __epl_rules_of_time { case $1 in
    '--format'|'--output'|'-f'|'-o') meaning=value ;;
    '-'*|*'='*) meaning=flag ;;
    *) meaning=program ;;
esac; }
function __epl_rules_of_timeout { case $1 in
    '--kill-after'|'--signal'|'-k'|'-s') meaning=value ;;
    '-'*|*'='*|'0'*|'1'*|'2'*|'3'*|'4'*|'5'*|'6'*|'7'*|'8'*|'9'*) meaning=flag ;;
    *) meaning=program ;;
esac; }
function __epl_rules_of_xvfb_run { case $1 in
    '--server-args'|'--server-num'|'-n'|'-s') meaning=value ;;
    '-'*|*'='*) meaning=flag ;;
    *) meaning=program ;;
esac; }
function __epl_rules_of_others { case $1 in
    '--version') meaning=bare ;;
    '-'*) meaning=flag ;;
    *) meaning=wrap ;;
esac; }
# Set `meaning` to what a word means to a tool.
function __epl_look_up { case $1 in
    'Rscript'|'lua') __epl_rules_of_Rscript "$2" ;;
    'bash'|'dash'|'sh'|'zsh') __epl_rules_of_bash "$2" ;;
    'bun'|'npm'|'pnpm'|'yarn') __epl_rules_of_bun "$2" ;;
    'bundle') __epl_rules_of_bundle "$2" ;;
    'bunx'|'npx'|'uvx') __epl_rules_of_bunx "$2" ;;
    'coverage'|'uv') __epl_rules_of_coverage "$2" ;;
    'cross-env'|'nice') __epl_rules_of_cross_env "$2" ;;
    'deno') __epl_rules_of_deno "$2" ;;
    'docker'|'podman') __epl_rules_of_docker "$2" ;;
    'docker-buildx'|'docker-image'|'podman-buildx'|'podman-image') __epl_rules_of_docker_buildx "$2" ;;
    'docker-compose'|'podman-compose') __epl_rules_of_docker_compose "$2" ;;
    'env') __epl_rules_of_env "$2" ;;
    'flask') __epl_rules_of_flask "$2" ;;
    'git') __epl_rules_of_git "$2" ;;
    'go') __epl_rules_of_go "$2" ;;
    'hatch'|'pdm'|'pipenv'|'poetry') __epl_rules_of_hatch "$2" ;;
    'java') __epl_rules_of_java "$2" ;;
    'mix'|'swift'|'zig') __epl_rules_of_mix "$2" ;;
    'node'|'nodejs'|'tsx') __epl_rules_of_node "$2" ;;
    'perl') __epl_rules_of_perl "$2" ;;
    'php') __epl_rules_of_php "$2" ;;
    'python') __epl_rules_of_python "$2" ;;
    'rails') __epl_rules_of_rails "$2" ;;
    'ruby') __epl_rules_of_ruby "$2" ;;
    'sudo') __epl_rules_of_sudo "$2" ;;
    'terraform'|'tofu') __epl_rules_of_terraform "$2" ;;
    'time') __epl_rules_of_time "$2" ;;
    'timeout') __epl_rules_of_timeout "$2" ;;
    'xvfb-run') __epl_rules_of_xvfb_run "$2" ;;
    *) __epl_rules_of_others "$2" ;;
esac; }
# The closing mark of tools/hook_lists.py.

# Tell whether a command is to be wrapped. `is_wrapped` in epl_run/toolchains/wrapping.py takes the same steps.
function __epl_wraps {
    local word tool=env meaning=flag is_listed= is_chosen=
    __epl_read_configs
    for word in "$@" ''; do
        if [[ $meaning == value ]]; then meaning=flag; else __epl_look_up "$tool" "$word"; fi
        case $meaning in
            (flag | value) ;;
            (subcommand) tool=$tool-$word ;;
            (launch) tool=env ;;
            (program)
                tool=${word##*/}
                tool=${tool%"${tool##*[^0-9.-]}"}
                is_chosen=$is_listed
                if __epl_is_among "$word" "$tool" $__epl_listed$__epl_configured; then
                    is_listed=1
                    if __epl_is_among "$word" "$tool" $__epl_chosen$__epl_configured; then is_chosen=1; fi
                fi
                [[ -n $is_listed || " $__epl_launchers " == *" $tool "* ]] || return 1
                ;;
            (*) break ;;
        esac
    done
    [[ -n $is_listed && ($meaning == wrap || $meaning$is_chosen == if-chosen1) ]]
}

# Takes a program as it was typed, its name without a version, and a list.
function __epl_is_among {
    local relative=${1#./}
    [[ -n $2 && $__epl_unwrapped != *" "($relative|${1##*/})" "* ]] || return 1
    [[ $3 == *" "(${1##*/}|$2)" "* ]] && return 0
    [[ $1 == */* ]] || return 1
    [[ $3 == *" "(./|)$relative" "* ]] && return 0
    [[ $3 == *' ./* '* && ($1 != /* || ($1 == $PWD/* && $PWD != $HOME)) ]]
}

function __epl_is_a_name {
    [[ -n $1 && $1 != -* && $1 != *[^[:alnum:]_.+/@-]* ]] && ((!$+builtins[$1]))
}

function __epl_wrap {
    builtin emulate -L zsh
    local name word code=0
    for name; do
        if [[ $name == './*' ]] || { __epl_is_a_name $name && [[ $name != epl ]] }; then
            __epl_listed+="$name " __epl_chosen+="$name " word=" ${name#./} "
            __epl_unwrapped=${__epl_unwrapped//$word/ }
        else
            builtin print -ru2 -- "epl-wrap: $name is not the name of a program"
            code=1
        fi
    done
    __epl_plain_functions=()
    local -x EPL_SHELL_FACTS
    __epl_describe_shell
    if __epl_find; then command $__epl_bin hook wrapped -- "$@"; fi
    return $code
}

function __epl_unwrap {
    builtin emulate -L zsh
    local name
    for name; do
        __epl_listed=${__epl_listed// $name / } __epl_chosen=${__epl_chosen// $name / }
        __epl_unwrapped+="${name#./} "
    done
}

# Set EPL_SHELL_FACTS to the listed names, and the aliases and functions that may hide them.
function __epl_describe_shell {
    local name
    __epl_read_configs
    EPL_SHELL_FACTS=listed$'\037\037'$__epl_listed$__epl_configured$'\036'unwrapped$'\037\037'$__epl_unwrapped
    for name in ${=__epl_listed} ${=__epl_configured}; do
        if (($+aliases[$name])); then
            EPL_SHELL_FACTS+=$'\036'alias$'\037'$name$'\037'$aliases[$name]
            name=${aliases[$name]%% *}
        fi
        if (($+functions[$name] && !$__epl_defined[(Ie)$name])); then
            EPL_SHELL_FACTS+=$'\036'function$'\037'$name$'\037'${functions[$name][1,3000]}
        fi
    done
}

# --- Planning a line ---

# Find what to wrap in a line. This fills in the caller's variables:
#   programs         the first words of the commands to wrap
#   behind_functions the programs that a function of the user's own takes the place of
#   needs_functions  whether the table of commands would not do
function __epl_plan {
    local text=$1 others=' ' name path_may_change= follows_a_step= is_first=1 caller= depth=0
    __epl_plan_commands $1
    # A sourced file, a function or a hook would find the table's entries too, even if it comes later.
    [[ -z $path_may_change ]] || needs_functions=1
    for name in ${=others//[^[:alnum:]_.:-]/ }; do
        [[ -z ${functions[$name]+set} || $name == epl-(un|)wrap ]] || needs_functions=1
    done
    for name in $programs; do
        # Where a line also asks where a program is, the answer comes first.
        if [[ $text == *(which|whence|where|type|'command -'[vV])' '(-?' '|)$name(|[^[:alnum:]]*) ]]; then
            programs=(${programs:#$name})
        elif [[ $others == *[^[:alnum:]_/.-]${name}[^[:alnum:]]* ]]; then
            needs_functions=1 # the table cannot tell `git add` from `git commit`
        fi
    done
}

function __epl_plan_commands {
    local word is_target=
    local -a words
    for word in ${(z)1} ';'; do
        if [[ $word == *([\$\<\>=]\(|\`)* ]]; then others+="$word "; fi
        if [[ -n $is_target ]]; then
            is_target=
            continue
        fi
        case $word in
            (';' | ';;' | '&'(|'&'|'|'|'!') | '|'(|'|'|'&') | '(' | ')' | '()' | '}')
                (($#words == 0)) || __epl_plan_command $word $words
                words=()
                ;;
            ('!' | '{' | if | then | elif | else | while | until | do | time | noglob | nocorrect)
                (($#words == 0)) || words+=($word)
                ;;
            ((|<->|'&')[\<\>](|[^\(]*)) is_target=1 ;;
            (*) words+=($word) ;;
        esac
    done
}

# Takes the operator that ends a command, and its words as they were written.
function __epl_plan_command {
    local operator=$1 name was_first=$is_first
    local -a settings words
    shift
    is_first=
    while [[ ${1-} == [A-Za-z_]*=* ]]; do settings+=($1) && shift; done
    if [[ " $settings $*" == *' '(PATH|path)(|+)=* && ${1:-export} == (export|typeset) ]]; then path_may_change=1; fi
    (($#)) || return 0
    words=("${(@Q)@}")
    if [[ $1 == (\"|)[\$~]* ]]; then __epl_expand_program; fi
    name=${words[1]-}

    if [[ -n ${functions[$name]+set} && $name != epl-(un|)wrap ]]; then
        __epl_plan_function "${words[@]}"
    elif [[ $name == command && -n $caller ]] && __epl_is_in_place_of "${words[2]-}"; then
        behind_functions+=($words[2])
    elif __epl_plans_to_wrap "${settings[@]}" "${words[@]}" && __epl_is_a_name $name; then
        __epl_add_program $name
    else
        others+="$name "
        case $name in
            (command | exec | eval) others+="${words[2]-} " ;|
            (source | . | eval | hash | rehash | unhash) path_may_change=1 ;;
            (cd | pushd | popd) if (($+functions[chpwd] || ${#chpwd_functions})); then path_may_change=1; fi ;;
        esac
    fi
    if [[ $operator == (';'|'||') && " $__epl_looking " != *" $name "* ]]; then follows_a_step=1; fi
}

# In a function the arguments are not known yet, so any listed program counts.
function __epl_plans_to_wrap {
    __epl_wraps "$@" || { [[ -n $caller ]] && __epl_is_among "$name" "${name:t}" $__epl_listed$__epl_configured }
}

function __epl_add_program {
    if ! __epl_can_start $1; then
        # The shell has its own words for a program that cannot start. An earlier step may yet bring it, though.
        [[ -z $was_first || " $settings" == *' PATH='* ]] || return 0
        [[ $1 == */* ]] || needs_functions=1
    fi
    programs+=($1)
    [[ " $settings" != *' '(PATH|PYTHONHOME)=* ]] || needs_functions=1
    # Only a function can tell epl how the steps around it ended, which decides what is noted.
    if [[ $operator == '||' ]] || { [[ -n $follows_a_step ]] && __epl_open_cycle $PWD }; then needs_functions=1; fi
    if [[ $operator == '&'(|'|'|'!') ]]; then in_background+=($1); fi
}

# Expand a variable or `~` at the start of `words`. One that a function sets is taken for a folder above this one.
function __epl_expand_program {
    local __epl_word=${${words[1]/#\~\//\$HOME/}//[\$\{\}]/}
    local __epl_variable=${__epl_word%%[^A-Za-z0-9_]*}
    local __epl_rest=${__epl_word#$__epl_variable} __epl_folder=$PWD
    [[ $__epl_variable == [A-Za-z_]* ]] || return 0
    if [[ -n $caller && $__epl_rest == /* && $__epl_variable != (HOME|PWD) ]]; then
        while [[ $__epl_folder == /?* && ! -x $__epl_folder$__epl_rest ]]; do __epl_folder=${__epl_folder%/*}; done
        words[1]=$__epl_folder$__epl_rest
    else
        words[1]=(${(P)__epl_variable}$__epl_rest)
    fi
}

# Look into a function of the user's own, and into those that it calls. A long one is left alone.
function __epl_plan_function {
    local body=$functions[$1] found=$#programs/$#behind_functions caller=$1 depth=$((depth + 1))
    local known=$__epl_configured$body
    path_may_change=1
    # It may load the real program, or pass its words on to it.
    if [[ $body == *$1* ]] && __epl_wraps "$@"; then behind_functions+=($1); fi
    ((depth <= 2 && $#body <= 3000)) && [[ ${__epl_plain_functions[$1]-} != "$known" ]] || return 0
    local -a arguments=("${@[2,-1]}")
    text+=$'\n'$body
    __epl_plan_commands $body
    if [[ $found == $#programs/$#behind_functions && $body != *(command\ |\$*/)* ]]; then
        __epl_plain_functions[$1]=$known
    fi
}

# Tell whether the function that is being planned takes a program's place, as `npm() { command npm "$@" }` does.
function __epl_is_in_place_of {
    [[ -n $1 && ($caller == $1* || "${aliases[$1]-} " == "$caller "*) ]] && __epl_wraps $1 "${arguments[@]}"
}

# Not `whence`, which would read every folder of $path into its table.
function __epl_can_start {
    local folder
    if [[ $1 == */* ]]; then
        [[ -f $1 && -x $1 ]]
        return
    fi
    for folder in $path; do
        [[ -x $folder/$1 && -f $folder/$1 ]] && return 0
    done
    return 1
}

# --- Wrapping a line, and undoing it ---

# zsh looks up no path in its table. So before the line is parsed, a path that is to be wrapped gets `env` in front.
function __epl_alias_paths {
    builtin emulate -L zsh
    local name needs_functions= launchers
    local -aU programs behind_functions in_background
    [[ $PREBUFFER$BUFFER != *('()'|'function ')* ]] && ((!$+functions[env] && !$+aliases[env])) || return 0
    __epl_plan $BUFFER
    programs=(${(M)programs:#*/*})
    (($#programs)) && [[ -z $needs_functions ]] && __epl_prepare_launchers env || return 0
    for name in ${programs:|__epl_aliased}; do
        (($+aliases[$name] || $+saliases[${name:e}])) && continue
        builtin alias -- "$name=env $name"
        __epl_aliased+=($name)
    done
}

function __epl_remove_aliases {
    builtin emulate -L zsh
    builtin unalias -- $__epl_aliased 2>/dev/null
    __epl_aliased=()
}

# Takes the line with its aliases expanded.
function __epl_wrap_line {
    builtin emulate -L zsh
    local name needs_functions=${2-} launchers
    local -aU programs behind_functions in_background
    if [[ $1 == *epl*doctor* ]]; then
        export EPL_SHELL_FACTS
        __epl_describe_shell
    fi
    [[ ${EPL_DISABLE:-0} == 0 && -z ${EPL_HIDDEN-} ]] || return 0
    __epl_plan $1
    (($#programs + $#behind_functions)) && __epl_find || return 0

    if [[ -z $needs_functions && $programs != */* ]] && __epl_prepare_launchers $programs $behind_functions; then
        __epl_hashed=($programs $behind_functions) __epl_runs='?'
        if [[ $__epl_line == *[\;\&\|\<\>=$'\n']* ]]; then __epl_export_line ''; fi
    else
        # `$!` would be a subshell, and not the command.
        __epl_defined=(${programs:|in_background})
        (($#__epl_defined == 0)) || function $__epl_defined { __epl_run ${(%):-%N} "$@" }
        if (($#behind_functions)) && __epl_prepare_launchers $behind_functions; then __epl_hashed=($behind_functions); fi
    fi
    for name in $__epl_hashed; do builtin hash -- $name=$launchers/$name; done

    # The prompt's own functions come after the undoing.
    if (($+functions[precmd])) && builtin functions -c precmd __epl_their_precmd 2>/dev/null; then
        builtin unfunction precmd
        precmd_functions=(__epl_their_precmd $precmd_functions)
    fi
    precmd_functions=(__epl_unwrap_line $precmd_functions)
}

function __epl_unwrap_line {
    { local code=$? name && builtin emulate -L zsh -o no_xtrace } 2>/dev/null
    for name in $__epl_defined; do
        if [[ ${functions[$name]-} == *__epl_run* ]]; then builtin unfunction -- $name; fi
    done
    if (($#__epl_hashed)); then
        builtin unhash -- $__epl_hashed 2>/dev/null
        # zsh's table is left as it would be after a search, or completion would lose the name.
        builtin hash -- $__epl_hashed 2>/dev/null
        if ((code != 0)); then __epl_sound_python=; fi
    fi
    if (($precmd_functions[(Ie)__epl_their_precmd] && !$+functions[precmd])); then
        builtin functions -c __epl_their_precmd precmd
    fi
    precmd_functions=(${precmd_functions:#__epl_(unwrap_line|their_precmd)})
    __epl_hashed=() __epl_defined=()
    builtin unset -m 'EPL_LINE*'
    return 0
}

function __epl_find {
    if [[ $__epl_bin == */* ]]; then
        [[ -x $__epl_bin ]] && return
        __epl_bin=epl
    fi
    __epl_can_start epl
}

# Make sure of a link to the launcher for each name, and set `launchers` to where they are.
function __epl_prepare_launchers {
    local name first_line python code found=
    local -a epl=($__epl_bin)
    launchers=${EPL_HOME:-${XDG_STATE_HOME:-$HOME/.local/state}/epl}/launchers
    [[ $__epl_bin == */* ]] || epl=(${^path}/epl(N-*))
    IFS= builtin read -r first_line <${epl[1]:-/dev/null}
    python=${${first_line#??}%% *}
    [[ $first_line == '#!'* && ${python:t} == python* && -x $python && -z ${PYTHONHOME-} ]] || return 1
    [[ $epl[1] == /* && $epl[1] != *[\"\\$'\n']* && $launchers == /* && ! -L $launchers ]] || return 1
    code=$first_line$'\n'${__epl_launcher_code%%@EPL@*}$epl[1]${__epl_launcher_code#*@EPL@}
    [[ ! -f $launchers/.launcher ]] || found=$(<$launchers/.launcher)$'\n'
    for name; do
        [[ $found == "$code" && -x $launchers/$name ]] || __epl_write_launcher $launchers $name $code || return 1
        [[ -O $launchers && -x $launchers/$name ]] || return 1
    done
    # The launcher runs the command bare if epl is broken, but it needs Python for that. This starts a process.
    [[ $__epl_sound_python == $python ]] || command $python -S -c '' </dev/null >/dev/null || return 1
    __epl_sound_python=$python
} 2>/dev/null

# This starts processes, the first time that a name is wrapped.
function __epl_write_launcher {
    local owned=$1
    while [[ -n $owned && ! -e $owned ]]; do owned=${owned%/*}; done
    [[ -O $owned ]] || return 1 # root leaves no file of its own in a user's store
    (
        umask 077 && command mkdir -p -- $1 && builtin print -rn -- $3 >|$1/.launcher-$$ &&
            command chmod u+x $1/.launcher-$$ && command mv -f -- $1/.launcher-$$ $1/.launcher &&
            command ln -sf .launcher $1/$2
    )
}

# --- Running a command from a function ---
# The locals here have a prefix, or they would hide a variable that the command is to get.

function __epl_run {
    local __epl_before=$? __epl_code=0
    builtin emulate -L zsh
    if [[ $1 == env && ${2-} == */* && $2 != (-*|*=*) ]]; then shift; fi
    if ! __epl_can_start $1; then
        __epl_refuse "$@"
    elif [[ -z ${__epl_bin-} || ${EPL_DISABLE:-0} != 0 ]] || ! __epl_is_typed || ! __epl_wraps "$@"; then
        command "$@"
    else
        # `&& true` keeps a ZERR trap quiet. So would `|| code=$?`, but it turns the status of Ctrl-C or Ctrl-Z into 1.
        __epl_launch $__epl_before "$@" && builtin true
        __epl_code=$?
        # epl expects no record of a command in a pipeline, as all but the last run in subshells.
        [[ -p /dev/stdin ]] || __epl_runs+=" $1:$__epl_code"
        return $__epl_code
    fi
}

# Tell whether the running command is the line's own, and not of a sourced file or a substitution.
function __epl_is_typed {
    ((!$zsh_eval_context[(I)(file|cmdsubst)]))
}

# Say that a program cannot start, as zsh does outside a function.
function __epl_refuse {
    if [[ $1 != */* ]] && (($+functions[command_not_found_handler])); then
        (command_not_found_handler "$@")
    elif [[ $1 != */* ]]; then
        builtin print -ru2 -- "zsh: command not found: $1"
        return 127
    elif [[ -e $1 ]]; then
        builtin print -ru2 -- "zsh: permission denied: $1"
        return 126
    else
        builtin print -ru2 -- "zsh: no such file or directory: $1"
        return 127
    fi
}

# Takes the status of whatever ran last, and then the command.
function __epl_launch {
    local __epl_before=$1 __epl_pending __epl_code=0
    shift
    # epl removes this file as it starts the command. If it is still there, epl is broken.
    __epl_pending=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}/.epl-$$-$RANDOM$RANDOM
    builtin setopt local_options no_clobber
    { builtin true >$__epl_pending } 2>/dev/null || __epl_pending=
    # zsh names no signal that ends a command in a function, so epl is asked to.
    local -x EPL_PENDING=$__epl_pending EPL_NAME_SIGNAL=zsh
    if __epl_shares_its_line; then
        __epl_with_line $__epl_before run -- "$@" && builtin true
    else
        command $__epl_bin run -- "$@" && builtin true
    fi
    __epl_code=$?
    if [[ -n $__epl_pending && -O $__epl_pending ]]; then
        command rm -f -- $__epl_pending
        ((__epl_code < 128 || __epl_code == 134)) || return $__epl_code # Python aborts if it lacks a library
        builtin print -ru2 -- "epl: could not start, so $1 runs without it; reinstall epl"
        builtin unset EPL_PENDING EPL_NAME_SIGNAL
        command "$@"
        return
    fi
    return $__epl_code
}

# --- Noting what may be a fix ---

# Tell whether a cycle is open, and the typed line holds more than the command's words.
function __epl_shares_its_line {
    # Any deeper, and a function has called the command.
    (($#funcstack == 4)) && [[ $__epl_line == *[\;\&\|\<\>=$'\n']* ]] && __epl_open_cycle $PWD
}

# Tell whether a line surely has nothing to note. epl judges every other line.
function __epl_only_looks {
    local word
    local -a pipeline
    [[ $1 != *[\$\<\>=]\(* && $1 != *\`* ]] || return 1
    for word in ${(z)1} ';'; do
        if [[ $word == (';'|'&&'|'||'|'&'|'&|'|'&!') ]]; then
            __epl_pipeline_only_looks $pipeline '|' || return 1
            pipeline=()
        else
            pipeline+=($word)
        fi
    done
}

function __epl_pipeline_only_looks {
    local word
    local -a words
    for word; do
        if [[ $word != ('|'|'|&') ]]; then
            words+=($word)
            continue
        fi
        if (($#words)) && ! __epl_command_only_looks $words; then
            # A wrapped command has told epl of itself and of its pipeline. A bare REPL is no fix.
            __epl_wraps "${(@Q)words}" || __epl_is_repl "${(@Q)words}"
            return
        fi
        words=()
    done
}

function __epl_command_only_looks {
    __epl_writes_a_file "$@" && return 1
    [[ " $__epl_looking " == *" $1 "* || ($1 == git && " $__epl_git_looking " == *" ${2-} "*) ]]
}

# Tell whether a command is an interpreter with nothing but flags.
function __epl_is_repl {
    [[ " ${*[2,-1]}" != *\ [^\ -]* ]] && __epl_wraps $1 script && ! __epl_wraps $1
}

function __epl_writes_a_file {
    local word previous=
    for word; do
        [[ $previous == ([0-9\<\&]|)'>'* && $word != /dev/null && $previous$word != *'>&'[12] ]] && return 0
        previous=$word
    done
    return 1
}

function __epl_tell {
    if __epl_find; then __epl_with_line $2 hook "$@" </dev/null >&2 2>/dev/null || true; fi
}

# Starts epl. It takes the latest status, and epl's arguments.
function __epl_with_line {
    local EPL_LINE EPL_LINE_FOLDER EPL_LINE_STATUS EPL_LINE_RUNS EPL_LINE_WRAPPED EPL_LINE_CHOSEN EPL_LINE_ALIASES
    __epl_export_line $1
    shift
    command $__epl_bin "$@"
}

# Takes the latest status, if that is known. The line goes in the environment, where other users cannot list it.
function __epl_export_line {
    local line=$__epl_line name used=
    for name in ${(k)aliases}; do
        if [[ $line == *$name* ]]; then used+=$name=$aliases[$name]$'\n'; fi
    done
    # A variable that is too long would keep epl from starting.
    (($#line < 8000)) || line=
    export EPL_LINE=$line EPL_LINE_FOLDER=$__epl_folder EPL_LINE_STATUS=${1:-?} EPL_LINE_RUNS=$__epl_runs[1,8000]
    export EPL_LINE_WRAPPED=$__epl_listed$__epl_configured EPL_LINE_CHOSEN=$__epl_chosen$__epl_configured
    export EPL_LINE_ALIASES=$used
}

# --- Completion ---

function __epl_complete {
    local -a found
    local split=${words[(ie)--]}
    if ((split < CURRENT)); then
        shift $split words
        ((CURRENT -= split))
        _normal
    elif __epl_find; then
        found=(${(f)"$(EPL_LINE=${words[2,CURRENT]} command $__epl_bin hook complete $((CURRENT - 1)) 2>/dev/null)"})
        compadd -a found || _files
    fi
}

END_OF_THE_REST
}

builtin unset -m 'EPL_LINE*' EPL_SHELL_FACTS
# `zsh -ic COMMANDS` calls no hook.
if [[ -n ${ZSH_EXECUTION_STRING-} ]]; then __epl_load && __epl_wrap_line "$ZSH_EXECUTION_STRING" with-functions; fi
if [[ "${precmd_functions[*]-}" != *__epl_prompt* ]]; then
    precmd_functions+=(__epl_prompt)
    preexec_functions+=(__epl_preexec)
fi

fi
