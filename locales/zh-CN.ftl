## The frame

cluster = 集群
navigation = 主导航
breadcrumbs = 当前位置
workloads = { $kind }
node-count = { $count } 个节点
simulated = 模拟节点
simulated-help = 控制平面是真实的，但这些节点不运行任何容器。
switch-theme = 切换主题
cluster-lost = 无法连接集群
cluster-lost-help = 当前显示的数据已过时。API 服务器恢复后，本页会自动恢复。
kinds-stale = 数据已过时：{ $kinds }
kinds-stale-help = 本页变灰的部分依赖这些数据。Rollcall 恢复监视后，它们会自动恢复。
console-lost = 无法连接 Rollcall
console-lost-help = 当前显示的数据已过时，本页会持续重试。如果 Rollcall 已重启，请打开它新输出的链接。
signed-out = 尚未登录
signed-out-help = 请打开“rollcall serve”启动时输出的链接。每次启动都会输出新的链接。
no-such-page = 此地址没有对应的页面
go-to-list = 前往 { $kind } 列表
state-not-found = 未找到
state-forbidden = 无权访问
state-failed = 无法显示
left-out = 未包含你没有“list”和“watch”权限的 { $kind }。
left-out-unlisted = 此处可能缺少部分 { $kind }：Rollcall 未能列出它们，仍在重试。

## Shared controls

copied = 已复制
none = 无
cannot-tell = 无法判断
search = 搜索
no-matches = 没有符合筛选条件的结果
clear-filters = 清除筛选
pager = 分页
pager-range = 第 { $first }–{ $last } 项，共 { $total } 项
pager-previous = 上一页
pager-next = 下一页
age-seconds = { $count } 秒
age-minutes = { $count } 分钟
age-hours = { $count } 小时
age-days = { $count } 天
time-left = { $span }后
and-more = 另有 { $count } 个

column-name = 名称
column-namespace = 命名空间
column-status = 状态
column-desired = 期望
column-current = 当前
column-ready = 就绪
column-updated = 已更新
column-available = 可用
column-age = 存续时间
column-images = 镜像
column-node = 节点
column-state = 运行状态
column-pod = Pod
column-revision = 修订版本
column-restarts = 重启次数
column-last-seen = 距上次出现
column-reason = 原因
column-object = 对象
column-message = 消息
column-count = 次数
column-result = 结果
column-effect = 影响
column-workload = 工作负载
column-why = 原因
column-where = 位置
column-verdict = 结论
column-owner = 控制器
column-cpu = CPU
column-memory = 内存
column-pods = Pod
column-token = 令牌 ID
column-expires = 过期时间
column-actions = 操作

## The list

workload-count = { $count } 个 { $kind }
search-workloads = 搜索名称和镜像
older-pods = { $total } 个 Pod 中仍有 { $count } 个运行：
no-workloads = 还没有 { $kind }
no-workloads-help = { $kind ->
    [DaemonSet] DaemonSet 会在每个符合条件的节点上运行一个 Pod。先创建一个吧。
   *[other] 先创建一个吧。
}
all-namespaces = 所有命名空间
your-namespaces = 已找到的 { $count } 个命名空间
label-selector = 标签选择算符
label-selector-example = 标签：team=ml,!canary
limited-namespaces = 你无权列出整个集群的 { $kind }，因此此页只显示你有权限的命名空间。如有遗漏，请输入其名称。
other-namespace = 你的命名空间
open-namespace = 打开命名空间
no-namespace-yet = 尚未找到你的命名空间
no-namespace-yet-help = 请在上方输入名称。此浏览器会记住它。

health-failing = Pod 故障
health-refused = Pod 被拒绝
health-unavailable = 未全部可用
health-awaits-promotion = 等待推进
health-rolling-out = 发布中
health-paused = 发布已暂停
health-outdated = Pod 待更新
health-halted = 发布已停止
health-rolled-back = 已回滚
health-deleting = 正在删除
health-no-nodes = 没有匹配的节点
health-no-replicas = 副本数为零
health-healthy = 健康

## One DaemonSet

edit-yaml = 编辑 YAML
tabs = 页签
tab-overview = 概览
tab-events = 事件
tab-yaml = YAML
misscheduled = 误调度
spec = 规约
containers = 容器
running-now = 当前运行
init-container = { $name }（Init 容器）
update-strategy = 更新策略
strategy-rolling-update = 滚动更新：maxUnavailable 为 { $unavailable }，maxSurge 为 { $surge }
strategy-on-delete = OnDelete：Pod 被删除后才会更新
strategy-ordered = { $partition ->
    [0] 滚动更新：每次一个 Pod
   *[other] 滚动更新：每次一个 Pod，倒序更新至序号 { $partition }
}
strategy-recreate = Recreate：先停止所有 Pod
strategy-paused = 已暂停
strategy-guarded = 发布防护，分批更新：{ $waves }
node-selector = 节点选择算符
node-affinity = 必需的节点亲和性
tolerations = 容忍度
tolerated-for = { $taint }，持续 { $seconds } 秒
pod-selector = Pod 选择算符
labels = 标签

