## The frame

cluster = Cluster
navigation = Main
breadcrumbs = Breadcrumbs
workloads = { $kind }s
node-count = { $count ->
    [one] 1 node
   *[other] { $count } nodes
}
simulated = Simulated nodes
simulated-help = The control plane is real, but these nodes run no containers.
switch-theme = Switch theme
cluster-lost = Cannot reach the cluster
cluster-lost-help = What you see is stale. This page recovers by itself when the API server is back.
kinds-stale = Out of date: { $kinds }
kinds-stale-help = The greyed parts of this page use that data. They recover by themselves when Rollcall can watch it again.
console-lost = Cannot reach Rollcall
console-lost-help = What you see is stale. This page keeps trying. If Rollcall was restarted, open the new link that it printed.
signed-out = You are not signed in
signed-out-help = Open the link that “rollcall serve” printed when it started. Each start prints a new one.
no-such-page = There is no page at this address
go-to-list = Go to { $kind }s
state-not-found = Not found
state-forbidden = No access
state-failed = Cannot show this
left-out = Left out: the { $kind } that you may not “list” and “watch”.
left-out-unlisted = Some { $kind } may be missing here: Rollcall could not list them, and keeps trying.

## Shared controls

copied = Copied
none = None
cannot-tell = Cannot tell
search = Search
no-matches = Nothing matches these filters
clear-filters = Clear filters
pager = Pages
pager-range = { $first }–{ $last } of { $total }
pager-previous = Previous
pager-next = Next
age-seconds = { $count }s
age-minutes = { $count }m
age-hours = { $count }h
age-days = { $count }d
time-left = in { $span }
and-more = and { $count } more

column-name = Name
column-namespace = Namespace
column-status = Status
column-desired = Desired
column-current = Current
column-ready = Ready
column-updated = Up-to-date
column-available = Available
column-age = Age
column-images = Images
column-node = Node
column-state = State
column-pod = Pod
column-revision = Revision
column-restarts = Restarts
column-last-seen = Last seen
column-reason = Reason
column-object = Object
column-message = Message
column-count = Count
column-result = Result
column-effect = Effect
column-workload = Workload
column-why = Why
column-where = Where
column-verdict = Verdict
column-owner = Controller
column-cpu = CPU
column-memory = Memory
column-pods = Pods
column-token = Token ID
column-expires = Expires
column-actions = Actions

## The list

workload-count = { $count ->
    [one] 1 { $kind }
   *[other] { $count } { $kind }s
}
search-workloads = Search names and images
older-pods = { $count } of { $total } pods still run:
no-workloads = No { $kind }s yet
no-workloads-help = { $kind ->
    [DaemonSet] A DaemonSet runs one pod on every node that it fits. Create one to start.
   *[other] Create one to start.
}
all-namespaces = All namespaces
your-namespaces = { $count ->
    [one] The 1 namespace found
   *[other] The { $count } namespaces found
}
label-selector = Label selector
label-selector-example = Labels: team=ml,!canary
limited-namespaces = You may not list { $kind }s across the cluster, so this page shows only namespaces in which you may. If one is missing, name it.
other-namespace = Your namespace
open-namespace = Open namespace
no-namespace-yet = No namespace of yours is known yet
no-namespace-yet-help = Name one above. This browser remembers it.

health-failing = Pods failing
health-refused = Pods refused
health-unavailable = Not all available
health-awaits-promotion = Awaiting promotion
health-rolling-out = Rolling out
health-paused = Rollout paused
health-outdated = Pods out of date
health-halted = Rollout stopped
health-rolled-back = Rolled back
health-deleting = Being deleted
health-no-nodes = No matching nodes
health-no-replicas = Scaled to zero
health-healthy = Healthy

## One DaemonSet

edit-yaml = Edit YAML
tabs = Sections
tab-overview = Overview
tab-events = Events
tab-yaml = YAML
misscheduled = Misscheduled
spec = Specification
containers = Containers
running-now = Running now
init-container = { $name } (init)
update-strategy = Update strategy
strategy-rolling-update = RollingUpdate: maxUnavailable { $unavailable }, maxSurge { $surge }
strategy-on-delete = OnDelete: a pod is updated only when it is deleted
strategy-ordered = { $partition ->
    [0] Rolling: one pod at a time
   *[other] Rolling: one pod at a time, down to ordinal { $partition }
}
strategy-recreate = Recreate: all pods stop first
strategy-paused = Paused
strategy-guarded = Guarded, in waves: { $waves }
node-selector = Node selector
node-affinity = required node affinity
tolerations = Tolerations
tolerated-for = { $taint } for { $seconds }s
pod-selector = Pod selector
labels = Labels

