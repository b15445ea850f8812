# sh -c "$(cat start.sh)" STEM SECONDS PROGRAM...: see Machine::start.
seconds=$1
shift
(umask 077 && cat >"$0.in" && : >"$0.out" && : >"$0.err") || exit
if command -v timeout >/dev/null; then set -- timeout -s KILL "$seconds" "$@"; fi
# shellcheck disable=SC2016 # The job's own shell expands it.
job='("$@" <"$0.in" >"$0.out" 2>"$0.err"); echo $? >"$0.tmp"; mv "$0.tmp" "$0.rc"'
trap '' HUP
$(command -v setsid) /bin/sh -c "$job" "$0" "$@" </dev/null >/dev/null 2>&1 &
