# epl for fish 3.6 and later. `epl init fish --install` adds it to your shell.
# Nothing here starts a process, except where a comment says so.
#
# Just before a line runs, a launcher for each of its commands that is to be wrapped goes first on PATH. Where that would
# not hold, the name becomes a function. When the line ends it is all undone.
#
# A function with --no-scope-shadowing reads and sets its caller's variables. A named group of `string match -r` sets the
# variable of that name. Both are much quicker than a command substitution.

# In a sourced file, `exit` leaves only the file.
status is-interactive; or exit 0
string match -qr '^(2|3\.[0-5])\.' -- $version; and exit 0

# tools/hook_lists.py writes the lines from here to its closing mark.
set -g __epl_usual ' ./* Rscript bandit bash bun bundle bunx c++ cargo cc clang clang++ clang-tidy cmake composer coverage ctest dash deno docker docker-compose dotnet esbuild eslint flake8 flask g++ gcc gfortran git gmake go golangci-lint gradle gradlew gunicorn hatch java javac jest just lua make meson mix mocha mvn mvnw mypy next ninja node nodejs nodemon nox npm npx parcel pdm perl php phpunit pip pip3 pipenv playwright pnpm podman poetry pre-commit ptw pylint pyright pytest python python3 rails rake rollup rspec ruby ruff rustc sass sh swift task terraform tflint tofu tox tsc tsx uv uvicorn uvx vite vitest watchexec webpack yarn zig zsh '
set -g __epl_launchers ' cross-env env nice sudo time timeout xvfb-run '
set -g __epl_git_wrapped ' cherry-pick commit merge pull push rebase '
set -g __epl_looking ' : [ [[ ack ag basename bat bg cat cd clear cmp code column comm complete cut df diff dig dirname dirs dmesg du echo egrep emacs epl epl-unwrap epl-wrap exit false fg fgrep file free gdb grep groups head help hexdump history host htop hx id idea info jobs journalctl jq l la ldd less ll lldb logout ls lsof man md5sum micro more nano netstat nl nm nproc nslookup nvim objdump od open otool paste pg_isready pgrep ping pkg-config popd printenv printf ps pushd pwd read readelf readlink realpath reset rev rg screen seq setopt sha1sum sha256sum shasum shopt sleep ss stat strings subl tac tail test tldr tmux top tr trap tree true type uname uniq uptime vi view vim wait wc whereis which whoami xdg-open xxd z zcat '
set -g __epl_git_looking ' annotate blame cat-file check-attr check-ignore cherry count-objects describe diff for-each-ref grep help log ls-files ls-remote ls-tree merge-base name-rev range-diff rev-list rev-parse shortlog show show-ref status version whatchanged '
set -g __epl_looking_commands ',git annotate,git blame,git cat-file,git check-attr,git check-ignore,git cherry,git count-objects,git describe,git diff,git for-each-ref,git grep,git help,git log,git ls-files,git ls-remote,git ls-tree,git merge-base,git name-rev,git range-diff,git rev-list,git rev-parse,git shortlog,git show,git show-ref,git status,git version,git whatchanged,:,[,[[,ack,ag,basename,bat,bg,cat,cd,clear,cmp,code,column,comm,complete,cut,df,diff,dig,dirname,dirs,dmesg,du,echo,egrep,emacs,epl,epl-unwrap,epl-wrap,exit,false,fg,fgrep,file,free,gdb,grep,groups,head,help,hexdump,history,host,htop,hx,id,idea,info,jobs,journalctl,jq,l,la,ldd,less,ll,lldb,logout,ls,lsof,man,md5sum,micro,more,nano,netstat,nl,nm,nproc,nslookup,nvim,objdump,od,open,otool,paste,pg_isready,pgrep,ping,pkg-config,popd,printenv,printf,ps,pushd,pwd,read,readelf,readlink,realpath,reset,rev,rg,screen,seq,setopt,sha1sum,sha256sum,shasum,shopt,sleep,ss,stat,strings,subl,tac,tail,test,tldr,tmux,top,tr,trap,tree,true,type,uname,uniq,uptime,vi,view,vim,wait,wc,whereis,which,whoami,xdg-open,xxd,z,zcat,'
set -g __epl_launcher_code '# In fish, this goes in front of launcher.py. fish has no table of commands, so it finds the launcher through PATH,
# where other programs and fish\'s own event handlers can find it too.

import os
import signal
import sys

launchers = os.path.dirname(os.path.dirname(os.path.normpath(sys.argv[0])))
folders = os.environ.get("PATH", os.defpath).split(":")
os.environ["PATH"] = ":".join(folder for folder in folders if os.path.dirname(os.path.normpath(folder)) != launchers)

is_child_of_fish = os.environ.pop("EPL_LINE_SHELL", "") == str(os.getppid())
# fish gives no process group to what it starts for a title, an event, a substitution or a sourced file.
# Nor does it to a pipeline that starts with a builtin or a function, so there the hook says that any group will do.
any_group_will_do = os.environ.pop("EPL_LINE_ANY_GROUP", "")
is_typed = is_child_of_fish and (any_group_will_do or os.getpgrp() != os.getpgid(os.getppid()))
if not is_typed:
    program = os.path.basename(sys.argv[0])
    environment = {name: value for name, value in os.environ.items() if not name.startswith("EPL_LINE")}
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        os.execvpe(program, [program, *sys.argv[1:]], environment)
    except OSError as error:
        print(f"{program}: {error.strerror}", file=sys.stderr)
        sys.exit(127)