nodes = Nodes
group-by = Group by
group-empty = (empty value)
group-others = (other values)
group-unlabelled = (no such label)
grid-hint = Point at a cell to see its node. Click it to find it in the table.
legend = Nodes by state
node-failing = Failing
node-starting = Not ready yet
node-terminating = Terminating
node-old = Ready on an old revision
node-warming = Waiting for minReadySeconds
node-ready = Updated and available
node-no-pod = No pod

pods-by-node = Pods by node
all-states = All states
search-pods = Search nodes and pods
flag-not-ready = node not ready
flag-cordoned = cordoned

## Placement

explanation = Every node, explained
nodes-because = { $count ->
    [one] 1 node
   *[other] { $count } nodes
}: { $why }
evidence = Latest event, { $reason }:
port-holder = On { $node }, port { $port } is held by the pod
last-refusal = A fix shows only when the controller tries again, which can take minutes. This refusal is from its last try
standing-pending = Pending
standing-missing = Pod missing
standing-unready = Not ready
standing-tainted = Untolerated taint
standing-staying = Runs until deleted
standing-leaving = Being removed
standing-not-selected = Not selected
standing-running = Running
unexplained = { $standing ->
    [pending] the scheduler has not placed the pod, although the node matches and has room
    [missing] the controller has not created the pod; if that lasts, a quota, Pod Security or a webhook may be refusing it
    [unready] the pod is there, and is not ready
   *[other] the pod is ready
}
reason-separator = ;{" "}
reason-other-node = nodeName is { $node }
reason-selector = the selector needs label { $key }={ $value }
reason-affinity = node affinity needs { $rule }
reason-void-affinity = node affinity has no valid term, so it matches no node
reason-taint = taint { $taint } is not tolerated
reason-cordoned = the node is cordoned
reason-no-room = insufficient { $resource } for the pod's request of { $wanted }
reason-too-many-pods = the node has reached its limit of pods
reason-waits-for-wave = the guard keeps the pod from starting until this node's wave
reason-port-taken = host port { $port } is taken
reason-no-neighbour = pod affinity finds no matching pod in the same { $topology }
reason-shuns-neighbour = pod anti-affinity finds a matching pod in the same { $topology }
reason-shunned-by-neighbour = the anti-affinity of another pod in the same { $topology } keeps this pod out
reason-added-selector = admission adds a selector that needs label { $key }={ $value }
reason-runtime-class = RuntimeClass { $class } needs label { $key }={ $value }
reason-added-affinity = admission adds a node affinity that needs { $rule }
reason-spread = topology spread over { $topology } does not allow a pod here
reason-volume-elsewhere = the volume of claim { $claim } cannot be reached from this node
reason-refused = the cluster refuses the pod: { $detail }
reason-cannot-start = the pod cannot start: { $cause ->
    [no-key] { $name } has no key { $detail }
    [bad-image-name] “{ $name }” is not a valid image name
    [no-image] the registry does not have { $name }
    [no-build] { $name } has no build for { $detail }
   *[other] { $name } does not exist
}
reason-preempts = the pod preempts pods of lower priority
reason-preempted = the scheduler preempts this pod for { $by }
reason-or-another = the scheduler may preempt another pod instead
reason-added-request = a LimitRange, a RuntimeClass or a webhook has raised the request above the template's
reason-fits = the node matches, and has room
reason-fits-now = the pod was pending, and now fits
reason-fits-later = after { $seconds } s, when an evicted pod makes way
reason-new-template = the pod template changes
reason-toleration-ends = after { $seconds } s, when its toleration of { $taint } ends
reason-deleted = the change deletes it
reason-scaled-down = there are fewer replicas
reason-node-deleted = its node is deleted
reason-node-not-ready = the pod is not ready, and neither is the node
fix-tolerate = Tolerate { $taint }
fix-drop-node-name = Clear nodeName
fix-drop-selector = Drop { $key } from the selector
fix-drop-affinity = Drop the required node affinity
fix-shrink = Lower the { $resource } request to { $room }
fix-drop-host-port = Drop host port { $port }
fix-drop-pod-affinity = Drop the required pod affinity
fix-drop-anti-affinity = Drop the required anti-affinity
fix-preempt = Preempt other pods
fix-label = Add label { $key }={ $value }
fix-untaint = Remove taint { $taint }
fix-make-room = Make room
fix-request = Set the { $resource } request to { $amount }
fix-drop-class = Clear { $field }
fix-raise-quota = Raise quota { $name } to { $hard }
fix-create-service-account = Create ServiceAccount { $name }
fix-lower-pod-security = Lower the namespace's Pod Security to { $level }
fix-stop-surge = Stop each old pod first
fix-accept-gap = Accept this gap
fix-count-gap = Count as a gap
gap-accepted = Accepted gap
gap-reason = Accepted with the reason: { $reason }
gap-of-control-plane = Most agents are not meant for the control plane, so this does not count as a gap.
gap-of-add-on = This is one of the cluster provider's add-ons, which often wait for a kind of node, so this does not count as a gap.
gap-no-nodes = Runs on no node
gap-no-nodes-help = This DaemonSet has no pod on any node.
fixes-to-run-here = Options
fix-too-many = This fix would change too many nodes at once. Select them on the Nodes page instead.
coverage = Coverage
timeline = Timeline
fleet = Fleet
attention = Needs attention
attention-stuck = Stuck rollouts
attention-gaps = Gaps in coverage
attention-sick = Nodes with problems
attention-none = None
attention-hidden = For a full list, you need “list” and “watch” on { $kind }.
attention-stale = This list may be out of date.
attention-all = See all
stuck-halted = Stopped by its guard
gap-by-taints = { $count ->
    [one] 1 tainted node
   *[other] { $count } tainted nodes
}
gap-on-nodes = { $count ->
    [one] 1 node
   *[other] { $count } nodes
}
palette-open = Find…
too-many-attempts = Too many wrong sign-ins have come from your address. Try again in a minute.
pod-on-node = { $pod } on { $node }
eligible-nodes = Eligible nodes
eligible = Can run on { $fitting } of { $total } nodes

