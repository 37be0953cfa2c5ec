# shellcheck shell=bash
# epl for bash 3.2 and later. `epl init bash --install` adds it to your shell.
# Nothing here starts a process, except where a comment says so.

if [[ $- == *i* ]]; then

# tools/hook_lists.py writes these three lines, from epl_run/toolchains/.
__epl_usual='bandit cargo clang clang++ cmake ctest eslint flake8 g++ gcc gmake go golangci-lint gradle javac jest make meson mvn mypy ninja npm npx pip pip3 pnpm poetry pylint pyright pytest rspec ruff rustc tflint tox tsc uv vitest yarn'
__epl_looking=': [ [[ ack ag basename bat bg cat cd clear cmp code column comm complete cut df diff dig dirname dirs dmesg du echo egrep emacs epl epl-unwrap epl-wrap exit false fg fgrep file free gdb grep groups head help hexdump history host htop hx id idea info jobs journalctl jq l la ldd less ll lldb logout ls lsof man md5sum micro more nano netstat nl nm nproc nslookup nvim objdump od open otool paste pg_isready pgrep ping pkg-config popd printenv printf ps pushd pwd read readelf readlink realpath reset rev rg screen seq setopt sha1sum sha256sum shasum shopt sleep ss stat strings subl tac tail test tldr tmux top tr trap tree true type uname uniq uptime vi view vim wait wc whereis which whoami xdg-open xxd z zcat'
__epl_git_looking='annotate blame cat-file check-attr check-ignore cherry count-objects describe diff for-each-ref grep help log ls-files ls-remote ls-tree merge-base name-rev range-diff rev-list rev-parse shortlog show show-ref status version whatchanged'

export EPL_HOOK=bash-3
__epl_bin=${EPL_BIN:-epl}
__epl_wanted=" ${EPL_WRAP-$__epl_usual} "
__epl_wrapped=${__epl_wrapped:- }
# As they were at the last prompt: the folder, the count of lines run, and history's number and last entry.
__epl_folder='' __epl_count='' __epl_number='' __epl_entry=''
# Since that prompt: the wrapped commands that have ended, each as NAME:STATUS, and what __epl_history printed.
__epl_runs='' __epl_saved=''
# How the prompt commands share history, and which prompt commands that was found out for.
__epl_sharing='' __epl_sharing_of=unknown
# Whether history was off at the last prompt, and whether this shell is known to have run a hidden line.
__epl_history_off='' __epl_has_hidden=${__epl_has_hidden-}
# The running command as it was written, and the status of whatever ran before it.
__epl_written='' __epl_before=''
# The last entry of history, followed by each wrapped command that has run for it.
__epl_shown=''
# In PS0, this fills __epl_saved just before a line runs, and shows nothing.
# shellcheck disable=SC2016,SC2034
__epl_empty='' __epl_saver='${__epl_empty+${__epl_empty/x/${__epl_saved:=$(__epl_history)}}}'

