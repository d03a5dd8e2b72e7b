## The rollout and admission commands

cli-phase = Revision { $revision }{ $phase ->
    [updating] , wave { $wave } of { $waves }: updating, { $updated } of { $desired } nodes have it
    [soaking] , wave { $wave } of { $waves }: soaking on { $updated } of { $desired } nodes
    [waiting] , wave { $wave } of { $waves }: waiting for “rollcall rollout promote”
    [finishing] : updating the remaining nodes, { $updated } of { $desired } nodes have it
    [done] : passed every wave
    [restoring] : stopped in wave { $wave }, and being rolled back
    [rolled-back] : stopped in wave { $wave }, and rolled back
    [halted] : stopped in wave { $wave }, and not rolled back
   *[other] : held, since this template has failed before. “rollcall rollout retry” tries it again
}
cli-verdict = { $name }: { $verdict ->
    [passed] the rollout passed
    [failed] the rollout failed
   *[other] timed out waiting for a verdict
}
cli-paused = The rollout is paused. “rollcall rollout resume” continues it.
cli-on-delete = The strategy is OnDelete and there is no guard, so a pod is updated only when somebody deletes it.
cli-no-console = No console is acting on this rollout. It waits until “rollcall serve” runs with the rights to guard it.
cli-no-pods = The workload has no pods, so nothing was tried. If it should have some, check its node selector and tolerations.
cli-trying-again = Trying again: { $cause }
cli-steered = { $done ->
    [undo] its earlier template is back
    [pause] paused
    [resume] resumed
    [promote] the guard is told to promote
    [abort] the guard is told to abort
    [retry] the guard is told to retry
   *[other] nothing to change
}
cli-revision = Revision { $number }
cli-pods = { $count ->
    [one] 1 pod
   *[other] { $count } pods
}
cli-restored = DaemonSet { $name } has its last good template back.
cli-no-good-template = DaemonSet { $name } has failed its rollout and has no earlier template, so the failed one now goes to the nodes that were waiting.
cli-ungated = DaemonSet { $name } had { $count ->
    [one] 1 pod that waited for its wave. That is
   *[other] { $count } pods that waited for their wave. They are
} no longer held back.
cli-switched-off = No pod is gated any more. The MutatingWebhookConfiguration 00-rollcall can now be deleted.

## The plan command

cli-pod-group = { $workload }, { $count } pods ({ $places })
cli-more-pods = { $effect }: { $count ->
    [one] 1 more pod
   *[other] { $count } more pods
}
cli-all-pods = Similar pods are grouped. --all-pods lists each of them.
cli-same-room = Each new pod needs the same room as the pod that it replaces, so the other pods on these nodes were not checked.
cli-shares = Share of node pools
cli-fails-on = The check fails on: { $words }
cli-repeated-object = The same object is already defined at { $place }.
cli-helm-owned = Helm release { $name } owns this object. This plan shows what kubectl would do, so it misses what an upgrade removes. Add --helm-release { $name } to plan the upgrade.
cli-plan-title = Rollcall plan
cli-pod-totals = Pods:
cli-object-totals = Objects:
cli-total = { $name } { $count }
cli-pods-at-risk = Pods that stop, or cannot start
cli-deleted-objects = Deleted objects
cli-severe-warnings = Read this first
cli-warnings = Warnings
cli-other-pods = Pods that start or restart
cli-changed-objects = Changed objects
cli-diff = Diff
cli-refused = The change was refused
warning-helm-hook = Helm runs this hook. What it does is not part of this plan.
warning-helm-skips-crd = Helm creates a CustomResourceDefinition from a chart's crds folder only in an install, and never updates it. Apply any change to it yourself.
warning-helm-keeps-object = The chart no longer has this object. Helm leaves it in the cluster, because its resource policy is “keep”.
warning-helm-pending = The release is { $status }. Helm refuses to upgrade it until that operation has ended, or has been rolled back.
problem-helm = { $cause ->
    [conflict] Helm's upgrade would fail, unless it has --force-conflicts, because another field manager has set { $detail }
    [not-owned] This object exists, and is no part of release { $detail }. Helm would refuse it, unless it has --take-ownership.
    [removed-kind] The installed release has a { $detail }, which the cluster no longer serves. Helm cannot upgrade it.
    [unreadable] The Secret { $detail } holds no Helm release that Rollcall can read: it is damaged, or past the limits for a manifest.
   *[other] Only Helm can upgrade release { $detail }.
}