## Rollouts

tab-rollout = Rollout
tab-history = History
set-image = Set image
image-of = Image of { $name }
restart = Restart
restart-help = Every pod is replaced, according to the update strategy. This makes a new revision.
undo = Roll back
undo-to = Roll back to revision { $number }
undo-help = The workload gets this revision's pod template back, under the next revision number. ConfigMaps and Secrets stay as they are.
undo-unavailable = No earlier revision was found that is safe to roll back to. The History tab lists the revisions.
action-title = { $action }: { $name }
status-unobserved = Waiting for the controller to see the change
status-late = The rollout has missed its progress deadline
status-updating = { $updated } of { $desired } pods have been updated
status-terminating = Old pods left to stop: { $count }
status-unavailable = { $available } of { $desired } updated pods are available
status-unready = Pods not ready yet: { $count }
status-done = Rolled out
all-revisions = All revisions
update-pods = { $count ->
    [one] Update 1 pod
   *[other] Update { $count } pods
}
update-pods-help = The pods are deleted at once, and the DaemonSet recreates them from its current template.
revision-current = Current
revision-rejected = Rollout failed
revision-aborted = Aborted
stall-crash-loop = Crash loop
stall-image-pull = Image pull failing
stall-missing-config = Config missing
stall-cannot-start = Cannot start
stall-terminating = Stuck terminating
stall-probe = Probe failing
stall-surge-port = Old pod holds the port
stall-port-taken = Host port taken
stall-no-room = No room
stall-unschedulable = Unschedulable
stall-refused = Pods refused
stall-dead-node = Dead node
stall-dropped-nodes = Removed from most nodes
stall-awaits-promotion = Awaiting promotion
stall-in-doubt = Its guard sees trouble, and waits
stall-guard-off = Guard is switched off
stall-stopped-template = Pods rolled back, template needs correcting
stall-paused = Paused
stall-on-delete = OnDelete
guard-settings = Guard settings
phase-updating = Updating
phase-soaking = Soaking
phase-waiting = Awaiting promotion
phase-finishing = Finishing
phase-done = Passed
phase-restoring = Rolling back
phase-rolled-back = Rolled back
phase-halted = Stopped
phase-held = Template held

