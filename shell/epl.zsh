# epl for zsh. `epl init zsh --install` adds it to your shell.
# Nothing here starts a process, except where a comment says so.

if [[ -o interactive ]]; then

# tools/hook_lists.py writes these three lines, from epl_run/toolchains/.
__epl_usual='bandit cargo clang clang++ cmake ctest eslint flake8 g++ gcc gmake go golangci-lint gradle javac jest make meson mvn mypy ninja npm npx pip pip3 pnpm poetry pylint pyright pytest rspec ruff rustc tflint tox tsc uv vitest yarn'
__epl_looking=': [ [[ ack ag basename bat bg cat cd clear cmp code column comm complete cut df diff dig dirname dirs dmesg du echo egrep emacs epl epl-unwrap epl-wrap exit false fg fgrep file free gdb grep groups head help hexdump history host htop hx id idea info jobs journalctl jq l la ldd less ll lldb logout ls lsof man md5sum micro more nano netstat nl nm nproc nslookup nvim objdump od open otool paste pg_isready pgrep ping pkg-config popd printenv printf ps pushd pwd read readelf readlink realpath reset rev rg screen seq setopt sha1sum sha256sum shasum shopt sleep ss stat strings subl tac tail test tldr tmux top tr trap tree true type uname uniq uptime vi view vim wait wc whereis which whoami xdg-open xxd z zcat'
__epl_git_looking='annotate blame cat-file check-attr check-ignore cherry count-objects describe diff for-each-ref grep help log ls-files ls-remote ls-tree merge-base name-rev range-diff rev-list rev-parse shortlog show show-ref status version whatchanged'

export EPL_HOOK=zsh-3
typeset -g __epl_bin=${EPL_BIN:-epl}
# The line that is running, as typed and with aliases expanded, and the folder in which it was entered.
typeset -g __epl_line= __epl_expanded= __epl_folder=
# The wrapped commands of that line that have ended, each as NAME:STATUS.
typeset -g __epl_runs=
# Whether a hidden line has run, in this shell or in the one that opened it.
typeset -g __epl_has_hidden=${__epl_has_hidden-}${EPL_HIDDEN-}${EPL_SHOWN_NAMES+1}
typeset -gaU __epl_wanted __epl_wrapped
typeset -ga precmd_functions preexec_functions
__epl_wanted=(${=EPL_WRAP-$__epl_usual})

# Not `whence`, which would read every folder of $path into its table.
function __epl_installed {
    local folder
    for folder in $path; do
        [[ -x $folder/$1 ]] && return 0
    done
    return 1
}

