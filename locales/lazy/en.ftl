## Shared controls

cancel = Cancel
working = Working…

## One DaemonSet

no-events = No recent events
no-events-help = Clusters keep events for about an hour.
yaml-note = Status and the fields that the API server manages are left out.
copy-yaml = Copy YAML

## Placement

palette = Find a page or an action
palette-hint = A name, namespace/name, a page or an action
palette-here = This page
palette-search-in = Search { $kind }s for “{ $text }”
palette-node = Node
forecast = What happens to pods
forecast-quiet = No pod starts, stops or is replaced.
pod-count = { $count ->
    [one] 1 pod
   *[other] { $count } pods
}
eligible-help = The scheduler picks among these nodes.
effect-evict = Evict
effect-remove = Remove
effect-refused = Refused
effect-pending = Stay pending
effect-replace = Replace
effect-start = Start
effect-total = { $effect }: { $count }

## Rollouts

change-cause = Reason for change
change-cause-help = Optional. The History tab shows it.
pause = Pause
resume = Resume
pause-leaks = A pod that is recreated during the pause, by an eviction or on a new node, gets the new template.
rollout-progress = Progress
budget-down = Unavailable pods
budget-surge = Extra pods starting
budget-used = { $used } (the limit is { $limit })
time-to-go = Time left
about = about { $span }
update-now = Update now
later-cause = Restored with the reason: { $cause }
revision-returned = Restored. First made:
accept-gap-help = { $gap ->
    [no-nodes] The DaemonSet runs on no node. Once you accept that, it is no longer listed as a gap in coverage.
   *[other] Nodes with the taint { $taint } get no pod. Once you accept that, they no longer count as gaps in coverage.
} The reason is saved in an annotation on the DaemonSet, and no pod changes.
accept-gap-reason = Why is no pod needed there?
promote-early = Skip the soak time and promote
guard-remove = Remove the guard's settings
guard-remove-help = The guard's annotations are removed from the DaemonSet.
paused-story = The rollout of revision { $revision } is paused. No more pods are replaced until you resume it.
coverage-partial = DaemonSets with gaps: { $count } of the { $total } that you may see. Cannot tell about the others.
coverage-stale = Cannot tell whether there are gaps now, because this data is out of date.
coverage-accepted = { $count } accepted
coverage-help = Each cell shows how many nodes have a working pod, out of those that match the DaemonSet's node name, selector and affinity. A node without one is a gap. If a taint is the cause and that is meant, accept the gap on the DaemonSet's page.
coverage-rest = { $count ->
    [one] 1 more node has another cause
   *[other] { $count } more nodes have other causes
}
coverage-worst = Most urgent gap
coverage-cell = { $covered } of { $wanted }
coverage-summary = { $count ->
    [0] No gaps: every DaemonSet runs wherever it is meant to.
   *[other] DaemonSets with gaps: { $count } of { $total }
}
usage-unreachable = The metrics cannot be read now. This page keeps trying.
usage-history-unreachable = Prometheus cannot be read now, so only present use is shown. This page keeps trying.
comparison = Compare revisions
compare-from = From
compare-to = To
no-difference = These revisions have the same pod template.
diagnosis = What blocks the rollout
status-no-pods = There are no pods to update
status-last-wave = Every pod is updated, and the guard is still watching
doubt = { $concern ->
    [lost-node] Updated node { $subject } went down or rebooted without warning.
    [node-condition] Updated node { $subject } got a problem condition.
    [other-pods] Other pods came into trouble on updated node { $subject }, which is not yet enough to blame this revision.
    [everywhere] Many workloads or nodes have broken since this rollout began, whether they are updated or not.
    [check-over] The check { $subject } is over its limit.
    [check-over-before] The check { $subject } is over its limit, under the old revision too.
    [check-without-data] Prometheus has no data for the check { $subject }.
    [check-without-prometheus] The check { $subject } got no answer from Prometheus.
   *[other] This console knows no check named { $subject }.
}
fault = { $fault ->
    [restarted] Pod { $pod } on { $node } crashed or restarted.
    [lost-readiness] Pod { $pod } on { $node } stopped being ready.
    [lost-node] Updated nodes, such as { $node }, went down or rebooted without warning.
    [cannot-start] Pod { $pod } on { $node } could not start.
    [late] No pod was ready on { $node } within the deadline.
    [other-pods] Other pods broke on updated nodes, such as { $node }, and not on the rest.
    [node-condition] Updated nodes, such as { $node }, got a problem condition, and the rest did not.
    [agent-trouble] The updated pods restart or stop being ready more often than the old ones.
    [check] A metric check stayed over its limit:
    [aborted] The rollout was aborted.
   *[other] The template was changed back.
}
phase-story = { $phase ->
    [updating] Revision { $revision } is going to the nodes of this wave.
    [soaking] Revision { $revision } is soaking: the guard watches the updated nodes for a set time, and continues if nothing fails.
    [waiting] Revision { $revision } has passed this wave. Promote it to continue the rollout.
    [finishing] Revision { $revision } has passed every wave, and is going to the remaining nodes.
    [done] Revision { $revision } passed every wave.
    [restoring] Revision { $revision } was stopped. The last good template is coming back, as revision { $good }.
    [rolled-back] Revision { $revision } was stopped. The last good template is back, as revision { $good }.
    [halted] Revision { $revision } was stopped, and stays on the nodes that it has reached.
   *[other] Revision { $revision } was stopped before and has been applied again, so the guard holds it: no pod is replaced. Correct the template at its source, or retry the rollout.
}
good-lacks = The last good template needs { $object }, which no longer exists. No pod is rolled back, and new pods wait. Recreate that object, or apply a corrected template.
stall-story = { $count ->
    [one] 1 pod
   *[other] { $count } pods
}: { $cause ->
    [crash-loop] a container keeps crashing.
    [image-pull] an image cannot be pulled.
    [missing-config] a ConfigMap, a Secret or a volume cannot be used.
    [cannot-start] the node cannot create a container.
    [terminating] still terminating after the grace period.
    [probe] running, and not ready.
    [surge-port] the old pod still holds the host port, and surge waits for the new one.
    [port-taken] another pod already has the host port.
    [no-room] there is no room for the pod's requests.
    [unschedulable] the scheduler finds no node that fits.
    [refused] the API server refuses to create one.
    [dead-node] on a node that is not ready, which counts against max unavailable.
    [paused] still on an old revision, because the rollout is paused.
   *[other] still on an old revision, because OnDelete replaces a pod only when it is deleted.
}
stall-next = { $cause ->
    [dropped-nodes] Check the DaemonSet's node selector, affinity and tolerations. If this is meant, add the annotation rollcall.internal/allow-removal: "true".
    [crash-loop] Read the container's last log lines, then fix the template or roll back.
    [image-pull] Check the image's name, its tag and the pull secret, or roll back.
    [missing-config] Create what is named below, or correct the template. The pod then starts by itself.
    [cannot-start] Read the kubelet's message below. If it lasts, fix the template or roll back.
    [terminating] Look for a finalizer on the pod, and check its node's kubelet.
    [probe] Check the probe's port, path and timing against the log, or roll back.
    [surge-port] Set max surge to 0 and max unavailable to at least 1.
    [port-taken] Move or delete the other pod, or use another port.
    [no-room] Lower the pod's requests or make room.
    [unschedulable] Change the rule that is named below.
    [refused] Raise the quota, or change the template to pass the policy named below.
    [dead-node] Repair or delete the node, or raise max unavailable.
    [paused] Resume the rollout to continue.
   *[other] Pick the pods to update below, or switch to rolling updates.
}
last-lines = Last lines before the crash
guard = Guard
guard-no = No guard
guard-once = Guard this change
guard-always = Guard every change
plan-behind = The plan does not include your latest choice yet.
guard-help = A guard updates a few nodes at a time, and stops the rollout if the new pods fail or harm their nodes. Two things do not wait for it: pods are removed at once from nodes that the new template no longer selects, and a node with no pod yet gets the new template at once unless the admission webhook is on.
guard-limits = The rollout waits whenever Rollcall is not running. See how to finish it without Rollcall.
guard-release = This hands the rollout to Kubernetes, which takes it to every node:
guard-setting = { $setting ->
    [enforce] Enforce, with the webhook
    [waves] Waves
    [soak] Soak time per wave
    [max-down] Pods down at once
    [deadline] Deadline to be ready
    [canary-nodes] Canary nodes
    [canary-selector] Canary selector
    [promotion] Promotion
    [restarts] Restarts allowed
    [neighbours] Other pods and node conditions
    [checks] Metric checks
   *[other] On failure
}
guard-setting-help = { $setting ->
    [waves] The steps of the rollout. 1,25%,100% updates one node (the canary), then a quarter of the nodes, then all.
    [soak] How long the guard watches the new pods after each wave.
    [max-down] How many pods may be replaced at the same time: a count or a percentage.
    [deadline] The rollout fails if a new pod is not ready within this time.
    [canary-nodes] The nodes to update first, separated by commas.
    [canary-selector] A label selector for the nodes to update first.
    [promotion] Whether the next wave starts by itself, or waits until you promote it.
    [restarts] The rollout fails if a new pod restarts more often than this.
    [neighbours] The rollout fails if other pods or the node itself break only where the new pods run.
    [checks] The rollout fails if one of these metrics is over its limit on the updated nodes.
    [enforce] With Yes, the admission webhook keeps the guard on when Helm or kubectl sets another strategy, and refuses a change that removes the pods from most nodes.
   *[other] What the guard does when the rollout fails.
}
guard-default = { $setting ->
    [waves] Such as 1,25%,100%
    [soak] 60s
    [max-down] Same as max unavailable
    [deadline] 10m
    [canary-nodes] Any, across zones
    [restarts] 0
    [checks] Such as memory,cpu=3x,apiserver-errors=0.01
   *[other] None
}
promotion-auto = Automatic
promotion-manual = By hand
on-failure-rollback = Roll back
on-failure-halt = Stop and wait
neighbours-compare = Compare with other nodes
neighbours-ignore = Ignore
enforce-no = No
enforce-yes = Yes
enforce-needs-webhook = rollcall.internal/enforce has no effect, because the admission webhook is not on.
webhook-note = { $webhook ->
    [on] The admission webhook is on. Until a node's wave has come, a new pod there gets the last good template, or waits.
    [off] The admission webhook is off. A node that joins, or a pod that is recreated, gets the newest template at once, even if the rollout is still at its canary, paused or stopped.
   *[other] This console cannot tell whether the admission webhook is on. Without it, a node that joins, or a pod that is recreated, gets the newest template at once.
}
webhook-missed = { $count ->
    [one] The admission webhook missed 1 pod, which got this template on a node that was not to have it. It was replaced.
   *[other] The admission webhook missed { $count } pods, which got this template on nodes that were not to have it. They were replaced.
}
webhook-failing = The admission webhook keeps missing pods, so this rollout goes on as it would without one. Check that the API server can reach it.
condition-refused = Helm, Flux and Argo CD cannot see how this rollout is going, because its status condition cannot be written. { $cause }
pods-rolled-back = { $phase ->
    [restoring] Revision { $revision } was stopped. Its pods are going back to revision { $good }.
   *[other] Revision { $revision } was stopped. Its pods are back on revision { $good }, which new pods get too.
} The DaemonSet keeps the stopped template, since a tool such as Helm or Argo CD applies it. Correct it at its source.
halted-with-gates = Revision { $revision } was stopped, and stays on the nodes that it has reached. The other nodes wait for a corrected template.
gated = These nodes run no pod until their wave:
dropped-nodes = The template no longer selects { $count ->
    [one] 1 node
   *[other] { $count } nodes
} that it ran on.
guard-in-doubt = In doubt
guard-on = On
guard-off = Off
guard-stuck = Cannot act
guard-stuck-help = No pod is replaced.
guard-is-off = A guard rolls each change out in waves of nodes, starting with a canary, and rolls it back if it fails.
guard-is-once = This change only is rolled out in waves of nodes, and watched for failures. The earlier strategy comes back afterwards.
guard-is-always = Every change, from kubectl or GitOps too, is rolled out in waves of nodes and watched for failures.
guard-ignored = The guard's settings are ignored, since the update strategy is not OnDelete.
guard-turn-on = Turn guard on
guard-turn-off = Turn guard off
guard-turn-off-help = The DaemonSet goes back to rolling updates.
wave = { $number ->
    [1] Canary
   *[other] Wave { $number }
}
doubt-story = Revision { $revision } may be causing trouble, so no further wave starts until that is settled.
doubt-canary = The revision is being tried on { $node }, and fails if the same happens there.
doubt-no-canary = No further node is being tried. Continue anyway, or abort.
doubt-next = { $concern ->
    [everywhere] The rollout continues when they recover. Abort it if this revision could be the cause.
    [check-over] The rollout fails if the check stays over its limit.
    [check-over-before] The rollout continues when the check is within its limit.
    [check-unknown] Correct the name in the guard's settings, or have the check added to the console's --checks-file.
   *[other] The rollout continues when the check has a value within its limit.
}
promote-anyway = Continue anyway
promote-anyway-help = The guard ignores this trouble, and continues the wave or starts the next one. New trouble can still stop the rollout, and metric checks are judged again after each wave.
case = Updated nodes compared with the others
case-open = Since the rollout began
case-closed = When the rollout was stopped
case-updated = Updated nodes
case-others = Other nodes
case-of-pods = { $affected } of { $total ->
    [one] 1 pod
   *[other] { $total } pods
}
case-of-nodes = { $affected } of { $total ->
    [one] 1 node
   *[other] { $total } nodes
}
case-pods = Pods in trouble on updated nodes
case-trouble = Trouble
case-since = Since
case-partial = Pods show here only from the namespaces that you and the console may see.
signal = { $signal ->
    [pod-unready] Other pods stopped being ready
    [pod-restarted] Other pods restarted
    [pod-cannot-start] Other pods cannot start
    [pod-evicted] Other pods were evicted or preempted
    [node-condition] The node has a problem condition
    [node-lost] The node was lost or rebooted
   *[other] This DaemonSet's pod restarted or was unready
}
pod-signal = { $signal ->
    [pod-unready] Stopped being ready
    [pod-restarted] Restarted
    [pod-cannot-start] Cannot start
   *[other] Evicted or preempted
}
check = Check { $name }
check-outcome = { $outcome ->
    [within] Within its limit
    [over] Over its limit
    [over-before] Over its limit under the old revision too
    [no-data] No data
    [no-prometheus] No answer
   *[other] Unknown check
}
check-cluster = Whole cluster
check-of-nodes = Updated nodes compared with the others
check-before = Before the rollout
check-limit = Limit
check-started = Rollout began
check-chart = The check { $name } over time, with its limit
check-scope = Scope
check-default = Default limit
check-present = Value now
checks-known = Checks to choose from
check-unknown = This console knows no check named “{ $name }”, so a rollout would wait at its canary.
checks-hidden = The metric checks cannot be shown.
failed-log = Last lines of { $pod }
failed-log-missing = Rollcall has no copy of these log lines. It keeps one only if it was running at the rollback, and may read pods' logs.
wave-passed = Passed
wave-ahead = To come
exempt = Unhealthy before the rollout, so updated last and ignored by the guard:
canaries = Canary:
unjudged = Cordoned, being removed or just started, so ignored by the guard for now:
stranded = These nodes are not ready, and still have the stopped revision:
stranded-help = Their pods cannot be replaced until they are back. Repair the nodes, or replace them.
stopped-images = The stopped revision has { $images }.
soak-left = { $span } left
wave-total = up to { $count } nodes in total
promote = Promote
abort = Abort and roll back
abort-help = { $good ->
    [0] The rollout stops. There is no earlier revision to go back to.
   *[other] The pods that were updated go back to revision { $good }. So does the template, unless a tool applies it and the admission webhook is on.
}
retry = Retry rollout
retry-help = The same template is tried again, starting from the canary.
guard-of-reload = A change of config started this rollout, so a failure stops it. A rollback cannot restore the old config: correct the ConfigMap or Secret instead.
guard-of-config = If this change of config fails, the rollout stops and waits, whatever “On failure” says. A rollback cannot restore the old config.