## Configs and reloading

column-size = Size
reload = Reload on config change
change-reload = Reload settings
reload-mode = { $mode ->
    [automatic] Automatic
    [named] Named
   *[other] Off
}
reload-help = { $mode ->
    [automatic] The workload restarts when a ConfigMap or Secret that it uses changes.
    [named] The workload restarts when one of these changes, even one that it does not use. Give names or regular expressions, with commas between them.
   *[other] The workload does not restart when a ConfigMap or Secret changes.
}
names-of = { $kind } names
reload-is-off = The reload controller is off in this console, so it restarts nothing. “rollcall serve --reload” turns it on.
reload-is-for-all = Under “--reload-all”, a workload reloads automatically unless you switch it off.
no-configs-used = This workload uses no ConfigMap or Secret.
never-reloaded = No config change has restarted this workload.
stale-pods = { $count } of { $total } { $total ->
    [one] pod
   *[other] pods
} started before { $kind } { $name } last changed
stale-pods-help = A running pod keeps its old environment variables, and sees changed files only if its program reads them again.
stale-pods-inferred = Rollcall did not see this change happen. The change may have touched only labels or annotations.
stale-pods-left-to-rollout = These pods are on an earlier revision, so the rollout replaces them.
stale-pods-unavailable = No more can be replaced until other pods are available.
stale-pods-replacing = These pods are being replaced as new pods become available, { $limit } at a time.
stop-replacing = Stop replacing
stale-pods-unchecked = Cannot tell whether the pods have the latest config: Rollcall does not watch { $kinds } here, or you may not list them.
replace-pods = Replace pods
replace-pods-title = Replace { $count ->
    [one] the pod
   *[other] { $count } pods
} with an old config
replace-pods-help = The pods below are deleted now, and the template stays as it is. { $later ->
    [0] No more follow.
   *[other] { $later } more follow as the new pods become available, with at most { $limit } unavailable at a time. That goes on if you close the tab.
}
replace-pods-downtime = This workload normally starts a new pod before it stops an old one. Here the old pod is deleted first, so one at a time is unavailable. “Restart” avoids that.
last-reload = Last reload: { $cause }
config-changed = { $count ->
    [0] { $kind } { $name } changed
   *[other] { $keys } changed in { $kind } { $name }
}
reload-restarts = Restarts on change
reload-off = Reloading is off
reload-filtered = Filtered out
reload-stays = No restart on change
reload-waits = Restart deferred
reload-breaks = Loses its config
reload-why = { $fate ->
    [restarts] The workload reloads on this change.
    [off] The workload asks to reload, but reloading is off in this console.
    [filtered] The workload asks to reload, but the reload controller's filters leave it out.
    [waits] The workload gets a new template, but OnDelete or a pause keeps its pods as they are.
    [breaks] Running pods are not affected. New ones cannot start, unless their reference to this config is optional.
   *[other] The workload's environment variables and subPath mounts keep the old values until it restarts.
}
reload-by-controller = { $effect ->
    [reload] restarts, if a reload controller runs
    [break] uses a config that is deleted
   *[other] uses a config that changes, and does not restart
}

## Nodes

