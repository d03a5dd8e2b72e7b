## Shared controls

cancel = 取消
working = 处理中…

## One DaemonSet

no-events = 近期没有事件
no-events-help = 集群通常只保留约一小时的事件。
yaml-note = 不含 status 以及由服务器维护的字段。
copy-yaml = 复制 YAML

## Placement

palette = 查找页面或操作
palette-hint = 名称、命名空间/名称、页面或操作
palette-here = 本页
palette-search-in = 在 { $kind } 中搜索“{ $text }”
palette-node = 节点
forecast = 对 Pod 的影响
forecast-quiet = 不会启动、停止或替换任何 Pod。
pod-count = { $count } 个 Pod
eligible-help = 调度器会从这些节点中选择。
effect-evict = 驱逐
effect-remove = 移除
effect-refused = 被拒绝
effect-pending = 等待调度
effect-replace = 替换
effect-start = 启动
effect-total = { $effect }：{ $count }

## Rollouts

change-cause = 变更原因
change-cause-help = 可选，会显示在“历史”页签中。
pause = 暂停
resume = 继续
pause-leaks = 暂停期间因驱逐或新节点加入而重建的 Pod 会使用新模板。
rollout-progress = 进度
budget-down = 不可用的 Pod
budget-surge = 正在启动的额外 Pod
budget-used = { $used } 个（上限 { $limit } 个）
time-to-go = 剩余时间
about = 约 { $span }
update-now = 立即更新
later-cause = 恢复原因：{ $cause }
revision-returned = 已恢复。首次创建：
accept-gap-help = { $gap ->
    [no-nodes] 此 DaemonSet 未在任何节点上运行。接受后，它不再列为覆盖缺口。
   *[other] 带有污点 { $taint } 的节点不会运行 Pod。接受后，这些节点不再计为覆盖缺口。
}原因保存在 DaemonSet 的注解中，Pod 不会有任何变化。
accept-gap-reason = 为什么那里不需要 Pod？
promote-early = 跳过观察期并推进
guard-remove = 移除防护设置
guard-remove-help = 将从 DaemonSet 上移除发布防护的注解。
paused-story = 修订版本 { $revision } 的发布已暂停。继续之前不会再替换 Pod。
coverage-partial = 在你可查看的 { $total } 个 DaemonSet 中，{ $count } 个有缺口。其余的无法判断。
coverage-stale = 数据已过期，无法判断当前是否有缺口。
coverage-accepted = 已接受 { $count } 个
coverage-help = 每格表示：在符合 DaemonSet 的节点名称、选择算符和亲和性的节点中，有多少个运行着正常的 Pod。没有正常 Pod 的节点即为缺口。如果缺口由污点造成且确属本意，可在 DaemonSet 的页面上接受它。
coverage-rest = 另有 { $count } 个节点原因不同
coverage-worst = 最紧急的缺口
coverage-cell = { $covered } / { $wanted }
coverage-summary = { $count ->
    [0] 没有缺口：每个 DaemonSet 都运行在应运行的节点上。
   *[other] 有缺口的 DaemonSet：{ $count } 个，共 { $total } 个
}
usage-unreachable = 目前无法读取指标。页面会继续重试。
usage-history-unreachable = 目前无法读取 Prometheus，因此只显示当前用量。页面会继续重试。
comparison = 比较修订版本
compare-from = 从
compare-to = 到
no-difference = 这两个修订版本的 Pod 模板相同。
diagnosis = 发布受阻的原因
status-no-pods = 没有需要更新的 Pod
status-last-wave = 所有 Pod 均已更新，发布防护仍在观察
doubt = { $concern ->
    [lost-node] 已更新的节点 { $subject } 毫无征兆地失联或重启。
    [node-condition] 已更新的节点 { $subject } 出现异常状况。
    [other-pods] 已更新的节点 { $subject } 上有其他 Pod 出现问题，但还不足以归咎于此修订版本。
    [everywhere] 本次发布开始后，许多工作负载或节点出现故障，无论是否已更新。
    [check-over] 检查 { $subject } 已超限。
    [check-over-before] 检查 { $subject } 已超限，在旧修订版本下同样如此。
    [check-without-data] 检查 { $subject } 在 Prometheus 中没有数据。
    [check-without-prometheus] 检查 { $subject } 未得到 Prometheus 的应答。
   *[other] 此控制台没有名为 { $subject } 的检查。
}
fault = { $fault ->
    [restarted] { $node } 上的 Pod { $pod } 崩溃或重启了。
    [lost-readiness] { $node } 上的 Pod { $pod } 不再就绪。
    [lost-node] 已更新的节点（如 { $node }）毫无征兆地失联或重启。
    [cannot-start] { $node } 上的 Pod { $pod } 无法启动。
    [late] { $node } 上没有 Pod 在期限内就绪。
    [other-pods] 已更新的节点（如 { $node }）上其他 Pod 出现故障，其余节点上则没有。
    [node-condition] 已更新的节点（如 { $node }）出现异常状况，其余节点则没有。
    [agent-trouble] 已更新的 Pod 比旧 Pod 更频繁地重启或失去就绪状态。
    [check] 指标检查持续超限：
    [aborted] 发布已被中止。
   *[other] 模板已被改回。
}
phase-story = { $phase ->
    [updating] 正在将修订版本 { $revision } 发布到本批节点。
    [soaking] 修订版本 { $revision } 处于观察期：发布防护会观察已更新的节点一段时间，没有故障才继续。
    [waiting] 修订版本 { $revision } 已通过本批。点击“推进”以继续发布。
    [finishing] 修订版本 { $revision } 已通过所有批次，正在发布到其余节点。
    [done] 修订版本 { $revision } 已通过所有批次。
    [restoring] 修订版本 { $revision } 已停止。上一个正常的模板正以修订版本 { $good } 恢复。
    [rolled-back] 修订版本 { $revision } 已停止。上一个正常的模板已以修订版本 { $good } 恢复。
    [halted] 修订版本 { $revision } 已停止，仍留在已更新的节点上。
   *[other] 修订版本 { $revision } 曾被停止，现又被再次应用，因此发布防护将其搁置：不会替换任何 Pod。请在源头修正模板，或重试发布。
}
good-lacks = 上一个正常的模板需要的 { $object } 已不存在。不会有 Pod 回滚到该模板，新建的 Pod 会等待。请重新创建该对象，或应用修正后的模板。
stall-story = { $count } 个 Pod：{ $cause ->
    [crash-loop] 容器反复崩溃。
    [image-pull] 无法拉取镜像。
    [missing-config] 无法使用某个 ConfigMap、Secret 或卷。
    [cannot-start] 节点无法创建容器。
    [terminating] 宽限期已过，仍在终止中。
    [probe] 正在运行，但未就绪。
    [surge-port] 旧 Pod 仍占用主机端口，而峰值更新要等新 Pod 就绪后才会停止它。
    [port-taken] 主机端口已被另一个 Pod 占用。
    [no-room] 没有足够的资源满足 Pod 的请求。
    [unschedulable] 调度器找不到合适的节点。
    [refused] API 服务器拒绝创建。
    [dead-node] 所在节点未就绪，并占用着最大不可用数的名额。
    [paused] 发布已暂停，因此仍为旧版本。
   *[other] 仍为旧版本，因为 OnDelete 只在 Pod 被删除时才替换。
}
stall-next = { $cause ->
    [dropped-nodes] 请检查 DaemonSet 的节点选择算符、亲和性和容忍度。如果确属本意，请添加注解 rollcall.internal/allow-removal: "true"。
    [crash-loop] 请查看容器的最后几行日志，然后修正模板或回滚。
    [image-pull] 请检查镜像名称、标签和拉取凭据，或者回滚。
    [missing-config] 请创建下方提到的对象，或修正模板。之后 Pod 会自行启动。
    [cannot-start] 请查看下方 kubelet 的消息。若持续如此，请修正模板或回滚。
    [terminating] 请检查 Pod 上的 Finalizer 和所在节点的 kubelet。
    [probe] 请对照日志检查探针的端口、路径和时间设置，或者回滚。
    [surge-port] 请将最大峰值设为 0，最大不可用数设为至少 1。
    [port-taken] 请移走或删除那个 Pod，或改用其他端口。
    [no-room] 请降低 Pod 的资源请求或腾出空间。
    [unschedulable] 请修改下方提到的规则。
    [refused] 请提高配额，或修改模板以通过下方提到的策略。
    [dead-node] 请修复或删除该节点，或提高最大不可用数。
    [paused] 点击“继续”即可恢复发布。
   *[other] 请在下方选择要更新的 Pod，或改用滚动更新。
}
last-lines = 崩溃前的最后几行日志
guard = 发布防护
guard-no = 不启用防护
guard-once = 仅防护本次变更
guard-always = 防护所有变更
plan-behind = 计划尚未包含你刚才的选择。
guard-help = 发布防护每次只更新一部分节点；若新 Pod 出现故障或损害所在节点，就停止发布。有两件事不受它控制：新模板不再选中的节点上的 Pod 会被立即移除；未开启准入 Webhook 时，尚无 Pod 的节点会立即使用新模板。
guard-limits = Rollcall 未运行时，发布会一直等待。查看如何不依赖 Rollcall 完成发布。
guard-release = 以下命令会把发布交还给 Kubernetes，由它更新所有节点：
guard-setting = { $setting ->
    [enforce] 强制执行（需要 Webhook）
    [waves] 批次
    [soak] 每批的观察期
    [max-down] 同时不可用的 Pod 数
    [deadline] 就绪期限
    [canary-nodes] 金丝雀节点
    [canary-selector] 金丝雀选择算符
    [promotion] 推进方式
    [restarts] 允许的重启次数
    [neighbours] 其他 Pod 与节点状况
    [checks] 指标检查
   *[other] 失败时
}
guard-setting-help = { $setting ->
    [waves] 发布的各个步骤。1,25%,100% 表示先更新一个节点（金丝雀），再更新到四分之一的节点，最后更新全部。
    [soak] 每批更新之后，观察新 Pod 多长时间。
    [max-down] 最多同时替换多少个 Pod，可填数量或百分比。
    [deadline] 新 Pod 在此时间内未就绪，发布即告失败。
    [canary-nodes] 最先更新的节点，用逗号分隔。
    [canary-selector] 用于选出最先更新的节点的标签选择算符。
    [promotion] 下一批是自动开始，还是等你手动推进。
    [restarts] 新 Pod 的重启次数超过此值，发布即告失败。
    [neighbours] 若其他 Pod 或节点本身只在新 Pod 所在之处出现故障，发布即告失败。
    [checks] 若已更新节点上的任一指标超限，发布即告失败。
    [enforce] 选“是”时，即使 Helm 或 kubectl 设置了其他更新策略，准入 Webhook 也会保持防护开启，并拒绝会从大多数节点移除 Pod 的变更。
   *[other] 发布失败时，发布防护如何处理。
}
guard-default = { $setting ->
    [waves] 例如 1,25%,100%
    [soak] 60s
    [max-down] 同最大不可用数
    [deadline] 10m
    [canary-nodes] 任意，跨可用区
    [restarts] 0
    [checks] 例如 memory,cpu=3x,apiserver-errors=0.01
   *[other] 无
}
promotion-auto = 自动
promotion-manual = 手动
on-failure-rollback = 回滚
on-failure-halt = 停止并等待
neighbours-compare = 与其他节点比较
neighbours-ignore = 忽略
enforce-no = 否
enforce-yes = 是
enforce-needs-webhook = 准入 Webhook 未开启，因此 rollcall.internal/enforce 不起作用。
webhook-note = { $webhook ->
    [on] 准入 Webhook 已开启。在轮到某个节点的批次之前，该节点上新建的 Pod 会使用上一个正常的模板，或者等待。
    [off] 准入 Webhook 未开启。新加入的节点或重建的 Pod 会立即使用最新模板，即使发布仍在金丝雀阶段、已暂停或已停止。
   *[other] 此控制台无法确定准入 Webhook 是否开启。若未开启，新加入的节点或重建的 Pod 会立即使用最新模板。
}
webhook-missed = 准入 Webhook 漏掉了 { $count } 个 Pod，它们在不该使用此模板的节点上使用了它，现已被替换。
webhook-failing = 准入 Webhook 一再漏掉 Pod，因此本次发布按没有 Webhook 的方式继续。请检查 API 服务器能否访问它。
condition-refused = 无法写入 status 中的状况，因此 Helm、Flux 和 Argo CD 无从得知本次发布的进展。{ $cause }
pods-rolled-back = { $phase ->
    [restoring] 修订版本 { $revision } 已被停止，其 Pod 正在回滚到修订版本 { $good }。
   *[other] 修订版本 { $revision } 已被停止，其 Pod 已回滚到修订版本 { $good }，新建的 Pod 也会使用该版本。
}此 DaemonSet 由 Helm、Argo CD 之类的工具应用，因此保留了被停止的模板。请在源头修正。
halted-with-gates = 修订版本 { $revision } 已被停止，并保留在已更新的节点上。其余节点等待修正后的模板。
gated = 这些节点在轮到其批次之前不运行 Pod：
dropped-nodes = 模板不再选中原先运行它的 { $count } 个节点。
guard-in-doubt = 存疑
guard-on = 已开启
guard-off = 已关闭
guard-stuck = 无法执行
guard-stuck-help = 不会替换任何 Pod。
guard-is-off = 发布防护会从金丝雀节点开始，分批发布每次变更，失败则回滚。
guard-is-once = 仅本次变更会按节点分批发布，并观察是否出现故障。之后恢复原来的策略。
guard-is-always = 每次变更（包括来自 kubectl 或 GitOps 的）都会按节点分批发布，并观察是否出现故障。
guard-ignored = 更新策略不是 OnDelete，因此防护设置不生效。
guard-turn-on = 开启发布防护
guard-turn-off = 关闭发布防护
guard-turn-off-help = DaemonSet 将恢复为滚动更新。
wave = { $number ->
    [1] 金丝雀
   *[other] 第 { $number } 批
}
doubt-story = 修订版本 { $revision } 可能引发了问题，查明之前不会开始下一批。
doubt-canary = 正在 { $node } 上再试此修订版本；若出现同样的情况，更新即告失败。
doubt-no-canary = 目前没有在其他节点上试用。你可以选择“仍然继续”，或中止发布。
doubt-next = { $concern ->
    [everywhere] 恢复后发布将继续。若此修订版本可能是起因，请中止发布。
    [check-over] 若检查持续超限，发布即告失败。
    [check-over-before] 检查回到限值以内后，发布将继续。
    [check-unknown] 请在防护设置中更正名称，或将该检查加入控制台的 --checks-file。
   *[other] 检查得到限值以内的数值后，发布将继续。
}
promote-anyway = 仍然继续
promote-anyway-help = 发布防护将忽略此问题，继续当前批次或开始下一批。新的问题仍会使发布停止，每批之后都会重新评判指标检查。
case = 已更新节点与其他节点的对比
case-open = 自发布开始以来
case-closed = 发布停止时
case-updated = 已更新的节点
case-others = 其他节点
case-of-pods = { $total } 个 Pod 中的 { $affected } 个
case-of-nodes = { $total } 个节点中的 { $affected } 个
case-pods = 已更新节点上出现问题的 Pod
case-trouble = 问题
case-since = 已持续
case-partial = 此处只显示你和控制台都有权查看的命名空间中的 Pod。
signal = { $signal ->
    [pod-unready] 其他 Pod 不再就绪
    [pod-restarted] 其他 Pod 重启
    [pod-cannot-start] 其他 Pod 无法启动
    [pod-evicted] 其他 Pod 被驱逐或抢占
    [node-condition] 节点出现异常状况
    [node-lost] 节点失联或重启
   *[other] 此 DaemonSet 的 Pod 重启或未就绪
}
pod-signal = { $signal ->
    [pod-unready] 不再就绪
    [pod-restarted] 重启
    [pod-cannot-start] 无法启动
   *[other] 被驱逐或抢占
}
check = 检查 { $name }
check-outcome = { $outcome ->
    [within] 未超限
    [over] 已超限
    [over-before] 在旧修订版本下同样超限
    [no-data] 无数据
    [no-prometheus] 无应答
   *[other] 未知的检查
}
check-cluster = 整个集群
check-of-nodes = 已更新节点与其他节点的对比
check-before = 发布之前
check-limit = 限值
check-started = 发布开始
check-chart = 检查 { $name } 随时间的变化及其限值
check-scope = 范围
check-default = 默认限值
check-present = 当前值
checks-known = 可选的检查
check-unknown = 此控制台没有名为“{ $name }”的检查，发布会停在金丝雀阶段。
checks-hidden = 无法显示指标检查。
failed-log = { $pod } 的最后几行日志
failed-log-missing = Rollcall 没有保留这些日志。只有回滚时它正在运行且有权读取 Pod 日志，才会保留。
wave-passed = 已通过
wave-ahead = 未开始
exempt = 发布前已不健康，因此最后更新，且不计入防护判定：
canaries = 金丝雀：
unjudged = 已隔离、即将移除或刚刚启动，暂不计入防护判定：
stranded = 这些节点未就绪，仍运行着已停止的修订版本：
stranded-help = 节点恢复之前无法替换其上的 Pod。请修复或更换这些节点。
stopped-images = 已停止的修订版本使用 { $images }。
soak-left = 还剩 { $span }
wave-total = 累计至 { $count } 个节点
promote = 推进
abort = 中止并回滚
abort-help = { $good ->
    [0] 发布将停止。没有可回滚的更早修订版本。
   *[other] 已更新的 Pod 将回到修订版本 { $good }。模板也会恢复，除非它由工具应用且已开启准入 Webhook。
}
retry = 重试发布
retry-help = 从金丝雀节点开始，再次试用同一模板。
guard-of-reload = 此次发布由配置变更触发，失败时会停止。回滚无法恢复旧配置，请改为修正 ConfigMap 或 Secret。
guard-of-config = 如果此配置变更失败，无论“失败时”如何设置，发布都会停止并等待。回滚无法恢复旧配置。

