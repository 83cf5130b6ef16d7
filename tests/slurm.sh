#!/bin/bash
# slurm.sh COMMAND...: run COMMAND, as root, beside a one-node Slurm that has no network.
# The node claims 8 CPUs, 16 GB and a GPU, and belongs to the partitions "main" (the default),
# "mine" and "gpu".
set -euo pipefail
if [ "$1" != --isolated ]; then exec unshare --net --mount --pid --fork --mount-proc "$0" --isolated "$@"; fi
shift

# Private mounts and a private process table: nothing outlives this script.
home=/etc/slurm node=$(hostname -s)
mount -t tmpfs -o mode=755 slurm $home
mkdir $home/state $home/spool
ip link set lo up
ip addr add 127.0.0.2/8 dev lo # slurmctld wants more than one address
mknod $home/gpu c 1 3
echo "Name=gpu File=$home/gpu" >$home/gres.conf
cat >$home/slurm.conf <<END
ClusterName=affront
SlurmUser=root
SlurmctldHost=$node(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$home/munge.socket
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=batch_sched_delay=0
MinJobAge=43200
GresTypes=gpu
NodeName=$node NodeAddr=127.0.0.1 CPUs=8 RealMemory=16000 Gres=gpu:1
PartitionName=main Nodes=ALL Default=YES
PartitionName=mine Nodes=ALL
PartitionName=gpu Nodes=ALL
END

mungekey --create --keyfile $home/munge.key
munged --key-file $home/munge.key --socket $home/munge.socket --pid-file $home/munge.pid \
  --seed-file $home/munge.seed --log-file $home/munge.log
slurmctld -D &>$home/slurmctld.log &
slurmd -D &>$home/slurmd.log &
if ! timeout 60 sh -c 'until sinfo -h -o %t 2>/dev/null | grep -qx idle; do sleep .2; done'; then
  tail $home/*.log >&2
  exit 1
fi
"$@"