show = Show
all-nodes = All nodes
only-unhealthy = Unhealthy
only-cordoned = Cordoned
only-tainted = Tainted
only-unready-agents = With a DaemonSet pod not ready
search-nodes = Name, role, taint or version
node-agents-unready = { $count ->
    [0] { $name } not ready
   *[other] { $name } and { $count } more not ready
}
node-waits-for = { $count ->
    [0] Waiting for { $name }
   *[other] Waiting for { $name } and { $count } more
}
node-version-filter = Only { $version } ✕
node-versions = Show versions
node-kernel = Kernel
node-os = OS
kubelet = Kubelet
node-selector-example = Labels: disktype=ssd
nodes-note = CPU and memory are what pods request, as a share of what the node can allocate.
fitness-not-ready = Not ready
fitness-no-network = Network unavailable
fitness-has-problem = Problem condition
fitness-strained = Under pressure
fitness-ready = Ready
roles = Roles
taints = Taints
usage = { $requested } of { $allocatable }
cordon = Cordon
uncordon = Uncordon
cordon-failed = The node could not be changed
uncordon-anyway = Uncordon anyway
edit-taints = Edit taints
drain = Drain
drain-running = Draining
node-drain-interrupted = Drain interrupted
delete = Delete
delete-nodes-title = Delete { $count ->
    [one] node { $name }
   *[other] { $count } nodes
}?
delete-nodes = { $count ->
    [one] Delete node
   *[other] Delete { $count } nodes
}
delete-nodes-help = Deleting a node does not drain it. Its pods are force-deleted about a minute later, whatever their disruption budgets say.
drain-first = Drain first
nodes-deleted = { $count ->
    [one] The node was deleted.
   *[other] { $count } nodes were deleted.
}
rejoin = To bring a node back
rejoin-help = The machine keeps running. Restart its kubelet (systemctl restart kubelet) and it registers again, without the labels and taints that were added by hand. After “kubeadm reset” it needs a join command.
rejoin-link = Get a join command
add-node = Add a node

## Logs

logs = Logs
logs-of = Logs of { $pod }
container = Container

## Editing, plans and results

diff = Difference
apply-create = Create { $kind }
apply-delete = Delete { $kind }

## The form and the editor

edit = Edit
clone = Clone
create-from-yaml = Create from YAML
key = Key
upload = Upload
download = Download

## Templates

templates = Templates

## Labels and annotations

edit-labels = Edit labels
close = Close
select-all = Select all on this page
select-one = Select { $name }
selected-count = { $count } selected
clear-selection = Clear selection

## Problems