## Configs and reloading

used-by = 使用者
no-users = 没有 DaemonSet、Deployment 或 StatefulSet 使用此配置。
keys = 键数
size-bytes = { $count } B
size-kibibytes = { $count } KiB
immutable = 不可变
add-key = 添加键
new-key = 新键
remove-key = 移除键
keys-removed = 将移除：{ $keys }
key-changed = · 已修改
value-of = { $key } 的值
not-text = 二进制数据，或换行符不一致的文本。可以下载，或上传文件替换。
reveal = 显示
hide = 隐藏
reveal-values = 显示 Secret 的值。不显示时，kubectl 命令无法运行。
keep-my-values = 保留我的值，覆盖对方的修改
conflict-in = { $key } 存在冲突
their-value = 其他人已将“{ $key }”改为以下值
their-removal = 其他人已移除“{ $key }”
their-value-not-text = 二进制数据，或混用多种换行符的文本。
replace-value = 替换
replace-value-help = 输入新值。不输入则保留原值。
saved = 已保存。
restart-too = 一并重启
restart-too-of = 一并重启 { $name }

## Pods

bare-pods = 无控制器
no-pods = 没有 Pod
no-pods-help = 这里没有 Pod，或没有符合筛选条件的 Pod。

## Nodes

address = 地址
system = 系统
runtime = 运行时
conditions = 状况
requested = 已请求与可分配资源
taints-title = { $count ->
    [1] { $name }{" "}
   *[other] { $count } 个节点
}的污点
taints-remove = 移除
no-taints = 没有污点。
on-some-nodes = { $total } 个节点中有 { $count } 个
taints-add = 添加
taints-help = 输入 key 或 key=value 并选择效果。也可一次粘贴多个 kubectl 写法：key=value:Effect 添加，key:Effect- 移除，key- 移除该键的所有效果。
taint-effect-help = { $effect ->
    [NoSchedule] 不容忍它的新 Pod 不会调度到此，运行中的 Pod 保留。
    [NoExecute] 不容忍它的运行中 Pod 也会被驱逐。
   *[other] 调度器会尽量避开该节点。对 DaemonSet 无效。
}
taints-overwrite = 覆盖键和效果相同的污点
no-limit = 不限
verdict-consent = 需要同意
verdict-blocked = 被阻止
verdict-skip = 跳过
go-on-draining = 继续腾空
cancel-drain = 取消腾空
pods-left = 剩余的 Pod
go-on-to-delete = 继续删除
new-token = 新建启动引导令牌
new-token-help = 令牌过期之前，任何持有者都能添加节点。
description = 描述
description-example = 用途（可选）
valid-for = 有效期
create-token = 创建令牌
join-command = 加入命令
join-command-help = 在已安装容器运行时、kubelet 和 kubeadm 的机器上以 root 身份运行。
tokens = 启动引导令牌
no-tokens = 没有令牌
no-tokens-help = 节点加入集群时需要令牌。
never = 永不
show-command = 显示命令
revoke = 吊销
revoke-title = 要吊销令牌 { $id } 吗？
revoke-token = 吊销令牌
revoke-help = 此后节点无法再用此令牌加入，已加入的节点不受影响。
drain-title = 腾空 { $count ->
    [1] { $name }
   *[other] { $count } 个节点
}
drain-nodes = 腾空 { $count } 个节点
drain-help = 腾空会隔离节点，并在干扰预算允许的范围内驱逐其 Pod。多个节点依次进行。
drain-in-turn = 轮到某个节点时才隔离它
drain-in-turn-help = 等待中的节点仍会接收 Pod，因此一个 Pod 可能被迁移多次。已腾空的节点会保持隔离。只要有一个节点未能腾空，其余节点就保持不动。
drain-timeout = 每个节点的超时
consent-empty-dir = 驱逐带 emptyDir 卷的 Pod，并丢弃其中的数据
consent-pod = 驱逐没有控制器的 Pod，它们不会被重建
consent-first = 部分 Pod 需要你在上方同意。
drain-verdicts = 每个 Pod 的处理方式
drain-counts = 驱逐 { $evicted } 个，{ $consent ->
    [0] { "" }
   *[other] { $consent } 个需要你确认，
}{ $blocked ->
    [0] { "" }
   *[other] { $blocked } 个被干扰预算阻止，
}跳过 { $skipped } 个
fate-needs-consent = 驱逐会永久丢失此 Pod 或其数据。
fate-several-budgets = 多个 PodDisruptionBudget（{ $budgets }）同时选中此 Pod，API 服务器会拒绝驱逐。
fate-blocked = PodDisruptionBudget { $budget } 目前不允许干扰。腾空会等到允许为止。
fate-queued = 此 Pod 需按 PodDisruptionBudget { $budget } 排队等待。
fate-evict = 可以直接驱逐。
fate-skip-daemon = 它的 DaemonSet 会立即重建它。
fate-skip-mirror = 它是由 kubelet 根据文件运行的静态 Pod。
loss-empty-dir = 其 emptyDir 数据将丢失。
loss-pod = 它没有控制器，不会被重建。
drain-goes-on = 关闭此窗口或标签页后腾空仍会继续。节点页面上也能看到进度。
drain-of = 腾空 { $node }
drain-queued = 排队中
drain-done = 已腾空
drain-timed-out = 已超时
drain-cancelled = 已取消
drain-failed = 失败
drain-interrupted = 已中断
drain-interrupted-help = 执行此次腾空的 Rollcall 副本已停止，或无法连接集群。节点仍处于隔离状态。
drain-elsewhere = 此次腾空由 Rollcall 的另一个副本执行，因此不显示 Pod 尚未移除的原因。
drain-pods-left = 剩余 { $count } 个 Pod
drain-progress = 已移除 { $gone } / { $total } 个 Pod
drain-stopped = 节点仍处于隔离状态。可再次腾空以继续，或解除隔离。
drain-not-tried = 未处理
drain-not-tried-help = 前面某个节点未能腾空，因此此节点未被隔离。
drain-not-begun = 再次腾空此节点即可重试。如果节点已被隔离，在你解除隔离之前会一直保持。
progress-waiting = 等待中
progress-held = 被阻止
progress-terminating = 终止中
progress-gone = 已移除
progress-failed = 失败
token-ready = 可用
token-unsigned = 等待 bootstrapsigner 控制器签名
token-expired = 已过期
token-limited = 不能用于加入

