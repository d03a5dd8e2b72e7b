// A made-up fleet, with objects of the size that a real API server sends.

const [CREATED, LONG_ID] = ["2026-01-05T08:00:00Z", "5f".repeat(32)];
export const DAEMON_SETS = 10;
export const PODS_ON_EACH = 30;

const range = (count, make) => Array.from({ length: count }, (_, index) => make(index));
export const uid = (kind, index) => `${kind.toString(16).padStart(8, "0")}-7c1e-4b5a-9d3f-${index.toString(16).padStart(12, "0")}`;
export const nodeName = (index) => `ip-10-${index >> 8}-${index & 255}-17.eu-west-1.compute.internal`;
export const nodeUid = (index) => uid(1, index);
const suffix = (index) => (Math.imul(index + 1, 2654435761) >>> 0).toString(36).padStart(7, "0");

/** What the API server records of who set which field. */
function fieldsOf(value) {
  if (Array.isArray(value)) return Object.fromEntries(value.flatMap((item) => (item.name ?? item.type ? [[`k:{"name":"${item.name ?? item.type}"}`, { ".": {}, ...fieldsOf(item) }]] : [])));
  return typeof value === "object" ? Object.fromEntries(Object.entries(value).map(([key, inner]) => [`f:${key}`, fieldsOf(inner)])) : {};
}

function object(metadata, rest) {
  const managedFields = Object.entries(rest).map(([key, value]) => ({ manager: key, operation: "Update", apiVersion: "v1", time: CREATED, fieldsType: "FieldsV1", fieldsV1: fieldsOf({ [key]: value }) }));
  return { metadata: { resourceVersion: "1", creationTimestamp: CREATED, ...metadata, managedFields }, ...rest };
}

const owner = (kind, { metadata: { name, uid } }) => [{ apiVersion: "apps/v1", kind, name, uid, controller: true, blockOwnerDeletion: true }];

export function node(index) {
  const [name, zone, room] = [nodeName(index), `eu-west-1${"abc"[index % 3]}`, { cpu: "15890m", memory: "62521268Ki", pods: "110", "ephemeral-storage": "95491281146" }];
  const labels = { "kubernetes.io/hostname": name, "kubernetes.io/os": "linux", "kubernetes.io/arch": "amd64", "topology.kubernetes.io/zone": zone, "topology.kubernetes.io/region": "eu-west-1", "node.kubernetes.io/instance-type": "m6i.4xlarge" };
  range(12, (key) => (labels[`pool.example.com/setting-${key}`] = `value-${index % (key + 2)}`));
  const condition = (type) => ({ type, status: type === "Ready" ? "True" : "False", lastHeartbeatTime: CREATED, lastTransitionTime: CREATED, reason: `Kubelet${type}`, message: "kubelet is posting its status" });
  return object({ name, uid: nodeUid(index), labels }, {
    spec: { providerID: `aws:///${zone}/i-${suffix(index)}`, taints: index % 20 === 19 ? [{ key: "gpu", value: "true", effect: "NoSchedule" }] : [] },
    status: {
      capacity: room,
      allocatable: room,
      conditions: ["MemoryPressure", "DiskPressure", "PIDPressure", "Ready"].map(condition),
      addresses: [{ type: "InternalIP", address: `10.${index >> 8}.${index & 255}.17` }],
      images: range(20, (image) => ({ names: [`registry.example/team/image-${image}@sha256:${LONG_ID}`], sizeBytes: 52_000_000 })),
    },
  });
}

function template(name, number, isDaemon) {
  const probe = { httpGet: { path: "/healthz", port: 8080, scheme: "HTTP" }, timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3 };
  const container = {
    name: "main",
    image: `registry.example/team/${name}:1.24.3`,
    ports: [{ name: "http", containerPort: 8080, protocol: "TCP", ...(isDaemon && number % 3 === 0 && { hostPort: 9100 + number }) }],
    env: range(8, (index) => ({ name: `SETTING_NUMBER_${index}`, value: `https://service-${index}.internal.example` })),
    resources: { requests: { cpu: "100m", memory: "256Mi" }, limits: { memory: "512Mi" } },
    volumeMounts: [{ name: "config", mountPath: "/etc/app" }],
    livenessProbe: probe,
    readinessProbe: probe,
  };
  const apart = { requiredDuringSchedulingIgnoredDuringExecution: [{ labelSelector: { matchLabels: { app: name } }, topologyKey: "kubernetes.io/hostname" }] };
  const spec = {
    containers: [container],
    volumes: [{ name: "config", configMap: { name, defaultMode: 420 } }],
    nodeSelector: { "kubernetes.io/os": "linux" },
    tolerations: ["not-ready", "unreachable"].map((key) => ({ key: `node.kubernetes.io/${key}`, operator: "Exists", effect: "NoExecute" })),
    ...(!isDaemon && number % 10 === 0 && { affinity: { podAntiAffinity: apart } }),
  };
  // One DaemonSet in two stays off the tainted nodes.
  if (isDaemon && number % 2 === 0) spec.tolerations.push({ operator: "Exists" });
  return { metadata: { labels: { app: name, "app.kubernetes.io/part-of": "shop", "app.kubernetes.io/version": "1.24.3" } }, spec };
}