problem-too-large = The manifest is larger than the limit of { $limit } MiB.
problem-too-deep = The manifest is nested deeper than the limit of { $limit } levels.
problem-too-many-values = The manifest has more values than the limit of { $limit }.
problem-too-many-collections = The manifest has more maps and lists than the limit of { $limit }.
problem-paths-too-long = The manifest has too many values below very long keys.
problem-more-causes = { $count } more { $count ->
    [one] cause is
   *[other] causes are
} not shown.
problem-too-many-objects = The manifest has more objects than the limit of { $limit }. Split it.
problem-alias-budget = The manifest's anchors and aliases expand past the limit of 4 MiB.
problem-encoding = The text is neither UTF-8, nor UTF-16 with a byte order mark. Save it as UTF-8.
problem-syntax = YAML syntax error: { $detail }.
problem-special-space = This is { $number ->
    [160] a no-break space (U+00A0)
   *[other] a special space (U+{ $hex })
}, which YAML reads as text. Replace it with an ordinary space.
problem-text-after-separator = Only a comment may follow “---” on its line.
problem-bad-scalar = “{ $text }” is not a value that Kubernetes can read. Put it in quotes, without a tag, if it is text.
problem-bad-key = A key must be text, a number or a boolean. Is this a template that has not been rendered?
problem-bad-merge = “<<” takes a map, or a list of maps.
problem-recursive-alias = This alias refers to something that contains it.
problem-no-objects = The manifest holds no objects.
problem-not-an-object = This is not a Kubernetes object: expected a map with apiVersion, kind and metadata.
problem-nested-list = A List cannot hold another List. Move its items to the outer one.
problem-missing-field = The field { $field } is missing.
problem-not-text = The field { $field } must be text. Put its value in quotes.
problem-bad-name = “{ $text }” cannot be used as { $field }.
problem-repeated-object = The same object is already defined at line { $line }.
problem-unknown-kind = The cluster has no kind { $kind } in { $version }. Check the spelling, or install its definition first.
problem-unknown-field = Unknown field { $field }. Check its spelling and indentation.
problem-wrong-type = The field { $field } { $expected ->
    [text] must be text. Put its value in quotes.
    [integer] must be a whole number in range, without quotes.
    [boolean] must be true or false, without quotes.
    [list] must be a list.
    [map] must be a map.
   *[other] cannot take this type of value.
}
problem-bad-quantity = “{ $text }” in { $field } is not a quantity. Write it like 250m, 512Mi or 2.
problem-invalid-field = { $field }: { $detail }
problem-namespace-mismatch = The object is in namespace { $found }, but namespace { $wanted } was asked for.
problem-namespace-missing = Namespace { $namespace } does not exist. Add a Namespace object above this one, or use another.
problem-identity-locked = The text no longer holds { $object }. Its kind, name and namespace cannot be changed; create a new object instead.
problem-conflict = Somebody else changed { $field } to “{ $theirs }” while you were editing.
problem-conflict-removed = Somebody else removed { $field } while you were editing.
problem-replaced = The object was deleted, and another was created under its name. Open it again.
problem-plan-outdated = Somebody else changed the cluster after this plan was made, so it was not applied. Review the plan again.
problem-not-found = The object does not exist, or it has been deleted.
problem-unauthorized = The API server rejected the credentials. They may have expired.
problem-forbidden = Forbidden: { $detail }
problem-refused = The API server answered: { $detail }
problem-request-failed = The API server answered “{ $request }” with { $status }: { $detail }
problem-wrong-kind = This cannot be done with an object of the kind { $kind }.
problem-watch-ended = The watch of the cluster has ended, and is being started again.
problem-not-current = Rollcall has no current list of { $kind }. It keeps trying.
problem-busy = Rollcall is busy with other requests. Nothing was changed. Try again in a moment.
problem-change-too-large = This change needs more memory than Rollcall gives to one request. Split it into smaller ones.
problem-request-too-large = The request is larger than the limit of { $limit } KiB.
problem-request-incomplete = The request did not arrive in full, so nothing was changed. Try again.
problem-not-in-cache = This view cannot be computed from the cache.
problem-too-many-reviews = Too many of your permissions are being checked at once. Close some tabs, and try again in a moment.
problem-no-advice = Requests are proposed only for a DaemonSet, a Deployment or a StatefulSet.
problem-page-outdated = Rollcall has been upgraded since this page was opened. Reload the page.
problem-unreachable = No connection to the API server: { $detail }
problem-timed-out = The API server did not answer within { $seconds } seconds.
problem-loading = Loading…
problem-cannot-list = You need “list” and “watch” on { $kind } here.
problem-bad-selector = “{ $term }” is not a label requirement. Write key=value, key!=value, key in (a,b), key or !key.
problem-unknown-cluster = This console does not serve a context named “{ $name }”.
problem-console-unreachable = Rollcall did not answer. If it was restarted, open its new link in another tab and try again.
problem-answer-lost = Rollcall's answer did not arrive, so the change may have been applied. Review the plan again to see what is left.
problem-empty-item = The item { $field } is empty. Fill it in, or remove its line.
problem-no-workload = The form needs a DaemonSet, a Deployment or a StatefulSet in apps/v1, and the text has none.
problem-not-one-of = The field { $field } must be one of: { $allowed }.
problem-too-many-targets = At most { $limit } can be changed at once. Select fewer.
problem-bad-title = A title needs 1 to { $limit } characters.
problem-title-taken = A template called “{ $title }” already exists. Choose another title, or delete that one first.
problem-newer-format = This was saved in format { $format }, which this version of Rollcall cannot read.
problem-registry = Registry { $registry } could not be listed: { $detail }
problem-bad-taint = “{ $taint }” is not a taint. { $part ->
    [key] Its key takes up to 63 letters, digits, “-”, “_” and “.”, with a letter or digit at each end, after a prefix such as example.com/.
    [value] Its value takes up to 63 letters, digits, “-”, “_” and “.”, with a letter or digit at each end.
   *[other] Its effect must be NoSchedule, PreferNoSchedule or NoExecute.
}
problem-taint-repeated = The key and effect of { $taint } are added twice, or both added and removed.
problem-taint-exists = The node already has { $taint }, and a key can have each effect only once. Choose to overwrite it, or use another key.
problem-needs-consent = Evicting { $pod } would lose the pod or its emptyDir data for good, and you have not agreed to that. Nothing was evicted.
problem-no-drain-here = No drain of node { $node } is under way.
problem-already-draining = Node { $node } is already being drained. Follow or cancel that on its page.
problem-no-such-container = There is no container named “{ $name }”.
problem-no-such-revision = { $number ->
    [0] There is no earlier revision.
   *[other] Revision { $number } is not in the history. A revision that comes back gets a new number.
}
problem-deployment-paused = The Deployment is paused. Resume it first.
problem-not-rolling = Only a Deployment, or a DaemonSet under a rolling update or a guard, can be paused and resumed.
problem-bad-guard = rollcall.internal/{ $setting } cannot be “{ $value }”. { $setting ->
    [enforce] Give true or false.
    [waves] Give up to 20 growing counts or percentages, such as 1,25%,100%.
    [max-down] Give a count or a percentage above zero.
    [canary-nodes] Give node names, with commas between them.
    [canary-selector] Give a label selector, such as pool=canary.
    [promotion] Give auto or manual.
    [restarts] Give a whole number, such as 0 or 2.
    [neighbours] Give compare or ignore.
    [checks] Give up to 10 different names with commas between them, each with a limit if you like, such as memory=200Mi,cpu=3x,apiserver-errors=0.01.
    [on-failure] Give rollback or halt.
    [order] Give promote, abort or retry.
   *[other] Give a duration of up to 30 days, such as 90s, 5m or 1h30m.
}
problem-good-template-lacks = The last good template needs { $object }, which no longer exists.
problem-command-does-not-apply = { $command ->
    [promote] There is nothing to promote: no guarded rollout is soaking, waiting for promotion or in doubt.
    [abort] There is nothing to abort: no guarded rollout is under way, or stopped with a revision to go back to.
   *[other] There is nothing to retry: no guarded rollout is stopped or rolled back.
}
problem-no-canary = No healthy node of this DaemonSet matches the canary's names and selector.
problem-bad-check = A check's { $field } cannot be “{ $text }”. { $field ->
    [name] Use up to 63 lower-case letters, digits and “-”.
    [limit] Give a number such as 0.05, or a multiple of the old revision's value such as 2x.
    [query] The variables are $nodes, $pods and $namespace.
   *[other] Give a number.
}
problem-bad-guard-state = The annotation rollcall.internal/rollout cannot be read. Remove it, and the rollout starts over from the canary.
problem-bad-accepted-gaps = The annotation rollcall.internal/accepted-gaps cannot be read, so it is ignored. It must be a JSON object that maps each taint to a reason, or to false.
problem-bad-config-key = “{ $key }” cannot be a key. Use up to 253 letters, digits, “-”, “_” and “.”.
problem-key-taken = The key “{ $key }” is used twice.
problem-key-changed = The key “{ $key }” already has a value that you have not seen here. Somebody may have changed it while you were editing.
problem-immutable = This object is immutable, so its data cannot change. Create another under a new name, or delete it and create it again.
problem-config-too-large = A ConfigMap or a Secret holds at most 1 MiB in all.
problem-bad-pattern = “{ $pattern }” is not a regular expression, so it matches nothing. For any text, write “.*”.
problem-bad-ledger = Rollcall cannot read its record of config hashes, the ConfigMap or Secret rollcall-reload in this namespace. Delete that, and a new baseline is recorded.
problem-bad-last-reload = The annotation rollcall.internal/reloaded is damaged. It is ignored, and the next reload replaces it.
problem-replacement-stalled = The replacement has stopped, because the new pods did not become available within ten minutes.
problem-replacement-elsewhere = Another replica of Rollcall answered, and only the replica that is replacing the pods can stop that. Try again.
problem-bad-token = A token is 6 lowercase letters or digits, a dot, and 16 more. It also needs a valid expiry.
problem-no-randomness = Rollcall cannot get random bytes for a token: { $detail }
problem-cannot-join = This cluster cannot take a node by kubeadm join. { $cause ->
    [managed] A cloud provider manages it: grow a node group or a node pool there.
    [own-tool] It runs k3s, RKE2 or k0s, whose own agents join with their own tokens.
    [no-info] The ConfigMap kube-public/cluster-info is missing. “kubeadm init phase bootstrap-token” makes it again.
    [bad-info] The ConfigMap kube-public/cluster-info holds no readable server address and CA certificate.
   *[other] It has no ConfigMap kube-system/kubeadm-config, so kubeadm did not set it up. Add nodes with the tool or provider that did.
}