## Logs

pod-facts = 位于 { $node } · 重启 { $restarts } 次
log-previous = 上一次运行
log-following = 正在跟踪
log-ended = 已结束
log-failed = 未在跟踪
log-cut = 另有 { $bytes } 字节未显示
log-dropped = 已丢弃 { $count } 行较早的日志

## Editing, plans and results

edit-title = 编辑 { $name }
manifest = 清单
editor-keys = Ctrl-Space 补全。先按 Esc 再按 Tab 可离开编辑器。
editor-leave = 草稿中有部分内容（如 Secret）无法保存。仍要离开此页面吗？
default-namespace = 默认命名空间
line = 第 { $line } 行
review-plan = 查看计划
review-overwrite = 查看计划并覆盖对方的修改
back-to-editor = 返回编辑器
plan = 计划
plan-help = 这是在 API 服务器上试运行的结果，尚未做任何变更。
kubectl-equivalent = 等效的 kubectl 命令
copy-command = 复制命令
apply-update = 更新 { $kind }
apply-all = 应用变更
nothing-to-apply = 不会有任何变化。
type-name = 输入“{ $name }”以确认
type-name-first = 请先输入确认内容。
plan-again = 重新生成计划
results = 结果
applied-all = { $total } 项变更已全部应用。
applied-some = 部分操作失败。已应用 { $total } 项变更中的 { $done } 项，且不会撤销。
outcome-failed = 失败
outcome-unknown = 无应答：可能已应用
outcome-not-tried = 未尝试
delete-title = 要删除 { $kind } { $name } 吗？
delete-how = 如何处理它的 Pod
delete-background = 后台级联删除
delete-background-help = 立即删除 { $kind }，随后删除其 Pod。
delete-foreground = 前台级联删除
delete-foreground-help = 先删除 Pod，全部删除后再删除 { $kind }。
delete-orphan = 孤立 Pod
delete-orphan-help = Pod 继续运行，可由选择算符相同的 { $kind } 接管。
action-create = 创建
action-update = 更新
action-unchanged = 无变化
action-delete = 删除
impact-rolls-out = 将替换 { $pods } 个 Pod。
impact-rolls-out-guarded = { $pods ->
    [one] 将在发布防护下替换 1 个 Pod。
   *[other] 将在发布防护下分批替换 { $pods } 个 Pod。
}
impact-waits-for-delete = { $pods } 个 Pod 在被删除前保持不变（OnDelete）。
impact-deletes-pods = { $pods ->
    [0] 它没有 Pod。
   *[other] 将删除 { $pods } 个 Pod。
}
impact-orphans-pods = { $pods ->
    [0] 它没有 Pod。
   *[other] 不删除任何 Pod：{ $pods } 个将继续运行，但不再受管理。
}
done-create = 已创建
done-update = 已更新
done-unchanged = 无变化
done-delete = 已删除