nodes = 节点
group-by = 分组依据
group-empty = （空值）
group-others = （其他值）
group-unlabelled = （无此标签）
grid-hint = 指向方格可查看节点，点击可在表格中找到它。
legend = 各运行状态的节点数
node-failing = 故障
node-starting = 尚未就绪
node-terminating = 终止中
node-old = 旧版本，已就绪
node-warming = 等待 minReadySeconds
node-ready = 已更新且可用
node-no-pod = 无 Pod

pods-by-node = 各节点的 Pod
all-states = 所有运行状态
search-pods = 搜索节点和 Pod
flag-not-ready = 节点未就绪
flag-cordoned = 已隔离

## Placement

explanation = 逐节点说明
nodes-because = { $count } 个节点：{ $why }
evidence = 最近的事件 { $reason }：
port-holder = 在 { $node } 上，占用端口 { $port } 的 Pod 是
last-refusal = 修复要等控制器再次尝试后才会体现，可能需要几分钟。此拒绝原因来自它的上一次尝试
standing-pending = 等待调度
standing-missing = 缺少 Pod
standing-unready = 未就绪
standing-tainted = 未容忍污点
standing-staying = 删除后不再重建
standing-leaving = 正在移除
standing-not-selected = 未选中
standing-running = 运行中
unexplained = { $standing ->
    [pending] 节点符合条件且有空间，但调度器尚未放置该 Pod
    [missing] 控制器尚未创建 Pod；如果一直如此，可能是配额、Pod 安全标准或 Webhook 拒绝了它
    [unready] Pod 已存在，但未就绪
   *[other] Pod 已就绪
}
reason-separator = ；
reason-other-node = nodeName 指定的是 { $node }
reason-selector = 选择算符需要标签 { $key }={ $value }
reason-affinity = 节点亲和性需要 { $rule }
reason-void-affinity = 节点亲和性没有有效条件，不匹配任何节点
reason-taint = 未容忍污点 { $taint }
reason-cordoned = 节点已被隔离
reason-no-room = { $resource } 不足，无法满足 Pod 的请求量 { $wanted }
reason-too-many-pods = 节点的 Pod 数已达上限
reason-waits-for-wave = 发布防护让此 Pod 等到该节点所属的批次再启动
reason-port-taken = 主机端口 { $port } 已被占用
reason-no-neighbour = Pod 亲和性在同一 { $topology } 中找不到匹配的 Pod
reason-shuns-neighbour = Pod 反亲和性在同一 { $topology } 中发现匹配的 Pod
reason-shunned-by-neighbour = 同一 { $topology } 中另一个 Pod 的反亲和性排斥此 Pod
reason-added-selector = 准入控制添加的选择算符需要标签 { $key }={ $value }
reason-runtime-class = RuntimeClass { $class } 需要标签 { $key }={ $value }
reason-added-affinity = 准入控制添加的节点亲和性需要 { $rule }
reason-spread = 按 { $topology } 的拓扑分布约束不允许在此放置 Pod
reason-volume-elsewhere = 此节点无法访问卷申领 { $claim } 的卷
reason-refused = 集群拒绝创建该 Pod：{ $detail }
reason-cannot-start = Pod 无法启动：{ $cause ->
    [no-key] { $name } 没有键 { $detail }
    [bad-image-name] “{ $name }”不是有效的镜像名称
    [no-image] 镜像仓库中没有 { $name }
    [no-build] { $name } 没有适用于 { $detail } 的构建
   *[other] { $name } 不存在
}
reason-preempts = 此 Pod 会抢占优先级更低的 Pod
reason-preempted = 调度器为 { $by } 抢占此 Pod
reason-or-another = 调度器也可能改为抢占另一个 Pod
reason-added-request = LimitRange、RuntimeClass 或 Webhook 把请求量提高到了模板之上
reason-fits = 节点匹配且资源充足
reason-fits-now = 此前等待调度，现在可以运行
reason-fits-later = { $seconds } 秒后，待被驱逐的 Pod 让出位置即可运行
reason-new-template = Pod 模板有变化
reason-toleration-ends = 对 { $taint } 的容忍在 { $seconds } 秒后到期
reason-deleted = 此变更会删除它
reason-scaled-down = 副本数减少
reason-node-deleted = 所在节点被删除
reason-node-not-ready = Pod 未就绪，节点也未就绪
fix-tolerate = 容忍 { $taint }
fix-drop-node-name = 清除 nodeName
fix-drop-selector = 从选择算符中去掉 { $key }
fix-drop-affinity = 去掉必需的节点亲和性
fix-shrink = 将 { $resource } 请求降至 { $room }
fix-drop-host-port = 去掉主机端口 { $port }
fix-drop-pod-affinity = 去掉必需的 Pod 亲和性
fix-drop-anti-affinity = 去掉必需的反亲和性
fix-preempt = 抢占其他 Pod
fix-label = 添加标签 { $key }={ $value }
fix-untaint = 移除污点 { $taint }
fix-make-room = 腾出空间
fix-request = 将 { $resource } 请求设为 { $amount }
fix-drop-class = 清除 { $field }
fix-raise-quota = 将配额 { $name } 提高到 { $hard }
fix-create-service-account = 创建 ServiceAccount { $name }
fix-lower-pod-security = 将命名空间的 Pod 安全级别降为 { $level }
fix-stop-surge = 先停止旧 Pod
fix-accept-gap = 接受此缺口
fix-count-gap = 计为缺口
gap-accepted = 已接受的缺口
gap-reason = 接受原因：{ $reason }
gap-of-control-plane = 大多数代理不需要在控制平面上运行，因此这不计为缺口。
gap-of-add-on = 这是集群提供商的插件，这类插件常在等待特定类型的节点，因此这不计为缺口。
gap-no-nodes = 未在任何节点上运行
gap-no-nodes-help = 此 DaemonSet 在任何节点上都没有 Pod。
fixes-to-run-here = 选项
fix-too-many = 此修复一次要修改的节点过多。请改在“节点”页面中选择。
coverage = 覆盖情况
timeline = 时间线
fleet = 节点池概览
attention = 需要关注
attention-stuck = 停滞的发布
attention-gaps = 覆盖缺口
attention-sick = 异常节点
attention-none = 无
attention-hidden = 需要 { $kind } 的“list”和“watch”权限才能看到完整列表。
attention-stale = 此列表可能已过期。
attention-all = 查看全部
stuck-halted = 已被发布防护停止
gap-by-taints = { $count } 个有污点的节点
gap-on-nodes = { $count } 个节点
palette-open = 查找…
too-many-attempts = 你的地址登录失败次数过多。请一分钟后重试。
pod-on-node = { $pod }（位于 { $node }）
eligible-nodes = 可调度的节点
eligible = 可在 { $total } 个节点中的 { $fitting } 个上运行