## Configs and reloading

used-by = Used by
no-users = No DaemonSet, Deployment or StatefulSet uses this config.
keys = Keys
size-bytes = { $count } B
size-kibibytes = { $count } KiB
immutable = Immutable
add-key = Add key
new-key = New key
remove-key = Remove key
keys-removed = To be removed: { $keys }
key-changed = · changed
value-of = Value of { $key }
not-text = Binary data, or text with mixed line endings. Download it, or upload a replacement.
reveal = Reveal
hide = Hide
reveal-values = Show the Secret's values. Without them, the kubectl command cannot be run.
keep-my-values = Keep my values, and overwrite theirs
conflict-in = Conflict in { $key }
their-value = Somebody else has set “{ $key }” to this value
their-removal = Somebody else has removed “{ $key }”
their-value-not-text = Binary data, or text with mixed line endings.
replace-value = Replace
replace-value-help = Type the new value. The old one stays if you type nothing.
saved = Saved.
restart-too = Restart it too
restart-too-of = Restart { $name } too

## Pods

bare-pods = Without a controller
no-pods = No pods
no-pods-help = There are none here, or none that match the filters.

## Nodes

address = Address
system = System
runtime = Runtime
conditions = Conditions
requested = Requested out of allocatable
taints-title = Taints of { $count ->
    [one] { $name }
   *[other] { $count } nodes
}
taints-remove = Remove
no-taints = There are no taints.
on-some-nodes = on { $count } of { $total } nodes
taints-add = Add
taints-help = Type key or key=value, and pick an effect. kubectl's syntax works too, several at once: key=value:Effect adds, key:Effect- removes, and key- removes every effect.
taint-effect-help = { $effect ->
    [NoSchedule] New pods stay away unless they tolerate it. Running pods stay.
    [NoExecute] Running pods are evicted too, unless they tolerate it.
   *[other] The scheduler avoids the node if it can. DaemonSets ignore it.
}
taints-overwrite = Overwrite a taint with the same key and effect
no-limit = No limit
verdict-consent = Needs consent
verdict-blocked = Blocked
verdict-skip = Skip
go-on-draining = Resume drain
cancel-drain = Cancel drain
pods-left = Pods left
go-on-to-delete = Continue to delete
new-token = New bootstrap token
new-token-help = Until the token expires, whoever has it can add a node.
description = Description
description-example = What it is for (optional)
valid-for = Valid for
create-token = Create token
join-command = Join command
join-command-help = Run it as root on a machine that has a container runtime, kubelet and kubeadm.
tokens = Bootstrap tokens
no-tokens = No tokens
no-tokens-help = A node needs one to join.
never = Never
show-command = Show command
revoke = Revoke
revoke-title = Revoke token { $id }?
revoke-token = Revoke token
revoke-help = No further node can join with this token. Nodes that have joined stay.
drain-title = Drain { $count ->
    [one] { $name }
   *[other] { $count } nodes
}
drain-nodes = { $count ->
    [one] Drain node
   *[other] Drain { $count } nodes
}
drain-help = A drain cordons a node and evicts its pods, within their disruption budgets. Several nodes are taken in turn.
drain-in-turn = Cordon each node only when its turn comes
drain-in-turn-help = The waiting nodes keep taking pods, so a pod can be moved more than once. Each drained node stays cordoned. If one drain does not finish, the remaining nodes are left alone.
drain-timeout = Timeout for each node
consent-empty-dir = Evict pods with emptyDir volumes, and lose their data
consent-pod = Evict pods without a controller, which will not come back
consent-first = Some pods need your consent, above.
drain-verdicts = Verdict for each pod
drain-counts = { $evicted } to evict, { $consent ->
    [0] { "" }
   *[other] { $consent } waiting for your consent,{ " " }
}{ $blocked ->
    [0] { "" }
   *[other] { $blocked } blocked by a disruption budget,{ " " }
}{ $skipped } to skip
fate-needs-consent = Evicting this pod loses it, or its data, for good.
fate-several-budgets = Several PodDisruptionBudgets select this pod ({ $budgets }), so the API server refuses to evict it.
fate-blocked = PodDisruptionBudget { $budget } allows no disruption now. The drain waits until it does.
fate-queued = This pod waits its turn under PodDisruptionBudget { $budget }.
fate-evict = Nothing blocks its eviction.
fate-skip-daemon = Its DaemonSet would put it straight back.
fate-skip-mirror = It is a static pod, which the kubelet runs from a file.
loss-empty-dir = Its emptyDir data is lost.
loss-pod = It has no controller, so it will not come back.
drain-goes-on = The drain continues if you close this dialog or the tab. The node's page shows it too.
drain-of = Drain of { $node }
drain-queued = Queued
drain-done = Drained
drain-timed-out = Timed out
drain-cancelled = Cancelled
drain-failed = Failed
drain-interrupted = Interrupted
drain-interrupted-help = The replica of Rollcall that ran this drain has stopped, or cannot reach the cluster. The node stays cordoned.
drain-elsewhere = Another replica of Rollcall runs this drain, so this page cannot show why a pod is still here.
drain-pods-left = Pods left: { $count }
drain-progress = Pods gone: { $gone } of { $total }
drain-stopped = The node stays cordoned. Drain it again to continue, or uncordon it.
drain-not-tried = Left alone
drain-not-tried-help = This node was not cordoned, because the drain of an earlier node did not finish.
drain-not-begun = Drain the node again to retry. If it has been cordoned, it stays so until you uncordon it.
progress-waiting = Waiting
progress-held = Blocked
progress-terminating = Terminating
progress-gone = Gone
progress-failed = Failed
token-ready = Ready
token-unsigned = Waiting for the bootstrapsigner controller
token-expired = Expired
token-limited = Not for joining