## The form and the editor

use-a-template = 使用模板
view = 视图
view-form = 表单
steps = 步骤
next-step = 下一步
error-count = { $count } 处待修正
default = 默认
other-kept = 其他（保持原样）
numbered = { $name } { $number }
remove = 移除{ $name }
move-up = 上移{ $name }
move-down = 下移{ $name }
row = 行
value = 值
mixed = （各不相同）
cores = { $count } 核
more-matches = 还有更多结果，继续输入可缩小范围。
no-suggestions = 无法提供建议，但可以直接输入。{ $cause }
summary = 概要
reach = 在 { $total } 个节点中的 { $matching } 个上放置 Pod
reach-help = 依据节点名称、选择算符、亲和性和污点计算。{ $pending ->
    [0] {""}
   *[other] 其中 { $pending } 个节点上的 Pod 将一直等待调度。
}
requests = 每个 Pod 请求 CPU { $cpu }、内存 { $memory }。
requests-none = Pod 模板未请求 CPU 和内存。
requests-cpu = 每个 Pod 请求 CPU { $cpu }，未请求内存。
requests-memory = 每个 Pod 请求内存 { $memory }，未请求 CPU。
companions = 清单中的其他对象
kept = 表单之外的字段
kept-help = 这些字段会保持原样，可在 YAML 视图中修改。
namespace-absent = 命名空间 { $name } 不存在。
create-namespace = 随此清单一起创建
namespace-added = 该命名空间将随此清单一起创建。
use-usual-resources = 使用 250m CPU 和 512Mi 内存
name-in-use = 命名空间 { $namespace } 中已有同名的 { $kind }。请换一个名称，否则计划将更新现有对象。
untolerated = 容忍此集群中的污点：
tolerate = 容忍 { $taint }
new-pull-secret = 新建镜像拉取 Secret
new-pull-secret-help = 该 Secret 会加入清单，并在应用计划时创建。浏览器不会保存它。
secret-name = Secret 名称
secret-exists = 已存在同名 Secret，应用后其凭据将被替换。
registry = 镜像仓库
username = 用户名
password = 密码或令牌
add-to-manifest = 加入清单
draft-restored = 已恢复未保存的草稿。
draft-without-secrets = 浏览器不会保存 Secret，请重新添加：已略去 { $count } 个。{ $names }
discard-draft = 放弃草稿
discard-question = 放弃所做的修改？
repeated-rows-question = YAML 无法保存键重复的行。要丢弃这些行吗？
problems = 问题
first-problem = 第 { $line } 行：{ $message }（共 { $count } 处）
no-problems = 没有语法或字段错误。其余内容会在审阅计划时检查。
not-checked = 未检查。{ $cause }

## Templates

built-in-templates = 内置模板
my-templates = 我的模板
templates-home = 模板以 ConfigMap 的形式保存在命名空间 { $namespace } 中。
no-templates = 还没有模板
no-templates-help = 创建或编辑 DaemonSet 时选择“另存为模板”即可。
save-as-template = 另存为模板
save-template = 保存模板
rename = 重命名
rename-title = 重命名“{ $title }”
rename-template = 重命名模板
delete-template = 删除“{ $title }”
delete-template-help = 由此模板创建的 DaemonSet 不受影响。
template-saved = 模板已保存
template-title = 标题
template-without-secrets = 模板不会包含此清单中的 Secret。
template-without-repeated-rows = 键重复的行不会存入模板。
template-has-mistake = 此清单无法解析，模板需要修正后才能使用。第 { $line } 行：{ $message }
save-template-anyway = 仍然保存模板
template-minimal = 最小示例
template-minimal-help = 在每个没有污点的节点上运行一个小容器。
template-web-server = 使用主机端口的 Web 服务器
template-web-server-help = 每个节点都在 9090 端口上提供服务。
template-log-collector = 日志收集器
template-log-collector-help = 读取每个节点上的容器日志，无论节点是否有污点。
template-node-metrics = 节点指标代理
template-node-metrics-help = 通过主机网络为 Prometheus 导出每个节点的指标。
template-gpu-nodes = 仅限 GPU 节点
template-gpu-nodes-help = 选择 GPU 节点并容忍其污点。

## Labels and annotations

relabel-title = { $count ->
    [1] { $name }{" "}
   *[other] { $count } 个 { $kind }{" "}
}的标签和注解
relabel-level = 修改对象
relabel-own = { $kind } 自身
relabel-pods = 其 Pod
relabel-own-help = 这些标签和注解描述 { $kind } 本身，修改它们不会影响任何 Pod。
relabel-pods-help = 这些标签和注解位于 Pod 模板中，修改它们会触发发布并替换所有 Pod。
relabel-node-help = 节点标签决定哪些 DaemonSet 在其上运行。计划会列出将启动和移除的 Pod。
relabel-many-help = 添加、修改或移除的行会作用于所有选中对象，其余行在各对象上保持原样。
will-fail = 将失败

