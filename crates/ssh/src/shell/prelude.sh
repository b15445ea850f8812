# What a POSIX sh needs in order to stand in for the agent. Comment lines are not sent.
# $_u_mark is random. Every answer is: output, mark, status, a note, mark.
_u_locale=${LC_ALL+set}:${LC_ALL-} _u_partial='' _u_scratch=''
trap 'rm -rf "$_u_partial" "$_u_scratch"' EXIT
trap exit HUP INT PIPE TERM

# shellcheck disable=SC2154 # The controller sets the mark first.
_u_end() { printf '\n%s%s %s\n%s.\n' "$_u_mark" "$1" "${2-}" "$_u_mark"; }
_u_fail() { echo "$1"; return 1; }

# Keeps a program's complaints out of its output, for the note.
_u_apart() { { _u_note=$("$@" 2>&1 >&3); } 3>&1; }

# The lines: id, umask, time, platform; then the folder and the environment, ended by NULs.
_u_identity() {
    id && umask && date '+%s %z' && uname -sm && printf '%s\000' "$PWD" && env -0 &&
        export LC_ALL=C
}

# Gives a program the locale that the user logged in with.
_u_restore() {
    case $_u_locale in set:*) LC_ALL=${_u_locale#*:} ;; *) unset LC_ALL ;; esac
}

case $(stat --version 2>&1) in
*BusyBox* | *coreutils*) _u_flag=-c _u_format='%f|%u|%g|%s|%i|%d|%h|%b|%o|%t,%T|%X %x|%Y %y|%Z %z|%n/' ;;
*) _u_flag=-f _u_format='%Xp|%u|%g|%z|%i|%d|%l|%b|%k|%XHr,%XLr|%a %Fa|%m %Fm|%c %Fc|%N/' ;;
esac

# A task may set a PATH that lacks these.
_u_env=$(command -v env) _u_timeout=$(command -v timeout)

_u_list() {
    cd -P "$1" 2>/dev/null || { ls -d "$1/." >/dev/null; return 1; }
    find . ! -name . -prune -exec stat $_u_flag "$_u_format" {} +
}

_u_targets() { for _u_link; do readlink "$_u_link"; printf '\000'; done; }
_u_checksum() { if command -v sha1sum >/dev/null; then sha1sum "$1"; else shasum "$1"; fi; }
_u_vacant() { if [ -e "$1" ] || [ -h "$1" ]; then _u_fail 'File exists'; fi; }
_u_remove() { if [ -e "$1" ] || [ -h "$1" ]; then rm -rf "$1"; else ls -d "$1"; fi; }
_u_rename() { if [ -d "$2" ]; then mv -fT "$1" "$2"; else mv -f "$1" "$2"; fi; }

# Takes a time with its fraction, the same in POSIX's form without, and touch's other arguments.
_u_touch() {
    _u_exact=$1 _u_whole=$2
    shift 2
    TZ=UTC0 touch -c -d "$_u_exact" "$@" 2>/dev/null || TZ=UTC0 touch -c -t "$_u_whole" "$@"
}

_u_lets_programs_run() {
    true >"$1/probe.$$" && chmod 700 "$1/probe.$$" && [ -x "$1/probe.$$" ]
    _u_status=$?
    rm -f "$1/probe.$$"
    return $_u_status
}

# Scripts are run from it, and hardened hosts mount /tmp noexec.
_u_make_scratch() {
    for _u_place in "${TMPDIR:-/tmp}" ~ /var/tmp; do
        [ -O "$_u_scratch" ] && break
        _u_scratch=$(mktemp -d "$_u_place/understudy-XXXXXX") || continue
        _u_lets_programs_run "$_u_scratch" || rmdir "$_u_scratch"
    done 2>/dev/null
    [ -O "$_u_scratch" ] || _u_scratch=$(mktemp -d "${TMPDIR:-/tmp}/understudy-XXXXXX") || return
    printf %s "$_u_scratch"
}

# Makes the private folder $1 for a draft of the file $2.
_u_begin() {
    if [ -d "$2" ] && [ ! -h "$2" ]; then _u_fail 'Is a directory'; else mkdir -m 700 "$1" && _u_partial=$1; fi
}
_u_tidy() { rm -rf "$_u_partial" 2>/dev/null; _u_partial=; return "$1"; }
_u_verify() { case $(_u_checksum "$1") in *"$2"*) ;; *) _u_fail 'it was damaged on the way' ;; esac; }

# Gives file $2 the owner, mode, ACLs and labels of $1, as far as this user and this cp can.
_u_inherit() {
    [ -f "$1" ] && [ ! -h "$1" ] || return 0
    cp -a --attributes-only --no-preserve=timestamps,links "$1" "$2" 2>/dev/null && return
    _u_was=$(stat -c '%u:%g %a' "$1" 2>/dev/null || stat -f '%u:%g %Mp%Lp' "$1") || return
    chown "${_u_was% *}" "$2" 2>/dev/null
    chmod "${_u_was#* }" "$2"
}

# Appends the next $1 bytes of input to file $2. Every one of them must be read, even if the disk
# is full: this shell would run what was left.
_u_receive() {
    _u_end 0
    { head -c "$1" || kill -s KILL $$; } | { cat >>"$2" || { cat >/dev/null; false; }; } 2>&1
    _u_end $?
}

# Fails as exec would, since afterwards that cannot be told from the program's own status.
_u_runnable() {
    case $1 in
    */*) _u_places=${1%/*}/: ;;
    *) _u_places=${PATH-/bin:/usr/bin}: ;;
    esac
    _u_why='No such file or directory'
    while [ -n "$_u_places" ]; do
        _u_place=${_u_places%%:*} _u_places=${_u_places#*:}
        _u_place=${_u_place:-.}/${1##*/}
        [ -f "$_u_place" ] && [ -x "$_u_place" ] && return
        [ -e "$_u_place" ] && _u_why='Permission denied'
    done
    _u_refuse program "$_u_why"
}

# shellcheck disable=SC2012 # Only the complaint of ls is read.
_u_enter() { cd -P "$1" 2>/dev/null || _u_refuse folder "$(ls -d "$1/." 2>&1 >/dev/null | tail -n 1)"; }
_u_refuse() { printf '%s%s %s' "$_u_mark" "$1" "$2" >&2; exit; }

# Runs _u_program, fed by _u_input. The note is its standard error, the mark and its status, after
# this shell's word for the signal if one ended it. Each sed stops at a mark, where cat would wait
# for any daemon that the program left behind; some seds read a line ahead, hence the spare lines.
_u_run() {
    {
        { { _u_input | _u_program; echo $?; } 2>&1 | _u_report; } 5>&1 |
            { _u_end 0 "$(sed "/^$_u_mark-/q")"; echo; }
    } 4>&1 </dev/null | sed "/^$_u_mark\\./q"
}

_u_report() {
    _u_status=
    while read -r _u_line; do _u_status="$_u_status $_u_line"; done
    printf '\n%s%s\n%s-\n\n' "$_u_mark" "$_u_status" "$_u_mark"
}

# Makes and prints a folder for the agent: ours alone, on a mount that lets programs run.
_u_shelter() {
    mkdir -m 700 "$1"
    [ -O "$1" ] && [ ! -h "$1" ] && chmod 700 "$1" && _u_lets_programs_run "$1" || return
    find "$1" -name 'agent-*' -mtime +30 -exec rm -f {} +
    printf %s "$1"
}
