## The frame

cluster = Cluster
navigation = Main
breadcrumbs = Breadcrumbs
daemonsets = DaemonSets
node-count = { $count ->
    [one] 1 node
   *[other] { $count } nodes
}
simulated = Simulated nodes
simulated-help = The control plane is real. No container runs.
switch-theme = Switch theme
cluster-lost = Cannot reach the cluster
cluster-lost-help = What you see is stale. This page recovers by itself when the API server is back.
console-lost = Cannot reach Rollcall
console-lost-help = What you see is stale. This page keeps trying. If Rollcall was restarted, open the new link that it printed.
signed-out = You are not signed in
signed-out-help = Open the link that “rollcall serve” printed when it started. Each start prints a new one.
no-such-page = There is no page at this address
go-home = Go to DaemonSets
state-not-found = Not found
state-forbidden = No access
state-failed = Cannot show this
left-out = Shown without { $kind }: you need “list” and “watch” on them.

## Shared controls

cancel = Cancel
copied = Copied
none = None
working = Working…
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

## The list

create-daemonset = Create DaemonSet
daemonset-count = { $count ->
    [one] 1 DaemonSet
   *[other] { $count } DaemonSets
}
all-namespaces = All namespaces
search-daemonsets = Search names and images
label-selector = Label selector
label-selector-example = Labels: team=ml,!canary
no-daemonsets = No DaemonSets yet
no-daemonsets-help = A DaemonSet runs one pod on every node that it fits. Create one to start.
limited-namespaces = You cannot list DaemonSets across the cluster. Name a namespace that you can work in.
other-namespace = Your namespace
open-namespace = Open namespace

health-failing = Pods failing
health-unavailable = Not all available
health-rolling-out = Rolling out
health-outdated = Old pods waiting
health-deleting = Being deleted
health-no-nodes = No matching nodes
health-healthy = Healthy

## One DaemonSet

edit-yaml = Edit YAML
delete-daemonset = Delete DaemonSet
tabs = Sections
tab-overview = Overview
tab-events = Events
tab-yaml = YAML
misscheduled = Misscheduled
spec = Specification
containers = Containers
init-container = { $name } (init)
update-strategy = Updates
strategy-rolling-update = Rolling: { $unavailable } unavailable at most, surge { $surge }
strategy-on-delete = OnDelete: when a pod is deleted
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
node-starting = Not ready
node-terminating = Terminating
node-old = Old revision
node-ready = Ready
node-no-pod = No pod

pods-by-node = Pods by node
all-states = All states
search-pods = Search nodes and pods
flag-not-ready = node not ready
flag-cordoned = cordoned
node-taints = Node taints: { $taints }
no-events = No recent events
no-events-help = Clusters keep events for about an hour.
yaml-note = Without status and the fields that the server keeps for itself.
copy-yaml = Copy YAML

## Logs

logs = Logs
logs-of = Logs of { $pod }
container = Container
pod-facts = On { $node } · { $restarts ->
    [one] 1 restart
   *[other] { $restarts } restarts
}
log-previous = Previous run
log-following = Following
log-ended = The container has stopped
log-failed = Not following
log-cut = { $bytes } more bytes not shown
log-dropped = { $count } older lines dropped

## Editing, plans and results

edit-title = Edit { $name }
manifest = Manifest
editor-create-help = YAML or JSON. Add more objects, of any kind, after a “---” line.
editor-edit-help = Only the fields that you change are written.
editor-keys = Esc, then Tab, leaves the editor.
editor-leave = Leave this page and discard your text?
default-namespace = Default namespace
line = Line { $line }
review-plan = Review plan
review-overwrite = Review with my values
back-to-editor = Back to editor
plan = Plan
plan-help = This is the result of a dry run on the API server. Nothing has changed yet.
diff = Difference
kubectl-equivalent = The same with kubectl
copy-command = Copy command
action-create = Create
action-update = Update
action-unchanged = Unchanged
action-delete = Delete
impact-rolls-out = { $pods ->
    [one] 1 pod will be replaced.
   *[other] { $pods } pods will be replaced.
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
apply-create = Create { $kind }
apply-update = Update { $kind }
apply-delete = Delete { $kind }
apply-all = Apply changes
nothing-to-apply = Nothing would change.
type-name = Type “{ $name }” to confirm
type-name-first = Type the name first.

results = Results
applied-all = { $total ->
    [one] 1 change was applied.
   *[other] All { $total } changes were applied.
}
applied-some = Stopped at a failure. Changes applied: { $done } of { $total }. They were not undone.
done-create = Created
done-update = Updated
done-unchanged = Unchanged
done-delete = Deleted
outcome-failed = Failed
outcome-unknown = No answer: it may have been applied
outcome-not-tried = Not tried

delete-title = Delete DaemonSet { $name }?
delete-how = What happens to its pods
delete-background = Background
delete-background-help = The DaemonSet goes at once, and its pods after it.
delete-foreground = Foreground
delete-foreground-help = The pods go first. The DaemonSet stays until they have.
delete-orphan = Orphan
delete-orphan-help = The pods keep running. A DaemonSet with the same selector adopts them.

## Problems

problem-too-large = The manifest is larger than the limit of { $limit } MiB.
problem-too-deep = The manifest is nested deeper than the limit of { $limit } levels.
problem-too-many-values = The manifest has more values than the limit of { $limit }.
problem-too-many-objects = The manifest has more objects than the limit of { $limit }. Split it.
problem-alias-budget = The manifest's anchors and aliases expand past the limit of 4 MiB.
problem-encoding = The text is neither UTF-8, nor UTF-16 with a byte order mark. Save it as UTF-8.
problem-syntax = YAML syntax error: { $detail }.
problem-text-after-separator = Only a comment may follow “---” on its line.
problem-bad-scalar = “{ $text }” is not a value that Kubernetes can read. Put it in quotes, without a tag, if it is text.
problem-bad-key = A key must be text, a number or a boolean. Is this a template that has not been rendered?
problem-bad-merge = “<<” takes a map, or a list of maps.
problem-recursive-alias = This alias refers to something that contains it.
problem-no-objects = The manifest holds no objects.
problem-not-an-object = This is not a Kubernetes object: expected a map with apiVersion, kind and metadata.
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
problem-plan-outdated = Somebody else changed what this plan was made from, so it was not applied. Review the plan again.
problem-not-found = It does not exist, or it has been deleted.
problem-unauthorized = The API server rejected the credentials. They may have expired.
problem-forbidden = Forbidden: { $detail }
problem-refused = The API server answered: { $detail }
problem-unreachable = No connection to the API server: { $detail }
problem-timed-out = The API server did not answer within { $seconds } seconds.
problem-loading = Loading…
problem-cannot-list = You need “list” and “watch” on { $kind } here.
problem-bad-selector = “{ $term }” is not a label requirement. Write key=value, key!=value, key in (a,b), key or !key.
problem-unknown-cluster = This console does not serve a context named “{ $name }”.
problem-console-unreachable = Rollcall did not answer. If it was restarted, open its new link in another tab and try again.
problem-answer-lost = Rollcall's answer did not arrive, so the change may have been applied. Review the plan again to see what is left.

## Warnings

warning-duplicate-key = Duplicate key “{ $key }”: this value replaces the one at line { $line }.
warning-ignored-after-end = Text after “...” is ignored up to the next “---”.
warning-checked-elsewhere = Namespace { $namespace } does not exist yet, so its objects were checked in namespace { $instead }.
warning-not-checked = The API server cannot check this object until { $needs } exists.
warning-server = The API server warns: { $detail }