## Logs, charts and the terminal
log-waiting = 等待中
log-no-pods = 没有符合条件的 Pod
log-all-pods = { $pods ->
    [1] 1 个 Pod
   *[other] 全部 { $pods } 个 Pod
}
log-some-pods = { $pods } 个 Pod 中的 { $followed } 个，故障的优先
log-silent = 无法读取的容器
log-more-silent = 另有 { $count } 个。
log-lines = 日志行
log-blank = 暂无日志。
log-earlier = 显示更早的行
log-resume = 继续（新增 { $count } 行）
log-text = 查找文本
log-regex = 正则
log-any-node = 任意节点
log-since = 时间范围
log-any-time = 不限
log-tail = 末尾行数
log-timestamps = 时间戳
log-wrap = 自动换行
event-others = 及另外 { $count } 个
usage-range = 时间范围
usage-from-prometheus = 来自 Prometheus：{ $name }
usage-from-api = 来自 metrics.k8s.io
usage-none = 没有指标来源
usage-no-history = 历史数据需要 Prometheus。
usage-connect = 请用 --prometheus-url 启动 Rollcall，或在集群中运行一个抓取 cAdvisor 的 Prometheus，并给它的 Service 加上标签 app.kubernetes.io/name=prometheus。使用 --auth local 以外的登录方式时，还需用 --prometheus-namespace 指定它所在的命名空间。
usage-connect-api = 如果只需要当前用量，安装 metrics-server 即可。
usage-now = 当前
usage-median = 当前中位数
usage-unknown = 无数据
usage-reporting = 有数据的 Pod
usage-outlying = 用量偏高的节点
usage-outliers = { $count } 个 Pod 的用量超过其修订版本中位数的两倍
usage-by-revision = 按修订版本
usage-change = 变化
chart-time = 时间
chart-revision = 版本 { $number }
chart-description = 用量（{ $resource }）随时间的变化，介于 { $least } 与 { $most } 之间
advice = 建议资源请求
advice-help = 基于 { $span } 的数据。“用量”是 95% 的 Pod 不超过的用量（内存取峰值，CPU 取 95% 的时间）。建议值再加 15%。
advice-short = 数据不足一天，可能遗漏高峰。如果 Prometheus 有更多数据，请选择更长的范围。
advice-set = 采用
advice-take = 设置 { $container } 的资源请求（{ $resource }）
advice-resource = 资源
advice-used = 用量
advice-current = 当前请求
advice-suggested = 建议值
advice-at-limit = 已触及限制值
terminal-open = 打开 Shell
terminal-close = 关闭 Shell
terminal-closed = 尚未打开 Shell
terminal-help = 终端以你自己的权限在容器中运行 bash 或 sh，与 kubectl exec 相同。
terminal-keys = 按 Shift+Tab 离开终端
terminal-leave = 要离开此页并关闭 Shell 吗？
terminal-ended = Shell 已结束，退出码为 { $code }。
curve-median = 中位数
curve-low = p10
curve-high = p90
curve-highest = 最高
curve-total = 用量
curve-pods = Pod 用量
level-request = 请求
level-limit = 限制
level-requested = 已请求
level-allocatable = 可分配

## The form's fields

field-basics = 基本信息
field-daemonset = DaemonSet
field-deployment = Deployment
field-statefulset = StatefulSet
field-name = 名称
field-name-help = 如果某个选择算符标签的值就是此名称，修改名称时该标签也会一起修改。
field-name-locked = 已锁定：名称用于标识对象。如需其他名称，请克隆。
field-namespace = 命名空间
field-namespace-locked = 已锁定：对象无法移动到其他命名空间，请改为克隆。
field-labels = 标签
field-labels-add = 添加标签
field-annotations = 注解
field-annotations-add = 添加注解
field-pods = Pod 标签与选择算符
field-replicas = 副本数
field-replicas-empty = 1
field-service-name = Service 名称
field-service-name-help = 为 Pod 提供 DNS 名称的无头 Service。
field-service-name-locked = 已锁定：Kubernetes 不允许修改。
field-pod-labels = Pod 标签
field-pod-labels-add = 添加 Pod 标签
field-pod-labels-help = Pod 标签必须包含选择算符中的标签。之后修改会触发发布。
field-pod-annotations = Pod 注解
field-pod-annotations-add = 添加 Pod 注解
field-selector = 选择算符
field-selector-add = 添加选择算符标签
field-selector-help = 工作负载通过这些标签找到自己的 Pod。选择算符创建后无法修改。
field-selector-locked = 已锁定：Kubernetes 禁止修改选择算符，否则正在运行的 Pod 将失去属主。
field-containers = 容器
field-containers-add = 添加容器
field-container = 容器
field-init-containers = Init 容器
field-init-containers-add = 添加 Init 容器
field-init-containers-help = Init 容器在其他容器启动之前按此顺序逐个运行至结束。
field-init-container = Init 容器
field-container-name = 容器名称
field-image = 镜像
field-image-empty = 仓库:标签
field-pull-policy = 拉取策略
field-sidecar = 边车容器
field-sidecar-help = 边车容器会与其他容器一起持续运行。Init 容器只有作为边车时才能设置探针和回调。
field-resources = CPU 和内存
field-cpu-request = CPU 请求
field-cpu-request-empty = 无
field-cpu-limit = CPU 限制
field-cpu-limit-empty = 无
field-memory-request = 内存请求
field-memory-request-empty = 无
field-memory-limit = 内存限制
field-memory-limit-empty = 无
field-other-limits = 其他资源
field-other-limits-add = 添加 GPU、NPU 或其他资源
field-other-requests = 其他资源请求
field-other-requests-add = 添加请求
field-other-requests-help = 对于 GPU 或 NPU，必须与上面的数量相同。
field-command = 命令
field-command-add = 添加一项
field-word = 命令项
field-arguments = 参数
field-arguments-add = 添加参数
field-argument = 参数
field-ports = 端口
field-ports-add = 添加端口
field-port = 端口
field-port-name = 端口名称
field-container-port = 容器端口
field-protocol = 协议
field-protocol-empty = 默认（TCP）
field-host-port = 主机端口
field-host-port-empty = 无
field-variables = 环境变量
field-variables-add = 添加环境变量
field-variable = 环境变量
field-item-name = 名称
field-source = 来源
field-from-literal = 文本
field-from-field = Pod 字段
field-from-config-map-key = ConfigMap 的键
field-from-secret-key = Secret 的键
field-value = 值
field-pod-field = 字段
field-config-map = ConfigMap
field-secret = Secret
field-key = 键
field-imports = 导入环境变量
field-imports-add = 导入整个 ConfigMap 或 Secret
field-import = 导入项
field-prefix = 前缀
field-prefix-empty = 无
field-mounts = 挂载
field-mounts-add = 添加挂载
field-mounts-help = 卷在下方的“所有容器共用”中定义。
field-mount = 挂载
field-mount-path = 挂载路径
field-sub-path = 子路径
field-sub-path-empty = 整个卷
field-read-only = 只读
field-privileged = 特权模式
field-privileged-help = 使容器拥有节点上的 root 权限。
field-liveness = 存活探针
field-readiness = 就绪探针
field-startup = 启动探针
field-post-start = 启动后回调
field-pre-stop = 停止前回调
field-http = HTTP 请求
field-tcp = TCP 连接
field-grpc = gRPC 健康检查
field-exec = 命令
field-sleep = 休眠
field-run = 要运行的命令
field-run-add = 添加一项
field-http-path = 路径
field-target-port = 端口
field-scheme = 协议
field-seconds = 秒数
field-initial-delay = 初始延迟（秒）
field-initial-delay-empty = 0
field-period = 周期（秒）
field-period-empty = 10
field-timeout = 超时（秒）
field-timeout-empty = 1
field-successes = 成功阈值
field-successes-empty = 1
field-failures = 失败阈值
field-failures-empty = 3
field-shared = 所有容器共用
field-volumes = 卷
field-volumes-add = 添加卷
field-volumes-help = 先在此添加卷，再在容器中按名称挂载。
field-volume = 卷
field-host-path = hostPath
field-node-path = 节点上的路径
field-path-type = 路径类型
field-path-type-empty = 不检查
field-empty-dir = emptyDir
field-medium = 介质
field-medium-empty = 磁盘
field-size-limit = 容量限制
field-size-limit-empty = 无
field-pull-secrets = 镜像拉取 Secret
field-pull-secrets-add = 添加已有的镜像拉取 Secret
field-pull-secret = 镜像拉取 Secret
field-scheduling = 调度与更新
field-nodes = 节点选择
field-node-name = 节点名称
field-node-name-empty = 任意节点
field-node-selector = 节点选择算符
field-node-selector-add = 添加节点标签
field-node-required = 必需的节点亲和性
field-node-required-add = 添加规则
field-node-required-help = 节点必须满足至少一条规则中的全部条件。
field-node-preferred = 首选的节点亲和性
field-node-preferred-add = 添加规则
field-node-preferred-help = 首选规则不会改变哪些节点运行 DaemonSet 的 Pod。
field-rule = 规则
field-weight = 权重
field-conditions = 条件
field-conditions-add = 添加条件
field-condition = 条件
field-label = 标签
field-operator = 操作符
field-values = 取值
field-values-add = 添加值
field-tolerations = 容忍度
field-tolerations-add = 添加容忍度
field-toleration = 容忍度
field-taint-key = 污点键
field-taint-key-empty = 任意（需使用 Exists）
field-toleration-operator = 操作符
field-toleration-operator-empty = 默认（Equal）
field-effect = 效果
field-effect-empty = 任意效果
field-toleration-seconds = 秒数
field-toleration-seconds-empty = 永久
field-neighbours = Pod 亲和性与反亲和性
field-near-required = 必需的 Pod 亲和性
field-near-required-add = 添加规则
field-near-preferred = 首选的 Pod 亲和性
field-near-preferred-add = 添加规则
field-apart-required = 必需的 Pod 反亲和性
field-apart-required-add = 添加规则
field-apart-preferred = 首选的 Pod 反亲和性
field-apart-preferred-add = 添加规则
field-topology-key = 拓扑键
field-namespaces = 命名空间（默认为自身所在）
field-namespaces-add = 添加命名空间
field-rule-namespace = 命名空间
field-match-labels = 其他 Pod 的标签
field-match-labels-add = 添加标签
field-pod-settings = Pod 设置
field-host-network = 主机网络
field-host-pid = 主机 PID
field-service-account = 服务账号
field-service-account-empty = default
field-priority-class = 优先级类
field-priority-class-empty = 无
field-grace-period = 终止宽限期
field-grace-period-empty = 30
field-grace-period-help = 留给 Pod 完成终止的秒数。
field-updates = 更新
field-strategy = 更新策略
field-strategy-empty = 默认（RollingUpdate）
field-strategy-help = 使用 OnDelete 时，只有删除 Pod 才会将其替换。
field-max-unavailable = 最大不可用数
field-max-unavailable-empty = 1
field-max-unavailable-help = 节点数，或 10% 这样的百分比。
field-max-surge = 最大峰值
field-max-surge-empty = 0
field-max-surge-help = 最多有多少个节点可以先启动新 Pod 再停止旧 Pod。此时最大不可用数必须为 0。
field-replica-strategy = 策略
field-replica-strategy-empty = 默认（RollingUpdate）
field-replicas-unavailable = 最大不可用数
field-replicas-unavailable-empty = 25%
field-replicas-surge = 最大峰值
field-replicas-surge-empty = 25%
field-partition = 分区
field-partition-empty = 0
field-partition-help = 只更新序号不小于此值的 Pod。
field-min-ready = 最短就绪时间
field-min-ready-empty = 0
field-min-ready-help = 新 Pod 保持就绪多少秒后才继续发布。
field-history-limit = 历史版本数
field-history-limit-empty = 10
field-history-limit-help = 为回滚保留的旧修订版本数量。