## Logs

pod-facts = On { $node } · { $restarts ->
    [one] 1 restart
   *[other] { $restarts } restarts
}
log-previous = Previous run
log-following = Following
log-ended = Ended
log-failed = Not following
log-cut = { $bytes } more bytes not shown
log-dropped = { $count } older lines dropped

## Editing, plans and results

edit-title = Edit { $name }
manifest = Manifest
editor-keys = Ctrl-Space completes. Esc, then Tab, leaves the editor.
editor-leave = Part of your draft, such as a Secret, cannot be kept. Leave this page anyway?
default-namespace = Default namespace
line = Line { $line }
review-plan = Review plan
review-overwrite = Review and overwrite their changes
back-to-editor = Back to editor
plan = Plan
plan-help = This is the result of a dry run on the API server. Nothing has changed yet.
kubectl-equivalent = The same with kubectl
copy-command = Copy command
apply-update = Update { $kind }
apply-all = Apply changes
nothing-to-apply = Nothing would change.
type-name = Type “{ $name }” to confirm
type-name-first = Type the confirmation first.
plan-again = Plan again
results = Results
applied-all = { $total ->
    [one] 1 change was applied.
   *[other] All { $total } changes were applied.
}
applied-some = Not everything worked. Changes applied: { $done } of { $total }. They were not undone.
outcome-failed = Failed
outcome-unknown = No answer: it may have been applied
outcome-not-tried = Not tried
delete-title = Delete { $kind } { $name }?
delete-how = What happens to its pods
delete-background = Background
delete-background-help = The { $kind } is deleted at once, and its pods afterwards.
delete-foreground = Foreground
delete-foreground-help = The pods are deleted first. The { $kind } stays until they are gone.
delete-orphan = Orphan
delete-orphan-help = The pods keep running. A { $kind } with the same selector adopts them.
action-create = Create
action-update = Update
action-unchanged = Unchanged
action-delete = Delete
impact-rolls-out = { $pods ->
    [one] 1 pod will be replaced.
   *[other] { $pods } pods will be replaced.
}
impact-rolls-out-guarded = { $pods ->
    [one] 1 pod will be replaced, under guard.
   *[other] { $pods } pods will be replaced, in guarded waves.
}
impact-waits-for-delete = { $pods ->
    [one] 1 pod stays as it is until it is deleted (OnDelete).
   *[other] { $pods } pods stay as they are until they are deleted (OnDelete).
}
impact-deletes-pods = { $pods ->
    [0] It has no pods.
    [one] 1 pod will be deleted.
   *[other] { $pods } pods will be deleted.
}
impact-orphans-pods = { $pods ->
    [0] It has no pods.
    [one] No pod is deleted: 1 keeps running, unmanaged.
   *[other] No pod is deleted: { $pods } keep running, unmanaged.
}
done-create = Created
done-update = Updated
done-unchanged = Unchanged
done-delete = Deleted