function __epl_find {
    if [[ $__epl_bin == */* ]]; then
        [[ -x $__epl_bin ]] && return
        __epl_bin=epl
    fi
    builtin type -P epl >/dev/null
}

# Run a program. In bash 3.2, `set -e` would end the shell when `command` fails, even before `||` or after `if`.
function __epl_call {
    local options=$- status=0 __epl_words
    set +e
    if [[ ${BASH_VERSINFO[0]} -ge 5 ]]; then
        # Spelled out, or `jobs` would call every command "$@". Older versions quote a `~` wrongly.
        builtin printf -v __epl_words ' %q' "$@"
        builtin eval "\\command$__epl_words || status=\$?"
    else
        command "$@" || status=$?
    fi
    [[ $options != *e* ]] || set -e
    return "$status"
}

function __epl_run {
    local before=${__epl_before:-$?} status=0 # a function that an earlier hook made leaves it in $?
    __epl_before=''
    __epl_launch "$before" "$@" || status=$?
    __epl_runs="$__epl_runs $1:$status"
    # A failure may have opened a cycle, and by the next prompt history may hold other terminals' lines.
    if [[ $status != 0 && -z $__epl_saved ]] && __epl_open_cycle "$PWD"; then __epl_saved=$(__epl_history); fi
    return "$status"
}

# Takes the status of whatever ran last, and then the command.
function __epl_launch {
    local before=$1 pending options=$- status=0 __epl_line __epl_seen
    shift
    # Completion, startup files and prompt themes ask tools about themselves.
    if [[ ${EPL_DISABLE:-0} != 0 || -n ${COMP_LINE-} || ${2-} == --version || "$1 ${2-}" == 'go version' ]] ||
        [[ -z ${__epl_prompted-} && ${#BASH_SOURCE[@]} -gt 3 ]] ||
        ! builtin type -P -- "$1" >/dev/null || ! __epl_find; then
        __epl_call "$@"
        return
    fi
    __epl_seen=$(__epl_history) # a subshell
    if __epl_is_hidden "$@"; then
        local -x EPL_HIDDEN=1 # for any epl that the command starts
        __epl_call "$@"
        return
    fi
    if __epl_may_have_hidden; then
        local -x EPL_SHOWN_NAMES
        __epl_find_shown_names
    fi
    # epl removes this file as it starts the command. If it is still there, epl is broken.
    pending=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}/.epl-$$-$RANDOM$RANDOM
    set -C
    { builtin true >"$pending"; } 2>/dev/null || pending=
    [[ $options == *C* ]] || set +C
    if __epl_shares_its_line; then
        __epl_with_line "$before" "$pending" run -- "$@" || status=$?
    else
        local -x EPL_PENDING=$pending
        __epl_call "$__epl_bin" run -- "$@" || status=$?
    fi
    if [[ -n $pending && -O $pending && $status -lt 128 ]]; then
        command rm -f -- "$pending"
        builtin printf 'epl: could not start, so %s runs without it; reinstall epl\n' "$1" >&2
        builtin unset EPL_PENDING EPL_SHOWN_NAMES
        __epl_call "$@"
        return
    fi
    return "$status"
}

# What `epl` runs. An `epl run` or `epl watch` that is typed out cannot see the line for itself.
function __epl_typed_out {
    local __epl_seen
    if [[ ${1-} == run || ${1-} == watch ]]; then
        __epl_seen=$(__epl_history) # a subshell
        if __epl_is_hidden epl "$@"; then
            local -x EPL_HIDDEN=1
        elif __epl_may_have_hidden; then
            local -x EPL_SHOWN_NAMES
            __epl_find_shown_names
        fi
    fi
    __epl_call epl "$@"
}

# Tell whether a command is on a hidden line: one that starts with a space, or that history was told to leave out.
# __epl_seen holds what __epl_history printed.
function __epl_is_hidden {
    local last=${__epl_seen#*$'\037'} written=$__epl_written
    local entry=${last#*[0-9][ *] } mark=$'\037'$written$'\036'$*$'\037'
    __epl_written=''
    [[ -n ${__epl_prompted-} ]] || return 1
    if [[ -n $__epl_history_off || -z $last || $entry == ' '* ]]; then
        __epl_has_hidden=1
        return 0
    fi
    __epl_history_hides || return 1

    [[ $__epl_shown == "$entry"$'\037'* ]] || __epl_shown=$entry$'\037'
    if ! __epl_was_added "$__epl_seen"; then
        # History also leaves out a line that repeats the last, and bash does not say which reason it had.
        __epl_may_be_last_entry "$last" || return 0
        [[ $__epl_shown == *"$mark"* ]] || __epl_line_holds "$entry" "$written" || return 0
    fi
    # A loop may run thousands of commands.
    if [[ $__epl_shown != *"$mark"* && ${#__epl_shown} -lt 8000 ]]; then __epl_shown+=$mark; fi
    return 1
}

# Tell whether history is set to leave out more than repeats.
function __epl_history_hides {
    [[ ${HISTCONTROL-} == *ignorespace* || ${HISTCONTROL-} == *ignoreboth* || -n ${HISTIGNORE-} ]]
}

# Tell whether a line that does not count as added may still be this last entry: as a repeat, or as a command of
# several lines, of which only the first counts.
function __epl_may_be_last_entry {
    local number
    [[ ${HISTCONTROL-} == *dups* || ${HISTCONTROL-} == *ignoreboth* || ${HISTIGNORE-} == *'&'* ]] && return 0
    __epl_number_of "$1"
    [[ $number != "$__epl_number" ]]
}

# Tell whether a line holds a command, whole. The command is as bash prints it, with its alias expanded.
function __epl_line_holds {
    local line=$1 first=${1%% *} plain wanted
    [[ -n $2 ]] || return 1
    if [[ ${BASH_VERSINFO[0]} -ge 4 && -n $first && -n ${BASH_ALIASES[$first]-} ]]; then
        line=${BASH_ALIASES[$first]}${line#"$first"}
    fi
    __epl_make_plain "$2"
    wanted=$plain
    __epl_make_plain "$line"
    [[ " $plain; " == *" $wanted; "* ]]
}

# Set `plain` to a text with one spelling for each redirection, and " ; " for each operator, "&" included.
function __epl_make_plain {
    plain=${1//'|&'/ 2>;1|}
    plain=${plain//' 1>'/ >}
    plain=${plain//[<>]/ > }
    plain=${plain//[;&|()\`$'\n']/ ; }
    plain=${plain//$'\t'/ }
    plain="$plain "
    while [[ $plain == *'  '* ]]; do plain=${plain//  / }; done
}

# Tell whether a hidden line may have set a variable in this shell.
function __epl_may_have_hidden {
    [[ -n ${__epl_prompted-} ]] && { [[ -n $__epl_has_hidden ]] || __epl_history_hides; }
}

# Set EPL_SHOWN_NAMES to the variables that the running line assigns. epl stores the value of no other.
function __epl_find_shown_names {
    local rest=${__epl_seen#*$'\037'} before
    rest=${rest:0:1000} # bash takes time by the square of the length
    EPL_SHOWN_NAMES=''
    while [[ $rest == *=* ]]; do
        before=${rest%%=*} rest=${rest#*=}
        EPL_SHOWN_NAMES+=" ${before##*[!A-Za-z0-9_]}"
    done
}

# Tell whether a cycle is open, and the running command was typed on a line with others. If so, set __epl_line.
function __epl_shares_its_line {
    # Any deeper, and a function or a sourced file has called the command.
    [[ ${#FUNCNAME[@]} == 4 && -o history ]] && __epl_open_cycle "$PWD" || return 1
    __epl_own_line "$__epl_seen" || return 1
    [[ $__epl_line == *[\;$'\n']* || $__epl_line == *'&&'* || $__epl_line == *'||'* ]]
}

# Wrap what is installed by now. A function of the user's own is left alone.
function __epl_sync {
    local name IFS=$' \t\n'
    for name in $__epl_wanted; do
        if [[ $__epl_wrapped != *" $name "* ]] && builtin type -P -- "$name"; then
            __epl_define "$name" || true
        fi
    done >/dev/null 2>&1
}

function __epl_define {
    [[ $1 != *[!A-Za-z0-9_.+-]* && $1 != epl ]] && ! builtin declare -F -- "$1" || return 1
    __epl_make_function "$1" "__epl_run $1" && __epl_wrapped="$__epl_wrapped$1 "
}

# Takes a name, and what it is to call. Only `for` can read BASH_COMMAND while that is still the caller's command.
# The call stays outside that loop, since bash treats Ctrl-C and Ctrl-Z differently inside one.
function __epl_make_function {
    # shellcheck disable=SC2016
    local look='for __epl_written in "$BASH_COMMAND"; do __epl_before=$?; done'
    builtin eval "function $1 { $look; $2 \"\$@\"; }"
}

function __epl_undefine {
    # A subshell, to see that the user has not defined it anew since.
    if [[ $(builtin declare -f -- "$1") == *__epl_run* ]]; then builtin unset -f -- "$1"; fi
    __epl_wrapped=${__epl_wrapped/ $1 / }
}

function __epl_wrap {
    local name status=0
    [[ $# -gt 0 ]] || builtin printf '%s\n' "${__epl_wrapped# }"
    for name; do
        if [[ $__epl_wrapped == *" $name "* ]] || __epl_define "$name" >/dev/null 2>&1; then
            __epl_wanted="${__epl_wanted/ $name / }$name "
        else
            builtin printf 'epl-wrap: %s is a function already, or not the name of a program\n' "$name" >&2
            status=1
        fi
    done
    return "$status"
}

function __epl_unwrap {
    local name
    for name; do
        __epl_wanted=${__epl_wanted/ $name / }
        if [[ $__epl_wrapped == *" $name "* ]]; then __epl_undefine "$name"; fi
    done
}

# POSIX mode does not allow these names.
if [[ ! -o posix ]]; then
    function epl-wrap { __epl_wrap "$@"; }
    function epl-unwrap { __epl_unwrap "$@"; }
fi

# Tell whether a cycle is open in the project around a folder. If so, set __epl_cycles to where it is kept.
function __epl_open_cycle {
    local root here cycles=${EPL_HOME:-${XDG_STATE_HOME:-${HOME-}/.local/state}/epl}/cycles
    [[ -d $cycles ]] || return 1
    for __epl_cycles in "$cycles"/*; do
        { IFS= builtin read -r root <"$__epl_cycles/root"; } 2>/dev/null || continue
        here=$1
        while [[ $here == /* ]]; do
            [[ $here -ef $root ]] && return 0
            here=${here%/*}
        done
    done
    return 1
}

# Tell whether a line surely has nothing to note. epl judges every other line.
function __epl_only_looks {
    local rest=$1 part quote
    [[ $rest != *[\$\<\>]\(* && $rest != *\`* && $rest != *\\[\'\"]* ]] || return 1
    # What is quoted holds no operator.
    while [[ $rest == *[\'\"]* ]]; do
        part=${rest%%[\'\"]*}
        quote=${rest:${#part}:1}
        [[ $rest == *"$quote"*"$quote"* ]] || return 1
        rest=${part}_${rest#*"$quote"*"$quote"}
    done
    for part in '>&1' '>&2' '>/dev/null' '> /dev/null'; do rest=${rest//"$part"/ }; done
    rest=${rest//'&>'/>}
    rest=${rest//'|&'/|}
    rest=${rest//'||'/;}
    rest=${rest//[&$'\n']/;}\;
    while [[ -n $rest ]]; do
        __epl_pipeline_only_looks "${rest%%;*}|" || return 1
        rest=${rest#*;}
    done
}

function __epl_pipeline_only_looks {
    local rest=$1 words first second
    while [[ -n $rest ]]; do
        words=${rest%%|*} rest=${rest#*|}
        words=${words#"${words%%[! ]*}"}
        first=${words%% *}
        [[ -n $first ]] || continue
        if [[ ${BASH_VERSINFO[0]} -ge 4 && -n ${BASH_ALIASES[$first]-} ]]; then
            words=${BASH_ALIASES[$first]}${words#"$first"}
            [[ $words != *[\;\&\|]* ]] || return 1
            first=${words%% *}
        fi
        second=${words#"$first "}
        # A wrapped command has told epl of itself, and what becomes of its output is no fix.
        [[ $__epl_wrapped != *" $first "* ]] || return 0
        [[ $words != *'>'* ]] || return 1
        [[ " $__epl_looking " == *" $first "* ]] && continue
        [[ $first == git && " $__epl_git_looking " == *" ${second%% *} "* ]] || return 1
    done
}

# Print two entries of history: the one before the latest line, and the last. Call it in a subshell.
# They are one entry if history left that line out.
function __epl_history {
    builtin fc -l -1 2>/dev/null || true
    builtin printf '\037'
    HISTTIMEFORMAT='' builtin history 1
}

# Set __epl_sharing to "none", to "reloads" if each prompt adds this shell's line to the history file and then
# reads that anew, or else to "merges".
function __epl_find_sharing {
    local code
    [[ $__epl_sharing_of != "${PROMPT_COMMAND[*]-} ${precmd_functions[*]-}" ]] || return 0
    __epl_sharing_of="${PROMPT_COMMAND[*]-} ${precmd_functions[*]-}"
    code=$__epl_sharing_of$(builtin declare -f) # a subshell, the first time that a cycle is open
    case $code in
        *history\ -n* | *history\ -[acw][nr]*) __epl_sharing=merges ;;
        *history\ -a*history\ -r*) __epl_sharing=reloads ;;
        *history\ -r*) __epl_sharing=merges ;;
        *) __epl_sharing=none ;;
    esac
}

# Set `count` to the number of lines that this shell has run. Before bash 4.4 it is empty.
function __epl_count_lines {
    count=''
    if [[ ${BASH_VERSINFO[0]}${BASH_VERSINFO[1]} -ge 44 ]]; then
        count='\#'
        builtin eval 'count=${count@P}'
    fi
}

# Set `number` to that of an entry of history.
function __epl_number_of {
    number=${1#"${1%%[0-9]*}"}
    number=${number%%[!0-9]*}
}

# Tell whether history took in the latest line, from what __epl_history printed.
function __epl_was_added {
    local number earlier=${1%%$'\037'*}
    __epl_number_of "${1#*$'\037'}"
    [[ -n $earlier && ${earlier%%[!0-9]*} != "$number" ]]
}

# Set __epl_line from what __epl_history printed. Fail unless that is surely the line that was entered here.
function __epl_own_line {
    local count number lines=1 last=${1#*$'\037'}
    __epl_line=${last#*[0-9][ *] }
    [[ -n $last && $__epl_line != ' '* ]] || return 1
    __epl_count_lines
    __epl_number_of "$last"
    __epl_find_sharing
    if [[ -n $count ]]; then lines=$((count - __epl_count)); fi
    if [[ -n $__epl_number && $__epl_sharing == none ]]; then
        ((lines == 1 && number == __epl_number + 1)) && return 0
        if ((number > __epl_number + 1)); then
            __epl_pasted_lines $((number - __epl_number)) "$lines"
            return
        fi
    fi
    # Of several pasted lines only the last is known here, and the others may have changed the folder.
    if [[ $lines != 1 ]]; then __epl_folder=''; fi
    # A line that history left out repeats the last entry, unless there are other reasons to leave one out.
    if __epl_history_hides; then __epl_was_added "$1"; fi
}

# Pasted lines run with no prompt between them. Given how many entries are new and how many lines ran, set
# __epl_line to them all. Fail if the two disagree, as they do after a line that reads the history file.
function __epl_pasted_lines {
    local row found=0
    __epl_line=''
    while IFS= builtin read -r row; do
        row=${row#*[0-9][ *] }
        [[ $row != '#'* ]] || continue
        [[ $row != ' '* ]] || return 1
        __epl_line+=$row$'\n' found=$((found + 1))
    done <<<"$(HISTTIMEFORMAT='' builtin history "$1")" # a subshell
    [[ $found == "$2" ]]
}

# Set __epl_line to the line that has just ended, though other terminals' lines may have joined history since.
function __epl_ended_line {
    local now
    __epl_find_sharing
    if [[ $__epl_sharing == none ]]; then
        # A look at the last entry spares most lines the subshell.
        if [[ -z $count || $count == $((__epl_count + 1)) ]] && __epl_only_looks "${entry#*[0-9][ *] }"; then return 1; fi
        __epl_own_line "$(__epl_history)"
    elif [[ $count != $((__epl_count + 1)) ]]; then
        return 1
    elif [[ -n $__epl_saved ]]; then
        __epl_own_line "$__epl_saved"
    else
        # Another terminal opened the cycle after this one's prompt, so PS0 has saved nothing.
        # A reload leaves this shell's line last, but before bash 5 `history -a` can fail to add it.
        [[ $__epl_sharing == reloads && ${BASH_VERSINFO[0]} -ge 5 ]] || return 1
        now=$(__epl_history) # a subshell
        __epl_was_added "$now" && __epl_own_line "$now"
    fi
}

# Where history is shared and a cycle is open, have PS0 save the next line. That takes a subshell.
function __epl_prepare_saver {
    if [[ ${PS0-} == *"$__epl_saver"* ]]; then PS0=${PS0//"$__epl_saver"/}; fi
    [[ -n $count ]] && builtin shopt -q promptvars && __epl_open_cycle "$PWD" || return 0
    __epl_find_sharing
    if [[ $__epl_sharing != none ]]; then PS0=${PS0-}$__epl_saver; fi
}

# An older bash-preexec, loaded after epl, would take epl's element of PROMPT_COMMAND for the user's next command.
function __epl_join_preexec {
    local index
    [[ ${PROMPT_COMMAND[0]-} == *__bp_interactive_mode* ]] || return 0
    for index in "${!PROMPT_COMMAND[@]}"; do
        [[ ${PROMPT_COMMAND[index]} == __epl_prompt ]] || continue
        builtin unset 'PROMPT_COMMAND[index]'
        precmd_functions+=(__epl_prompt)
        __bp_interactive_mode
    done
}

function __epl_prompt {
    local status=$? count='' number='' entry='' __epl_line
    __epl_prompted=1
    __epl_join_preexec
    if [[ ${EPL_DISABLE:-0} == 0 && -o history ]]; then
        __epl_count_lines
        # After a hidden `set -o history`, the last entry is an older line.
        [[ -n $__epl_history_off ]] || __epl_after_line "$status"
        __epl_number_of "$entry"
        # Before bash 5.1, a prompt command sees no true HISTCMD.
        if [[ ${BASH_VERSINFO[0]}${BASH_VERSINFO[1]} -ge 51 && -n ${HISTCMD-} ]]; then number=$((HISTCMD - 1)); fi
    fi
    if [[ -n $__epl_history_off || ${entry#*[0-9][ *] } == ' '* ]]; then __epl_has_hidden=1; fi
    if [[ -o history ]]; then __epl_history_off=''; else __epl_history_off=1; fi
    __epl_prepare_saver
    __epl_sync
    __epl_folder=$PWD __epl_count=$count __epl_number=$number __epl_entry=$entry __epl_runs='' __epl_saved=''
    __epl_written='' __epl_before=''
    return "$status"
}

# Look up or note the line that ended with this status. Set `entry` to history's last, if it is read.
function __epl_after_line {
    if [[ $1 == 126 || $1 == 127 ]]; then
        entry=$(HISTTIMEFORMAT='' builtin history 1) # a subshell
        if __epl_line_ran "$1" && __epl_own_line "${__epl_saved:-$(__epl_history)}"; then __epl_tell missing "$1"; fi
    elif __epl_open_cycle "$__epl_folder" || __epl_open_cycle "$PWD"; then
        # In a root shell, a link in the user's store must not lead to a file that is then emptied.
        [[ -w $__epl_cycles/typed && ! -L $__epl_cycles/typed ]] || return 0
        HISTTIMEFORMAT='' builtin history 1 >|"$__epl_cycles/typed"
        IFS= builtin read -r -d '' entry <"$__epl_cycles/typed" || true
        builtin true >|"$__epl_cycles/typed"
        entry=${entry%$'\n'}
        [[ $1 == 0 ]] && __epl_line_ran 0 && __epl_ended_line || return 0
        __epl_only_looks "$__epl_line" || __epl_tell note 0
    fi
}

# Tell whether anything has run since the last prompt. After an empty line or Ctrl-C, nothing has.
function __epl_line_ran {
    if [[ -n $count ]]; then
        [[ -n $__epl_count && $count != "$__epl_count" ]]
    else
        # An old bash shows it only by a new entry.
        [[ -n $__epl_folder && $entry != "$__epl_entry" && (-n $__epl_entry || -n $__epl_runs || $1 != 0) ]]
    fi
}

function __epl_tell {
    if __epl_find; then __epl_with_line "$2" '' hook "$@" </dev/null >&2 2>/dev/null || true; fi
}

# Starts epl. It takes the latest status, the pending file, and epl's arguments.
# The line goes in the environment, where other users cannot list it.
function __epl_with_line {
    local status=$1 pending=$2 name aliases=''
    shift 2
    if [[ ${BASH_VERSINFO[0]} -ge 4 ]]; then
        for name in "${!BASH_ALIASES[@]}"; do
            if [[ $__epl_line == *"$name"* ]]; then aliases+=$name=${BASH_ALIASES[$name]}$'\n'; fi
        done
    fi
    # A variable that is too long would keep epl from starting.
    [[ ${#__epl_line} -lt 8000 ]] || __epl_line=''
    # Not in front of the command, where `jobs` would list them.
    local -x EPL_LINE=$__epl_line EPL_LINE_FOLDER=$__epl_folder EPL_LINE_STATUS=$status
    local -x EPL_LINE_RUNS=${__epl_runs:0:8000} EPL_LINE_WRAPPED=$__epl_wrapped EPL_LINE_ALIASES=$aliases
    local -x EPL_PENDING=$pending
    __epl_call "$__epl_bin" "$@"
}

function __epl_complete {
    local index word
    COMPREPLY=()
    for ((index = 1; index < COMP_CWORD; index++)); do
        if [[ ${COMP_WORDS[index]} != -- ]]; then
            continue
        elif builtin declare -F _command_offset >/dev/null; then
            _command_offset $((index + 1))
        elif [[ $COMP_CWORD == $((index + 1)) ]]; then
            while IFS= builtin read -r word; do COMPREPLY+=("$word"); done < <(builtin compgen -c -- "$2")
        fi
        return
    done
    __epl_find || return
    while IFS= builtin read -r word; do
        if [[ $word == "$2"* ]]; then COMPREPLY+=("$word"); fi
    done < <(EPL_LINE=${COMP_WORDS[*]:1:COMP_CWORD} command "$__epl_bin" hook complete "$COMP_CWORD" 2>/dev/null)
}

builtin complete -o default -F __epl_complete epl
builtin declare -F epl >/dev/null || __epl_make_function epl __epl_typed_out
# A hidden line may have opened this shell, whose own lines are judged afresh.
if [[ -n ${EPL_HIDDEN-}${EPL_SHOWN_NAMES+set} ]]; then __epl_has_hidden=1; fi
builtin unset EPL_HIDDEN EPL_SHOWN_NAMES
__epl_sync

if [[ "${PROMPT_COMMAND[*]-} ${precmd_functions[*]-}" == *__epl_prompt* ]]; then
    builtin true
elif [[ -n ${bash_preexec_imported-}${__bp_imported-} ]]; then
    precmd_functions+=(__epl_prompt)
elif [[ ${BASH_VERSINFO[0]}${BASH_VERSINFO[1]} -ge 51 ]]; then
    # Each element gets the user's $? and PIPESTATUS afresh, and a later assignment replaces only the first.
    PROMPT_COMMAND[0]=${PROMPT_COMMAND[0]-}
    PROMPT_COMMAND+=(__epl_prompt)
else
    # shellcheck disable=SC2178,SC2128
    PROMPT_COMMAND=__epl_prompt${PROMPT_COMMAND:+$'\n'$PROMPT_COMMAND}
fi

fi
