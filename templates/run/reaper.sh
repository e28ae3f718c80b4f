# Waits for the tool to end, however it ends, then removes what is left of the run in the directory $1.
# Every process of the run names that directory in its environment, even one that left its process group.
trap '' INT TERM HUP
read -r _

leftovers() {
    if [ -d /proc/self ]; then
        grep -lsF -- "=$1/" /proc/[0-9]*/environ | cut -d/ -f3
    else
        ps axeww -o pid= -o command= | RUN_DIR=$1 awk 'index($0, "=" ENVIRON["RUN_DIR"] "/") { print $1 }'
    fi
}

# A leftover may start another process while it is being killed.
for _ in 1 2 3 4 5; do
    pids=$(leftovers "$1")
    [ -n "$pids" ] || break
    kill -KILL $pids
done
rm -rf -- "$1"