## Rollouts

tab-rollout = 发布
tab-history = 历史
set-image = 设置镜像
image-of = { $name } 的镜像
restart = 重启
restart-help = 按更新策略替换所有 Pod，并生成一个新的修订版本。
undo = 回滚
undo-to = 回滚到修订版本 { $number }
undo-help = 工作负载将恢复此修订版本的 Pod 模板，并使用下一个修订版本号。ConfigMap 和 Secret 保持不变。
undo-unavailable = 未找到可以安全回滚到的更早修订版本。“历史”标签页列出了所有修订版本。
action-title = { $action }：{ $name }
status-unobserved = 等待控制器处理此变更
status-late = 发布已超过进度期限
status-updating = 已更新 { $updated } 个 Pod，共 { $desired } 个
status-terminating = 还有 { $count } 个旧 Pod 待终止
status-unavailable = 已更新的 { $desired } 个 Pod 中有 { $available } 个可用
status-unready = 还有 { $count } 个 Pod 未就绪
status-done = 发布完成
all-revisions = 所有修订版本
update-pods = { $count ->
    [one] 更新 1 个 Pod
   *[other] 更新 { $count } 个 Pod
}
update-pods-help = 这些 Pod 会被立即删除，DaemonSet 将按当前模板重建它们。
revision-current = 当前
revision-rejected = 发布失败
revision-aborted = 已中止
stall-crash-loop = 反复崩溃
stall-image-pull = 镜像拉取失败
stall-missing-config = 缺少配置
stall-cannot-start = 无法启动
stall-terminating = 无法终止
stall-probe = 探针失败
stall-surge-port = 旧 Pod 占用端口
stall-port-taken = 主机端口被占用
stall-no-room = 无法调度
stall-unschedulable = 无法调度
stall-refused = Pod 被拒绝
stall-dead-node = 节点失联
stall-dropped-nodes = 已从多数节点移除
stall-awaits-promotion = 等待推进
stall-in-doubt = 发布防护发现问题，正在等待
stall-guard-off = 发布防护未生效
stall-stopped-template = Pod 已回滚，模板有待修正
stall-paused = 已暂停
stall-on-delete = OnDelete
guard-settings = 防护设置
phase-updating = 更新中
phase-soaking = 观察中
phase-waiting = 等待推进
phase-finishing = 收尾中
phase-done = 已通过
phase-restoring = 回滚中
phase-rolled-back = 已回滚
phase-halted = 已停止
phase-held = 模板已搁置