## The form and the editor

use-a-template = Use a template
view = View
view-form = Form
steps = Steps
next-step = Next step
error-count = { $count } to fix
default = Default
other-kept = Other (kept as it is)
numbered = { $name } { $number }
remove = Remove { $name }
move-up = Move { $name } up
move-down = Move { $name } down
row = Row
value = Value
mixed = (not the same on all)
cores = { $count } CPU
more-matches = There are more. Keep typing to narrow them down.
no-suggestions = No suggestions, but you can type a value. { $cause }
summary = Summary
reach = Puts a pod on { $matching } of { $total } nodes
reach-help = Counted by node name, selector, affinity and taints.{ $pending ->
    [0] {""}
   *[other] {" "}On { $pending } of these nodes the pod would stay Pending.
}
requests = Each pod requests { $cpu } and { $memory } of memory.
requests-none = The pod template requests no CPU and no memory.
requests-cpu = Each pod requests { $cpu }, and no memory.
requests-memory = Each pod requests { $memory } of memory, and no CPU.
companions = Also in this manifest
kept = Fields not in the form
kept-help = These fields are kept as they are. Change them in the YAML view.
namespace-absent = Namespace { $name } does not exist.
create-namespace = Create it with this manifest
namespace-added = The namespace will be created with this manifest.
use-usual-resources = Use 250m CPU and 512Mi memory
name-in-use = Namespace { $namespace } already has a { $kind } with this name. Choose another name, or the plan will update that one.
untolerated = Tolerate a taint of this cluster:
tolerate = Tolerate { $taint }
new-pull-secret = New pull secret
new-pull-secret-help = The Secret is added to the manifest, and created when you apply the plan. The browser never stores it.
secret-name = Secret name
secret-exists = A Secret of this name exists. Applying would replace its credentials.
registry = Registry
username = User name
password = Password or token
add-to-manifest = Add to manifest
draft-restored = Your unsaved draft was restored.
draft-without-secrets = Secrets are never stored in the browser, so add them again: { $count } left out. { $names }
discard-draft = Discard draft
discard-question = Discard your changes?
repeated-rows-question = YAML cannot hold the rows that repeat a key. Discard those rows?
problems = Problems
first-problem = Line { $line }: { $message }{ $count ->
    [one] {""}
   *[other] {" "}({ $count } in all)
}
no-problems = No syntax or field errors. “Review plan” checks the rest.
not-checked = Not checked. { $cause }

## Templates

built-in-templates = Built in
my-templates = My templates
templates-home = Templates are stored as ConfigMaps in namespace { $namespace }.
no-templates = No templates yet
no-templates-help = Choose “Save as template” while you create or edit a DaemonSet.
save-as-template = Save as template
save-template = Save template
rename = Rename
rename-title = Rename “{ $title }”
rename-template = Rename template
delete-template = Delete “{ $title }”
delete-template-help = DaemonSets that were made from this template stay as they are.
template-saved = Template saved
template-title = Title
template-without-secrets = The Secrets in this manifest are left out of the template.
template-without-repeated-rows = The rows that repeat a key are left out of the template.
template-has-mistake = This manifest cannot be read, so the template will need correcting before it can be used. Line { $line }: { $message }
save-template-anyway = Save template anyway
template-minimal = Minimal
template-minimal-help = One small container on every node without a taint.
template-web-server = Web server on a host port
template-web-server-help = Each node answers on port 9090.
template-log-collector = Log collector
template-log-collector-help = Reads the container logs of every node, tainted or not.
template-node-metrics = Node metrics agent
template-node-metrics-help = Exports each node's metrics for Prometheus, on the host network.
template-gpu-nodes = GPU nodes only
template-gpu-nodes-help = Selects the GPU nodes and tolerates their taint.

## Labels and annotations

relabel-title = Labels and annotations of { $count ->
    [one] { $name }
   *[other] { $count } { $kind }s
}
relabel-level = What to change
relabel-own = On the { $kind }
relabel-pods = On its pods
relabel-own-help = These describe the { $kind } itself. Changing them touches no pod.
relabel-pods-help = These are in the pod template. Changing them starts a rollout that replaces every pod.
relabel-node-help = A node's labels decide which DaemonSets run on it. The plan names the pods that come and go.
relabel-many-help = What you add, change or remove applies to all of them. Rows that you leave alone keep their value on each.
will-fail = Will fail

