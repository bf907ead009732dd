#!/bin/sh
# knowledge-check hook, format 1
stage=@STAGE@
program=@PROGRAM@
earlier_shell=@EARLIER_SHELL@

# Git gives pre-push its refs once, and two programs may need them.
refs=
[ "$stage" = pre-push ] && [ ! -t 0 ] && refs=$(cat)
replay() { [ -z "$refs" ] || printf '%s\n' "$refs"; }

earlier="${0%/*}/$stage.before-knowledge-check"
# A hook that reads its own name runs under the name that it had: sourced, or through a link.
[ -x "${0%/*}/before-knowledge-check/$stage" ] && earlier="${0%/*}/before-knowledge-check/$stage"
if [ -x "$earlier" ] && [ -n "$earlier_shell" ]; then
    replay | EARLIER_HOOK=$earlier $earlier_shell -c '. "$EARLIER_HOOK"' "${0%/*}/$stage" "$@" || exit
elif [ -x "$earlier" ]; then
    replay | "$earlier" "$@" || exit
fi

case ",$SKIP," in *,knowledge-check,*) exit 0 ;; esac
[ -x "$program" ] || program=$(command -v knowledge-check)
if [ -n "$program" ]; then
    replay | "$program" hook "$stage"
    status=$?
    case $status in
        0 | 2 | 129 | 130 | 143) exit $status ;;
        1) "$program" --version >/dev/null 2>&1 && exit 1 ;; # a broken installation also exits with 1
    esac
fi
echo "knowledge-check: the program is missing or broken, so there is no check. Reinstall it, or delete $0." >&2