## Configs and reloading

column-size = 大小
reload = 配置变更时重载
change-reload = 重载设置
reload-mode = { $mode ->
    [automatic] 自动
    [named] 指定名称
   *[other] 关闭
}
reload-help = { $mode ->
    [automatic] 所用的任一 ConfigMap 或 Secret 变更时，工作负载都会重启。
    [named] 以下任一对象变更时，工作负载都会重启，即使并未使用该对象。请填写名称或正则表达式，以逗号分隔。
   *[other] ConfigMap 或 Secret 变更时，工作负载不会重启。
}
names-of = { $kind } 名称
reload-is-off = 此控制台未开启重载控制器，不会重启任何工作负载。使用“rollcall serve --reload”开启。
reload-is-for-all = 已启用“--reload-all”：除非手动关闭，工作负载都会自动重载。
no-configs-used = 此工作负载没有使用 ConfigMap 或 Secret。
never-reloaded = 此工作负载尚未因配置变更而重启过。
stale-pods = { $total } 个 Pod 中有 { $count } 个在 { $kind } { $name } 上次变更之前启动
stale-pods-help = Pod 会保留旧的环境变量；只有程序重新读取文件时才会用上新文件。
stale-pods-inferred = Rollcall 没有观察到这次变更的过程。该变更可能只涉及标签或注解。
stale-pods-left-to-rollout = 这些 Pod 属于较早的修订版本，将在发布中被替换。
stale-pods-unavailable = 在其他 Pod 可用之前，不能再替换更多 Pod。
stale-pods-replacing = 正在替换：每次 { $limit } 个，新 Pod 可用后继续。
stop-replacing = 停止替换
stale-pods-unchecked = 无法判断 Pod 是否使用最新配置：Rollcall 未在此监视 { $kinds }，或你无权列出它们。
replace-pods = 替换 Pod
replace-pods-title = 替换 { $count } 个使用旧配置的 Pod
replace-pods-help = 下列 Pod 将立即删除，模板保持不变。{ $later ->
    [0] 之后没有其他 Pod。
   *[other] 新 Pod 可用后会继续替换其余 { $later } 个，同一时间最多 { $limit } 个不可用。关闭标签页后仍会继续。
}
replace-pods-downtime = 此工作负载通常先启动新 Pod 再停止旧 Pod。此处会先删除 Pod，因此每次会有一个不可用。使用“重启”可避免这种情况。
last-reload = 上次重载：{ $cause }
config-changed = { $count ->
    [0] { $kind } { $name } 发生变更
   *[other] { $kind } { $name } 中的 { $keys } 发生变更
}
reload-restarts = 变更时重启
reload-off = 重载未开启
reload-filtered = 已被过滤
reload-stays = 变更时不重启
reload-waits = 推迟重启
reload-breaks = 将缺少配置
reload-why = { $fate ->
    [restarts] 工作负载会因此变更而重载。
    [off] 工作负载要求重载，但此控制台未开启重载。
    [filtered] 工作负载要求重载，但被重载控制器的过滤条件排除。
    [waits] 工作负载会得到新模板，但因 OnDelete 或暂停，现有 Pod 保持不变。
    [breaks] 现有 Pod 继续运行。除非对此配置的引用是可选的，否则新 Pod 无法启动。
   *[other] 重启之前，工作负载的环境变量和 subPath 挂载仍是旧值。
}
reload-by-controller = { $effect ->
    [reload] 若有重载控制器在运行，则会重启
    [break] 使用了将被删除的配置
   *[other] 使用了发生变更的配置，但不会重启
}

## Nodes