## Logs, charts and the terminal
log-waiting = Waiting
log-no-pods = No matching pods
log-all-pods = { $pods ->
    [1] 1 pod
   *[other] All { $pods } pods
}
log-some-pods = { $followed } of { $pods } pods, failing ones first
log-silent = Containers that cannot be read
log-more-silent = And { $count } more.
log-lines = Lines
log-blank = No lines so far.
log-earlier = Show earlier lines
log-resume = Resume ({ $count } new)
log-text = Find text
log-regex = Regex
log-any-node = Any node
log-since = Period
log-any-time = Any time
log-tail = Tail
log-timestamps = Timestamps
log-wrap = Wrap
event-others = and { $count } more
usage-range = Period
usage-from-prometheus = From Prometheus at { $name }
usage-from-api = From metrics.k8s.io
usage-none = No source of metrics
usage-no-history = History needs Prometheus.
usage-connect = Start Rollcall with --prometheus-url, or run a Prometheus in the cluster that scrapes cAdvisor, with the label app.kubernetes.io/name=prometheus on its Service. Unless Rollcall runs with --auth local, also name that namespace with --prometheus-namespace.
usage-connect-api = To see only current usage, metrics-server is enough.
usage-now = Now
usage-median = Median now
usage-unknown = No data
usage-reporting = Pods reporting
usage-outlying = Nodes with high usage
usage-outliers = { $count ->
    [1] 1 pod uses over twice the median of its revision
   *[other] { $count } pods use over twice the median of their revision
}
usage-by-revision = By revision
usage-change = Change
chart-time = Time
chart-revision = rev. { $number }
chart-description = { $resource } over time, from { $least } to { $most }
advice = Suggest requests
advice-help = Based on { $span } of data. “Used” is what 95% of the pods stay under: at their peak for memory, and 95% of the time for CPU. The suggestion adds 15%.
advice-short = The data covers less than a day, so it may miss a peak. Pick a longer range if Prometheus has the data.
advice-set = Apply
advice-take = Set the { $resource } request of { $container }
advice-resource = Resource
advice-used = Used
advice-current = Request now
advice-suggested = Suggested
advice-at-limit = Capped by its limit
terminal-open = Open shell
terminal-close = Close shell
terminal-closed = No shell is open
terminal-help = The terminal runs bash or sh in the container, with your own permissions, as kubectl exec does.
terminal-keys = Shift+Tab leaves the terminal
terminal-leave = Leave this page, and close the shell?
terminal-ended = The shell ended with code { $code }.
curve-median = Median
curve-low = p10
curve-high = p90
curve-highest = Highest
curve-total = Used
curve-pods = Used by pods
level-request = Request
level-limit = Limit
level-requested = Requested
level-allocatable = Allocatable

## The form's fields

field-basics = Basics
field-daemonset = DaemonSet
field-deployment = Deployment
field-statefulset = StatefulSet
field-name = Name
field-name-help = If a selector label has this name as its value, changing the name changes that label too.
field-name-locked = Locked: the name identifies the object. To get another, clone it.
field-namespace = Namespace
field-namespace-locked = Locked: an object cannot move to another namespace. Clone it there instead.
field-labels = Labels
field-labels-add = Add label
field-annotations = Annotations
field-annotations-add = Add annotation
field-pods = Pod labels and selector
field-replicas = Replicas
field-replicas-empty = 1
field-service-name = Service name
field-service-name-help = The headless Service that gives the pods their DNS names.
field-service-name-locked = Locked: Kubernetes forbids changing it.
field-pod-labels = Pod labels
field-pod-labels-add = Add pod label
field-pod-labels-help = Pod labels must include the selector's labels. Changing them later starts a rollout.
field-pod-annotations = Pod annotations
field-pod-annotations-add = Add pod annotation
field-selector = Selector
field-selector-add = Add selector label
field-selector-help = The labels by which the workload finds its pods. The selector cannot be changed later.
field-selector-locked = Locked: Kubernetes forbids changing a selector, which would orphan the running pods.
field-containers = Containers
field-containers-add = Add container
field-container = Container
field-init-containers = Init containers
field-init-containers-add = Add init container
field-init-containers-help = Init containers run to completion in this order, before the other containers start.
field-init-container = Init container
field-container-name = Container name
field-image = Image
field-image-empty = repository:tag
field-pull-policy = Pull policy
field-sidecar = Sidecar
field-sidecar-help = A sidecar keeps running beside the other containers. An init container can have probes and hooks only as a sidecar.
field-resources = CPU and memory
field-cpu-request = CPU request
field-cpu-request-empty = None
field-cpu-limit = CPU limit
field-cpu-limit-empty = None
field-memory-request = Memory request
field-memory-request-empty = None
field-memory-limit = Memory limit
field-memory-limit-empty = None
field-other-limits = Other resources
field-other-limits-add = Add GPU, NPU or other resource
field-other-requests = Other requests
field-other-requests-add = Add request
field-other-requests-help = For a GPU or an NPU this must equal the amount above.
field-command = Command
field-command-add = Add a word of the command
field-word = Word
field-arguments = Arguments
field-arguments-add = Add argument
field-argument = Argument
field-ports = Ports
field-ports-add = Add port
field-port = Port
field-port-name = Port name
field-container-port = Container port
field-protocol = Protocol
field-protocol-empty = Default (TCP)
field-host-port = Host port
field-host-port-empty = None
field-variables = Environment variables
field-variables-add = Add variable
field-variable = Variable
field-item-name = Name
field-source = Source
field-from-literal = Text
field-from-field = Pod field
field-from-config-map-key = ConfigMap key
field-from-secret-key = Secret key
field-value = Value
field-pod-field = Field
field-config-map = ConfigMap
field-secret = Secret
field-key = Key
field-imports = Imported variables
field-imports-add = Add a whole ConfigMap or Secret
field-import = Import
field-prefix = Prefix
field-prefix-empty = None
field-mounts = Mounts
field-mounts-add = Add mount
field-mounts-help = Volumes are defined under “For all containers”, below.
field-mount = Mount
field-mount-path = Mount path
field-sub-path = Subpath
field-sub-path-empty = The whole volume
field-read-only = Read-only
field-privileged = Privileged
field-privileged-help = Gives the container root access to the node.
field-liveness = Liveness probe
field-readiness = Readiness probe
field-startup = Startup probe
field-post-start = Post-start hook
field-pre-stop = Pre-stop hook
field-http = HTTP request
field-tcp = TCP connection
field-grpc = gRPC health check
field-exec = Command
field-sleep = Sleep
field-run = Command to run
field-run-add = Add word
field-http-path = Path
field-target-port = Port
field-scheme = Scheme
field-seconds = Seconds
field-initial-delay = Initial delay (s)
field-initial-delay-empty = 0
field-period = Period (s)
field-period-empty = 10
field-timeout = Timeout (s)
field-timeout-empty = 1
field-successes = Success threshold
field-successes-empty = 1
field-failures = Failure threshold
field-failures-empty = 3
field-shared = For all containers
field-volumes = Volumes
field-volumes-add = Add volume
field-volumes-help = Add a volume here, then mount it by its name in a container.
field-volume = Volume
field-host-path = hostPath
field-node-path = Path on the node
field-path-type = Path type
field-path-type-empty = Not checked
field-empty-dir = emptyDir
field-medium = Medium
field-medium-empty = Disk
field-size-limit = Size limit
field-size-limit-empty = None
field-pull-secrets = Pull secrets
field-pull-secrets-add = Add existing pull secret
field-pull-secret = Pull secret
field-scheduling = Scheduling and updates
field-nodes = Which nodes
field-node-name = Node name
field-node-name-empty = Any node
field-node-selector = Node selector
field-node-selector-add = Add node label
field-node-required = Required node affinity
field-node-required-add = Add rule
field-node-required-help = A node must meet every condition of at least one rule.
field-node-preferred = Preferred node affinity
field-node-preferred-add = Add rule
field-node-preferred-help = A preference does not change which nodes get a DaemonSet's pod.
field-rule = Rule
field-weight = Weight
field-conditions = Conditions
field-conditions-add = Add condition
field-condition = Condition
field-label = Label
field-operator = Operator
field-values = Values
field-values-add = Add value
field-tolerations = Tolerations
field-tolerations-add = Add toleration
field-toleration = Toleration
field-taint-key = Taint key
field-taint-key-empty = Any, with Exists
field-toleration-operator = Operator
field-toleration-operator-empty = Default (Equal)
field-effect = Effect
field-effect-empty = Any effect
field-toleration-seconds = Seconds
field-toleration-seconds-empty = Forever
field-neighbours = Pod affinity and anti-affinity
field-near-required = Required pod affinity
field-near-required-add = Add rule
field-near-preferred = Preferred pod affinity
field-near-preferred-add = Add rule
field-apart-required = Required pod anti-affinity
field-apart-required-add = Add rule
field-apart-preferred = Preferred pod anti-affinity
field-apart-preferred-add = Add rule
field-topology-key = Topology key
field-namespaces = Namespaces, if not its own
field-namespaces-add = Add namespace
field-rule-namespace = Namespace
field-match-labels = Labels of the other pods
field-match-labels-add = Add label
field-pod-settings = The pod
field-host-network = Host network
field-host-pid = Host PID
field-service-account = Service account
field-service-account-empty = default
field-priority-class = Priority class
field-priority-class-empty = None
field-grace-period = Grace period
field-grace-period-empty = 30
field-grace-period-help = Seconds that a pod gets to stop.
field-updates = Updates
field-strategy = Strategy
field-strategy-empty = Default (RollingUpdate)
field-strategy-help = Under OnDelete a pod is replaced only when somebody deletes it.
field-max-unavailable = Max unavailable
field-max-unavailable-empty = 1
field-max-unavailable-help = A number of nodes, or a percentage such as 10%.
field-max-surge = Max surge
field-max-surge-empty = 0
field-max-surge-help = How many nodes may start the new pod before the old one stops. Max unavailable must then be 0.
field-replica-strategy = Strategy
field-replica-strategy-empty = Default (RollingUpdate)
field-replicas-unavailable = Max unavailable
field-replicas-unavailable-empty = 25%
field-replicas-surge = Max surge
field-replicas-surge-empty = 25%
field-partition = Partition
field-partition-empty = 0
field-partition-help = Only pods with at least this ordinal are updated.
field-min-ready = Minimum ready time
field-min-ready-empty = 0
field-min-ready-help = Seconds that a new pod must stay ready before the rollout goes on.
field-history-limit = History limit
field-history-limit-empty = 10
field-history-limit-help = Old revisions to keep for a rollback.