## Warnings

warning-reloader = Stakater Reloader runs in this cluster, as { $name }, and restarts workloads by the same annotations. Run only one of the two.
warning-unsure = Not checked: { $doubt ->
    [volumes] whether the pod's volume claims can be bound and attached on each node.
    [admission] admission policies, webhooks and some of Pod Security, since the pod could not be dry-run. You need “create” on pods for that.
    [new-policies] admission policies, webhooks and some of Pod Security, since this change creates the namespace or alters the policies or labels that apply.
    [webhooks] what a mutating webhook does to the pod, since a full quota stops the dry run.
    [quotas] whether the namespace's quotas have room for all the pods.
    [configs] the ConfigMaps and Secrets that the pod needs and that you cannot read.
    [generated-configs] a ConfigMap or Secret that the pod needs. It does not exist yet, and a Job or a custom resource of this change may create it.
    [registry] an image's tag and platforms, since its registry gave no answer.
    [victims] exactly which pods are preempted. The scheduler may pick others of the same priority.
    [budgets] the disruption budgets of the preempted pods. You need “list” on poddisruptionbudgets for that.
    [devices] the pod's device claims.
    [other-pods] the room and ports taken by pods in namespaces that you cannot list.
    [runtime-class] what the pod's RuntimeClass adds: a node selector, tolerations and overhead.
    [scheduler] the rules of the pod's custom scheduler, or its scheduling gates.
   *[other] preemption. The pod's priority may let it evict other pods, and start after all.
}