"""Stand in for the program after which a link to this file is named, and run it under epl.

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
os.execv("/usr/bin/env", ["env", *command])  # it runs a script with no `#!` too, and names what is missing'
set -g __epl_look_up_code 'function __epl_look_up --no-scope-shadowing
switch "$tool"
case "env"; switch "$word"
 case "EPL_DISABLE=" "EPL_DISABLE=0"; set meaning flag
 case "EPL_DISABLE=*" "LD_PRELOAD=*" "DYLD_INSERT_LIBRARIES=*"; set meaning bare
 case "--chdir" "--unset" "-C" "-u"; set meaning value
 case "-*" "*=*"; set meaning flag
 case "*"; set meaning program
end
case "Rscript" "lua"; switch "$word"
 case "--version" ""; set meaning bare
 case "-e" "-i"; set meaning if-chosen
 case "-*"; set meaning flag
 case "*"; set meaning wrap
end
case "bash" "dash" "sh" "zsh"; switch "$word"
 case "--version" "-i" "--rcfile" "--init-file" ""; set meaning bare
 case "-*c" "-s"; set meaning if-chosen
 case "-o"; set meaning value
 case "-*"; set meaning flag
 case "*"; set meaning wrap
end
case "bun" "npm" "pnpm" "yarn"; switch "$word"
 case "--version" "repl"; set meaning bare
 case "exec" "x" "dlx"; set meaning launch
 case "-*"; set meaning flag
 case "*"; set meaning wrap
end
case "bundle"; switch "$word"
 case "--version" "console" "open"; set meaning bare
 case "exec"; set meaning launch
 case "-*"; set meaning flag
 case "*"; set meaning wrap
end
case "bunx" "npx" "uvx"; switch "$word"
 case "-*" "*=*"; set meaning flag
 case "*"; set meaning program
end
case "coverage" "uv"; switch "$word"
 case "--version"; set meaning bare
 case "run"; set meaning launch
 case "-*"; set meaning flag
 case "*"; set meaning wrap
end
case "cross-env" "nice"; switch "$word"
 case "--adjustment" "-n"; set meaning value
 case "-*" "*=*"; set meaning flag
 case "*"; set meaning program
end
case "deno"; switch "$word"
 case "--version" "repl" "lsp" ""; set meaning bare
 case "-*"; set meaning flag
 case "*"; set meaning wrap
end
case "docker" "podman"; switch "$word"
 case "--version"; set meaning bare
 case "buildx" "compose" "image"; set meaning subcommand
 case "build"; set meaning wrap
 case "-*"; set meaning flag
 case "*"; set meaning if-chosen
end
case "docker-buildx" "docker-image" "podman-buildx" "podman-image"; switch "$word"
 case "--version"; set meaning bare
 case "build"; set meaning wrap
 case "-*"; set meaning flag
 case "*"; set meaning if-chosen
end
case "docker-compose" "podman-compose"; switch "$word"
 case "--version"; set meaning bare
 case "build" "up" "run" "pull" "create" "start"; set meaning wrap
 case "--env-file" "--file" "--profile" "--project-name" "-f" "-p"; set meaning value
 case "-*"; set meaning flag
 case "*"; set meaning if-chosen
end
case "flask"; switch "$word"
 case "--version" "shell"; set meaning bare
 case "-*"; set meaning flag
 case "*"; set meaning wrap
end
case "git"; switch "$word"
 case "--version" "status" "diff" "log" "show" "blame" "annotate" "grep" "shortlog" "describe" "whatchanged" "range-diff" "rev-parse" "rev-list" "ls-files" "ls-tree" "ls-remote" "cat-file" "show-ref" "for-each-ref" "merge-base" "check-ignore" "check-attr" "count-objects" "cherry" "help" "version" "name-rev"; set meaning bare
 case "commit" "merge" "rebase" "cherry-pick" "pull" "push"; set meaning wrap
 case "--git-dir" "--work-tree" "-C" "-c"; set meaning value
 case "-*"; set meaning flag
 case "*"; set meaning if-chosen
end
case "go"; switch "$word"
 case "--version" "version"; set meaning bare
 case "-*"; set meaning flag
 case "*"; set meaning wrap
end
case "hatch" "pdm" "pipenv" "poetry"; switch "$word"
 case "--version" "shell"; set meaning bare
 case "run"; set meaning launch
 case "-*"; set meaning flag
 case "*"; set meaning wrap
end
case "java"; switch "$word"
 case "--version" ""; set meaning bare
 case "--add-modules" "--add-opens" "--class-path" "--module-path" "--source" "-classpath" "-cp" "-p"; set meaning value
 case "-*"; set meaning flag
 case "*"; set meaning wrap
end
case "mix" "swift" "zig"; switch "$word"
 case "--version" "repl" ""; set meaning bare
 case "-*"; set meaning flag
 case "*"; set meaning wrap
end
case "node" "nodejs" "tsx"; switch "$word"
 case "--version" ""; set meaning bare
 case "-e" "--eval" "-p" "--print" "-pe" "-i" "--interactive" "-"; set meaning if-chosen
 case "--test"; set meaning wrap
 case "--conditions" "--env-file" "--experimental-loader" "--import" "--input-type" "--loader" "--max-old-space-size" "--require" "--tsconfig" "-C" "-r"; set meaning value
 case "-*"; set meaning flag
 case "*"; set meaning wrap
end
case "perl"; switch "$word"
 case "--version" ""; set meaning bare
 case "-e" "-E" "-*le" "-*ne" "-*pe" "-*ie"; set meaning if-chosen
 case "-I" "-M"; set meaning value
 case "-*"; set meaning flag
 case "*"; set meaning wrap
end
case "php"; switch "$word"
 case "--version" ""; set meaning bare
 case "-r" "-a"; set meaning if-chosen
 case "-c" "-d"; set meaning value
 case "-*"; set meaning flag
 case "*"; set meaning wrap
end
case "python"; switch "$word"
 case "--version" ""; set meaning bare
 case "-c" "-i" "-"; set meaning if-chosen
 case "--check-hash-based-pycs" "-W" "-X"; set meaning value
 case "-*"; set meaning flag
 case "*"; set meaning wrap
end
case "rails"; switch "$word"
 case "--version" "console" "c" "dbconsole" "db"; set meaning bare
 case "-*"; set meaning flag
 case "*"; set meaning wrap
end
case "ruby"; switch "$word"
 case "--version" ""; set meaning bare
 case "-e" "-E" "-*le" "-*ne" "-*pe" "-*ie"; set meaning if-chosen
 case "-I" "-r"; set meaning value
 case "-*"; set meaning flag
 case "*"; set meaning wrap
end
case "sudo"; switch "$word"
 case "--chdir" "--group" "--user" "-D" "-g" "-u"; set meaning value
 case "-*" "*=*"; set meaning flag
 case "*"; set meaning program
end
case "terraform" "tofu"; switch "$word"
 case "--version" "console" "version"; set meaning bare
 case "-*"; set meaning flag
 case "*"; set meaning wrap
end
case "time"; switch "$word"
 case "--format" "--output" "-f" "-o"; set meaning value
 case "-*" "*=*"; set meaning flag
 case "*"; set meaning program
end
case "timeout"; switch "$word"
 case "--kill-after" "--signal" "-k" "-s"; set meaning value
 case "-*" "*=*" "0*" "1*" "2*" "3*" "4*" "5*" "6*" "7*" "8*" "9*"; set meaning flag
 case "*"; set meaning program
end
case "xvfb-run"; switch "$word"
 case "--server-args" "--server-num" "-n" "-s"; set meaning value
 case "-*" "*=*"; set meaning flag
 case "*"; set meaning program
end
case "*"; switch "$word"
 case "--version"; set meaning bare
 case "-*"; set meaning flag
 case "*"; set meaning wrap
end
end
end'
# The closing mark of tools/hook_lists.py.

set -gx EPL_HOOK fish-1
string match -q '3.*' -- $version; and set -g __epl_is_fish_3
set -g __epl_bin epl
test -n "$EPL_BIN"; and set __epl_bin $EPL_BIN
# The names to wrap, those of them that the user gave, and those that epl-unwrap took away.
# Each list is one string, with a space on both sides of every name.
set -g __epl_listed $__epl_usual
set -g __epl_chosen " $EPL_WRAP "
set -g __epl_unwrapped ' '
set -q EPL_WRAP; and set __epl_listed $__epl_chosen
# The names that config files add, and the folder for which they were read since the last line.
set -g __epl_configured ' '
set -g __epl_configured_in
# The Python that was last seen to start.
set -g __epl_sound_python
# The latest line, the folder in which it was entered, and the aliases that it uses.
set -g __epl_line
set -g __epl_folder
set -g __epl_aliases
# The wrapped commands of that line that have ended, each as NAME:STATUS, or `?` if the shell cannot know.
set -g __epl_runs
# The variables in which epl and the launcher are told of it.
set -g __epl_line_variables EPL_LINE{,_SHELL,_ANY_GROUP,_SYNTAX,_FOLDER,_STATUS,_RUNS,_WRAPPED,_CHOSEN,_ALIASES}
# Whether a hidden line has run, in this shell or in the one that opened it.
if set -q EPL_HIDDEN; or set -q EPL_SHOWN_NAMES
    set -g __epl_has_hidden 1
end

# How a line is read. Each match of __epl_command_pattern is one command, and together they make up the whole line.
begin
    set -l quoted '\x5c.|\x27(?:\x5c.|[^\x27\x5c])*+\x27|"(?:\x5c.|[^"\x5c])*+"'
    set -l substitution '\((?:[^()\x27"\x5c]++|(?&__epl_quoted)|(?&__epl_substitution))*+\)'
    set -l word '(?:[^\s;|&<>()\x27"\x5c]++|(?&__epl_quoted)|(?&__epl_substitution))++'
    set -l parts "(?s)(?(DEFINE)(?<__epl_quoted>$quoted)(?<__epl_substitution>$substitution)(?<__epl_word>$word))"
    set -l blank '[ \t]++|\x5c\n|#[^\n]*+'
    set -l keyword '(?:and|or|not|!|time|begin|if|else|while|\{)(?=[\s;]|$)'
    set -l redirection '[\d&]?(?:>>?+(?!\|)|<)[&?]?[ \t]*+(?&__epl_word)'
    set -l lead "(?<leads>(?:$blank|$keyword|\w+=(?&__epl_word)?+)*+)"
    set -l rest "(?<rests>(?:$blank|$redirection|(?&__epl_word))*+)"
    set -l ending '(?<endings>&&|[|&>]\||.|$)'
    set -g __epl_command_pattern "$parts(?=.)$lead(?<programs>(?&__epl_word)?+)$rest$ending"
    set -g __epl_argument_pattern "$parts(?:$blank|$redirection)(*SKIP)(*FAIL)|(?<arguments>(?&__epl_word))"
    # The commonest lines are spared those long patterns, which fish compiles at every use.
    set -l no_special_word '(?!.*(?:bind|source|doctor))'
    set -l plain_text '[^;|&<>()\n]*+'
    set -l plain_command "(?<program>[a-z]+)(?: +(?<word>[^\s;|&<>()]*+)$plain_text)?"
    set -g __epl_plain_pattern "^(?!$keyword|env |set )$no_special_word$plain_command\$"
    # This takes a line with a list below it, and finds the line's command in the list.
    set -g __epl_looking_pattern "^$no_special_word((?:git )?[a-z-]+)(?: $plain_text)?\n.*?,\1,.*+\z"
    # This takes a line with lists below it, and matches a plain command that is in none of them.
    set -g __epl_unlisted_pattern "^(?!$keyword|set )$no_special_word(?<program>[a-z]+)(?: $plain_text)?\n(?!.* \1[0-9.-]* ).*+\z"
    set -l command_start '(?:^|[;&|\n{]|\b(?:and|or|not|time|begin|if|else|while)\s|=\S*\s)\s*'
    set -g __epl_path_command_pattern $command_start'"?(\$|[^\s;&|]*/)'
    set -g __epl_path_pattern '^(?!-)[^=]*/[^=]*$' # that `env` takes for a program
    set -g __epl_writing_pattern '>(?!>|&[12]|\s*/dev/null)'
end

# --- Before and after each line ---

function __epl_prompt --on-event fish_prompt
    set -g __epl_is_at_prompt
    set -q __epl_has_bound_enter; and return
    set -g __epl_has_bound_enter
    set -e -g EPL_HIDDEN EPL_SHOWN_NAMES # the line that opened this shell may have set them
    __epl_bind_enter
end

function __epl_bindings_changed --on-variable fish_key_bindings
    set -e __epl_has_bound_enter
end

function __epl_reading --on-event fish_read
    set -e __epl_is_at_prompt
end

# Each step here delays every line, so what few lines need is in functions of its own.
function __epl_preexec --on-event fish_preexec -a line
    set -e __epl_is_at_prompt __epl_may_be_a_fix __epl_runs __epl_aliases
    set __epl_line $line
    set __epl_folder $PWD
    set -e __epl_saw_enter; or set -e __epl_has_bound_enter # something has bound Enter anew
    # One plain command needs little more, unless a setting may hide its line or give its name another meaning.
    not string match -qr '\S' -- "$__epl_chosen$__epl_configured$__epl_has_hidden$fish_private_mode"
    and not set -q fish_history
    and not functions -q fish_should_add_to_history
    and begin
        string match -qr -- $__epl_looking_pattern $line\n$__epl_looking_commands
        and not functions -q git
        or __epl_is_plainly_unlisted $line
    end
    or __epl_before_line $line
end

# Tell whether a line is one program that is on no list. If so, set __epl_may_be_a_fix.
function __epl_is_plainly_unlisted -a line program
    string match -qr -- $__epl_unlisted_pattern $line\n"$__epl_listed$__epl_launchers$__epl_looking git "
    and not functions -q -- $program
    and not __epl_may_be_configured $program
    and set -g __epl_may_be_a_fix 1
end

function __epl_before_line -a line
    set -l program
    set -l word
    string match -qr -- $__epl_plain_pattern $line; or __epl_mind_words $line
    if __epl_is_hidden $__epl_line
        set __epl_line
        set -g __epl_has_hidden 1
        set -gx EPL_HIDDEN 1
        return
    end
    set -q __epl_has_hidden; and __epl_export_shown_names
    contains -- "$EPL_DISABLE" '' 0; or return
    if set -q program[1]
        __epl_is_ordinary_command $program "$word"; and return
    else
        __epl_is_ordinary $line; and return
    end
    __epl_load
    __epl_wrap_line $line
end

# Do what a line needs if Enter has changed it, or it has `set`, may bind Enter anew or runs `epl doctor`.
# None of these matches __epl_plain_pattern.
function __epl_mind_words -a line
    test "$line" = "$__epl_with_env"; and set __epl_line $__epl_before_env
    set -g __epl_generation $status_generation
    string match -qr 'bind|source' -- $line; and set -e __epl_has_bound_enter
    string match -qr '(?s)epl.*doctor' -- $line; and __epl_load; and set -gx EPL_SHELL_FACTS "$(__epl_describe_shell)"
end

function __epl_postexec --on-event fish_postexec
    set -l code $status
    set -e -g EPL_HIDDEN EPL_SHOWN_NAMES EPL_SHELL_FACTS __epl_with_env __epl_configured_in
    if test "$code$__epl_defined$__epl_on_path$__epl_their_aliases" = 0
        set -q __epl_may_be_a_fix; or return
        builtin path is -- $EPL_HOME/cycles $XDG_STATE_HOME/epl/cycles $HOME/.local/state/epl/cycles; or return
    end
    __epl_after_line $code
end

# Takes the status of a line that failed, was wrapped or may be a fix.
function __epl_after_line -a code
    # `set -x CC clang` has no status of its own, and leaves that of an earlier line.
    if test $code != 0 -a "$__epl_generation" = $status_generation
        string match -qr '(^|[;\n])\s*set\s[^;&|\n]*$' -- "$__epl_line"; and set code 0
    end
    test -n "$__epl_defined$__epl_on_path$__epl_their_aliases"; and __epl_unwrap_line
    if test $code = 0
        set -q __epl_may_be_a_fix; and __epl_open_cycle $__epl_folder $PWD; and __epl_tell note 0
    else
        set __epl_sound_python
        contains $code 126 127; and __epl_tell missing $code
    end
end

function __epl_is_disabled
    not contains -- "$EPL_DISABLE" '' 0
end

# Tell whether a line starts with a space, or history was told to leave it out.
function __epl_is_hidden -a line
    string match -qr '^ ' -- $line; and return 0
    test -n "$fish_private_mode"; and return 0
    set -q fish_history; and test -z "$fish_history"; and return 0
    not set -q __epl_is_fish_3; and functions -q fish_should_add_to_history; or return 1
    not fish_should_add_to_history $line &>/dev/null
end

# Name the variables that the running line assigns. A hidden line may have set any other, so epl stores no other value.
function __epl_export_shown_names
    set -l names
    string match -qra '(?|(?<names>\w+)=|\bset\s+(?:-\S+\s+)*(?<names>\w+)\s+[^\s;&|])' -- $__epl_line
    set -gx EPL_SHOWN_NAMES "$names"
end

# Tell at a glance that a line has nothing to wrap, as most have not. If it may be a fix, set __epl_may_be_a_fix.
function __epl_is_ordinary -a line
    set -l leads
    set -l programs
    set -l rests
    set -l endings
    set -l word
    string match -qra -- $__epl_command_pattern $line
    for program in $programs
        string match -qr '^\s*(?<word>\S*)' -- $rests[1]
        set -e rests[1]
        test -n $program; or continue
        string match -qr '^[\w+@.-]+$' -- $program; and __epl_is_ordinary_command $program "$word"; or return 1
    end
    string match -qr -- $__epl_writing_pattern $line; and set -g __epl_may_be_a_fix 1
    return 0
end

# Tell the same of one command, from its program and the word after it.
# `string replace` is the quickest search for plain text.
function __epl_is_ordinary_command -a program word
    if test $program = git; and string replace -q -- " $word " '' $__epl_git_looking
        not functions -q git
    else if string replace -q -- " $program " '' $__epl_looking
        not string replace -q -- " $program " '' $__epl_chosen$__epl_configured
    else if functions -q -- $program; or __epl_may_be_listed $program $word
        return 1
    else
        set -g __epl_may_be_a_fix 1
        return 0
    end
end

# Takes a program and the word after it.
function __epl_may_be_listed -a program word
    set -l tool
    string match -qr '^(?<tool>.*?)[0-9.-]*$' -- $program
    set -l listed $__epl_listed$__epl_launchers
    if test $program = git; and string match -qr '^[a-z][a-z-]*$' -- $word
        string replace -q -- " $word " '' $__epl_git_wrapped; or set listed $__epl_chosen
    end
    string match -qr -- " \Q$tool\E[0-9.-]* " $listed; and return 0
    __epl_may_be_configured $tool
end

function __epl_may_be_configured -a tool
    test "$__epl_config_folder" = "$PWD"; or __epl_find_configs
    builtin path is --type file -- $__epl_config_files; or return 1
    for file in $__epl_config_files
        test -f $file -a -r $file; and string match -qr -- "[\"']\Q$tool" <$file; and return 0
    end
    return 1
end

function __epl_find_configs
    set -l own $HOME/.config/epl
    test -n "$XDG_CONFIG_HOME"; and set own $XDG_CONFIG_HOME/epl
    test -n "$EPL_HOME"; and set own $EPL_HOME
    set -l folder $PWD
    while test -n "$folder" -a ! -d "$folder/.epl" -a ! -e "$folder/.git"
        string match -qr '(?s)^(?<folder>.*)/' -- $folder; or break
    end
    set -g __epl_config_files $own/config.toml "$folder/.epl/config.toml"
    set -g __epl_config_folder $PWD
end

# Set the caller's `store` to the folder in which epl keeps its state.
function __epl_find_store --no-scope-shadowing
    set -f store $HOME/.local/state/epl
    test -n "$XDG_STATE_HOME"; and set store $XDG_STATE_HOME/epl
    test -n "$EPL_HOME"; and set store $EPL_HOME
end

# Tell whether a cycle is open in the project around one of these folders.
function __epl_open_cycle
    __epl_find_store
    for file in $store/cycles/*/root
        test -r $file; and read --local root <$file; or continue
        set -l start (string trim --right --chars / -- $root)/
        string match -qr -- "^\Q$start\E" (builtin path resolve -- $argv)/; and return 0
    end
    return 1
end

# Starts epl. It takes the event and the line's status.
function __epl_tell -a event code
    set -q __epl_line[1]; and not __epl_is_disabled; and __epl_load; and __epl_find; or return
    __epl_export_line --function $code
    # fish would complain aloud of an epl whose interpreter has gone, so `env` starts it.
    command env $__epl_bin hook $event $code </dev/null >&2 2>/dev/null
end

# --- Paths ---

# Neither PATH nor a function can stand in for `./build.sh`, so the Enter key puts `env` in front of it.
# Each binding of that key keeps its own commands, which __epl_enter runs.
function __epl_bind_enter
    set -l keys enter ctrl-j ctrl-m
    set -q __epl_is_fish_3; and set keys \r \n
    set -l modes default
    contains -- "$fish_key_bindings" '' fish_default_key_bindings; or set -a modes insert replace
    for mode in $modes
        for key in $keys
            __epl_bind_key --user $mode $key; or __epl_bind_key --preset $mode $key
        end
    end
end

# Fail if the key has no binding at that level.
function __epl_bind_key -a level mode key
    set -l words
    bind $level --silent --mode $mode $key | read --list --tokenize words
    set -q words[1]; or return 1
    argparse --stop-nonopt preset M= m= -- $words[2..] 2>/dev/null; or return 0
    string match -q '__epl_enter *' -- $argv[2]; and return 0
    # A key that runs no line is left alone.
    string match -q '*execute*' -- $argv; or functions -- $argv[2..] | string match -q '*execute*'; or return 0
    set -l script
    for action in $argv[2..]
        if test "$action" = execute; or contains -- $action (bind --function-names)
            set action "commandline -f $action"
        end
        set -q script[1]; and set action $script\n$action
        set script $action
    end
    bind $level --mode $mode --sets-mode=$_flag_m $key "__epl_enter $(string escape -- $script)"
end

# Takes the script to which the key was bound. fish 4 runs `execute` at once, so its history gets the line as typed.
function __epl_enter -a script
    set -g __epl_saw_enter
    if commandline --paging-mode # the key picks a completion
        eval $script
        return
    end
    eval $script
    set -q __epl_is_at_prompt; or return # `read` has the same keys as the prompt
    set -l line "$(commandline)"
    # fish 3 has not expanded it yet.
    if set -q __epl_is_fish_3; and abbr --query -- "$line"
        __epl_load
        set line "$(__epl_abbreviation $line)"
    end
    string match -qr -- $__epl_path_command_pattern $line; and __epl_load; and __epl_put_env_before_paths $line
end

# --- Loading ---

function epl-wrap --description 'Record these commands with epl, or list those that are recorded'
    __epl_load
    __epl_wrap $argv
end

function epl-unwrap --description 'Stop recording these commands with epl'
    __epl_load
    __epl_unwrap $argv
end

function __epl_load
    set -q __epl_rest; and eval $__epl_rest
    set -e __epl_rest
    return 0
end

complete --command epl --erase
complete --command epl --no-files --arguments '(__epl_load; __epl_complete)'

set -e -g EPL_SHELL_FACTS $__epl_line_variables __epl_has_bound_enter
true

# `epl init` puts what follows into __epl_rest, so that a new shell does not wait for it to be parsed.

# --- Which commands are wrapped ---

# Tell whether a command is to be wrapped. `is_wrapped` in epl_run/toolchains/wrapping.py takes the same steps.
function __epl_wraps
    set -l tool env
    set -l meaning flag
    set -l name
    set -l is_listed
    set -l is_chosen
    __epl_read_configs
    for word in $argv ''
        if test $meaning = value
            set meaning flag
            continue
        end
        __epl_look_up
        switch $meaning
            case flag value
            case subcommand
                set tool "$tool-$word"
            case launch
                set tool env
            case program
                string match -qr '(?s)(?<name>(?<tool>[^/]*?)[0-9.-]*)$' -- $word
                set is_chosen $is_listed
                if __epl_is_among $__epl_listed$__epl_configured
                    set is_listed 1
                    __epl_is_among $__epl_chosen$__epl_configured; and set is_chosen 1
                end
                set -q is_listed[1]; or __epl_holds $__epl_launchers "$tool"; or return 1
            case '*'
                break
        end
    end
    set -q is_listed[1]; and contains -- "$meaning$is_chosen" wrap wrap1 if-chosen1
end

# Set the caller's `meaning` to what its `word` means to its `tool`. The rules are parsed at their first use.
function __epl_look_up --no-scope-shadowing
    eval $__epl_look_up_code
    __epl_look_up
end

# Tell whether a list holds the caller's `word`. Its `name` lacks the folder, and its `tool` the version too.
function __epl_is_among --no-scope-shadowing
    set -l relative
    string match -qr '(?s)^(\./)?(?<relative>.*)' -- $word
    test -n "$tool"; or test "$word" != "$name"; or return 1
    __epl_holds $__epl_unwrapped $name $relative; and return 1
    __epl_holds $argv $name $tool; and return 0
    test "$word" != "$name"; or return 1
    __epl_holds $argv $relative ./$relative; and return 0
    __epl_holds $argv './*'; or return 1
    string match -qrv '^[/~]' -- $word; and return 0
    test "$PWD" != "$HOME"; and string match -q -- "$PWD/*" $word
end

# Takes a list, and tells whether it holds any of the words after it.
function __epl_holds
    for word in $argv[2..]
        test -n $word; and string replace -q -- " $word " '' $argv[1]; and return 0
    end
    return 1
end

# Set __epl_configured from the user's config and the project's. EPL_WRAP overrules both.
function __epl_read_configs
    test "$__epl_configured_in" = "$PWD"; and return
    set __epl_configured ' '
    set -g __epl_configured_in $PWD
    set -q EPL_WRAP; and return
    __epl_find_configs
    for file in $__epl_config_files
        test -f $file -a -r $file; and __epl_read_config $file
    end
end

# Add the names in a file's `wrap = [...]`. They are only ever compared with what was typed.
function __epl_read_config -a file
    set -l text
    set -l list
    set -l names
    read --null --nchars 100000 text <$file
    # The setting comes before any table.
    string match -qri '\A(?:(?!\[).*\n)*?[\h\x{feff}]*["\x27]?wrap["\x27]?\h*=(?<list>\h*\[(?:#.*|[^]#])*+|.*)' -- "$text"; or return
    string match -qra '#.*(*SKIP)(*FAIL)|(?<names>\./\*|[\w.+/@-]+)' -- $list
    set __epl_configured "$__epl_configured$names "
end

function __epl_is_a_name -a name
    string match -qr '^(?!-)[\w.+/@-]+$' -- "$name"; and not builtin -q -- $name
end

function __epl_wrap
    set -l code 0
    for name in $argv
        if test "$name" = './*'; or __epl_is_a_name $name && test $name != epl
            set __epl_listed "$__epl_listed$name "
            set __epl_chosen "$__epl_chosen$name "
            __epl_remove_from __epl_unwrapped (string replace -r '^\./' '' -- $name)
        else
            echo "epl-wrap: $name is not the name of a program" >&2
            set code 1
        end
    end
    set -lx EPL_SHELL_FACTS (__epl_describe_shell | string collect)
    __epl_find; and command $__epl_bin hook wrapped -- $argv
    return $code
end

function __epl_unwrap
    for name in $argv
        __epl_remove_from __epl_listed $name
        __epl_remove_from __epl_chosen $name
        set __epl_unwrapped $__epl_unwrapped(string replace -r '^\./' '' -- $name)' '
    end
    return 0
end

# Takes the name of a list's variable.
function __epl_remove_from -a list name
    while __epl_holds $$list $name
        set $list (string replace -- " $name " ' ' $$list)
    end
end

# Print the listed names, and the abbreviations and functions that may hide them.
function __epl_describe_shell
    __epl_read_configs
    printf 'listed\037\037%s\036unwrapped\037\037%s' "$__epl_listed $__epl_configured" "$__epl_unwrapped"
    for name in (string split --no-empty ' ' -- $__epl_listed$__epl_configured)
        if set -l text (__epl_text_in_place_of $name)
            printf '\036alias\037%s\037%s' $name "$text"
            set name (string split ' ' -- "$text")[1]
        end
        if functions -q -- $name; and not contains -- $name $__epl_defined
            set -l body (functions --no-details -- $name)[2..]
            printf '\036function\037%s\037%.3000s' $name (string join \n -- $body | string collect)
        end
    end
end

# Print the text of an abbreviation, or of an alias that does not start the program of its own name.
function __epl_text_in_place_of -a name
    abbr --query -- $name; and __epl_abbreviation $name; and return 0
    functions -q -- $name; or return 1
    set -l definition (functions --no-details -- $name)
    __epl_is_alias $definition; and not string match -q "*command $name *" -- $definition[2]; or return 1
    string replace -r '^\s*(.*?)\s*\$argv.*' '$1' -- $definition[2]
end

# Print the text of an abbreviation, if it is a plain one.
function __epl_abbreviation -a name
    for definition in (abbr --show)
        echo $definition | read --local --list --tokenize words
        if test "$words[1..4]" = "abbr -a -- $name"
            printf '%s\n' $words[5]
            return 0
        end
    end
    return 1
end

# --- Planning a line ---

# Find what to wrap in a line. This sets the caller's variables:
#   to_wrap          the first words of the commands to wrap
#   piped            those of them that are in a pipeline
#   no_function      those for which a function would not do: fish cannot put one in the background, for one
#   shares_group     whether a builtin or a function is piped from, as its job then has no process group
#   aliases_with_env new definitions, with `env`, for the aliases that run a path
#   others           the text of all that is not wrapped
#   jobs             an entry for each command or pipeline
#   path_may_change  whether the line may read or set PATH
#   may_be_a_fix     whether it may do more than look and run wrapped commands
#   with_env         the line with `env` in front of each path that is to be wrapped
function __epl_plan --no-scope-shadowing
    set -f to_wrap
    set -f piped
    set -f no_function
    set -f shares_group
    set -f aliases_with_env
    set -f others
    set -f jobs
    set -f path_may_change
    set -f may_be_a_fix
    set -f with_env ''
    set -l callers
    set -l callers_arguments
    set -g __epl_aliases
    __epl_plan_commands $argv[1]
end

function __epl_plan_commands --no-scope-shadowing
    set -l leads
    set -l programs
    set -l rests
    set -l endings
    set -l pipeline # the programs to wrap in the job so far
    string match -qra -- $__epl_command_pattern $argv[1]
    set -q programs[200]; and return # a pasted script would have to wait
    for program in $programs
        set -l prefix ''
        test -n $program; and __epl_plan_command
        set with_env "$with_env$leads[1]$prefix$program$rests[1]$endings[1]"
        switch $endings[1]
            case '|' '&|' '>|'
                set -a piped $pipeline
            case '&'
                set -a no_function $pipeline
                set pipeline
            case '*'
                set pipeline
        end
        set -e leads[1] rests[1] endings[1]
    end
end

# Plan the caller's `program`, with the first of its `leads`, `rests` and `endings`.
function __epl_plan_command --no-scope-shadowing
    set -l text "$leads[1]$program$rests[1]"
    set -l arguments
    string match -qra -- $__epl_argument_pattern $rests[1]
    set -l words $program $arguments
    string match -qr '[$~"\x27\x5c]' -- $words; and __epl_expand_words
    set -l name "$words[1]"
    set -l settings
    test -n $leads[1]; and string match -qra '(?<settings>\w+=\S*)' -- $leads[1]
    string match -q '*PATH*' -- $text; and set path_may_change 1
    set -l is_piped_from
    contains -- $endings[1] '|' '&|' '>|'; and set is_piped_from 1
    if test -n "$pipeline$is_piped_from"; and functions -q -- $name || builtin -q -- $name
        # fish holds back a function's output if another function or a builtin comes later in the pipeline.
        set -a no_function $pipeline
        set -a shares_group $is_piped_from
    end

    if test "$name" = command; and __epl_is_in_place_of "$words[2]"
        set -e words[1]
        set name $words[1]
    else if not __epl_holds $__epl_looking $name; and functions -q -- $name
        __epl_plan_function
        return
    end
    set -q is_piped_from[1]; or set -a jobs $name
    if __epl_wraps $settings $words; and __epl_is_a_name $name || string match -qr -- $__epl_path_pattern $name
        __epl_add_program
    else
        __epl_add_other
    end
end

# Take the quotes off `words`, and expand `$argv`, and a variable or `~` at the start of the first.
function __epl_expand_words --no-scope-shadowing
    set -l written $words
    set words
    for word in $written
        if test "$word" = '$argv'
            set -a words $callers_arguments
        else if string match -qr '["\x27\x5c]' -- $word
            set -a words "$(string unescape -- $word)"
        else
            set -a words $word
        end
    end
    set -l __epl_variable
    set -l __epl_rest
    if string match -qr '^(\$(?<__epl_variable>\w+)|~)(?<__epl_rest>/.*|)$' -- "$words[1]"
        test -n "$__epl_variable"; or set __epl_variable HOME
        set words $$__epl_variable"$__epl_rest" $words[2..]
    end
end

# Tell whether the function that is being planned takes a program's place, as `alias make='make -s'` does.
function __epl_is_in_place_of --no-scope-shadowing
    test -n "$argv[1]"; and string match -q -- "$argv[1]*" $callers
end

function __epl_add_program --no-scope-shadowing
    string match -q '*(*' -- $text; and set -a others $leads[1] $rests[1]
    if not __epl_can_start $name
        # The shell has its own words for a program that cannot start. An earlier step may yet bring it, though.
        set -q jobs[2]; or set -q path_may_change[1]; or return
        string match -qr '/\.*$' -- $name; or test -d $name; and return # a folder is entered by its path
        set -a others $name
    end
    if string match -q '*/*' -- $name
        set prefix 'env '
        return
    end
    contains -- $name $to_wrap; or set -a to_wrap $name
    set -a pipeline $name
    set -q callers[1]; and set -g __epl_runs '?'
    functions -q -- $name; and set -a no_function $name
end

function __epl_add_other --no-scope-shadowing
    set -a others $text
    contains -- $name source . eval exec; and set path_may_change 1
    # A wrapped command tells epl of itself and of its pipeline.
    set -q pipeline[1]; or __epl_only_looks; or set may_be_a_fix 1
end

# Tell whether the caller's command surely has nothing to note. epl judges every other.
function __epl_only_looks --no-scope-shadowing
    string match -qr -- $__epl_writing_pattern $rests[1]; and return 1
    __epl_holds "$__epl_looking end " $name; and return 0
    test "$name" = git; and __epl_holds $__epl_git_looking $words[2]; and return 0
    # A bare REPL is no fix.
    __epl_holds $__epl_listed $name; and __epl_wraps $words script
end

# Look into a function, and into those that it calls. A long one is left alone.
function __epl_plan_function --no-scope-shadowing
    set -l definition (functions --no-details -- $name)
    string match -q '*>*' -- $rests[1]; and set may_be_a_fix 1
    if contains -- $name $callers; or set -q callers[3]; or set -q definition[60]; or string match -q 'epl-*' -- $name
        # It may load the real program, and pass its words on to it.
        contains -- $name $callers; and __epl_wraps $words; and __epl_add_program
        set path_may_change 1
        set may_be_a_fix 1
        return
    end
    set -l wrapped_before $to_wrap
    set -l callers $callers $name
    set -l callers_arguments $words[2..]
    set -l body $definition[2..-2]\n
    set -l with_env ''
    __epl_plan_commands "$body"
    if __epl_is_alias $definition
        set -a __epl_aliases "$name=$definition[2]"
        # An alias that was saved to a file is left alone, or fish would no longer load it from there.
        if test "$with_env" != "$body"; and not test -f (functions --details -- $name)
            set -a aliases_with_env $name "$definition[1]; $with_env"end
            contains env $to_wrap; or set -a to_wrap env
        end
    end
    for name in $to_wrap
        contains -- $name $wrapped_before; or set -a pipeline $name
    end
end

# Takes the rows of a function's definition.
function __epl_is_alias
    string match -qr -- '--description .alias ' $argv[1]
end

function __epl_can_start -a name
    if string match -q '*/*' -- $name
        test -f $name -a -x $name
    else
        command -q -- $name
    end
end

# --- Wrapping a line, and undoing it ---

function __epl_put_env_before_paths -a line
    string match -qr '\bfunction\s' -- $line; and return # it would keep the `env`
    commandline --is-valid; and not functions -q env; or return
    __epl_is_disabled; or __epl_is_hidden $line; and return
    __epl_plan $line
    test "$with_env" != "$line"; and __epl_find; or return
    # A line that was not read to its end must not lose anything.
    test "$(string replace --all 'env ' '' -- $with_env)" = "$(string replace --all 'env ' '' -- $line)"; or return
    set -g __epl_before_env $line
    set -g __epl_with_env $with_env
    commandline --replace -- $with_env
end

function __epl_wrap_line -a line
    __epl_plan $line
    set -e __epl_may_be_a_fix
    set -q may_be_a_fix[1]; and set -g __epl_may_be_a_fix 1
    set -q to_wrap[1]; and __epl_find; or return
    while set -q aliases_with_env[1]
        set -ga __epl_their_aliases "$(functions --no-details -- $aliases_with_env[1])"
        echo $aliases_with_env[2] | source
        set -e aliases_with_env[1..2]
    end
    set -g __epl_shares_group "$shares_group"
    set -l on_path
    for name in $to_wrap
        set -l whole_word "(?<![\w/.-])\Q$name\E(?![\w/.-])"
        # Where a line also asks what a name is, the answer comes first.
        string match -qr -- "\b(type|functions)\s.*$whole_word" $others; and continue
        set -l path_would_do 1
        string match -qr -- $whole_word $others; and set path_would_do # PATH cannot tell `git add` from `git commit`
        set -q path_may_change[1]; and not functions -q -- $name; and set path_would_do
        # A function can tell epl how the steps around it ended, but a launcher leaves the job just as it was typed.
        set -l prefers_path
        not set -q jobs[2]; or contains -- $name $piped; and set prefers_path 1
        set -q shares_group[1]; and set prefers_path
        contains -- $name $no_function; and set prefers_path 1
        contains -- $name $piped $no_function; and set -g __epl_runs '?'
        if test "$prefers_path$path_would_do" = 11; and __epl_prepare_launcher $name
            set -a on_path $name
        else if not contains -- $name $no_function
            set -ga __epl_defined $name
            __epl_define $name
        end
    end
    set -q on_path[1]; or return
    set -g __epl_runs '?'
    set -g __epl_on_path $__epl_launcher_folder/$on_path
    set -gx PATH $__epl_on_path $PATH
    set -gx EPL_LINE_SHELL $fish_pid
    set -gx EPL_LINE_ANY_GROUP $__epl_shares_group
    __epl_shares_its_line; and __epl_export_line --global '?'
end

function __epl_define -a name
    eval "function $name; __epl_run \$status $name \$argv; end"
end

function __epl_unwrap_line
    for name in $__epl_defined
        # The line may have put a function of the user's own in its place.
        functions -- $name | string match -q '*__epl_run *'; and functions --erase -- $name
    end
    if set -q __epl_on_path
        set -l kept
        for folder in $PATH
            contains -- $folder $__epl_on_path; or set -a kept $folder
        end
        set PATH $kept
        set -e -g $__epl_line_variables
    end
    printf '%s\n' $__epl_their_aliases[-1..1] | source
    set -e -g __epl_defined __epl_on_path __epl_their_aliases
end

function __epl_find
    __epl_can_start $__epl_bin; and return
    set __epl_bin epl
    command -q epl
end

# Make sure of a folder in __epl_launcher_folder that holds only a link to the launcher by this name.
function __epl_prepare_launcher -a name
    __epl_find_store
    set -g __epl_launcher_folder $store/launchers/.fish
    set -l folder $__epl_launcher_folder
    set -l epl (command --search -- $__epl_bin)
    set -l first_line
    set -l python
    test -r "$epl"; and read --nchars 1000 first_line <$epl
    string match -qr '^#!(?<python>\S*/python[^/\s]*)(\s|$)' -- "$first_line"; or return 1
    test -x $python -a -z "$PYTHONHOME" -a ! -L $store/launchers; or return 1
    string match -qr '^/[^"\x5c\n]*$' -- $epl; and string match -qr '^/[^:]*$' -- $folder; or return 1

    set -l code (printf '%s\n' $first_line; string replace @EPL@ $epl -- $__epl_launcher_code)
    set -l found
    test -f $folder/.launcher -a -r $folder/.launcher; and read --null found <$folder/.launcher
    if test "$found" != "$(printf '%s\n' $code)"\n; or not test -x $folder/$name/$name
        __epl_write_launcher $folder $name $code; or return 1
    end
    test -O $folder -a -x $folder/$name/$name; or return 1
    # The launcher runs the command bare if epl is broken, but it needs Python for that. This starts a process.
    test "$__epl_sound_python" = $python; or command $python -S -c '' </dev/null &>/dev/null; or return 1
    set __epl_sound_python $python
    return 0
end

# This starts processes, the first time that a name is wrapped.
function __epl_write_launcher -a folder name
    set -l owned $folder
    while not test -e $owned
        set owned (builtin path dirname -- $owned)
    end
    test -O $owned; or return 1 # root leaves no file of its own in a user's store
    printf '%s\n' $argv[3..] | command /bin/sh -c '
        umask 077 && mkdir -p "$1/$2" && cat >"$1/.launcher-$$" && chmod u+x "$1/.launcher-$$" &&
        mv -f "$1/.launcher-$$" "$1/.launcher" && ln -sf ../.launcher "$1/$2/$2"' sh $folder $name &>/dev/null
end

# --- Running a command from a function ---
# Local variables have a prefix here, or they would overwrite the one in `name=x make`.

# Takes the status of whatever ran last, and then the command.
function __epl_run -a __epl_before __epl_name
    set -l __epl_words $argv[2..]
    set -l __epl_meant $__epl_words
    test $__epl_name = env; and string match -qr -- $__epl_path_pattern "$__epl_words[2]"; and set -e __epl_meant[1]
    if not __epl_can_start $__epl_meant[1]
        __epl_refuse $__epl_meant
        return
    end
    if not __epl_is_typed
        command $__epl_words
        return
    end
    if __epl_is_disabled; or not __epl_wraps $__epl_meant
        __epl_run_as_typed $__epl_words
        return
    end

    # `set` passes on the status of what ran before it, which may be an earlier line.
    string match -qr '\bset\s' -- "$__epl_line"; and set __epl_before '?'
    __epl_shares_its_line; and __epl_export_line --function $__epl_before
    if __epl_prepare_launcher $__epl_name
        set -lx PATH $__epl_launcher_folder/$__epl_name $PATH
        set -lx EPL_LINE_SHELL $fish_pid
        set -lx EPL_LINE_ANY_GROUP $__epl_shares_group
        __epl_run_as_typed $__epl_words
    else
        __epl_run_without_launcher $__epl_meant
    end
    set -l __epl_code $status
    set -ga __epl_runs $__epl_meant[1]:$__epl_code
    return $__epl_code
end

# Tell whether the running command is the line's own, and not of a substitution, a sourced file or an event.
function __epl_is_typed
    status is-command-substitution; and return 1
    # fish sets this while a line runs, unless the line starts with a brace or a comment.
    status current-commandline | string length -q; or string match -qr '^\s*[{#]' -- "$__epl_line"; or return 1
    not status stack-trace | string match -qr '^(from sourcing file|in event handler)'
end

# The function steps aside, so that the job needs no `command` in its name.
function __epl_run_as_typed -a __epl_name
    functions --erase -- $__epl_name
    __epl_run_job $argv
    set -l __epl_code $status
    __epl_define $__epl_name
    return $__epl_code
end

# fish names a job by its source text, so the words are written out. A plain `eval` would hold back a pipe's output.
function __epl_run_job
    set -l __epl_text (string escape -- $argv)
    set -l __epl_earlier_groups (jobs --group 2>/dev/null)
    set -e __epl_has_job_ended
    eval "function __epl_job; $__epl_text; set -g __epl_has_job_ended; end"
    __epl_job
    set -l __epl_code $status
    # Ctrl-C cancels only the innermost function, and must cancel the line. This starts a process.
    set -q __epl_has_job_ended; or command /bin/sh -c 'kill -INT $PPID'
    # fish says nothing of a job that stops inside a function.
    set -l __epl_last (jobs --last 2>/dev/null | string split \t)
    if set -q __epl_last[2]; and not contains -- $__epl_last[2] $__epl_earlier_groups
        fish_job_summary $__epl_last[1] 1 "$__epl_text" STOPPED &>/dev/tty
    end
    return $__epl_code
end

# Say that a program cannot start, as fish does.
function __epl_refuse -a name
    if string match -q '*/*' -- $name; and test -e $name
        echo "fish: Unknown command. '$name' exists but is not an executable file." >&2
        return 126
    end
    fish_command_not_found $argv
    return 127
end

# This is for an epl that is no Python script, such as a version manager's shim.
function __epl_run_without_launcher
    # epl removes this file as it starts the command. If it is still there, epl is broken.
    set -l __epl_temporary (builtin path filter --type dir --perm write -- $XDG_RUNTIME_DIR $TMPDIR /tmp)
    set -l __epl_pending $__epl_temporary[1]/.epl-$fish_pid-(random)(random)
    set -q __epl_pending[1]; and true >?$__epl_pending
    EPL_PENDING="$__epl_pending" __epl_run_job command $__epl_bin run -- $argv
    set -l __epl_code $status
    test -O "$__epl_pending"; or return $__epl_code
    command rm -f -- $__epl_pending
    test $__epl_code -lt 128 -o $__epl_code -eq 134; or return $__epl_code # Python aborts if it lacks a library
    echo "epl: could not start, so $argv[1] runs without it; reinstall epl" >&2
    __epl_run_job command env -u$__epl_line_variables $argv
end

# --- Handing the line to epl ---

# Tell whether the typed line holds more than one command's words.
function __epl_shares_its_line
    string match -qr '[;&|<>=\n]' -- "$__epl_line"
end

# Takes a scope and the latest status. The line goes in the environment, where other users cannot list it.
function __epl_export_line --no-scope-shadowing
    # A variable that is too long would keep epl from starting.
    test (string length -- "$__epl_line $__epl_runs") -lt 8000; or return
    set -x $argv[1] EPL_LINE "$__epl_line"
    set -x $argv[1] EPL_LINE_SYNTAX fish
    set -x $argv[1] EPL_LINE_FOLDER "$__epl_folder"
    set -x $argv[1] EPL_LINE_STATUS $argv[2]
    set -x $argv[1] EPL_LINE_RUNS "$__epl_runs"
    set -x $argv[1] EPL_LINE_WRAPPED "$__epl_listed $__epl_configured"
    set -x $argv[1] EPL_LINE_CHOSEN "$__epl_chosen $__epl_configured"
    set -x $argv[1] EPL_LINE_ALIASES "$(printf '%s\n' $__epl_aliases)"
end

# --- Completion ---

function __epl_complete
    set -l earlier (commandline --current-process --cut-at-cursor --tokenize)[2..]
    set -l current "$(commandline --current-token --cut-at-cursor)"
    if set -l dashes (contains --index -- -- $earlier)
        set -e earlier[1..$dashes]
        complete --do-complete "$(string join ' ' -- (string escape -- $earlier) $current)"
    else if __epl_find
        set -l position (math (count $earlier) + 1)
        set -l found (EPL_LINE="$earlier $current" command env $__epl_bin hook complete $position 2>/dev/null)
        string match -v '' -- $found; or __fish_complete_path $current
    end
end