## Warnings

warning-duplicate-key = 重复的键“{ $key }”：此值将取代第 { $line } 行的值。
warning-ignored-after-end = “...”之后、下一个“---”之前的文本会被忽略。
warning-checked-elsewhere = 命名空间 { $namespace } 尚不存在，因此其中的对象是在命名空间 { $instead } 中检查的。
warning-not-checked = 在应用 { $needs } 之前，API 服务器无法检查此对象。
warning-server = API 服务器警告：{ $detail }
warning-millibytes = “{ $text }”的单位是千分之一字节。是否应为 { $meant }？
warning-no-matching-node = 没有节点能运行此工作负载的 Pod。请检查选择算符、亲和性、容忍度和资源请求。
warning-eviction-loop = 驱逐与重建循环：在 { $taint } 下，Pod 会在 { $seconds } 秒后被驱逐，DaemonSet 随即重建它，如此往复。请去掉 tolerationSeconds 或该容忍度。
warning-wrong-effect = Pod 的 NoSchedule 容忍度不适用于 { $taint }。请同时容忍 NoExecute，或将效果留空。
warning-surge-with-host-port = 使用峰值更新时，新 Pod 需要的主机端口 { $port } 仍被旧 Pod 占用，发布将无法推进。请改用最大不可用数。
warning-rollout-stalls = 一直等待调度的新 Pod 会计入最大不可用数或最大峰值，发布可能在覆盖所有节点之前停滞。
warning-no-room-to-surge = 新 Pod 必须在旧 Pod 停止之前启动，但旧 Pod 运行时没有节点能容纳它。除非最大不可用数至少为 1，否则发布不会推进。
warning-guard-released = 此变更会关闭发布防护。滚动更新会把模板应用到所有节点，没有金丝雀，也不会回滚。
warning-guard-ignored = 更新策略不是 OnDelete，因此发布防护未生效。新模板会应用到所有节点，没有金丝雀，也不会回滚。请在清单中设置 OnDelete，或同时开启准入 Webhook 并设置 rollcall.internal/enforce。
warning-stopped-template = 这是修订版本 { $revision } 的模板，发布防护此前已将其停止。
warning-guard-leaks = 没有准入 Webhook 时，发布期间新加入的节点或重建的 Pod 会在所属批次之前就使用新模板。
warning-starts-without-waves = 没有准入 Webhook 时，发布防护无法拦住新建的 Pod：{ $count } 个节点会立即使用此模板，没有金丝雀。
warning-starts-in-waves = { $count } 个节点的首个 Pod 会按发布防护的批次启动。在此之前，调度门控会阻止 Pod 启动，除非其节点未就绪。
warning-helm-keeps-rollback = Helm 以客户端方式应用此 DaemonSet（Helm 3 即如此）。如果发布防护回滚了模板，恢复的内容在下次升级后仍会保留，即使 chart 中已没有：改过名的容器会运行两份。再次升级前请先运行“helm rollback”。
warning-helm-keeps-fields = Helm 以客户端方式应用此对象（Helm 3 即如此）。以下字段现在会恢复，且下次升级不会移除它们：{ $fields }。请改用“helm rollback”。
warning-dead-nodes = { $count ->
    [1] 节点 { $node }{" "}
   *[other] { $node } 等 { $count } 个节点
}未就绪，其上的 Pod 无法停止，会占满最大不可用数，导致发布停滞。
warning-scales-down = 副本数减少，将移除 { $count } 个 Pod，具体由控制器选择。
warning-no-controller = { $count } 个 Pod 没有控制器，将不会被重建：{ $pods }。
warning-contested = 多个 Pod 争用{ $count ->
    [1] 节点 { $node }
   *[other] {" "}{ $node } 等 { $count } 个节点
}。哪些能启动由调度器决定，此计划只展示其中一种结果。
warning-partial-forecast = 结果可能不完整：你需要对整个集群的 { $kind } 拥有“list”和“watch”权限。
warning-no-forecast = 无法显示对 Pod 的影响：你需要对 { $kind } 拥有“list”和“watch”权限。
warning-stale-cache = 无法显示对 Pod 的影响：Rollcall 没有最新的 Pod 和节点列表。请稍后重新生成计划。
warning-budgets-unseen = 你无权列出 PodDisruptionBudget，显示为驱逐的 Pod 可能会被阻止。
warning-managed = { $tool ->
    [helm] 此对象属于 Helm Release { $name }，下次升级可能会撤销在此所做的修改。
    [argo] 此对象属于 Argo CD 应用 { $name }，下次同步可能会撤销在此所做的修改。
    [flux] 此对象由 Flux 通过 { $name } 管理，下次调谐可能会撤销在此所做的修改。
    [operator] 此对象属于 { $name }，其 Operator 可能会立即撤销在此所做的修改。
   *[other] 此对象标记为由 { $name } 管理，它可能会撤销在此所做的修改。
}
warning-replacements-refused = 发布会先删除旧 Pod 再创建新 Pod，而集群将拒绝新 Pod。{ $count } 个 Pod 会下线，在问题解决之前不会恢复，发布也会就此停止。
warning-pods-refused = 集群将拒绝新 Pod：{ $detail }。{ $cause ->
    [quota] 请提高配额 { $name }，或降低 Pod 的请求量。哪些 Pod 被拒绝由控制器决定。
    [quota-needs-amounts] 请为每个容器设置配额 { $name } 所统计的请求量和限制量。
    [limit-range] 请把请求量和限制量调整到命名空间的 LimitRange 范围内。
    [pod-security] 请修改其中指出的字段，或使用 Pod 安全级别允许这些字段的命名空间。
    [service-account] 请创建 ServiceAccount { $name }，或改用另一个。
    [priority-class] 请创建 PriorityClass { $name }，或清除 priorityClassName。
    [runtime-class] 请检查 RuntimeClass { $name }，或清除 runtimeClassName。
    [policy] 请修改模板以满足策略 { $name }，或向其负责人申请例外。
    [webhook] 请按 Webhook { $name } 的要求修改模板，或检查该 Webhook 是否宕机。
   *[other] 请按该消息修改模板。
}
warning-rollout-blocked = 只要控制器无法创建 Pod，发布就无法继续。尚未被替换的旧 Pod 会继续运行。
warning-replacements-pending = 发布会先删除旧 Pod，而没有节点能运行新 Pod。{ $count } 个 Pod 会下线，在问题解决之前不会恢复。
warning-replicas-refused = 它有 { $count } 个副本不会被创建。
warning-weakens-pod-security = 这会把该命名空间内现在和将来所有 Pod 的 Pod 安全级别降为“{ $level }”。如果该代理并不需要被拒绝的那些设置，请改为修改其模板，或为它单独建一个命名空间。
warning-loses-runtime = 这些 Pod 将使用各节点的默认运行时，不再具有 RuntimeClass 提供的隔离或设备。
warning-helm-installs = 不存在 Helm Release { $release }，因此这是一次安装的计划。如果你想要的是升级，请检查命名空间。
warning-moves-only-replica = 这会迁移工作负载唯一就绪的 Pod，因此在替代 Pod 就绪之前，该工作负载不可用。
consent-only-replica = 迁移工作负载唯一的 Pod，即使该工作负载在替换完成前不可用
warning-cannot-start = 新 Pod 无法启动：{ $cause ->
    [no-key] { $name } 没有键 { $detail }。请添加该键，或把该引用标为可选。
    [bad-image-name] “{ $name }”不是有效的镜像名称。
    [no-image] 镜像仓库中没有 { $name }。只有此前拉取过它的节点才能运行。
    [no-build] { $name } 没有适用于 { $detail } 的构建。请让 Pod 避开这些节点，或改用其他镜像。
   *[other] { $name } 不存在。请创建它，或把该引用标为可选。
}
warning-preempts = 调度器将抢占 { $count } 个优先级更低的 Pod：{ $pods }。更安全的做法是不给该 DaemonSet 更高的优先级。这样它的 Pod 会在已满的节点上等待，再用其页面上的“腾出空间”在干扰预算允许的范围内迁走其他 Pod。
warning-breaks-budget = 这会违反 PodDisruptionBudget { $budget }：抢占会带走它的 { $count } 个 Pod，而它只允许 { $allowed } 个。
warning-replaces-at-once = 有 { $count } 个 Pod 的就绪时间还不到 minReadySeconds。无论最大不可用数是多少，控制器都会同时替换它们。请等到它们被视为可用。
warning-guard-waits = 发布防护不会替换任何 Pod：{ $cause ->
    [held] 此模板曾经失败，已被搁置。请使用“重试发布”再试一次。
    [paused] 发布已暂停，点击“继续”后才会开始。
   *[other] 此 DaemonSet 没有任何节点符合其金丝雀设置。
}
warning-failed-image = 镜像 { $image } 曾用于修订版本 { $revision }，该版本已被发布防护停止。
warning-opens-control-plane = 去掉此污点后，任何 Pod 都可以调度到这个控制平面节点上，与 API 服务器和 etcd 同处一机。使用容忍度则只会放入需要的 Pod。
warning-few-bytes = “{ $text }”表示 { $text } 字节。是否想写 { $text }Mi？
warning-no-canary-node = 金丝雀设置与此 DaemonSet 的任何节点都不匹配，因此下一次发布将无法开始。请检查节点名称和选择算符。
warning-rollout-paused = 发布已暂停，在你继续发布之前，正在运行的 Pod 都不会换用此模板。
warning-rolled-back-from = 上一次回滚正是为了撤下此模板（修订版本 { $revision }）。此变更会将其恢复。
warning-agents-not-ready = 此节点上有 { $count } 个 DaemonSet 的 Pod 未就绪：{ $agents }。在修复之前，调度到这里的 Pod 可能无法正常工作。
warning-taint-comes-back = Kubernetes 根据节点状态设置 { $taint }，并会立即把它加回来。请修复节点的状况，或容忍该污点。
warning-use-uncordon = Kubernetes 根据节点状态设置 node.kubernetes.io/unschedulable，并会立即把它加回来。请改用“解除隔离”。
warning-no-room-to-make = 有 { $count } 个节点（如 { $node }）无法腾出空间：{ $cause ->
    [budget] PodDisruptionBudget { $budget } 目前不允许驱逐。
    [replacement] 集群会拒绝其上某个 Pod 的替代者，或无法启动它。
    [no-place] 需要迁走的 Pod 没有其他可调度的节点可去，或多于五个。
   *[other] 其上没有可迁移的 Pod。只有 Deployment 和 StatefulSet 中已就绪、且没有本地数据和卷申领的 Pod 才能迁移。
}
warning-more-nodes-wait = 一个计划最多处理 50 个节点。之后请为其余 { $count } 个节点再次腾出空间。