/** A function from what differs between a workload's pods to the JSON of one. */
function podsOf(kind, maker, { metadata, spec }, hash) {
  const { namespace, name } = maker.metadata;
  const [{ image, resources }] = spec.containers;
  const token = { name: "kube-api-access-@id@", projected: { defaultMode: 420, sources: [{ serviceAccountToken: { expirationSeconds: 3607, path: "token" } }, { configMap: { name: "kube-root-ca.crt" } }] } };
  const pinned = { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchFields: [{ key: "metadata.name", operator: "In", values: ["@node@"] }] }] } };
  const pod = object({ name: `${name}-@id@`, namespace, uid: "@uid@", resourceVersion: "@version@", labels: { ...metadata.labels, ...hash }, ownerReferences: owner(kind, maker) }, {
    spec: { ...spec, nodeName: "@node@", volumes: [...spec.volumes, token], ...(kind === "DaemonSet" && { affinity: { nodeAffinity: pinned } }), restartPolicy: "Always", dnsPolicy: "ClusterFirst", schedulerName: "default-scheduler" },
    status: {
      phase: "Running",
      conditions: ["PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled"].map((type) => ({ type, status: "True", lastTransitionTime: CREATED })),
      podIP: "10.200.17.42",
      startTime: CREATED,
      containerStatuses: [{ name: "main", state: { running: { startedAt: CREATED } }, ready: true, restartCount: "@restarts@", image, imageID: `${image}@sha256:${LONG_ID}`, containerID: `containerd://${LONG_ID}`, started: true, resources }],
      qosClass: "Burstable",
    },
  });
  const parts = JSON.stringify(pod).replace('"@restarts@"', "@restarts@").split(/@(id|uid|version|node|restarts)@/);
  return (values) => parts.reduce((text, part, index) => text + (index % 2 ? values[part] : part));
}

/** The objects of each resource. Pods are functions from their restarts and resourceVersion to their JSON. */
export function fleet(size, podsOnEach) {
  const all = { nodes: range(size, node), namespaces: [], daemonsets: [], controllerrevisions: [], deployments: [], replicasets: [], statefulsets: [], events: [], pods: [] };
  const addPod = (write, node) => {
    const own = { id: suffix(all.pods.length), uid: uid(2, all.pods.length), node: nodeName(node) };
    all.pods.push((restarts, version) => write({ id: own.id, uid: own.uid, node: own.node, restarts, version }));
  };
  all.namespaces = ["default", ...range(100, (index) => `team-${index}`)].map((name, index) => object({ name, uid: uid(3, index) }, {}));
  for (let number = 0; number < DAEMON_SETS; number++) {
    const [name, hash] = [`agent-${number}`, { "controller-revision-hash": "6d4f8b7c9" }];
    const [pods, nodes] = [template(name, number, true), range(size, (index) => index).filter((index) => number % 2 === 0 || index % 20 !== 19)];
    const status = Object.fromEntries(["desiredNumberScheduled", "currentNumberScheduled", "numberReady", "updatedNumberScheduled", "numberAvailable"].map((key) => [key, nodes.length]));
    const spec = { selector: { matchLabels: { app: name } }, template: pods, updateStrategy: { type: "RollingUpdate", rollingUpdate: { maxUnavailable: "10%", maxSurge: 0 } } };
    const daemonSet = object({ name, namespace: "default", uid: uid(4, number) }, { spec, status });
    all.daemonsets.push(daemonSet);
    all.controllerrevisions.push(object({ name: `${name}-6d4f8b7c9`, namespace: "default", uid: uid(5, number), labels: hash, ownerReferences: owner("DaemonSet", daemonSet) }, { data: { spec: { template: pods } }, revision: 1 }));
    const write = podsOf("DaemonSet", daemonSet, pods, hash);
    if (number < podsOnEach) nodes.forEach((node) => addPod(write, node));
  }
  for (let number = 0; all.pods.length < size * podsOnEach; number++) {
    const [name, namespace, replicas] = [`service-${number}`, `team-${number % 100}`, Math.min(1 + ((number * 7) % 64), size * podsOnEach - all.pods.length)];
    const pods = template(name, number, false);
    const spec = { replicas, selector: { matchLabels: { app: name } }, template: pods };
    const deployment = object({ name, namespace, uid: uid(6, number) }, { spec, status: { replicas, readyReplicas: replicas, updatedReplicas: replicas, availableReplicas: replicas } });
    const hash = (age) => ({ "pod-template-hash": `7b9c5d8f${age}` });
    const sets = range(3, (age) => object({ name: `${name}-7b9c5d8f${age}`, namespace, uid: uid(7, number * 3 + age), labels: hash(age), ownerReferences: owner("Deployment", deployment) }, { spec }));
    all.deployments.push(deployment);
    all.replicasets.push(...sets);
    const write = podsOf("ReplicaSet", sets[0], pods, hash(0));
    range(replicas, () => addPod(write, all.pods.length % size));
  }
  all.events = range(size * 2, (index) => {
    const [pod, host] = [`agent-0-${suffix(index >> 1)}`, nodeName(index >> 1)];
    const involvedObject = { kind: "Pod", namespace: "default", name: pod, uid: uid(2, index >> 1) };
    const [reason, message] = index % 2 ? ["Started", "Started container main"] : ["Scheduled", `Successfully assigned default/${pod} to ${host}`];
    return { metadata: { name: `${pod}.${index}`, namespace: "default", uid: uid(8, index), creationTimestamp: CREATED }, involvedObject, reason, message, type: "Normal", source: { host } };
  });
  return all;
}

export const podName = (index) => `agent-0-${suffix(index)}`;