## Warnings

warning-duplicate-key = Duplicate key “{ $key }”: this value replaces the one at line { $line }.
warning-ignored-after-end = Text after “...” is ignored up to the next “---”.
warning-checked-elsewhere = Namespace { $namespace } does not exist yet, so its objects were checked in namespace { $instead }.
warning-not-checked = The API server cannot check this object until { $needs } is applied.
warning-server = The API server warns: { $detail }
warning-millibytes = “{ $text }” counts thousandths of a byte. Did you mean { $meant }?
warning-no-matching-node = No node can run this workload's pods. Check its selector, affinity, tolerations and requests.
warning-eviction-loop = Evict-and-return loop: under { $taint } a pod is evicted after { $seconds } s, and the DaemonSet puts it straight back, without end. Remove tolerationSeconds, or the toleration.
warning-wrong-effect = The pod's NoSchedule toleration does not cover { $taint }. Tolerate NoExecute too, or leave the effect empty.
warning-surge-with-host-port = With surge, the new pod needs host port { $port } while the old one holds it, so a rollout never moves. Use max unavailable instead.
warning-rollout-stalls = A new pod that stays pending counts against max unavailable or max surge, so the rollout can stop before it reaches every node.
warning-no-room-to-surge = A new pod must start before an old one stops, and no node can take it while the old ones run. The rollout never moves, unless max unavailable is at least 1.
warning-guard-released = This turns the guard off. Under a rolling update the template goes to every node, with no canary and no rollback.
warning-guard-ignored = The guard is off, because the update strategy is not OnDelete. A new template goes to every node, with no canary and no rollback. Set OnDelete in the manifest, or both turn on the admission webhook and set rollcall.internal/enforce.
warning-stopped-template = This is the template of revision { $revision }, which the guard has stopped before.
warning-guard-leaks = Without the admission webhook, a node that joins or a pod that is recreated during this rollout gets the new template before its wave.
warning-starts-without-waves = Without the admission webhook, the guard cannot hold back new pods: { $count ->
    [one] 1 node gets
   *[other] { $count } nodes get
} this template at once, with no canary.
warning-starts-in-waves = { $count ->
    [one] 1 node gets its first pod in the guard's waves. Until then a scheduling gate keeps the pod from starting
   *[other] { $count } nodes get their first pod in the guard's waves. Until then a scheduling gate keeps each pod from starting
}, unless its node is not ready.
warning-helm-keeps-rollback = Helm applies this DaemonSet client-side, as Helm 3 does. If the guard rolls the template back, the next upgrade does not remove the restored fields, even if the chart no longer has them: a renamed container would run twice. Run “helm rollback” before you upgrade again.
warning-helm-keeps-fields = Helm applies this object client-side, as Helm 3 does. These fields come back now, and its next upgrade will not remove them: { $fields }. Use “helm rollback” instead.
warning-dead-nodes = { $count ->
    [one] Node { $node } is not ready. Its pod cannot be stopped
   *[other] { $count } nodes, such as { $node }, are not ready. Their pods cannot be stopped
}, which uses up max unavailable, so the rollout stalls.
warning-scales-down = { $count ->
    [one] 1 pod will be removed, as there are fewer replicas. The controller picks which.
   *[other] { $count } pods will be removed, as there are fewer replicas. The controller picks which.
}
warning-no-controller = { $count ->
    [one] 1 pod has no controller, so it will not come back: { $pods }.
   *[other] { $count } pods have no controller, so they will not come back: { $pods }.
}
warning-contested = Pods compete for { $count ->
    [one] { $node }
   *[other] { $count } nodes, such as { $node }
}. The scheduler decides which of them start, and this plan shows one outcome.
warning-partial-forecast = This may be incomplete: you need “list” and “watch” on { $kind } across the cluster.
warning-no-forecast = The effect on pods is not shown: you need “list” and “watch” on { $kind }.
warning-stale-cache = The effect on pods is not shown: Rollcall has no current list of pods and nodes. Plan again in a moment.
warning-budgets-unseen = You cannot list PodDisruptionBudgets, so a pod shown as evicted may turn out to be blocked.
warning-managed = { $tool ->
    [helm] Helm release { $name } owns this object. Its next upgrade can undo a change made here.
    [argo] Argo CD application { $name } owns this object. Its next sync can undo a change made here.
    [flux] Flux owns this object, through { $name }. Its next reconciliation can undo a change made here.
    [operator] { $name } owns this object. Its operator can undo a change made here at once.
   *[other] This object is marked as managed by { $name }, which can undo a change made here.
}
warning-replacements-refused = The rollout deletes old pods before it creates new ones, and the cluster will refuse the new ones. { $count ->
    [one] 1 pod
   *[other] { $count } pods
} will go down and stay down until that is fixed, and the rollout stops there.
warning-pods-refused = The cluster will refuse new pods: { $detail }. { $cause ->
    [quota] Raise quota { $name }, or lower the pod's requests. Which pods are refused is up to the controller.
    [quota-needs-amounts] Give every container the requests and limits that quota { $name } counts.
    [limit-range] Bring the requests and limits within the namespace's LimitRange.
    [pod-security] Change the fields that it names, or use a namespace whose Pod Security level allows them.
    [service-account] Create ServiceAccount { $name }, or name another.
    [priority-class] Create PriorityClass { $name }, or clear priorityClassName.
    [runtime-class] Check RuntimeClass { $name }, or clear runtimeClassName.
    [policy] Change the template to meet policy { $name }, or ask its owner for an exception.
    [webhook] Change the template as webhook { $name } asks, or see whether the webhook is down.
   *[other] Change the template as the message says.
}
warning-rollout-blocked = The rollout cannot go on while the controller fails to create a pod. The old pods that it has not replaced keep running.
warning-replacements-pending = The rollout deletes old pods first, and no node can run the new ones. { $count ->
    [one] 1 pod
   *[other] { $count } pods
} will go down and stay down until that is fixed.
warning-replicas-refused = { $count ->
    [one] 1 of its replicas
   *[other] { $count } of its replicas
} will not be created.
warning-weakens-pod-security = This lowers Pod Security to “{ $level }” for every pod of the namespace, now and later. If the agent can do without what was refused, change its template instead, or give it a namespace of its own.
warning-loses-runtime = The pods will run with each node's default runtime, without any isolation or devices that the RuntimeClass gave them.
warning-helm-installs = There is no Helm release { $release }, so this is the plan of an install. If you meant an upgrade, check the namespace.
warning-moves-only-replica = This moves the workload's only ready pod, so the workload is down until the replacement is ready.
consent-only-replica = Move a workload's only pod, although the workload is down until it is replaced
warning-cannot-start = New pods cannot start: { $cause ->
    [no-key] { $name } has no key { $detail }. Add the key, or mark the reference as optional.
    [bad-image-name] “{ $name }” is not a valid image name.
    [no-image] the registry does not have { $name }. Only a node that has pulled it before can run it.
    [no-build] { $name } has no build for { $detail }. Keep the pod off those nodes, or use another image.
   *[other] { $name } does not exist. Create it, or mark the reference as optional.
}
warning-preempts = The scheduler will preempt { $count ->
    [one] 1 pod
   *[other] { $count } pods
} of lower priority: { $pods }. It is safer to give the DaemonSet no higher priority. Its pods then stay pending on full nodes, and “Make room” on its page moves other pods away within their disruption budgets.
warning-breaks-budget = This breaks PodDisruptionBudget { $budget }: preemption takes { $count } of its pods, and it allows { $allowed }.
warning-replaces-at-once = { $count } pods have been ready for less than minReadySeconds. The controller replaces all of those at once, whatever max unavailable says. Wait until they count as available.
warning-guard-waits = The guard will replace no pod: { $cause ->
    [held] this template has failed before, so it is held. Use “Retry rollout” to try it again.
    [paused] the rollout is paused, and starts when you resume it.
   *[other] no node of this DaemonSet matches its canary setting.
}
warning-failed-image = Image { $image } was in revision { $revision }, which the guard has stopped.
warning-opens-control-plane = Without this taint, any pod can be scheduled on this control plane node, beside the API server and etcd. A toleration lets in only the pods that need it.
warning-few-bytes = “{ $text }” means { $text } bytes. Did you mean { $text }Mi?
warning-no-canary-node = The canary settings match none of this DaemonSet's nodes, so its next rollout cannot start. Check the node names and the selector.
warning-rollout-paused = The rollout is paused, so no running pod gets this template until you press Resume.
warning-rolled-back-from = The last rollback went away from this very template, revision { $revision }. This change brings it back.
warning-agents-not-ready = { $count ->
    [one] A DaemonSet's pod is
   *[other] The pods of { $count } DaemonSets are
} not ready on this node: { $agents }. Pods that are scheduled here may not work until that is fixed.
warning-taint-comes-back = Kubernetes sets { $taint } from the node's state, and will put it straight back. Fix the node's condition, or tolerate the taint.
warning-use-uncordon = Kubernetes sets node.kubernetes.io/unschedulable from the node's state, and will put it straight back. Use Uncordon instead.
warning-no-room-to-make = No room can be made on { $count ->
    [one] { $node }
   *[other] { $count } nodes, such as { $node }
}: { $cause ->
    [budget] PodDisruptionBudget { $budget } allows no eviction now.
    [replacement] the cluster would refuse the replacement of a pod there, or could not start it.
    [no-place] the pods that would have to go fit on no other schedulable node, or more than five would have to go.
   *[other] no pod there can move. Only ready pods of Deployments and StatefulSets can, and none with local data or a claim.
}
warning-more-nodes-wait = One plan takes up to 50 nodes. Make room again afterwards for the other { $count }.