## Plans

forecast-cannot-tell = 无法判断：你无权列出这些节点上的所有 Pod。
consent-preempt = 允许调度器抢占这些 Pod，不考虑它们的干扰预算
reach-blocked = 选中 { $total } 个节点中的 { $matching } 个
name-taken = { $object } 已经存在。此操作会更新它，并可能移除它现有的内容。若要新建，请返回并换一个名称。
make-room-help = Rollcall 会逐个节点执行：隔离节点，在干扰预算允许的范围内驱逐这些 Pod，等到 DaemonSet 的 Pod 完成调度且替代 Pod 就绪，再把隔离状态恢复原样。
making-room = 腾出空间
stop-making-room = 停止腾出空间
room-progress = 已完成节点：{ $done } / { $total }
room-state = { $state ->
    [done] 已结束
    [cancelled] 已停止
    [timed-out] 已超时
    [interrupted] 已中断
    [failed] 失败
   *[other] 正在迁移 Pod
}
room-waiting = 正在等待 DaemonSet 的 Pod 完成调度、替代 Pod 就绪。
room-left-out = 其余节点未作改动：轮到它们时，已不需要空间，或没有可迁移的 Pod。
room-timed-out = 某个节点的 Pod 未能在 10 分钟内就位。该节点的隔离状态已恢复原样，后续节点未作改动。
room-interrupted = 正在腾出空间的 Rollcall 副本已停止，或无法连接集群。该节点仍处于隔离状态：请再次腾出空间，或解除隔离。

## What the form sees by itself

flaw-required = 此项为必填。
flaw-needs-item = 请至少添加一项。
flaw-not-text = YAML 中此值没有引号，因此不是文本。请重新输入。
flaw-image = 请写成 nginx:1.28 的形式：不含空格，冒号后须有标签。
flaw-dns-label = 最多 63 个小写字母、数字或“-”，首尾须为字母或数字。
flaw-dns-subdomain = 最多 253 个小写字母、数字、“-”或“.”，首尾须为字母或数字。
flaw-label-key = 最多 63 个字母、数字、“-”、“_”或“.”，首尾须为字母或数字。可带有 example.com/ 这样的前缀。
flaw-label-value = 最多 63 个字母、数字、“-”、“_”或“.”，首尾须为字母或数字。
flaw-port-name = 最多 15 个小写字母、数字或不连续的“-”，且至少包含一个字母。
flaw-range = 请输入 { $least } 到 { $most } 之间的整数。
flaw-count-or-percent = 请输入整数，或不超过 100% 的百分比。
flaw-quantity = CPU 请写成 250m 或 2，内存或存储请写成 512Mi 或 2Gi。
flaw-duplicate = 此 Pod 的其他位置已使用该值。
flaw-repeated-key = 该键已设置。请修改，或移除此行。
flaw-not-applicable = 此字段不适用于这里所选的选项。请将其清空。
flaw-only-for-sidecar = Init 容器只有作为边车持续运行时才能有探针。请移除探针，或将该容器设为边车。
flaw-operator-takes-no-value = 此运算符只检查键是否存在，因此不接受值。请清空值，或选择其他运算符。
flaw-only-for-no-execute = 只有效果为 NoExecute 的容忍度才能设置秒数。请将其清空，或选择 NoExecute。
flaw-only-for-rolling-update = 只有 RollingUpdate 策略使用此设置。请将其清空，或选择 RollingUpdate。
flaw-bad-row = 其中有一行无效。

