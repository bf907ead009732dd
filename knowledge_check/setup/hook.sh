#!/bin/sh
# knowledge-check hook, format 2
stage=@STAGE@
program=@PROGRAM@
earlier_shell=@EARLIER_SHELL@

case $0 in /* | ?:*) self=$0 ;; *) self=$PWD/$0 ;; esac
folder=${self%/*}
name=$stage.before-knowledge-check
[ -e "$folder/$name" ] || folder=${folder%/*} # another tool may have moved this file into a subfolder
earlier=$folder/$name

# The earlier hook came back here: to start itself again, or because it wraps this file.
if [ "$self" -ef "${KNOWLEDGE_CHECK_OUTER-}" ]; then
    [ "${0##*/}" != "$stage" ] || exec "$earlier" "$@"
    exit
fi

# Git gives pre-push its refs once, and several programs may need them.
refs=
[ "$stage" != pre-push ] || [ -t 0 ] || refs=$(cat)
refill() {
    [ -z "$refs" ] || exec <<END
$refs
END
}

# A hook that reads its own path runs under the name that it had, beside the same files.
become_earlier() {
    refill
    export KNOWLEDGE_CHECK_OUTER="$self"
    if [ -n "$earlier_shell" ]; then
        EARLIER_HOOK=$earlier exec $earlier_shell -c '. "$EARLIER_HOOK"' "$folder/$stage" "$@"
    elif [ -L "$earlier" ] && real=$(cd -P "$folder" && pwd) && [ -d "$real.$name" ]; then
        for file in "$real"/* "$real"/.[!.]*; do
            link=$real.$name/${file##*/}
            [ ! -e "$file" ] || [ -e "$link" ] || ln -sf "../${real##*/}/${file##*/}" "$link"
        done
        exec "$real.$name/$stage" "$@"
    fi
    exec "$earlier" "$@"
}

check() (
    refill
    case ",${SKIP-}," in *,knowledge-check,*) exit 0 ;; esac
    # Where nothing can have read the refs first, an empty list means that nothing is pushed.
    case ${program:+$self} in
        */knowledge-check/"$stage") ;;
        */"$stage" | */"$stage".legacy) export KNOWLEDGE_CHECK_ALL_REFS=1 ;;
    esac
    [ -x "$program" ] || program=$(command -v knowledge-check)
    if [ -n "$program" ]; then
        "$program" hook "$stage"
        status=$?
        case $status in
            0 | 2 | 129 | 130 | 143) exit $status ;;
            1) "$program" --version >/dev/null 2>&1 && exit 1 ;; # a broken installation also exits with 1
        esac
    fi
    [ -e "$earlier" ] && remedy="rename $name to" || remedy=delete
    echo "knowledge-check: the program is missing or broken, so there is no check. Reinstall it, or $remedy $0." >&2
)

if [ ! -x "$earlier" ] || cmp -s "$earlier" "$folder/$stage"; then
    check || exit # there is none, or the same hook is in front of this one and running already
elif [ "$stage" = pre-commit ] && ! grep -Eiq '(^|[^a-z])(get)?ppid' "$earlier"; then
    (become_earlier "$@") && check || exit # it may change what is staged, so it goes first
else
    # A guard may read git's command line from its parent, so it has to take over this process.
    check || { [ $? != 1 ] || (become_earlier "$@"); exit 1; }
    (refill; eval "$(sed '1,/^# Lines added below/d' "$self")") || exit
    become_earlier "$@"
fi
refill
# Lines added below run after the check, and `knowledge-check install` keeps them.