show = 显示
all-nodes = 全部节点
only-unhealthy = 不健康
only-cordoned = 已隔离
only-tainted = 有污点
only-unready-agents = 有 DaemonSet Pod 未就绪
search-nodes = 名称、角色、污点或版本
node-agents-unready = { $count ->
    [0] { $name } 未就绪
   *[other] { $name } 及另外 { $count } 个未就绪
}
node-waits-for = { $count ->
    [0] 正在等待 { $name }
   *[other] 正在等待 { $name } 及另外 { $count } 个
}
node-version-filter = 仅 { $version } ✕
node-versions = 显示版本
node-kernel = 内核
node-os = 操作系统
kubelet = Kubelet
node-selector-example = 标签：disktype=ssd
nodes-note = CPU 和内存是 Pod 的请求量占节点可分配量的比例。
fitness-not-ready = 未就绪
fitness-no-network = 网络不可用
fitness-has-problem = 状况异常
fitness-strained = 资源紧张
fitness-ready = 就绪
roles = 角色
taints = 污点
usage = { $requested } / { $allocatable }
cordon = 隔离
uncordon = 解除隔离
cordon-failed = 未能更改此节点
uncordon-anyway = 仍要解除隔离
edit-taints = 编辑污点
drain = 腾空
drain-running = 腾空中
node-drain-interrupted = 腾空已中断
delete = 删除
delete-nodes-title = 要删除{ $count ->
    [1] 节点 { $name }{" "}
   *[other] {" "}{ $count } 个节点
}吗？
delete-nodes = 删除 { $count } 个节点
delete-nodes-help = 删除节点不会先腾空它。约一分钟后其 Pod 会被强制删除，不受干扰预算约束。
drain-first = 先腾空
nodes-deleted = 已删除 { $count } 个节点。
rejoin = 如何让节点重新加入
rejoin-help = 机器本身仍在运行。重启其 kubelet（systemctl restart kubelet）即可重新注册，但手动添加的标签和污点不会恢复。执行过“kubeadm reset”后则需要加入命令。
rejoin-link = 获取加入命令
add-node = 添加节点

## Logs

logs = 日志
logs-of = { $pod } 的日志
container = 容器

## Editing, plans and results

diff = 差异
apply-create = 创建 { $kind }
apply-delete = 删除 { $kind }

## The form and the editor

edit = 编辑
clone = 克隆
create-from-yaml = 通过 YAML 创建
key = 键
upload = 上传
download = 下载

## Templates

templates = 模板

## Labels and annotations

edit-labels = 编辑标签
close = 关闭
select-all = 选择本页全部
select-one = 选择 { $name }
selected-count = 已选择 { $count } 项
clear-selection = 清除选择

## Problems