## Plans

forecast-cannot-tell = Cannot tell: you may not list all the pods on these nodes.
consent-preempt = Let the scheduler preempt these pods, without regard to their disruption budgets
reach-blocked = Selects { $matching } of { $total } nodes
name-taken = { $object } already exists. This would update it, and may remove what it has now. To create a new one, go back and choose another name.
make-room-help = Node after node, Rollcall cordons the node, evicts these pods within their disruption budgets, waits until the DaemonSet's pod is scheduled and the replacements are ready, and puts the cordon back as it was.
making-room = Making room
stop-making-room = Stop making room
room-progress = Nodes done: { $done } of { $total }
room-state = { $state ->
    [done] Finished
    [cancelled] Stopped
    [timed-out] Timed out
    [interrupted] Interrupted
    [failed] Failed
   *[other] Moving pods
}
room-waiting = Waiting until the DaemonSet's pod is scheduled and the replacements are ready.
room-left-out = The other nodes were left alone: when their turn came, they needed no room, or nothing on them could move.
room-timed-out = The pods of one node were not in place within 10 minutes. Its cordon is as it was before, and the later nodes were left alone.
room-interrupted = The replica of Rollcall that was making room has stopped, or cannot reach the cluster. The node is still cordoned: make room again, or uncordon it.

## What the form sees by itself

flaw-required = This is required.
flaw-needs-item = Add at least one.
flaw-not-text = The YAML has this without quotes, so it is not text. Type it again.
flaw-image = Write it like nginx:1.28, without spaces, and with a tag after the colon.
flaw-dns-label = Use up to 63 lowercase letters, digits and “-”, with a letter or digit at each end.
flaw-dns-subdomain = Use up to 253 lowercase letters, digits, “-” and “.”, with a letter or digit at each end.
flaw-label-key = Use up to 63 letters, digits, “-”, “_” and “.”, with a letter or digit at each end. A prefix such as example.com/ may come first.
flaw-label-value = Use up to 63 letters, digits, “-”, “_” and “.”, with a letter or digit at each end.
flaw-port-name = Use up to 15 lowercase letters, digits and single “-”, with at least one letter.
flaw-range = Enter a whole number from { $least } to { $most }.
flaw-count-or-percent = Enter a whole number, or a percentage up to 100%.
flaw-quantity = Write CPU like 250m or 2, and memory or storage like 512Mi or 2Gi.
flaw-duplicate = This value is already used elsewhere in this pod.
flaw-repeated-key = This key is already set. Change it, or remove the row.
flaw-not-applicable = This field does not apply with the options chosen here. Clear it.
flaw-only-for-sidecar = An init container can have a probe only if it keeps running as a sidecar. Remove the probe, or make the container a sidecar.
flaw-operator-takes-no-value = This operator checks only whether the key exists, so it takes no value. Clear the value, or choose another operator.
flaw-only-for-no-execute = Only a toleration with the effect NoExecute takes seconds. Clear them, or choose NoExecute.
flaw-only-for-rolling-update = Only the RollingUpdate strategy takes this setting. Clear it, or choose RollingUpdate.
flaw-bad-row = One of the rows is not valid.