## Logs, charts and the terminal
all = All
tab-charts = Charts
terminal = Terminal
terminal-in = Terminal in { $pod }
problem-bad-regex = This is not a usable regular expression: { $detail }
problem-log-gap = may be missing lines: its log was rotated or removed while the connection was lost.
problem-not-started = has not started: { $detail }
problem-no-previous-run = has no previous run.
problem-not-running = This container is not running, or its node cannot be reached.
problem-no-shell = This image has no shell. Press “Add debug container” to get one beside it.
problem-node-shell-left = The shell has ended, but its pod { $pod } could not be deleted. Delete it yourself, or it stops within an hour.
problem-debugger-did-not-start = The debug container is not running. The kubelet says: { $detail }
problem-bad-debug-image = “{ $image }” is not an image name, such as busybox:1.37.
problem-shell-lost = The connection to the shell was lost.
problem-simulated-node = { $node } is a simulated node: no container runs on it, so there is no shell.
problem-prometheus = Prometheus at { $source } failed: { $detail }
problem-no-prometheus = No Prometheus was found.
problem-no-readings = Prometheus has no data for this range.

## Sign-in, rights and clusters
sign-in = Sign in
sign-out = Sign out
sign-out-drafts = Signing out discards the unsaved drafts in this browser. Sign out anyway?
signed-in-as = Signed in as
sign-in-token = Bearer token
sign-in-token-help = The token is sent only to this cluster, and you get only its permissions. “kubectl create token” makes one for a service account.
sign-in-provider = Sign in with your provider
sign-in-proxy = Open Rollcall through the proxy that signs you in.
sign-in-failed = Cannot sign you in: { $detail }
token-refused = The cluster does not accept this token. It may have expired.
sign-in-ended = Your sign-in has ended.
sign-in-again = Sign in again in a new tab, and this page carries on.
half-signed-out = Signed out of this browser only
half-signed-out-help = Rollcall's other replicas could not be told. A copy of your cookie would work there until it expires.
read-only = Read-only
clusters = Clusters
compare-clusters = Compare clusters
switch-cluster = Switch cluster
cluster-checking = Checking
cluster-reachable = Reachable
cluster-reachable-help = Rollcall connects when you open this cluster.
cluster-connected = Connected
cluster-down = Down
cluster-needs-token = Needs a token
problem-not-watched = You may see { $kind }, but Rollcall itself lacks “list” and “watch” on them.
problem-lacks-right = You lack “{ $verb }” on { $resource }.
problem-lacks-right-in = You lack “{ $verb }” on { $resource } in { $namespace }.
problem-read-only = This console is read-only.
problem-no-token-for = You have given no token for { $cluster }.
problem-code-unavailable = This part of the console could not be loaded. If Rollcall was upgraded, load the page again.
try-again = Try again
problem-cannot-connect = Rollcall cannot use this context's credentials. Rollcall's log says why.
problem-already-impersonating = This context already impersonates somebody, so Rollcall cannot act as you.
problem-too-many-streams = Rollcall is following too many logs at once.