problem-too-large = 清单超过了 { $limit } MiB 的大小上限。
problem-too-deep = 清单的嵌套超过了 { $limit } 层的上限。
problem-too-many-values = 清单中的值超过了 { $limit } 个的上限。
problem-too-many-collections = 清单中的映射和列表超过了 { $limit } 个的上限。
problem-paths-too-long = 清单在过长的键下包含了过多的值。
problem-more-causes = 另有 { $count } 个原因未显示。
problem-too-many-objects = 清单中的对象超过了 { $limit } 个的上限，请拆分。
problem-alias-budget = 清单中的锚点和别名展开后超过了 4 MiB 的上限。
problem-encoding = 文本既不是 UTF-8，也不是带字节序标记的 UTF-16。请另存为 UTF-8。
problem-syntax = YAML 语法错误：{ $detail }。
problem-special-space = 此处是{ $number ->
    [160] 不换行空格（U+00A0）
   *[other] 特殊空格（U+{ $hex }）
}，YAML 会把它当作文本。请换成普通空格。
problem-text-after-separator = “---”所在行的后面只能是注释。
problem-bad-scalar = Kubernetes 无法读取“{ $text }”这个值。如果它是文本，请加上引号并去掉类型标记。
problem-bad-key = 键必须是文本、数字或布尔值。这是否是尚未渲染的模板？
problem-bad-merge = “<<”的值必须是映射或映射的列表。
problem-recursive-alias = 此别名引用了包含它自身的内容。
problem-no-objects = 清单中没有任何对象。
problem-not-an-object = 这不是 Kubernetes 对象：应为包含 apiVersion、kind 和 metadata 的映射。
problem-nested-list = List 中不能再包含 List，请将其中的对象移到外层。
problem-missing-field = 缺少字段 { $field }。
problem-not-text = 字段 { $field } 必须是文本，请给它的值加上引号。
problem-bad-name = “{ $text }”不能用作 { $field }。
problem-repeated-object = 同一对象已在第 { $line } 行定义。
problem-unknown-kind = 集群的 { $version } 中没有 { $kind } 这一类别。请检查拼写，或先安装其定义。
problem-unknown-field = 未知字段 { $field }。请检查拼写和缩进。
problem-wrong-type = 字段 { $field } { $expected ->
    [text] 必须是文本，请给它的值加上引号。
    [integer] 必须是范围内的整数，且不加引号。
    [boolean] 必须是 true 或 false，且不加引号。
    [list] 必须是列表。
    [map] 必须是映射。
   *[other] 不接受这种类型的值。
}
problem-bad-quantity = { $field } 中的“{ $text }”不是有效的数量。请写成 250m、512Mi 或 2 这样的形式。
problem-invalid-field = { $field }：{ $detail }
problem-namespace-mismatch = 对象位于命名空间 { $found }，但指定的命名空间是 { $wanted }。
problem-namespace-missing = 命名空间 { $namespace } 不存在。请在此对象之前添加 Namespace 对象，或改用其他命名空间。
problem-identity-locked = 文本中已没有 { $object }。它的类别、名称和命名空间不可修改，请改为创建新对象。
problem-conflict = 在你编辑期间，其他人把 { $field } 改成了“{ $theirs }”。
problem-conflict-removed = 在你编辑期间，其他人删除了 { $field }。
problem-replaced = 该对象已被删除，并有同名的新对象被创建。请重新打开。
problem-plan-outdated = 此计划生成后，其他人修改了集群，因此计划未被应用。请重新查看计划。
problem-not-found = 该对象不存在，或已被删除。
problem-unauthorized = API 服务器拒绝了凭据，凭据可能已过期。
problem-forbidden = 请求被禁止：{ $detail }
problem-refused = API 服务器的应答：{ $detail }
problem-request-failed = API 服务器对“{ $request }”的应答为 { $status }：{ $detail }
problem-wrong-kind = 无法对 { $kind } 类别的对象执行此操作。
problem-watch-ended = 对集群的监视已结束，正在重新开始。
problem-not-current = Rollcall 没有最新的 { $kind } 列表，仍在重试。
problem-busy = Rollcall 正忙于处理其他请求。未做任何变更。请稍后重试。
problem-change-too-large = 此变更所需的内存超过了 Rollcall 分配给单个请求的上限。请拆分为较小的变更。
problem-request-too-large = 请求超过了 { $limit } KiB 的上限。
problem-request-incomplete = 请求未完整送达，因此未做任何变更。请重试。
problem-not-in-cache = 无法根据缓存计算此视图。
problem-too-many-reviews = 同时检查的权限过多。请关闭一些标签页，稍后重试。
problem-no-advice = 仅为 DaemonSet、Deployment 或 StatefulSet 建议资源请求。
problem-page-outdated = 此页面打开后 Rollcall 已升级。请重新加载页面。
problem-unreachable = 无法连接 API 服务器：{ $detail }
problem-timed-out = API 服务器在 { $seconds } 秒内没有应答。
problem-loading = 加载中…
problem-cannot-list = 你需要在此处对 { $kind } 具有“list”和“watch”权限。
problem-bad-selector = “{ $term }”不是有效的标签条件。请写成 key=value、key!=value、key in (a,b)、key 或 !key。
problem-unknown-cluster = 此控制台未提供名为“{ $name }”的上下文。
problem-console-unreachable = Rollcall 没有应答。如果它已重启，请在另一个标签页打开新链接后重试。
problem-answer-lost = 未收到 Rollcall 的应答，变更可能已应用。请重新查看计划，确认还剩哪些。
problem-empty-item = 列表项 { $field } 为空。请填写内容，或删除该行。
problem-no-workload = 表单需要 apps/v1 的 DaemonSet、Deployment 或 StatefulSet，但文本中没有。
problem-not-one-of = 字段 { $field } 必须是以下值之一：{ $allowed }。
problem-too-many-targets = 一次最多修改 { $limit } 个对象，请减少选择。
problem-bad-title = 标题须为 1 到 { $limit } 个字符。
problem-title-taken = 已存在名为“{ $title }”的模板。请换一个标题，或先删除该模板。
problem-newer-format = 它以格式 { $format } 保存，此版本的 Rollcall 无法读取。
problem-registry = 无法列出镜像仓库 { $registry } 的内容：{ $detail }
problem-bad-taint = “{ $taint }”不是有效的污点。{ $part ->
    [key] 键最多 63 个字母、数字、“-”、“_”和“.”，首尾须为字母或数字，可带 example.com/ 这样的前缀。
    [value] 值最多 63 个字母、数字、“-”、“_”和“.”，首尾须为字母或数字。
   *[other] 效果必须是 NoSchedule、PreferNoSchedule 或 NoExecute。
}
problem-taint-repeated = { $taint } 的键和效果被重复添加，或同时被添加和移除。
problem-taint-exists = 节点已有 { $taint }，同一个键的每种效果只能出现一次。请选择覆盖，或使用其他键。
problem-needs-consent = 驱逐 { $pod } 会永久丢失该 Pod 或其 emptyDir 数据，而你尚未同意。未驱逐任何 Pod。
problem-no-drain-here = 节点 { $node } 没有正在进行的腾空。
problem-already-draining = 节点 { $node } 正在腾空。可在其页面上查看进度或取消。
problem-no-such-container = 没有名为“{ $name }”的容器。
problem-no-such-revision = { $number ->
    [0] 没有更早的修订版本。
   *[other] 历史中没有修订版本 { $number }。被恢复的修订版本会获得新的编号。
}
problem-deployment-paused = Deployment 已暂停，请先继续。
problem-not-rolling = 只有 Deployment，以及采用滚动更新或开启了发布防护的 DaemonSet 才能暂停和继续。
problem-bad-guard = rollcall.internal/{ $setting } 不能是“{ $value }”。{ $setting ->
    [enforce] 请给出 true 或 false。
    [waves] 请给出最多 20 个递增的数量或百分比，例如 1,25%,100%。
    [max-down] 请给出大于零的数量或百分比。
    [canary-nodes] 请给出节点名称，以逗号分隔。
    [canary-selector] 请给出标签选择算符，例如 pool=canary。
    [promotion] 请填写 auto 或 manual。
    [restarts] 请填写整数，例如 0 或 2。
    [neighbours] 请填写 compare 或 ignore。
    [checks] 请填写至多 10 个不同的名称，以逗号分隔，可各带限值，例如 memory=200Mi,cpu=3x,apiserver-errors=0.01。
    [on-failure] 请填写 rollback 或 halt。
    [order] 请填写 promote、abort 或 retry。
   *[other] 请给出不超过 30 天的时长，例如 90s、5m 或 1h30m。
}
problem-good-template-lacks = 上一个正常的模板需要的 { $object } 已不存在。
problem-command-does-not-apply = { $command ->
    [promote] 无法推进：没有处于观察期、等待推进或存疑的受防护发布。
    [abort] 无法中止：没有正在进行的受防护发布，也没有已停止且可回滚的受防护发布。
   *[other] 无法重试：没有已停止或已回滚的受防护发布。
}
problem-no-canary = 此 DaemonSet 没有健康的节点与金丝雀的名称和选择算符匹配。
problem-bad-check = 检查的 { $field } 不能是“{ $text }”。{ $field ->
    [name] 请使用至多 63 个小写字母、数字和“-”。
    [query] 可用的变量是 $nodes、$pods 和 $namespace。
    [limit] 请填写数字（如 0.05），或旧修订版本数值的倍数（如 2x）。
   *[other] 请填写数字。
}
problem-bad-guard-state = 无法读取注解 rollcall.internal/rollout。移除它后，发布将从金丝雀重新开始。
problem-bad-accepted-gaps = 无法读取注解 rollcall.internal/accepted-gaps，因此已忽略。它必须是一个 JSON 对象，把每个污点映射到原因或 false。
problem-bad-config-key = “{ $key }”不能作为键。请使用不超过 253 个字母、数字、“-”、“_”和“.”。
problem-key-taken = 键“{ $key }”重复了。
problem-key-changed = 键“{ $key }”已有你未在此处见过的值，可能有人在你编辑期间修改了它。
problem-immutable = 此对象是不可变的，数据无法修改。请用新名称另建一个，或删除后重新创建。
problem-config-too-large = ConfigMap 或 Secret 的数据总量不能超过 1 MiB。
problem-bad-pattern = “{ $pattern }”不是正则表达式，不会匹配任何名称。匹配任意文本请写“.*”。
problem-bad-ledger = Rollcall 无法读取它记录的配置哈希，即此命名空间中名为 rollcall-reload 的 ConfigMap 或 Secret。删除该对象后会重新记录基线。
problem-bad-last-reload = 注解 rollcall.internal/reloaded 已损坏。它会被忽略，并在下次重载时被替换。
problem-replacement-stalled = 新 Pod 在十分钟内未变为可用，替换已停止。
problem-replacement-elsewhere = 应答的是 Rollcall 的另一个副本，只有正在替换 Pod 的副本才能停止。请重试。
problem-bad-token = 令牌由 6 位和 16 位小写字母或数字以点连接而成，且须有有效的过期时间。
problem-no-randomness = Rollcall 无法为令牌获取随机数：{ $detail }
problem-cannot-join = 此集群无法通过 kubeadm join 添加节点。{ $cause ->
    [managed] 它由云厂商托管：请在云厂商处扩容节点组或节点池。
    [own-tool] 它运行 k3s、RKE2 或 k0s，其代理使用各自的令牌加入。
    [no-info] 缺少 ConfigMap kube-public/cluster-info。“kubeadm init phase bootstrap-token”可重新创建它。
    [bad-info] ConfigMap kube-public/cluster-info 中没有可读取的服务器地址和 CA 证书。
   *[other] 它没有 ConfigMap kube-system/kubeadm-config，说明不是由 kubeadm 搭建的。请使用搭建它的工具或云厂商添加节点。
}

