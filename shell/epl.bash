# shellcheck shell=bash disable=SC2016,SC2064,SC2317
# epl for bash 3.2 and later. `epl init bash --install` adds it to your shell.
# Nothing here starts a process, except where a comment says so.
#
# A DEBUG trap sees each command just before it runs. If it is to be wrapped, the trap defines a function of its name,
# which removes itself and starts epl. So at any other moment every name means what it did.

if [[ $- == *i* ]]; then

# tools/hook_lists.py writes these four lines. Each list has a space on both sides of every name.
__epl_git_looking=' annotate blame cat-file check-attr check-ignore cherry count-objects describe diff for-each-ref grep help log ls-files ls-remote ls-tree merge-base name-rev range-diff rev-list rev-parse shortlog show show-ref status version whatchanged '
__epl_git_wrapped=' cherry-pick commit merge pull push rebase '
__epl_usual=' ./* Rscript bandit bash bun bundle bunx c++ cargo cc clang clang++ clang-tidy cmake composer coverage ctest dash deno docker docker-compose dotnet esbuild eslint flake8 flask g++ gcc gfortran git gmake go golangci-lint gradle gradlew gunicorn hatch java javac jest just lua make meson mix mocha mvn mvnw mypy next ninja node nodejs nodemon nox npm npx parcel pdm perl php phpunit pip pip3 pipenv playwright pnpm podman poetry pre-commit ptw pylint pyright pytest python python3 rails rake rollup rspec ruby ruff rustc sass sh swift task terraform tflint tofu tox tsc tsx uv uvicorn uvx vite vitest watchexec webpack yarn zig zsh '
__epl_launchers=' cross-env env nice sudo time timeout xvfb-run '

# An earlier hook kept a function for each name.
if [[ -n ${__epl_wrapped-} ]]; then builtin eval "builtin unset -f epl $__epl_wrapped; __epl_wrapped=''"; fi

export EPL_HOOK=bash-4
__epl_bin=${EPL_BIN:-epl}
# The names to wrap, those of them that the user gave, and those that epl-unwrap took away.
__epl_listed=" ${EPL_WRAP-$__epl_usual} " __epl_chosen=" ${EPL_WRAP-} " __epl_unwrapped=' '
# The names that config files add, and the folder for which they were read since the last prompt.
__epl_configured=' ' __epl_configured_in=''
# Some systems also have these as programs, which could not do a builtin's work.
__epl_builtins=' alias bg cd command echo fc fg getopts hash jobs kill printf pwd read test type ulimit umask unalias wait '
# The names that need a look though they are not listed.
__epl_special=" command epl trap$__epl_launchers"
# The user's own DEBUG trap, and whether it was this hook that turned on `set -T`.
__epl_their_trap=${__epl_their_trap-} __epl_tracing=${__epl_tracing-}
# Whether a typed line is running, how many of its commands the trap has seen since it wrapped one, and the latest.
__epl_running='' __epl_commands=0 __epl_latest=''
# The function that stands in for the next command; in how many of the user's functions, and in which process, that is.
__epl_stand_in='' __epl_depth=0 __epl_process=''
# The status before the command that the trap sees, whether the user has a RETURN trap, and whether to skip a firing.
__epl_status=0 __epl_return_trap='' __epl_skips=0
# Whether the trap fired just before this prompt; the callers that were traced to read it, and whether any needs that.
__epl_is_armed='' __epl_traced='' __epl_is_known_caller=''
# Whether `set -x` is off only while the hook's prompt command runs.
__epl_was_xtrace=''
# The version of bash, as in 52, and whether the rest of this file has been parsed.
__epl_bash=${BASH_VERSINFO[0]}${BASH_VERSINFO[1]} __epl_is_loaded=''
# The count of lines run at the last prompt, even with history off, and the prompt commands with no blanks.
__epl_prompt_count='' __epl_prompt_commands='' __epl_kept_from=''
# Whether the hook's is the only prompt command, and the shell's settings if they allow a quick prompt.
__epl_is_alone='' __epl_quick_settings=''
# In a prompt, this stands for the count of lines run.
__epl_counter='\#'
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
# shellcheck disable=SC2034
__epl_empty='' __epl_saver='${__epl_empty+${__epl_empty/x/${__epl_saved:=$(__epl_history)}}}'

# --- Seeing each command ---

