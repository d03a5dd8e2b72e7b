## The rollout and admission commands

cli-phase = 修订版本 { $revision }{ $phase ->
    [updating] ，第 { $wave }/{ $waves } 批：更新中，已到达 { $updated }/{ $desired } 个节点
    [soaking] ，第 { $wave }/{ $waves } 批：正在 { $updated }/{ $desired } 个节点上观察
    [waiting] ，第 { $wave }/{ $waves } 批：等待“rollcall rollout promote”
    [finishing] ：正在更新其余节点，已到达 { $updated }/{ $desired } 个节点
    [done] ：已通过所有批次
    [restoring] ：在第 { $wave } 批停止，正在回滚
    [rolled-back] ：在第 { $wave } 批停止，已回滚
    [halted] ：在第 { $wave } 批停止，未回滚
   *[other] ：此模板曾经失败，已搁置。可用“rollcall rollout retry”重试
}
cli-verdict = { $name }：{ $verdict ->
    [passed] 发布已通过
    [failed] 发布失败
   *[other] 等待结果超时
}
cli-paused = 发布已暂停。可用“rollcall rollout resume”继续。
cli-on-delete = 策略为 OnDelete 且未开启发布防护，因此 Pod 只有被删除后才会更新。
cli-no-console = 没有控制台在处理本次发布。发布会一直等待，直到具备防护所需权限的“rollcall serve”运行。
cli-no-pods = 此工作负载没有 Pod，因此未做任何验证。如果本应有 Pod，请检查节点选择算符和容忍度。
cli-trying-again = 正在重试：{ $cause }
cli-steered = { $done ->
    [undo] 已恢复先前的模板
    [pause] 已暂停
    [resume] 已继续
    [promote] 已通知发布防护推进
    [abort] 已通知发布防护中止
    [retry] 已通知发布防护重试
   *[other] 无需变更
}
cli-revision = 修订版本 { $number }
cli-pods = { $count } 个 Pod
cli-restored = DaemonSet { $name } 已恢复上一个正常的模板。
cli-no-good-template = DaemonSet { $name } 发布失败且没有更早的模板，因此失败的模板现在会应用到等待中的节点。
cli-ungated = DaemonSet { $name } 有 { $count } 个 Pod 在等待批次，现已不再等待。
cli-switched-off = 已没有带门控的 Pod。现在可以删除 MutatingWebhookConfiguration 00-rollcall。

## The plan command

cli-pod-group = { $workload }，{ $count } 个 Pod（{ $places }）
cli-more-pods = { $effect }：另有 { $count } 个 Pod
cli-all-pods = 同类 Pod 已合并显示。使用 --all-pods 可逐个列出。
cli-same-room = 每个新 Pod 所需的资源与它替换的 Pod 相同，因此没有检查这些节点上的其他 Pod。
cli-shares = 节点池占比
cli-fails-on = 检查未通过：{ $words }
cli-repeated-object = 同一对象已在 { $place } 定义。
cli-helm-owned = 此对象属于 Helm Release { $name }。本计划显示的是 kubectl 的结果，不含升级会移除的内容。加上 --helm-release { $name } 可为升级生成计划。
cli-plan-title = Rollcall 计划
cli-pod-totals = Pod：
cli-object-totals = 对象：
cli-total = { $name } { $count }
cli-pods-at-risk = 将停止或无法启动的 Pod
cli-deleted-objects = 将删除的对象
cli-severe-warnings = 请先阅读
cli-warnings = 警告
cli-other-pods = 将启动或重启的 Pod
cli-changed-objects = 将变更的对象
cli-diff = 差异
cli-refused = 变更被拒绝
warning-helm-hook = Helm 会运行此钩子，其行为不在本计划之内。
warning-helm-skips-crd = Helm 只在安装时创建 chart 的 crds 目录中的 CustomResourceDefinition，之后从不更新。如有变更，请自行应用。
warning-helm-keeps-object = chart 已不再包含此对象。由于其资源策略为“keep”，Helm 会将它留在集群中。
warning-helm-pending = 此 Release 处于 { $status } 状态。在该操作结束或回滚之前，Helm 会拒绝升级。
problem-helm = { $cause ->
    [conflict] 除非使用 --force-conflicts，否则 Helm 升级会失败，因为其他字段管理器已设置 { $detail }
    [not-owned] 此对象已存在，且不属于 Release { $detail }。除非使用 --take-ownership，否则 Helm 会拒绝。
    [removed-kind] 已安装的 Release 包含 { $detail }，而集群已不再提供该类别，Helm 无法升级。
    [unreadable] Rollcall 无法读取 Secret { $detail } 中的 Helm Release：它已损坏，或超出了清单的限制。
   *[other] 只有 Helm 才能升级 Release { $detail }。
}
