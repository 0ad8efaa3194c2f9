#!/usr/bin/env bash
# tests/slurm.sh [COMMAND...]: starts a private two-node Slurm cluster on loopback, runs the tests that need it or
# COMMAND against it, and stops it. It needs neither root nor systemd. MUSTER_BUILD names a build to use as it is.
set -euo pipefail
# shellcheck source=launch/setup.sh
source "$(dirname "$(readlink -f "$0")")/../launch/setup.sh"

install_packages build test slurm
if [[ -z ${MUSTER_BUILD:-} ]]; then
    export MUSTER_BUILD=$root/build
    build "$MUSTER_BUILD" "${test_options[@]}"
fi
PATH=$PATH:/usr/sbin
python=/usr/bin/python3
[[ -x $python ]] || python=python3

# munged wants a socket that everybody can reach, whatever TMPDIR is.
cluster=$(mktemp -d /tmp/muster-slurm.XXXXXX)
export SLURM_CONF=$cluster/slurm.conf
unset "${!SQUEUE_@}" "${!SCANCEL_@}" "${!SBATCH_@}" "${!SALLOC_@}" "${!SINFO_@}" SLURM_CLUSTERS SLURM_JOB_ID SLURM_JOBID
daemons=() # the last to start comes first

# await WHAT COMMAND...
await() {
    local what=$1 deadline=$((SECONDS + 120))
    shift
    until "$@"; do
        if ((SECONDS > deadline)) || (($(jobs -rp | wc -l) < ${#daemons[@]})); then
            echo "tests/slurm.sh: gave up waiting for $what" >&2
            tail -n 20 "$cluster"/*.log >&2
            return 1
        fi
        sleep 0.1
    done
}

is_idle() { [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; }
is_drained() { [[ -z $(squeue --all --noheader 2>/dev/null) ]]; }

stop_cluster() {
    if [[ -e $cluster/ready ]]; then
        scancel --user="$(id -u)" || true
        await "the jobs to end" is_drained || true
    fi
    local pid
    for pid in "${daemons[@]}"; do
        kill "$pid" 2>/dev/null || true
        wait "$pid" || true
    done
    rm -rf "$cluster"
}
trap stop_cluster EXIT
trap 'exit 1' INT TERM HUP

# In a session of its own, so that Ctrl-C leaves it up until its jobs have been cancelled.
start_daemon() {
    setsid "$@" >>"$cluster/$1.log" 2>&1 </dev/null &
    daemons=($! "${daemons[@]}")
}

read -r controller_port first_port second_port < <("$python" -c '
import socket
held = [socket.create_server(("127.0.0.1", 0)) for _ in range(3)]
print(*(each.getsockname()[1] for each in held))')

chmod 755 "$cluster"
mkdir "$cluster/state"
cat >"$SLURM_CONF" <<CONF
ClusterName=muster
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=$controller_port
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$cluster/munge.socket
StateSaveLocation=$cluster/state
SlurmdSpoolDir=$cluster/%n.spool
SlurmctldPidFile=$cluster/slurmctld.pid
SlurmdPidFile=$cluster/%n.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
MessageTimeout=60
# Small, so that a small study outgrows an array, and a test can fill the queue.
MaxArraySize=4
MaxJobCount=200
NodeName=first NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 Port=$first_port CPUs=4
NodeName=second NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 Port=$second_port CPUs=4
PartitionName=main Nodes=ALL Default=YES
PartitionName=other Nodes=ALL
PartitionName=hidden Nodes=ALL Hidden=YES
CONF

mungekey --create --keyfile="$cluster/munge.key"
start_daemon munged --foreground --key-file="$cluster/munge.key" --socket="$cluster/munge.socket" \
    --pid-file="$cluster/munged.pid" --seed-file="$cluster/munged.seed"
await munged test -S "$cluster/munge.socket"
start_daemon slurmctld -D -c
start_daemon slurmd -D -N first
start_daemon slurmd -D -N second
await "the nodes" is_idle
touch "$cluster/ready"

if (($# > 0)); then
    "$@"
else
    cd "$root"
    PYTHONDONTWRITEBYTECODE=1 "$python" -m pytest tests/system/on_slurm_nodes.py tests/system/on_slurm.py
fi