## The fleet page, and `rollcall report`

pool = Pool
pools = Node pools
pools-title = Share of each node pool that DaemonSets take, largest first
pools-agents = DaemonSets by pool
pools-label = Pool label
pools-automatic = Found automatically
pool-others = (other pools)
pool-none = (no pool)
pools-by = Nodes are grouped by { $labels }. Shares are of what the pool's nodes can allocate.
pools-range = Both tables show pools { $first } to { $last } of { $total }.
pools-unlabelled = No node has the label { $label }, so all nodes count as one group. Choose another pool label.
pools-source = Use is read from { $name }.
pools-unmeasured = { $count ->
    [one] One pod has no reading, so its use is not counted.
   *[other] { $count } pods have no reading, so their use is not counted.
}
pools-no-source = Use is not shown, because neither Prometheus nor metrics-server was found.
pools-use-failed = Use could not be read. { $cause }
pools-export = Export CSV
pools-requested = Requested
pools-used = Used now
pools-other-agents = Other DaemonSets
pools-scale = { $resource } (a full bar is { $percent }% of the pool)
pools-gaps = { $count ->
    [one] No ready pod on 1 node
   *[other] No ready pod on { $count } nodes
}
pools-no-requests = Requests nothing
pools-agent-requests = Requests { $cpu } of CPU, { $memory } of memory
pools-agent-uses = Uses { $cpu } of CPU, { $memory } of memory
version-unready = ({ $count } not ready)
misfit = { $agent } is too large for { $count } of its nodes. Its { $resource } request is { $request }, and on the largest of them ({ $size }) the other DaemonSets leave { $left }.
misfit-fits = It fits on its other nodes, even the smallest ({ $size }).
misfit-everywhere = It fits on none of its nodes.
misfit-open = Open { $name }
share-change = In the node pool “{ $pool }”, DaemonSets request { $cpu } of the CPU and { $memory } of the memory.

## Comparing clusters

compare-choose = Choose two or more clusters
compare-choose-help = Each context of the console's kubeconfig is listed above. Tick up to { $limit } to compare their DaemonSets.
compare-summary = DaemonSets that differ: { $count } of { $total }.
compare-summary-partial = DaemonSets that are known to differ: { $count } of { $total }. More may differ, because not every cluster can be read in full.
compare-help = DaemonSets are matched by namespace and name. Restarts and reloads do not count as differences between templates.
compare-disconnected = The connection to the console is lost, so the comparison is hidden until it is back. Load the page again if you have been signed out.
compare-partial = Only some of its DaemonSets are shown: those that you may list, and at most 200.
compare-absent = Not installed
compare-unguarded = Rollouts are not guarded
compare-coverage = Nodes covered: { $covered } of { $wanted }
compare-templates = Show how the template differs
compare-templates-of = Pod templates of { $name }
compare-only-in = Only in { $cluster }
compare-same-templates = The two pod templates are the same.
difference-presence = Missing from a cluster
difference-versions = Running images differ
difference-template = Pod templates differ
difference-guard = Guards differ
difference-health = Health or coverage differs

## Debug containers, and shells on nodes

terminal-waiting = Waiting for the shell to start…
debug-pod = Add debug container
debug-pod-apply = Add container and open shell
debug-pod-help = This adds an ephemeral container that sees the processes of { $container }, as kubectl debug does, and opens a shell in it. The pod is not restarted. The container stops after an hour, and stays listed until the pod is deleted.
debug-node = Open shell on node
debug-node-apply = Create pod and open shell
debug-node-intro = A shell on a node runs in a temporary pod, as with kubectl debug node. You review that pod before it is created. Choose a namespace whose policies allow pods that use the host.
debug-node-help = This creates a pod in the namespace { $namespace } that shares the node's network and processes, and has the node's files under /host. The pod is deleted when the shell closes, and stops after an hour at the latest.
debug-namespace = Namespace for the pod
debug-image = Image
debug-image-help = The image must have sh and sleep.
debug-profile = Profile, as in kubectl debug --profile
debug-profile-help = { $profile ->
    [general] The usual choice. It is not privileged, and is refused where Pod Security enforces baseline or restricted.
    [baseline] No added rights. It passes the baseline level of Pod Security.
    [restricted] It passes the restricted level of Pod Security. The image or the pod must name a user other than root.
   *[sysadmin] A privileged container, which can do anything on the node.
}

## The timeline

timeline-when = How long ago
timeline-what = What happened
timeline-who = By
timeline-show-warnings = Show warning events
timeline-empty = No change is known
timeline-empty-help = Nothing that is recorded matches this period and these filters.
timeline-reach = This console has been recording for { $span }. Changes during a lost connection are dated when it came back. For earlier times the timeline has only what the cluster remembers: revisions, guard verdicts, node joins, and the latest change of each condition and config.
timeline-warnings-reach = Warning events reach back { $span }.
timeline-warning = Warning
timeline-problem = Problem
timeline-images = Image: { $images }.
timeline-cause = Reason: { $cause }
timeline-failed-on = It failed on { $node }.
timeline-repeats = ({ $count } times)
timeline-person = { $name }, in Rollcall
timeline-guard = Rollcall's guard
timeline-by = (by { $name })
timeline-unknown = Not known
timeline-unknown-help = Kubernetes keeps only the latest writer of each field, and not who removed a field or an object.
timeline-diff = Diff of revisions { $from } and { $to }
timeline-diff-title = { $name }: from revision { $from } to revision { $to }
timeline-before-trouble = What changed just before
happened-created = Created.
happened-deleted = Deleted.
happened-template = { $how ->
    [rollback] Rolled back to an earlier pod template.
    [restart] Rollout restarted.
    [reload] Restarted because a config changed.
   *[new] Pod template changed.
}
happened-revision = A new revision was made.
happened-guard-started = The guarded rollout of revision { $number } began.
happened-guard-waits = The guarded rollout of revision { $number } began to wait for a person.
happened-guard-passed = Revision { $number } passed its guarded rollout.
happened-guard-failed = The guard stopped revision { $number }.
happened-keys = Keys changed: { $keys }
happened-config-written = Written. Which keys changed is not known.
happened-joined = Joined the cluster.
happened-labelled = Labels set: { $labels }
happened-unlabelled = Labels removed: { $labels }
happened-tainted = Taints added: { $taints }
happened-untainted = Taints removed: { $taints }
happened-cordoned = Cordoned.
happened-uncordoned = Uncordoned.
happened-drained = Drained.
happened-rebooted = Rebooted.
happened-upgraded = Versions changed: { $versions }
happened-condition = The condition { $name } became { $status }.
happened-warning = { $reason }: { $message }