## The fleet page, and `rollcall report`

pool = 节点池
pools = 节点池
pools-title = DaemonSet 在各节点池中的资源占比（从高到低）
pools-agents = 各节点池中的 DaemonSet
pools-label = 节点池标签
pools-automatic = 自动识别
pool-others = （其他节点池）
pool-none = （不属于任何节点池）
pools-by = 节点按 { $labels } 分组。占比以节点池中各节点的可分配量为基数。
pools-range = 两个表格显示的是第 { $first } 至 { $last } 个节点池，共 { $total } 个。
pools-unlabelled = 没有节点带有标签 { $label }，因此所有节点算作一组。请另选一个节点池标签。
pools-source = 用量来自 { $name }。
pools-unmeasured = 有 { $count } 个 Pod 没有读数，其用量未计入。
pools-no-source = 未找到 Prometheus 或 metrics-server，因此不显示用量。
pools-use-failed = 无法读取用量。{ $cause }
pools-export = 导出 CSV
pools-requested = 请求量
pools-used = 当前用量
pools-other-agents = 其他 DaemonSet
pools-scale = { $resource }（满格为节点池的 { $percent }%）
pools-gaps = { $count } 个节点上没有就绪的 Pod
pools-no-requests = 未设置资源请求
pools-agent-requests = 请求 CPU { $cpu }，内存 { $memory }
pools-agent-uses = 使用 CPU { $cpu }，内存 { $memory }
version-unready = （{ $count } 个未就绪）
misfit = { $agent } 有 { $count } 个节点放不下。它的 { $resource } 请求为 { $request }，而其中最大的节点（{ $size }）在其他 DaemonSet 之外只剩 { $left }。
misfit-fits = 它的其余节点都放得下，包括其中最小的（{ $size }）。
misfit-everywhere = 它的所有节点都放不下。
misfit-open = 打开 { $name }
share-change = 在节点池“{ $pool }”中，DaemonSet 请求了 { $cpu } 的 CPU 和 { $memory } 的内存。

## Comparing clusters

compare-choose = 请选择至少两个集群
compare-choose-help = 上方列出了控制台 kubeconfig 中的所有上下文。最多可勾选 { $limit } 个来比较它们的 DaemonSet。
compare-summary = 存在差异的 DaemonSet：{ $count } 个，共 { $total } 个。
compare-summary-partial = 已知存在差异的 DaemonSet：{ $count } 个，共 { $total } 个。有的集群无法完整读取，因此实际差异可能更多。
compare-help = DaemonSet 按命名空间和名称对应。重启和配置重载不算作模板差异。
compare-disconnected = 与控制台的连接已断开，恢复之前不显示比较结果。如果你已被登出，请重新加载页面。
compare-partial = 只显示部分 DaemonSet：仅限你有权列出的，且最多 200 个。
compare-absent = 未安装
compare-unguarded = 未开启发布防护
compare-coverage = 已覆盖节点：{ $covered }/{ $wanted }
compare-templates = 查看模板差异
compare-templates-of = { $name } 的 Pod 模板
compare-only-in = 仅在 { $cluster } 中
compare-same-templates = 两个 Pod 模板相同。
difference-presence = 有的集群未安装
difference-versions = 运行的镜像不同
difference-template = Pod 模板不同
difference-guard = 发布防护不同
difference-health = 健康状况或覆盖情况不同

## Debug containers, and shells on nodes

terminal-waiting = 正在等待 Shell 启动…
debug-pod = 添加调试容器
debug-pod-apply = 添加容器并打开 Shell
debug-pod-help = 与 kubectl debug 一样，这会添加一个能看到 { $container } 中进程的临时容器，并在其中打开 Shell。Pod 不会重启。该容器在一小时后停止，在 Pod 被删除之前会一直留在容器列表中。
debug-node = 在节点上打开 Shell
debug-node-apply = 创建 Pod 并打开 Shell
debug-node-intro = 与 kubectl debug node 一样，节点上的 Shell 运行在一个临时 Pod 中。创建之前你可以先审阅该 Pod。请选择策略允许 Pod 使用主机资源的命名空间。
debug-node-help = 这会在命名空间 { $namespace } 中创建一个 Pod，它共享节点的网络和进程，节点的文件位于 /host 下。Shell 关闭时该 Pod 会被删除，且最迟在一小时后停止。
debug-namespace = Pod 所在的命名空间
debug-image = 镜像
debug-image-help = 镜像中必须有 sh 和 sleep。
debug-profile = 配置（同 kubectl debug --profile）
debug-profile-help = { $profile ->
    [general] 常用选项。不是特权容器；在 Pod 安全标准强制为 baseline 或 restricted 的命名空间中会被拒绝。
    [baseline] 不附加任何权限，符合 baseline 级别的 Pod 安全标准。
    [restricted] 符合 restricted 级别的 Pod 安全标准。镜像或 Pod 必须指定非 root 用户。
   *[sysadmin] 特权容器，可以在节点上执行任何操作。
}

## The timeline

timeline-when = 多久以前
timeline-what = 发生了什么
timeline-who = 操作者
timeline-show-warnings = 显示警告事件
timeline-empty = 没有已知的变更
timeline-empty-help = 在此时间范围和筛选条件下没有记录。
timeline-reach = 本控制台已记录 { $span }。连接中断期间的变更按连接恢复的时间记录。更早的时间只显示集群自己保留的信息：修订版本、发布防护的结论、节点加入，以及每个状况和配置的最近一次变化。
timeline-warnings-reach = 警告事件可回溯 { $span }。
timeline-warning = 警告
timeline-problem = 问题
timeline-images = 镜像：{ $images }。
timeline-cause = 原因：{ $cause }
timeline-failed-on = 它在 { $node } 上出现故障。
timeline-repeats = （{ $count } 次）
timeline-person = { $name }（通过 Rollcall）
timeline-guard = Rollcall 发布防护
timeline-by = （操作者：{ $name }）
timeline-unknown = 未知
timeline-unknown-help = Kubernetes 只保留每个字段最近一次的写入者，不记录是谁删除了字段或对象。
timeline-diff = 修订版本 { $from } 与 { $to } 的差异
timeline-diff-title = { $name }：从修订版本 { $from } 到修订版本 { $to }
timeline-before-trouble = 此前不久发生的变更
happened-created = 已创建。
happened-deleted = 已删除。
happened-template = { $how ->
    [rollback] 已回滚到更早的 Pod 模板。
    [restart] 已滚动重启。
    [reload] 因配置变化而重启。
   *[new] Pod 模板已更改。
}
happened-revision = 生成了新的修订版本。
happened-guard-started = 修订版本 { $number } 的受防护发布已开始。
happened-guard-waits = 修订版本 { $number } 的受防护发布开始等待人工处理。
happened-guard-passed = 修订版本 { $number } 通过了发布防护。
happened-guard-failed = 发布防护停止了修订版本 { $number }。
happened-keys = 以下键已更改：{ $keys }
happened-config-written = 已被写入，但不知道更改了哪些键。
happened-joined = 已加入集群。
happened-labelled = 已设置标签：{ $labels }
happened-unlabelled = 已移除标签：{ $labels }
happened-tainted = 已添加污点：{ $taints }
happened-untainted = 已移除污点：{ $taints }
happened-cordoned = 已隔离。
happened-uncordoned = 已解除隔离。
happened-drained = 已腾空。
happened-rebooted = 已重启。
happened-upgraded = 版本已变化：{ $versions }
happened-condition = 状况 { $name } 变为 { $status }。
happened-warning = { $reason }：{ $message }
