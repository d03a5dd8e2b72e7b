#!/usr/bin/env bash
# node.sh NAME ADDRESS POD_RANGE, in the sandbox's folder: runs one node. Killing it ends all that runs on the node.
set -euo pipefail

name=$1 address=$2 pods=$3 sandbox=$PWD
home=$sandbox/$name
export PATH="$sandbox/tools/usr/bin:$sandbox/tools/usr/sbin:$PATH:/usr/sbin:/sbin"
# Tests compare the node's memory at two moments, so its programs keep their usual, steadier heaps.
unset GOGC
hierarchies=$(grep -E '^\S+ /sys/fs/cgroup\S* cgroup2? ' /proc/mounts)

# A cgroup of its own keeps the kubelet from the host's, and makes the node's figures its own. cleanup.rs removes it.
enter_cgroups() {
  while read -r _ mount _; do
    own=$mount/$(basename "$sandbox")-$name
    mkdir "$own"
    if [ -f "$mount/cpuset.cpus" ]; then
      cat "$mount/cpuset.cpus" >"$own/cpuset.cpus"
      cat "$mount/cpuset.mems" >"$own/cpuset.mems"
    fi
    echo $$ >"$own/cgroup.procs"
  done <<<"$hierarchies"
}

mount_cgroups() {
  while read -r _ mount type options _; do
    umount "$mount"
    mount -t "$type" -o "$options" "$type" "$mount"
  done <<<"$hierarchies"
  # In version 2, a cgroup with processes cannot hand its controllers down.
  if [ -f /sys/fs/cgroup/cgroup.controllers ]; then
    mkdir /sys/fs/cgroup/init
    echo $$ >/sys/fs/cgroup/init/cgroup.procs
  fi
}

# A line in the pipe restarts the kubelet, as systemctl would. A kubelet that fails ends the node.
run_kubelet() {
  while true; do
    kubelet --config kubelet.yaml --kubeconfig "$sandbox/kubeconfig" --root-dir "$home/kubelet" --cert-dir . --node-ip "$address" &
    kubelet=$!
    { read -r <restart-kubelet && kill "$kubelet"; } &
    wait "$kubelet"
  done
}

if [ $$ != 1 ]; then
  enter_cgroups
  exec unshare --net --mount --uts --ipc --cgroup --pid --fork --kill-child --mount-proc bash "$0" "$@"
fi

mkdir -p "$home/cni"
cd "$home"
echo "$name" >/proc/sys/kernel/hostname
mount_cgroups
for private in /run /var/log /var/lib; do mount -t tmpfs tmpfs $private; done
# The kubelet writes these, and they would hold for the whole host.
for setting in vm/{overcommit_memory,panic_on_oom} kernel/{panic,panic_on_oops} kernel/keys/root_max{keys,bytes}; do
  cat "/proc/sys/$setting" >"${setting##*/}"
  mount --bind "${setting##*/}" "/proc/sys/$setting"
done
mount --make-rshared /
ip link set lo up
ip address add "$address/32" dev lo
touch online

cat >cni/node.conflist <<END
{ "cniVersion": "0.4.0", "name": "node", "plugins": [
  { "type": "bridge", "isDefaultGateway": true, "ipam": { "type": "host-local", "subnet": "$pods" } },
  { "type": "portmap", "capabilities": { "portMappings": true } } ] }
END
cat >containerd.toml <<END
version = 2
root = "$home/containerd"
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "sandbox.test/pause:1"
restrict_oom_score_adj = true
disable_apparmor = true
cni = { bin_dir = "$sandbox/tools/usr/lib/cni", conf_dir = "$home/cni" }
END
cat >kubelet.yaml <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
# Only the sandbox can reach this namespace.
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
cgroupDriver: cgroupfs
enforceNodeAllocatable: []
failSwapOn: false
resolvConf: ""
clusterDNS: [127.0.0.1]
volumePluginDir: $home/plugins
imageGCHighThresholdPercent: 100
# A test can fill a log of this size at once, and need not wait long for its rotation.
containerLogMaxSize: 256Ki
containerLogMonitorInterval: 3s
evictionHard: {nodefs.available: 0%, nodefs.inodesFree: 0%, imagefs.available: 0%}
END

bash ../images.sh "$sandbox/tools/bin/busybox" >images.tar
containerd --config containerd.toml &
until [ -S /run/containerd/containerd.sock ]; do
  kill -0 $!
  sleep 0.1
done
ctr --namespace k8s.io images import images.tar
mkfifo restart-kubelet
run_kubelet &
wait -n