function __epl_find {
    if [[ $__epl_bin == */* ]]; then
        [[ -x $__epl_bin ]] && return
        __epl_bin=epl
    fi
    __epl_installed epl
}

function __epl_run {
    local before=$? code=0
    builtin emulate -L zsh
    # `&& true` keeps a ZERR trap quiet. So would `|| code=$?`, but it turns the status of Ctrl-C or Ctrl-Z into 1.
    __epl_launch $before "$@" && builtin true
    code=$?
    # epl expects no record of a command in a pipeline, as all but the last run in subshells.
    [[ -p /dev/stdin ]] || __epl_runs+=" $1:$code"
    return $code
}

# Takes the status of whatever ran last, and then the command.
function __epl_launch {
    local before=$1 pending code=0
    shift
    # Completion, startup files and prompt themes ask tools about themselves.
    if [[ ${EPL_DISABLE:-0} != 0 || ${+compstate} == 1 || ${2-} == --version || "$1 ${2-}" == 'go version' ]] ||
        [[ -n ${EPL_HIDDEN-} || (-z ${__epl_prompted-} && $zsh_eval_context[1] == file) ]] ||
        ! __epl_installed $1 || ! __epl_find; then
        command "$@"
        return
    fi
    # epl removes this file as it starts the command. If it is still there, epl is broken.
    pending=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}/.epl-$$-$RANDOM$RANDOM
    builtin setopt local_options no_clobber
    { builtin true >$pending } 2>/dev/null || pending=
    if __epl_shares_its_line; then
        __epl_with_line $before "$pending" run -- "$@" && builtin true
    else
        EPL_PENDING=$pending command $__epl_bin run -- "$@" && builtin true
    fi
    code=$?
    if [[ -n $pending && -O $pending && $code -lt 128 ]]; then
        command rm -f -- $pending
        builtin print -ru2 -- "epl: could not start, so $1 runs without it; reinstall epl"
        command "$@"
        return
    fi
    return $code
}

# Tell whether a cycle is open, and the running command was typed on a line with others.
function __epl_shares_its_line {
    # Any deeper, and a function or a sourced file has called the command.
    (($#funcstack == 4)) && [[ $__epl_line == *(\;|$'\n'|'&&'|'||')* ]] && __epl_open_cycle $PWD
}

# Wrap what is installed by now. A function of the user's own is left alone.
function __epl_sync {
    builtin emulate -L zsh
    local -a missing
    missing=(${__epl_wanted:|__epl_wrapped})
    # One glob is several times quicker than a loop over the folders.
    __epl_define ${^${(u)path:A}}/${^missing}(N-*:t)
    return 0
}

function __epl_define {
    local name
    local -aU names
    for name; do
        [[ $name != *[^A-Za-z0-9_.+-]* && $name != epl ]] && ! builtin typeset +f -- $name && names+=($name)
    done >/dev/null
    (($#names)) || return 1
    function $names { __epl_run ${(%):-%N} "$@" }
    __epl_wrapped+=($names)
}

function epl-wrap {
    builtin emulate -L zsh
    local name code=0
    (($#)) || builtin print -r -- $__epl_wrapped
    for name; do
        if ((${__epl_wrapped[(Ie)$name]})) || __epl_define $name; then
            __epl_wanted+=($name)
        else
            builtin print -ru2 -- "epl-wrap: $name is a function already, or not the name of a program"
            code=1
        fi
    done
    return $code
}

function epl-unwrap {
    builtin emulate -L zsh
    local name
    for name; do
        __epl_wanted=(${__epl_wanted:#$name})
        __epl_wrapped=(${__epl_wrapped:#$name})
        if [[ ${functions[$name]-} == *__epl_run* ]]; then builtin unfunction -- $name; fi
    done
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
        (($#words)) || continue
        # A wrapped command has told epl of itself, and what becomes of its output is no fix.
        ((${__epl_wrapped[(Ie)$words[1]]})) && return 0
        __epl_writes_a_file $words && return 1
        if [[ " $__epl_looking " != *" $words[1] "* ]]; then
            [[ $words[1] == git && " $__epl_git_looking " == *" $words[2] "* ]] || return 1
        fi
        words=()
    done
}

function __epl_writes_a_file {
    local word previous=
    for word; do
        [[ $previous == ([0-9\<\&]|)'>'* && $word != /dev/null && $previous$word != *'>&'[12] ]] && return 0
        previous=$word
    done
    return 1
}

function __epl_preexec {
    __epl_line=${1:-${3-}} __epl_expanded=${3-} __epl_folder=$PWD __epl_runs=
    # These are exported so that they reach an `epl run` that is typed out, too.
    if __epl_is_hidden "$__epl_line"; then
        __epl_line= __epl_expanded= __epl_has_hidden=1
        export EPL_HIDDEN=1
    elif [[ -n $__epl_has_hidden ]]; then
        __epl_export_shown_names
    fi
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
    local code=$?
    builtin emulate -L zsh
    typeset -g __epl_prompted=1
    builtin unset EPL_HIDDEN EPL_SHOWN_NAMES
    if [[ ${EPL_DISABLE:-0} == 0 && -n $__epl_line ]]; then __epl_after_line $code; fi
    __epl_line=
    __epl_sync
    # compinit often comes later in .zshrc than this file.
    if [[ -z ${__epl_completing-} ]] && builtin typeset -f compdef >/dev/null; then
        typeset -g __epl_completing=1
        compdef __epl_complete epl
    fi
    return 0
}

# Look up or note the line that ended with this status.
function __epl_after_line {
    if (($1 == 126 || $1 == 127)); then
        __epl_tell missing $1
    elif (($1 == 0)) && __epl_open_cycle $__epl_folder $PWD && ! __epl_only_looks $__epl_expanded; then
        __epl_tell note 0
    fi
}

function __epl_tell {
    if __epl_find; then __epl_with_line $2 '' hook "$@" </dev/null >&2 2>/dev/null || true; fi
}

# Starts epl. It takes the latest status, the pending file, and epl's arguments.
# The line goes in the environment, where other users cannot list it.
function __epl_with_line {
    local code=$1 pending=$2 line=$__epl_line name used=
    shift 2
    for name in ${(k)aliases}; do
        if [[ $line == *$name* ]]; then used+=$name=$aliases[$name]$'\n'; fi
    done
    # A variable that is too long would keep epl from starting.
    (($#line < 8000)) || line=
    EPL_LINE=$line EPL_LINE_FOLDER=$__epl_folder EPL_LINE_STATUS=$code EPL_LINE_RUNS=$__epl_runs[1,8000] \
        EPL_LINE_WRAPPED=${(j: :)__epl_wrapped} EPL_LINE_ALIASES=$used EPL_PENDING=$pending command $__epl_bin "$@"
}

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

__epl_sync
if [[ "${precmd_functions[*]-}" != *__epl_prompt* ]]; then
    precmd_functions+=(__epl_prompt)
    preexec_functions+=(__epl_preexec)
fi

fi