## Warnings

warning-reloader = 集群中正在运行 Stakater Reloader（{ $name }），它依据相同的注解重启工作负载。两者只应运行其一。
warning-unsure = 未检查：{ $doubt ->
    [volumes] Pod 的卷申领能否在各节点上绑定并挂接。
    [admission] 准入策略、Webhook 和部分 Pod 安全规则，因为无法试运行该 Pod。试运行需要 pods 的“create”权限。
    [new-policies] 准入策略、Webhook 和部分 Pod 安全规则，因为此变更会创建命名空间，或修改适用的策略或标签。
    [webhooks] 变更型 Webhook 对 Pod 的修改，因为配额已满，试运行无法完成。
    [quotas] 命名空间的配额是否容得下所有 Pod。
    [configs] Pod 所需、但你无权读取的 ConfigMap 和 Secret。
    [generated-configs] Pod 所需的某个 ConfigMap 或 Secret。它尚不存在，但此变更中的 Job 或自定义资源可能会创建它。
    [registry] 某个镜像的标签和平台，因为其镜像仓库没有给出答复。
    [victims] 究竟哪些 Pod 会被抢占。调度器可能选择同一优先级的其他 Pod。
    [budgets] 被抢占 Pod 的干扰预算。这需要 poddisruptionbudgets 的“list”权限。
    [devices] Pod 的设备申领。
    [other-pods] 你无权列出的命名空间中的 Pod 所占用的资源和端口。
    [runtime-class] RuntimeClass 附加的节点选择算符、容忍度和开销。
    [scheduler] 自定义调度器的规则或调度门控。
   *[other] 抢占。此 Pod 可能凭借优先级驱逐其他 Pod 而最终启动。
}