# Set the DEBUG trap. Any other that is there goes on running after it.
# Only a traced function sees that one, and only if all that called it are traced too.
function __epl_arm {
    local shown
    [[ -z $__epl_return_trap ]] || return 0
    if [[ ${PROMPT_COMMAND[*]-} == *__epl_prompt*__bp_install* && -z $__epl_is_known_caller ]]; then
        # bash-preexec is about to set its own trap, and then calls its precmd functions.
        precmd_functions+=(__epl_arm_once)
        __epl_trace_preexec
        return 0
    fi
    if ((${#FUNCNAME[@]} > 2)) && [[ $__epl_traced != "${FUNCNAME[*]}" ]]; then
        __epl_traced=${FUNCNAME[*]}
        builtin declare -ft "${FUNCNAME[@]}" 2>/dev/null || true
        [[ -n $__epl_is_known_caller ]] || return 0
    fi
    __epl_their_trap=''
    # From bash 4.4 on, this fails just if there is a trap to print.
    if [[ $__epl_bash -lt 44 ]] || ! builtin trap -p DEBUG >&- 2>&-; then
        if [[ $__epl_bash -lt 44 ]]; then __epl_trace on; fi
        shown=$({ builtin trap -p DEBUG >&3; } 3>&1 >/dev/null) # a subshell, in which that trap may print
        shown=${shown#trap -- }
        [[ -z $shown ]] || builtin eval "__epl_their_trap=${shown% DEBUG}"
    fi
    __epl_set_trap
}

function __epl_arm_once {
    [[ -z ${__epl_has_armed_once-} ]] || return 0
    __epl_has_armed_once=1
    __epl_arm
    __epl_trace on
}

# bash-preexec calls the hook from these functions, which must not hide the trap.
function __epl_trace_preexec {
    builtin declare -ft __epl_arm_once
    builtin declare -ft __bp_install __bp_precmd_invoke_cmd __bp_invoke_precmd_functions 2>/dev/null || true
    __epl_is_known_caller=1
}

function __epl_set_trap {
    local code='__epl_see "$?" "$__epl_return_trap" "$_"'
    if [[ $__epl_bash -ge 44 ]]; then
        code='__epl_status=$? __epl_last=$_ __epl_returns=; builtin trap -p RETURN >&- || __epl_returns=1; '
        [[ -n $__epl_their_trap ]] || code+='__epl_see_quickly "$__epl_last" || '
        code+='__epl_see "$__epl_status" "$__epl_returns" "$__epl_last"'
    fi
    if [[ -n $__epl_their_trap ]]; then
        builtin trap -- "{ $code; }"' 2>/dev/null || { __epl_give_status "$_" && : "$_"; '"$__epl_their_trap"$'\n}' DEBUG
        return
    elif [[ $__epl_bash -lt 51 ]]; then
        # In an old bash any command in a trap overwrites PIPESTATUS. And the trap fires twice for `A=1 command B`,
        # where a command in it would drop A. Only `case` is harmless.
        code='case "$((__epl_skips ? __epl_skips-- : 0)) ${BASH_COMMAND%% *} : $BASH_COMMAND" in
            1* | *PIPESTATUS*) ;;
            *=*" : "*" command "*) : $((__epl_skips = 1)) "$_" ;;
            *) '$code' ;;
        esac'
    fi
    builtin trap -- "{ $code; } 2>&-" DEBUG # `set -x` would show it
}

function __epl_give_status {
    return "$__epl_status"
}

# `set -T` lets the trap into subshells and functions. It is on only where that can do no harm.
function __epl_trace {
    if [[ $1 == on && $- != *T* && -z $__epl_return_trap ]]; then
        set -T
        __epl_tracing=1
    elif [[ $1 == off && -n $__epl_tracing ]]; then
        set +T
        __epl_tracing=''
    fi
}

# While the user has a RETURN trap, nothing is traced, since a traced function would set it off.
function __epl_mind_return_trap {
    __epl_return_trap=$1
    if [[ -n $1 ]]; then
        __epl_trace off
        builtin declare -f +t __epl_prompt __epl_arm __epl_set_trap
    else
        builtin declare -ft __epl_prompt __epl_arm __epl_set_trap
    fi
}

# Do what __epl_see would for the commonest commands, and fail for any other. It takes `$_`, which it thereby keeps.
# Each step here delays every line, even one that is not taken: bash copies the whole of a function to call it.
function __epl_see_quickly {
    [[ -z $__epl_returns$__epl_return_trap${FUNCNAME[1]-} && $- != *[ax]* ]] || return 1
    if [[ $BASH_COMMAND == __epl_prompt ]]; then __epl_before_prompt; else __epl_pass_over; fi
}

# The trap is in place, so the prompt is spared the time that tracing takes.
function __epl_before_prompt {
    builtin declare -f +t __epl_prompt
    [[ -z $__epl_tracing ]] || set +T
    __epl_is_armed=1 __epl_tracing=''
}

# Count the command, if it is surely typed, has nothing to wrap and leaves tracing as it is. Otherwise fail.
function __epl_pass_over {
    local __epl_text=${BASH_COMMAND:0:1000}
    [[ -n $__epl_is_alone && -z $__epl_stand_in${COMP_LINE+tab}${READLINE_LINE+key} && $BASH_SUBSHELL == 0 &&
        $- == *T* && $__epl_commands -lt 300 ]] || return 1
    case $__epl_text in *[\(\`]* | *\$-* | source* | set* | shopt*) return 1 ;; esac
    __epl_may_matter && return 1
    __epl_running=1 __epl_commands=$((__epl_commands + 1)) __epl_depth=0 __epl_latest=$__epl_text
}

# The trap. It takes `$?`, whether there is a RETURN trap, and `$_`, which it thereby keeps.
# It fails if the user's own trap is to run now, as it would have without this one.
function __epl_see {
    __epl_status=$1 __epl_fired=1
    [[ ${FUNCNAME[1]-} != __epl_* && ${FUNCNAME[1]-} != trap ]] || return 0
    if [[ $2 != "$__epl_return_trap" ]]; then __epl_mind_return_trap "$2"; fi
    if [[ $BASH_COMMAND == __epl_prompt ]]; then
        __epl_before_prompt
        if [[ $- == *x* ]]; then __epl_was_xtrace=1 && set +x; fi
    elif [[ -z ${COMP_LINE+set} ]]; then
        __epl_before_command $((${#FUNCNAME[@]} - 1)) || true
    fi
    [[ $- != *a* ]] || builtin export -n "${!__epl_@}" # `set -a` has exported them
    [[ -z $__epl_their_trap ]] && return 0
    [[ ${#FUNCNAME[@]}$BASH_SUBSHELL != 10 && ($- != *T* || -n $__epl_tracing) ]]
}

# Takes the number of functions that the command is in.
function __epl_before_command {
    local __epl_text=${BASH_COMMAND:0:1000}
    if [[ -n $__epl_stand_in ]]; then __epl_remove_stand_in; fi
    if [[ $1$BASH_SUBSHELL${READLINE_LINE+key} == 00 && -n $__epl_is_alone ]]; then
        __epl_running=1 # there is no other prompt command to take it for
    else
        __epl_is_typed "$1" || return 0
    fi
    # Looking costs time, so a long loop or a large function is left alone.
    __epl_commands=$((__epl_commands + 1))
    if ((__epl_commands > 300)); then builtin trap -- "$__epl_their_trap" DEBUG; fi
    if ((__epl_commands > ($1 > 0 ? 100 : 300))); then
        __epl_trace off
        return 0
    fi
    case $__epl_text in
        *[\$\<\>]\(* | *\`* | *\$-* | source\ * | .\ * | set | set\ * | shopt* | trap*) __epl_trace off ;;
        *) if (($1 >= 2)); then __epl_trace off; elif [[ $- != *T* ]]; then __epl_trace on; fi ;;
    esac
    __epl_depth=$1 __epl_latest=$__epl_text
    __epl_may_matter && __epl_load && __epl_choose_stand_in
}

# Tell whether the command belongs to a typed line, and not to a startup file, the prompt or a key binding.
function __epl_is_typed {
    local count
    if [[ $1$BASH_SUBSHELL == 00 ]] && __epl_is_prompt_command; then
        __epl_count_lines
        __epl_running='' __epl_prompt_count=$count
        return 1
    fi
    [[ -z $__epl_running ]] || return 0
    [[ $1 == 0 && -z ${BASH_SOURCE[3]-} ]] || return 1
    # From bash 5.3 on, a prompt's `${ command; }` runs in this very shell.
    [[ $__epl_bash -lt 53 || ${PS0-}${PS1-} != *'${'[\ \|]*"${__epl_text%% *}"[\ \;]* ]] || return 1
    if __epl_has_line_started; then
        __epl_running=1
    elif [[ $BASH_SUBSHELL != 0 ]]; then
        builtin trap '' DEBUG # in the prompt's own subshell
    fi
    [[ -n $__epl_running ]]
}

function __epl_has_line_started {
    [[ $- != *c* ]] || return 0
    if [[ $__epl_bash -ge 44 && $__epl_bash -lt 53 ]]; then
        __epl_count_lines
        [[ $count != "$__epl_prompt_count" ]]
    else
        # An older bash has no count, and a newer one's shifts with PS0. The prompt's own subshell writes to a pipe.
        [[ -z ${READLINE_LINE+set} && ($BASH_SUBSHELL == 0 || -t 1) ]]
    fi
}

# Tell whether the command is one of PROMPT_COMMAND. Blanks do not count, as bash spells the command anew.
function __epl_is_prompt_command {
    local text=${__epl_text// /}
    text=${text//1>/>}
    [[ $__epl_prompt_commands == *[\;\&\|\{]"$text"[\;\&\|]* ]] || return 1
    # One that follows the hook's own must leave `set -T` on for the next line.
    if [[ -n $__epl_running || ${__epl_prompt_commands#*__epl_prompt} != *"$text"* ]]; then __epl_trace off; fi
}

function __epl_keep_prompt_commands {
    __epl_kept_from=${PROMPT_COMMAND[*]-} __epl_is_alone=''
    if [[ ${__epl_kept_from# } == __epl_prompt ]]; then __epl_is_alone=1; fi
    local IFS=';'
    __epl_prompt_commands=";${PROMPT_COMMAND[*]-};"
    __epl_prompt_commands=${__epl_prompt_commands// /}
    __epl_prompt_commands=${__epl_prompt_commands//1>/>}
    __epl_prompt_commands=${__epl_prompt_commands//$'\n'/;}
}

# Set `count` to the number of lines that this shell has run. Before bash 4.4 it is empty.
function __epl_count_lines {
    # An older bash can parse `@P`, though not expand it.
    if ((__epl_bash >= 44)); then count=${__epl_counter@P}; else count=''; fi
}

# Tell from the first words of the command whether it needs a closer look.
function __epl_may_matter {
    local name=${__epl_text%% *}
    case $name in
        git) __epl_git_may_matter "${__epl_text#* }" ;;
        [\[\(:]*) return 1 ;; # a test or a sum
        *=*) [[ $__epl_text == *' '* ]] ;;
        *[!A-Za-z-]*) ;;
        *)
            __epl_read_configs
            # Joining the long list to the others would take longer than a second search.
            [[ $__epl_listed == *" $name "* || $__epl_special$__epl_configured == *" $name "* ]]
            ;;
    esac
}

# Takes the text after `git`.
function __epl_git_may_matter {
    [[ $__epl_git_looking != *" ${1%% *} "* ]] || return 1
    __epl_read_configs
    [[ $1 != [a-z]* || $__epl_git_wrapped == *" ${1%% *} "* || $__epl_chosen$__epl_configured == *' git '* ]]
}

# Set __epl_configured from the user's config and the project's. EPL_WRAP overrules both.
function __epl_read_configs {
    [[ $__epl_configured_in != "$PWD" && -z ${EPL_WRAP+set} ]] || return 0
    local folder=$PWD own=${EPL_HOME:-${XDG_CONFIG_HOME:-${HOME-}/.config}/epl}/config.toml
    __epl_configured=' ' __epl_configured_in=$PWD
    [[ ! -f $own ]] || __epl_read_config "$own"
    while [[ $folder == /?* && ! -d $folder/.epl && ! -e $folder/.git ]]; do folder=${folder%/*}; done
    [[ ! -f $folder/.epl/config.toml ]] || __epl_read_config "$folder/.epl/config.toml"
}

# Add the names in a file's `wrap = [...]`. They are only ever compared with what was typed.
function __epl_read_config {
    local row rows=0 is_inside='' is_last
    [[ -r $1 ]] || return 0
    while ((++rows <= 200)) && { IFS= builtin read -r -n 2000 row || [[ -n $row ]]; }; do
        [[ $row != \[* ]] || break # a table starts
        [[ -n $is_inside || $row == *[Ww][Rr][Aa][Pp]* ]] || continue
        row=${row%%#*}
        if [[ $row == *\]* ]]; then row=${row%%\]*} is_last=1; else is_last=''; fi
        row=" ${row//[!A-Za-z0-9_.+\/@=-]/ } "
        [[ -n $is_inside || " ${row//=/ =}" == *\ [Ww][Rr][Aa][Pp]\ *=* ]] || continue
        is_inside=1
        __epl_configured+=${row#*=}
        [[ -z $is_last ]] || break
    done <"$1"
}

# --- The prompt ---

function __epl_prompt {
    __epl_line_status=$?
    __epl_prompt_quickly && return 0
    __epl_at_prompt "$__epl_line_status"
    [[ -n $__epl_fired ]] || __epl_arm
    [[ $- != *a* ]] || builtin export -n "${!__epl_@}"
    # Only a prompt command in the same string needs the status, which would set off `set -e` or an ERR trap.
    [[ ${PROMPT_COMMAND[0]-} == *__epl_prompt* ]] || __epl_line_status=0
    [[ -z $__epl_was_xtrace ]] || { __epl_was_xtrace='' && set -x; }
    return "$__epl_line_status"
}

# Do what __epl_at_prompt would, in far fewer steps, after a line that changed no setting and has nothing to note.
# Fail after any other.
function __epl_prompt_quickly {
    [[ -n $__epl_is_armed && -z $__epl_before$__epl_saved$__epl_was_xtrace$__epl_return_trap &&
        $__epl_line_status != 12[67] && -o history && -n ${HISTCMD-} &&
        $__epl_quick_settings == "$-:${EPL_DISABLE-}:${PROMPT_COMMAND[*]-}:${precmd_functions[*]-}" ]] || return 1
    if [[ -d ${EPL_HOME:-${XDG_STATE_HOME:-${HOME-}/.local/state}/epl}/cycles ]]; then
        [[ -n $__epl_is_loaded ]] && __epl_only_looked || return 1
        [[ $__epl_sharing == none ]] || __epl_prepare_saver "${__epl_counter@P}"
    fi
    __epl_folder=$PWD __epl_count=${__epl_counter@P} __epl_prompt_count=$__epl_count __epl_number=$((HISTCMD - 1)) \
        __epl_running='' __epl_configured_in='' __epl_commands=0 __epl_is_armed='' __epl_tracing=1
    set -T
    builtin declare -ft __epl_prompt
}

# Set __epl_quick_settings, to nothing if the shell's settings need a full prompt each time.
function __epl_keep_settings {
    __epl_quick_settings=''
    [[ $__epl_bash -ge 51 && -o history && ${EPL_DISABLE:-0} == 0 && $- != *[aT]* ]] || return 0
    [[ ${PROMPT_COMMAND[0]-} != *__epl_prompt* && ${PROMPT_COMMAND[0]-} != *__bp_interactive_mode* ]] || return 0
    __epl_quick_settings=$-:${EPL_DISABLE-}:${PROMPT_COMMAND[*]-}:${precmd_functions[*]-}
}

# Takes the status of the line that has ended.
function __epl_at_prompt {
    local status=$1 count='' number='' entry='' __epl_line
    [[ -z $__epl_tracing ]] || __epl_trace off
    __epl_prompted=1 __epl_running=''
    if [[ -n $__epl_stand_in ]]; then __epl_remove_stand_in; fi
    if [[ ${PROMPT_COMMAND[0]-} == *__bp_interactive_mode* ]]; then __epl_join_preexec; fi
    __epl_count_lines
    __epl_prompt_count=$count
    if [[ ${EPL_DISABLE:-0} != 0 || ! -o history ]]; then
        count=''
    else
        # After a hidden `set -o history`, the last entry is an older line.
        [[ -n $__epl_history_off ]] || __epl_after_line "$status"
        [[ -z $entry ]] || __epl_number_of "$entry"
        # Before bash 5.1, a prompt command sees no true HISTCMD.
        if [[ $__epl_bash -ge 51 && -n ${HISTCMD-} ]]; then number=$((HISTCMD - 1)); fi
    fi
    if [[ -n $__epl_history_off || ${entry#*[0-9][ *] } == ' '* ]]; then __epl_has_hidden=1; fi
    if [[ -o history ]]; then __epl_history_off=''; else __epl_history_off=1; fi
    if [[ -n $__epl_is_loaded ]]; then __epl_prepare_saver "$count"; fi
    __epl_folder=$PWD __epl_count=$count __epl_number=$number __epl_entry=$entry __epl_runs='' __epl_saved=''
    __epl_written='' __epl_before='' __epl_configured_in='' __epl_commands=0
    [[ $__epl_kept_from == "${PROMPT_COMMAND[*]-}" ]] || __epl_keep_prompt_commands
    __epl_keep_settings
    __epl_trace on
    [[ -n $__epl_return_trap ]] || builtin declare -ft __epl_prompt
    __epl_fired=$__epl_is_armed __epl_is_armed=''
}

# Look up or note the line that ended with this status. Set `entry` to history's last, if it is read.
function __epl_after_line {
    if [[ $1 != 12[67] ]]; then
        # At the first prompt there is no line to note, and only an old bash or shared history needs preparing.
        [[ -n $__epl_folder || $__epl_bash -lt 51 || ${PROMPT_COMMAND[*]-} == *hist* ]] || return 0
        [[ -d ${EPL_HOME:-${XDG_STATE_HOME:-${HOME-}/.local/state}/epl}/cycles ]] || return 0
        __epl_load && ! __epl_only_looked || return 0
    fi
    __epl_load && __epl_note_line "$1"
}

# An older bash-preexec, loaded after epl, would take epl's element of PROMPT_COMMAND for the user's next command.
function __epl_join_preexec {
    local index
    for index in "${!PROMPT_COMMAND[@]}"; do
        [[ ${PROMPT_COMMAND[index]} == __epl_prompt ]] || continue
        builtin unset 'PROMPT_COMMAND[index]'
        precmd_functions+=(__epl_prompt)
        __bp_interactive_mode
    done
}

# POSIX mode does not allow these names.
if [[ ! -o posix ]]; then
    function epl-wrap { __epl_load && __epl_wrap "$@"; }
    function epl-unwrap { __epl_load && __epl_unwrap "$@"; }
fi

function __epl_load_and_complete {
    __epl_load && __epl_complete "$@"
}

# The rest is parsed when it is first needed, so that a new shell does not wait for it. No alias applies to it.
function __epl_load {
    [[ -z $__epl_is_loaded ]] || return 0
    local aliases=-u tracing=off options=$-
    if [[ -n $__epl_tracing ]]; then tracing=on; fi
    if builtin shopt -q expand_aliases; then aliases=-s; fi
    __epl_trace off
    builtin shopt -u expand_aliases
    set +a
    __epl_read_the_rest 2>/dev/null && __epl_is_loaded=1
    [[ $options != *a* ]] || set -a
    builtin shopt "$aliases" expand_aliases
    __epl_trace "$tracing"
    [[ -n $__epl_is_loaded ]]
}

function __epl_read_the_rest { builtin source /dev/stdin <<'END_OF_THE_REST'

# --- Which commands are wrapped ---

# tools/hook_lists.py writes the lines from here to its closing mark.
__epl_looking=' : [ [[ ack ag basename bat bg cat cd clear cmp code column comm complete cut df diff dig dirname dirs dmesg du echo egrep emacs epl epl-unwrap epl-wrap exit false fg fgrep file free gdb grep groups head help hexdump history host htop hx id idea info jobs journalctl jq l la ldd less ll lldb logout ls lsof man md5sum micro more nano netstat nl nm nproc nslookup nvim objdump od open otool paste pg_isready pgrep ping pkg-config popd printenv printf ps pushd pwd read readelf readlink realpath reset rev rg screen seq setopt sha1sum sha256sum shasum shopt sleep ss stat strings subl tac tail test tldr tmux top tr trap tree true type uname uniq uptime vi view vim wait wc whereis which whoami xdg-open xxd z zcat '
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
    local word tool=env meaning=flag is_listed='' is_chosen=''
    __epl_read_configs
    for word in "$@" ''; do
        if [[ $meaning == value ]]; then meaning=flag; else __epl_look_up "$tool" "$word"; fi
        case $meaning in
            flag | value) ;;
            subcommand) tool=$tool-$word ;;
            launch) tool='env' ;;
            program)
                tool=${word##*/}
                tool=${tool%"${tool##*[!0-9.-]}"}
                is_chosen=$is_listed
                if __epl_is_among "$word" "$tool" "$__epl_listed$__epl_configured"; then
                    is_listed=1
                    if __epl_is_among "$word" "$tool" "$__epl_chosen$__epl_configured"; then is_chosen=1; fi
                fi
                [[ -n $is_listed || $__epl_launchers == *" $tool "* ]] || return 1
                ;;
            *) break ;;
        esac
    done
    [[ -n $is_listed && ($meaning == wrap || $meaning$is_chosen == if-chosen1) ]]
}

# Takes a program as it was typed, its name without a version, and a list.
function __epl_is_among {
    local path=${1#./}
    [[ -n $2 && $__epl_unwrapped != *" $path "* && $__epl_unwrapped != *" ${1##*/} "* ]] || return 1
    [[ $3 == *" ${1##*/} "* || $3 == *" $2 "* ]] && return 0
    [[ $1 == */* ]] || return 1
    [[ $3 == *" $path "* || $3 == *" ./$path "* ]] && return 0
    [[ $3 == *' ./* '* && ($1 != /* || ($1 == "$PWD"/* && $PWD != "${HOME-}")) ]]
}

# Set `words` to those of a command as it was written. Blanks inside a word become `_`; that is near enough to judge it.
function __epl_split {
    local rest=$1 plain='' before opening inner options=$- IFS=$' \t\n'
    while [[ $rest == *[\'\"\`\(]* ]]; do
        before=${rest%%[\'\"\`\(]*}
        opening=${rest:${#before}:1} rest=${rest:${#before}+1}
        inner=${rest%%"${opening/\(/)}"*}
        rest=${rest:${#inner}+1}
        plain+=$before${inner//[[:space:]]/_}
    done
    plain=$plain$rest
    plain=${plain//\\ /_}
    set -f
    # shellcheck disable=SC2206
    words=(${plain//\\/} '')
    [[ $options == *f* ]] || set +f
}

# Set `words` to a command's, and `first` to the place of its program. A variable or `~` that starts that is expanded.
function __epl_find_program {
    local __epl_word __epl_variable
    __epl_split "$1"
    first=0
    while [[ ${words[first]} == [A-Za-z_]*=* ]]; do first=$((first + 1)); done
    __epl_word=${words[first]/#\~\//\$HOME/}
    [[ $__epl_word == \$* ]] || return 0
    __epl_word=${__epl_word//[\$\{\}]/}
    __epl_variable=${__epl_word%%[!A-Za-z0-9_]*}
    [[ $__epl_variable == [A-Za-z_]* ]] || return 0
    words[first]=${!__epl_variable-}${__epl_word#"$__epl_variable"}
    __epl_split "${words[*]}"
}

function __epl_is_a_name {
    [[ -n $1 && $1 != -* && $1 != *[![:alnum:]_.+/@-]* && $__epl_builtins != *" $1 "* ]]
}

function __epl_wrap {
    local name word status=0
    for name; do
        if [[ $name == './*' ]] || { __epl_is_a_name "$name" && [[ $name != epl ]]; }; then
            __epl_listed+="$name " __epl_chosen+="$name "
            word=" ${name#./} "
            __epl_unwrapped=${__epl_unwrapped//"$word"/ }
        else
            builtin printf 'epl-wrap: %s is not the name of a program\n' "$name" >&2
            status=1
        fi
    done
    local -x EPL_SHELL_FACTS
    __epl_describe_shell
    if __epl_find; then command "$__epl_bin" hook wrapped -- "$@"; fi
    return "$status"
}

function __epl_unwrap {
    local name
    for name; do
        __epl_listed=${__epl_listed//" $name "/ } __epl_chosen=${__epl_chosen//" $name "/ }
        __epl_unwrapped+="${name#./} "
    done
}

# Set EPL_SHELL_FACTS to the listed names, and the aliases and functions that may hide them. This takes subshells.
function __epl_describe_shell {
    local name text words
    __epl_read_configs
    EPL_SHELL_FACTS=listed$'\037\037'$__epl_listed$__epl_configured$'\036'unwrapped$'\037\037'$__epl_unwrapped
    __epl_split "$__epl_listed$__epl_configured"
    for name in "${words[@]}"; do
        if builtin alias -- "$name" >/dev/null 2>&1; then
            text=$(builtin alias -- "$name")
            text=${text#*=\'} && text=${text%\'}
            EPL_SHELL_FACTS+=$'\036'alias$'\037'$name$'\037'$text
            name=${text%% *}
        fi
        if builtin declare -F -- "$name" >/dev/null; then
            text=$(builtin declare -f -- "$name")
            text=${text#*$'\n'}
            EPL_SHELL_FACTS+=$'\036'function$'\037'$name$'\037'${text:0:3000}
        fi
    done
}

# --- Standing in for a command ---

# What `trap` runs if it names DEBUG, so that it shows and changes the user's own trap alone.
function __epl_trap {
    local status=0
    __epl_remove_stand_in
    if [[ -n $__epl_their_trap ]]; then builtin trap -- "$__epl_their_trap" DEBUG; else builtin trap - DEBUG; fi
    builtin trap "$@" || status=$?
    __epl_fired='' # if the hook's trap is still there, it sets this again before the next command
    [[ -n $__epl_fired ]] || __epl_is_known_caller=1 __epl_arm
    __epl_trace on
    return "$status"
}

# Define the function, if any, that stands in for the command in __epl_text.
function __epl_choose_stand_in {
    local words first name
    __epl_find_program "$__epl_text"
    name=${words[first]}
    if [[ $name == trap ]]; then
        if [[ $__epl_text == *RETURN* ]]; then __epl_mind_return_trap 1; fi
        [[ $__epl_depth == 0 && $__epl_text == *DEBUG* && -z $__epl_return_trap && ! -o posix ]] || return 0
        __epl_define trap __epl_trap && builtin declare -ft trap __epl_trap
    elif [[ ${name##*/} == epl ]]; then
        [[ " run watch doctor " == *" ${words[first + 1]} "* ]] && __epl_define "$name" "__epl_typed_out $name"
    elif [[ ${EPL_DISABLE:-0} != 0 || $- == *x* ]]; then
        return 0
    elif [[ $name == command ]]; then
        __epl_is_in_place_of "${words[first + 1]}" && __epl_define command __epl_run
    elif __epl_wraps "${words[@]:0:${#words[@]}-1}" && __epl_is_a_name "$name"; then
        # A program that cannot start is left to the shell, which has its own words for that.
        [[ $__epl_text == *PATH=* ]] || __epl_can_start "$name" || return 0
        [[ $__epl_text != *[\(\`]*[[:space:]]-[vp]" $name"* ]] || return 0 # as in `$(command -v gcc)`
        __epl_define "$name" "__epl_run $name"
    fi
}

# Tell whether the running function takes a program's place, as `npm() { command npm "$@"; }` does.
function __epl_is_in_place_of {
    local function=${FUNCNAME[4]-}
    [[ -n $function && -n $1 ]] || return 1
    [[ $function == "$1"* ]] || [[ $__epl_bash -ge 40 && "${BASH_ALIASES[$1]-} " == "$function "* ]]
}

function __epl_can_start {
    [[ ! -d $1 || $1 != */* ]] && builtin type -P -- "$1" >/dev/null
}

# Takes a name, and what it is to call. A function of the user's own is left alone.
function __epl_define {
    ! builtin declare -F -- "$1" >/dev/null && [[ ! -o posix || $1 != *[!A-Za-z0-9_]* ]] || return 1
    [[ $1 != *[![:alnum:]_.+/@-]* ]] || return 1
    __epl_trace off
    builtin eval "function $1 { $2 \"\$@\"; }" || return 1
    __epl_stand_in=$1 __epl_written=$BASH_COMMAND __epl_before=$__epl_status __epl_commands=0
    __epl_process=${BASHPID-$BASH_SUBSHELL}
}

function __epl_remove_stand_in {
    builtin unset -f -- "$__epl_stand_in"
    __epl_stand_in=''
}

# --- Running a wrapped command ---
# The locals here have a prefix, or they would hide a variable that the command is to get. No two share a name, or
# the outer one would stay exported under `set -a`.

function __epl_find {
    if [[ $__epl_bin == */* ]]; then
        [[ -x $__epl_bin ]] && return
        __epl_bin=epl
    fi
    builtin type -P epl >/dev/null
}

# Run a program, spelled out so that `jobs` shows its words. In bash 3.2, `set -e` would end the shell even before `||`.
function __epl_call {
    local __epl_options=$- __epl_code=0 __epl_words='' __epl_aliases=-u __epl_prefix=''
    if __epl_is_own_job; then
        __epl_prefix='exec '
    elif builtin declare -F -- "$1" >/dev/null || [[ $1 == time ]]; then
        __epl_prefix='command '
    fi
    if [[ $__epl_bash -ge 50 || $* != *'~'* ]]; then
        builtin printf -v __epl_words '%q ' "$@"
    else
        builtin printf -v __epl_words '%q "${@:2}"' "$1" # older versions quote a `~` wrongly
    fi
    if builtin shopt -q expand_aliases; then __epl_aliases=-s; fi
    builtin shopt -u expand_aliases
    [[ $- != *a* ]] || builtin export -n "${!__epl_@}"
    set +e
    builtin eval "builtin shopt $__epl_aliases expand_aliases; $__epl_prefix$__epl_words || __epl_code=\$?"
    [[ $__epl_options != *e* ]] || set -e
    return "$__epl_code"
}

# Tell whether this process was forked to run the command in the background. `$!` must then be the command.
function __epl_is_own_job {
    [[ -n ${__epl_in_stand_in-} && ${BASHPID-$BASH_SUBSHELL} != "$__epl_process" && ! -p /dev/stdin && ! -p /dev/stdout ]]
}

function __epl_run {
    local __epl_run_status=0 __epl_in_stand_in=1
    __epl_remove_stand_in
    __epl_launch "$@" || __epl_run_status=$?
    __epl_runs="$__epl_runs $1:$__epl_run_status"
    # A failure may have opened a cycle, and by the next prompt history may hold other terminals' lines.
    if [[ $__epl_run_status != 0 && -z $__epl_saved ]] && __epl_open_cycle "$PWD"; then __epl_saved=$(__epl_history); fi
    __epl_trace on
    return "$__epl_run_status"
}

function __epl_launch {
    local __epl_pending='' __epl_launch_options=$- __epl_launch_status=0
    local __epl_line __epl_seen __epl_launchers_folder __epl_python
    # Only now are the words expanded, and the variables in front of them set.
    if [[ ${EPL_DISABLE:-0} != 0 ]] || ! __epl_wraps "$@" || ! __epl_can_start "$1" || ! __epl_find; then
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
    __epl_prepare_launcher "$1" || __epl_launchers_folder=''
    if ! __epl_is_own_job; then
        # epl removes this file as it starts the command. If it is still there, epl is broken.
        __epl_pending=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}/.epl-$$-$RANDOM$RANDOM
        set -C
        { builtin true >"$__epl_pending"; } 2>/dev/null || __epl_pending=''
        [[ $__epl_launch_options == *C* ]] || set +C
    elif [[ -z $__epl_launchers_folder ]] || ! "$__epl_python" -S -c '' </dev/null >/dev/null 2>&1; then
        __epl_call "$@" # nothing would be left to run it, if epl were broken
    fi
    if __epl_shares_its_line; then
        __epl_with_line "$__epl_before" __epl_start "$__epl_pending" "$@" || __epl_launch_status=$?
    else
        __epl_start "$__epl_pending" "$@" || __epl_launch_status=$?
    fi
    if [[ -n $__epl_pending && -O $__epl_pending ]]; then
        (command rm -f -- "$__epl_pending") # in a pipeline, bash 3.2 would let it replace this process
        # A signal has ended it, unless Python aborted for lack of a library.
        [[ $__epl_launch_status -lt 128 || $__epl_launch_status == 134 ]] || return "$__epl_launch_status"
        builtin printf 'epl: could not start, so %s runs without it; reinstall epl\n' "$1" >&2
        builtin unset EPL_SHOWN_NAMES
        __epl_call "$@"
        return
    fi
    return "$__epl_launch_status"
}

# Takes the pending file, and then the command.
function __epl_start {
    local -x EPL_PENDING=$1 EPL_SCRIPT_SHELL=$BASH # bash itself runs a script that has no `#!`
    shift
    if [[ -z $__epl_launchers_folder ]]; then
        __epl_call "$__epl_bin" run -- "$@"
        return
    fi
    local -x EPL_PATH=$PATH
    local -x PATH=$__epl_launchers_folder:$PATH
    if [[ $1 == */* ]]; then __epl_call env "$@"; else __epl_call "$@"; fi
}

# Make sure of a link with a program's name to the launcher, and set __epl_launchers_folder and __epl_python.
# Only the first use of each name starts a process.
function __epl_prepare_launcher {
    local name=$1 epl=$__epl_bin first_line python code found=''
    local folder=${EPL_HOME:-${XDG_STATE_HOME:-${HOME-}/.local/state}/epl}/launchers
    [[ $name != */* ]] || name='env'
    [[ $epl == */* ]] || epl=$(builtin type -P epl) # a subshell
    IFS= builtin read -r -n 500 first_line <"$epl"
    python=${first_line#??} && python=${python%% *}
    [[ $first_line == '#!'* && ${python##*/} == python* && -x $python ]] || return 1
    [[ $epl == /* && $epl != *[\"\\$'\n']* && $folder == /* && $folder != *:* && ! -L $folder ]] || return 1
    code=$first_line$'\n'${__epl_launcher_code%%@EPL@*}$epl${__epl_launcher_code#*@EPL@}
    [[ ! -f $folder/.launcher ]] || IFS= builtin read -r -d '' found <"$folder/.launcher" || true
    if [[ $found != "$code" || ! -x $folder/$name ]]; then __epl_write_launcher "$folder" "$name" "$code" || return 1; fi
    [[ -O $folder && -x $folder/$name ]] && __epl_launchers_folder=$folder __epl_python=$python
} 2>/dev/null

function __epl_write_launcher {
    local owned=$1
    while [[ -n $owned && ! -e $owned ]]; do owned=${owned%/*}; done
    [[ -O $owned ]] || return 1 # root leaves no file of its own in a user's store
    (
        umask 077 && command mkdir -p -- "$1" && builtin printf %s "$3" >|"$1/.launcher-$$" &&
            command chmod u+x "$1/.launcher-$$" && command mv -f -- "$1/.launcher-$$" "$1/.launcher" &&
            command ln -sf .launcher "$1/$2"
    )
}

# What runs for an `epl run`, `epl watch` or `epl doctor` that is typed out, which cannot see the shell for itself.
function __epl_typed_out {
    local __epl_seen __epl_in_stand_in=1
    __epl_remove_stand_in
    __epl_seen=$(__epl_history) # a subshell
    if __epl_is_hidden "$@"; then
        local -x EPL_HIDDEN=1
    elif __epl_may_have_hidden; then
        local -x EPL_SHOWN_NAMES
        __epl_find_shown_names
    fi
    if [[ ${2-} == doctor ]]; then
        local -x EPL_SHELL_FACTS
        __epl_describe_shell
    fi
    __epl_call "$@"
}

# --- Hidden lines ---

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
        [[ $__epl_shown == *"$mark"* ]] || __epl_line_holds "$entry" "$written" ||
            __epl_is_new_here_document "$last" "$written" || return 0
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

# Tell whether an entry is new since the prompt, and holds a command up to its here-document.
function __epl_is_new_here_document {
    local number start=${2%%<<*}
    __epl_number_of "$1"
    [[ $2 == *'<<'* && -n $__epl_number && $number != "$__epl_number" && $1 == *"${start% }"*'<<'* ]]
}

# Tell whether a line holds a command, whole. The command is as bash prints it, with its alias expanded.
function __epl_line_holds {
    local line=$1 first=${1%% *} plain wanted
    [[ -n $2 ]] || return 1
    if [[ $__epl_bash -ge 40 && -n $first && -n ${BASH_ALIASES[$first]-} ]]; then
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

# --- Noting what may be a fix ---

# Tell whether a cycle is open, and the typed line holds more than the command's words. If so, set __epl_line.
function __epl_shares_its_line {
    [[ $__epl_depth == 0 && -o history ]] && __epl_open_cycle "$PWD" || return 1
    __epl_own_line "$__epl_seen" || return 1
    [[ $__epl_line == *[\;\&\|\<\>=$'\n']* ]]
}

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
    local rest=$1 text words first second
    while [[ -n $rest ]]; do
        text=${rest%%|*} rest=${rest#*|}
        text=${text#"${text%%[! ]*}"}
        first=${text%% *}
        [[ -n $first ]] || continue
        if [[ $__epl_bash -ge 40 && -n ${BASH_ALIASES[$first]-} ]]; then
            text=${BASH_ALIASES[$first]}${text#"$first"}
            [[ $text != *[\;\&\|]* ]] || return 1
            first=${text%% *}
        fi
        second=${text#"$first "}
        if [[ $text != *'>'* ]]; then
            [[ $__epl_looking == *" $first "* ]] && continue
            [[ $first == git && $__epl_git_looking == *" ${second%% *} "* ]] && continue
        fi
        # A wrapped command has told epl of itself and of its pipeline. A bare REPL is no fix.
        __epl_split "$text"
        __epl_wraps "${words[@]}" || __epl_is_repl "${words[@]}"
        return
    done
}

# Tell whether a command is an interpreter with nothing but flags.
function __epl_is_repl {
    local word
    for word in "${@:2}"; do
        [[ $word != [!-]* ]] || return 1
    done
    __epl_wraps "$1" script && ! __epl_wraps "$1"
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
        [[ $__epl_sharing == reloads && $__epl_bash -ge 50 ]] || return 1
        now=$(__epl_history) # a subshell
        __epl_was_added "$now" && __epl_own_line "$now"
    fi
}

# Where history is shared and a cycle is open, have PS0 save the next line. That takes a subshell.
# It takes the count of lines run, which is empty where no line can be saved.
function __epl_prepare_saver {
    if [[ ${PS0-} == *"$__epl_saver"* ]]; then PS0=${PS0//"$__epl_saver"/}; fi
    if [[ $__epl_sharing_of != "${PROMPT_COMMAND[*]-} ${precmd_functions[*]-}" ]]; then
        __epl_sharing='' __epl_sharing_of=unknown
    fi
    [[ $__epl_sharing != none && -n $1 ]] && builtin shopt -q promptvars && __epl_open_cycle "$PWD" || return 0
    __epl_find_sharing
    if [[ $__epl_sharing != none ]]; then PS0=${PS0-}$__epl_saver; fi
}

# Tell whether the trap saw one plain command that only looks. That spares most lines the reading of history.
function __epl_only_looked {
    local name=${__epl_latest%% *} rest=${__epl_latest#* }
    # A bash before 5.1 must read history to count it.
    [[ $__epl_commands == 1 && -z $__epl_runs && $__epl_latest != *[\>\(\`]* && $name != cd && $__epl_bash -ge 51 ]] ||
        return 1
    [[ ($name == git && $__epl_git_looking == *" ${rest%% *} "*) || $__epl_looking == *" $name "* ]]
}

function __epl_note_line {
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
    if __epl_find; then __epl_with_line "$2" __epl_call "$__epl_bin" hook "$@" </dev/null >&2 2>/dev/null || true; fi
}

# Takes the latest status, and then the function that starts epl, with its arguments.
# The line goes in the environment, where other users cannot list it.
function __epl_with_line {
    local __epl_latest_status=$1 __epl_name __epl_used=''
    shift
    if [[ $__epl_bash -ge 40 ]]; then
        for __epl_name in "${!BASH_ALIASES[@]}"; do
            if [[ $__epl_line == *"$__epl_name"* ]]; then __epl_used+=$__epl_name=${BASH_ALIASES[$__epl_name]}$'\n'; fi
        done
    fi
    # A variable that is too long would keep epl from starting.
    [[ ${#__epl_line} -lt 8000 ]] || __epl_line=''
    # Not in front of the command, where `jobs` would list them.
    local -x EPL_LINE=$__epl_line EPL_LINE_FOLDER=$__epl_folder EPL_LINE_STATUS=$__epl_latest_status
    local -x EPL_LINE_RUNS=${__epl_runs:0:8000} EPL_LINE_ALIASES=$__epl_used
    local -x EPL_LINE_WRAPPED=$__epl_listed$__epl_configured EPL_LINE_CHOSEN=$__epl_chosen$__epl_configured
    "$@"
}

# --- Completion ---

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

END_OF_THE_REST
}

builtin complete -o default -F __epl_load_and_complete epl
# A hidden line may have opened this shell, whose own lines are judged afresh.
if [[ -n ${EPL_HIDDEN-}${EPL_SHOWN_NAMES+set} ]]; then __epl_has_hidden=1; fi
builtin unset EPL_HIDDEN EPL_SHOWN_NAMES EPL_SHELL_FACTS "${!EPL_LINE@}"
__epl_mind_return_trap ''
# `bash -ic COMMANDS` shows no prompt.
if [[ $- == *c* ]]; then __epl_set_trap; fi

if [[ "${PROMPT_COMMAND[*]-} ${precmd_functions[*]-}" == *__epl_prompt* ]]; then
    builtin true
elif [[ -n ${bash_preexec_imported-}${__bp_imported-} ]]; then
    precmd_functions+=(__epl_prompt)
    __epl_trace_preexec
elif [[ $__epl_bash -ge 51 ]]; then
    # Each element gets the user's $? and PIPESTATUS afresh, and a later assignment replaces only the first.
    PROMPT_COMMAND[0]=${PROMPT_COMMAND[0]-}
    PROMPT_COMMAND+=(__epl_prompt)
else
    # shellcheck disable=SC2178,SC2128
    PROMPT_COMMAND='__epl_prompt && :'${PROMPT_COMMAND:+$'\n'$PROMPT_COMMAND}
fi

fi