## Logs, charts and the terminal
all = 全部
tab-charts = 图表
terminal = 终端
terminal-in = { $pod } 的终端
problem-bad-regex = 这不是可用的正则表达式：{ $detail }
problem-log-gap = 可能缺少部分日志行：连接中断期间，它的日志已被轮转或删除。
problem-not-started = 尚未启动：{ $detail }
problem-no-previous-run = 没有上一次运行。
problem-not-running = 该容器未在运行，或无法连接其节点。
problem-no-shell = 此镜像中没有 Shell。可点击“添加调试容器”，在它旁边获得一个 Shell。
problem-node-shell-left = Shell 已结束，但未能删除它的 Pod { $pod }。请手动删除，否则它会在一小时内停止。
problem-debugger-did-not-start = 调试容器未在运行。kubelet 报告：{ $detail }
problem-bad-debug-image = “{ $image }”不是有效的镜像名称（例如 busybox:1.37）。
problem-shell-lost = 与 Shell 的连接已断开。
problem-simulated-node = { $node } 是模拟节点：上面没有容器运行，因此没有 Shell。
problem-prometheus = Prometheus（{ $source }）出错：{ $detail }
problem-no-prometheus = 未找到 Prometheus。
problem-no-readings = Prometheus 在此范围内没有数据。

## Sign-in, rights and clusters
sign-in = 登录
sign-out = 退出登录
sign-out-drafts = 退出登录会丢弃此浏览器中未保存的草稿。仍要退出吗？
signed-in-as = 当前用户
sign-in-token = 持有者令牌
sign-in-token-help = 令牌只会发给此集群，你只拥有该令牌的权限。可以用“kubectl create token”为服务账号创建令牌。
sign-in-provider = 通过身份提供方登录
sign-in-proxy = 请通过负责登录的代理访问 Rollcall。
sign-in-failed = 无法登录：{ $detail }
token-refused = 集群不接受此令牌，它可能已过期。
sign-in-ended = 登录已失效。
sign-in-again = 请在新标签页中重新登录，此页面随后会继续。
half-signed-out = 仅在此浏览器中退出
half-signed-out-help = 无法通知 Rollcall 的其他副本。你的 Cookie 如被复制，在过期前仍可在那里使用。
read-only = 只读
clusters = 集群
compare-clusters = 比较集群
switch-cluster = 切换集群
cluster-checking = 检查中
cluster-reachable = 可达
cluster-reachable-help = 打开此集群时 Rollcall 才会连接。
cluster-connected = 已连接
cluster-down = 不可用
cluster-needs-token = 需要令牌
problem-not-watched = 你有权查看 { $kind }，但 Rollcall 自身缺少对它们的“list”和“watch”权限。
problem-lacks-right = 你缺少对 { $resource } 的“{ $verb }”权限。
problem-lacks-right-in = 你在 { $namespace } 中缺少对 { $resource } 的“{ $verb }”权限。
problem-read-only = 此控制台为只读。
problem-no-token-for = 你尚未提供 { $cluster } 的令牌。
problem-code-unavailable = 无法加载控制台的这一部分。如果 Rollcall 已升级，请重新加载页面。
try-again = 重试
problem-cannot-connect = Rollcall 无法使用此上下文的凭据，原因见 Rollcall 的日志。
problem-already-impersonating = 此上下文已在伪装其他用户，Rollcall 无法以你的身份操作。
problem-too-many-streams = Rollcall 同时跟踪的日志过多。
