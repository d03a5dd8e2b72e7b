## The frame

cluster = 集群
navigation = 主导航
breadcrumbs = 当前位置
daemonsets = DaemonSet
node-count = { $count } 个节点
simulated = 模拟节点
simulated-help = 控制平面是真实的，但不会运行任何容器。
switch-theme = 切换主题
cluster-lost = 无法连接集群
cluster-lost-help = 当前显示的数据已过时。API 服务器恢复后，本页会自动恢复。
console-lost = 无法连接 Rollcall
console-lost-help = 当前显示的数据已过时，本页会持续重试。如果 Rollcall 已重启，请打开它新输出的链接。
signed-out = 尚未登录
signed-out-help = 请打开“rollcall serve”启动时输出的链接。每次启动都会输出新的链接。
no-such-page = 此地址没有对应的页面
go-home = 前往 DaemonSet 列表
state-not-found = 未找到
state-forbidden = 无权访问
state-failed = 无法显示
left-out = 未包含 { $kind }：需要对其具有“list”和“watch”权限。

## Shared controls

cancel = 取消
copied = 已复制
none = 无
working = 处理中…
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
column-state = 状况
column-pod = Pod
column-revision = 修订版本
column-restarts = 重启次数
column-last-seen = 距上次出现
column-reason = 原因
column-object = 对象
column-message = 消息
column-count = 次数
column-result = 结果

## The list

create-daemonset = 创建 DaemonSet
daemonset-count = { $count } 个 DaemonSet
all-namespaces = 所有命名空间
search-daemonsets = 搜索名称和镜像
label-selector = 标签选择算符
label-selector-example = 标签：team=ml,!canary
no-daemonsets = 还没有 DaemonSet
no-daemonsets-help = DaemonSet 会在每个符合条件的节点上运行一个 Pod。先创建一个吧。
limited-namespaces = 你无权列出整个集群的 DaemonSet。请输入你有权使用的命名空间。
other-namespace = 你的命名空间
open-namespace = 打开命名空间

health-failing = Pod 故障
health-unavailable = 未全部可用
health-rolling-out = 正在上线
health-outdated = 旧 Pod 待删除
health-deleting = 正在删除
health-no-nodes = 没有匹配的节点
health-healthy = 健康

## One DaemonSet

edit-yaml = 编辑 YAML
delete-daemonset = 删除 DaemonSet
tabs = 分区
tab-overview = 概览
tab-events = 事件
tab-yaml = YAML
misscheduled = 误调度
spec = 规约
containers = 容器
init-container = { $name }（Init 容器）
update-strategy = 更新策略
strategy-rolling-update = 滚动更新：最多 { $unavailable } 不可用，峰值 { $surge }
strategy-on-delete = OnDelete：删除 Pod 时才更新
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
legend = 各状况的节点数
node-failing = 故障
node-starting = 未就绪
node-terminating = 终止中
node-old = 旧版本
node-ready = 就绪
node-no-pod = 无 Pod

pods-by-node = 各节点的 Pod
all-states = 所有状况
search-pods = 搜索节点和 Pod
flag-not-ready = 节点未就绪
flag-cordoned = 不可调度
node-taints = 节点污点：{ $taints }
no-events = 近期没有事件
no-events-help = 集群通常只保留约一小时的事件。
yaml-note = 不含 status 以及由服务器维护的字段。
copy-yaml = 复制 YAML

## Logs

logs = 日志
logs-of = { $pod } 的日志
container = 容器
pod-facts = 位于 { $node } · 重启 { $restarts } 次
log-previous = 上一次运行
log-following = 正在跟踪
log-ended = 容器已停止
log-failed = 未在跟踪
log-cut = 另有 { $bytes } 字节未显示
log-dropped = 已丢弃 { $count } 行较早的日志

## Editing, plans and results

edit-title = 编辑 { $name }
manifest = 清单
editor-create-help = 支持 YAML 或 JSON。可在“---”行之后添加任意类别的其他对象。
editor-edit-help = 只会写入你修改过的字段。
editor-keys = 先按 Esc 再按 Tab 可离开编辑器。
editor-leave = 要离开本页并放弃已输入的内容吗？
default-namespace = 默认命名空间
line = 第 { $line } 行
review-plan = 查看计划
review-overwrite = 以我的值查看计划
back-to-editor = 返回编辑器
plan = 计划
plan-help = 这是在 API 服务器上试运行的结果，尚未做任何更改。
diff = 差异
kubectl-equivalent = 等效的 kubectl 命令
copy-command = 复制命令
action-create = 创建
action-update = 更新
action-unchanged = 无变化
action-delete = 删除
impact-rolls-out = 将替换 { $pods } 个 Pod。
impact-waits-for-delete = { $pods } 个 Pod 在被删除前保持不变（OnDelete）。
impact-deletes-pods = 将删除 { $pods } 个 Pod。
impact-orphans-pods = 不删除任何 Pod：{ $pods } 个将继续运行，但不再受管理。
apply-create = 创建 { $kind }
apply-update = 更新 { $kind }
apply-delete = 删除 { $kind }
apply-all = 应用更改
nothing-to-apply = 不会有任何变化。
type-name = 输入“{ $name }”以确认
type-name-first = 请先输入名称。

results = 结果
applied-all = { $total } 项更改已全部应用。
applied-some = 因出错而停止。共 { $total } 项更改，已应用 { $done } 项，且未撤销。
done-create = 已创建
done-update = 已更新
done-unchanged = 无变化
done-delete = 已删除
outcome-failed = 失败
outcome-unknown = 无应答：可能已应用
outcome-not-tried = 未尝试

delete-title = 要删除 DaemonSet { $name } 吗？
delete-how = 如何处理它的 Pod
delete-background = 后台级联删除
delete-background-help = 立即删除 DaemonSet，随后删除其 Pod。
delete-foreground = 前台级联删除
delete-foreground-help = 先删除 Pod，全部删除后再删除 DaemonSet。
delete-orphan = 孤立 Pod
delete-orphan-help = Pod 继续运行，可由选择算符相同的 DaemonSet 接管。

## Problems

problem-too-large = 清单超过了 { $limit } MiB 的大小上限。
problem-too-deep = 清单的嵌套超过了 { $limit } 层的上限。
problem-too-many-values = 清单中的值超过了 { $limit } 个的上限。
problem-too-many-objects = 清单中的对象超过了 { $limit } 个的上限，请拆分。
problem-alias-budget = 清单中的锚点和别名展开后超过了 4 MiB 的上限。
problem-encoding = 文本既不是 UTF-8，也不是带字节序标记的 UTF-16。请另存为 UTF-8。
problem-syntax = YAML 语法错误：{ $detail }。
problem-text-after-separator = “---”所在行的后面只能是注释。
problem-bad-scalar = Kubernetes 无法读取“{ $text }”这个值。如果它是文本，请加上引号并去掉类型标记。
problem-bad-key = 键必须是文本、数字或布尔值。这是否是尚未渲染的模板？
problem-bad-merge = “<<”的值必须是映射或映射的列表。
problem-recursive-alias = 此别名引用了包含它自身的内容。
problem-no-objects = 清单中没有任何对象。
problem-not-an-object = 这不是 Kubernetes 对象：应为包含 apiVersion、kind 和 metadata 的映射。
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
problem-identity-locked = 文本中已没有 { $object }。它的类别、名称和命名空间不可更改，请改为创建新对象。
problem-conflict = 在你编辑期间，其他人把 { $field } 改成了“{ $theirs }”。
problem-conflict-removed = 在你编辑期间，其他人删除了 { $field }。
problem-replaced = 该对象已被删除，并有同名的新对象被创建。请重新打开。
problem-plan-outdated = 其他人更改了此计划所依据的内容，因此未予应用。请重新查看计划。
problem-not-found = 它不存在，或已被删除。
problem-unauthorized = API 服务器拒绝了凭据，凭据可能已过期。
problem-forbidden = 被禁止：{ $detail }
problem-refused = API 服务器的应答：{ $detail }
problem-unreachable = 无法连接 API 服务器：{ $detail }
problem-timed-out = API 服务器在 { $seconds } 秒内没有应答。
problem-loading = 加载中…
problem-cannot-list = 你需要在此处对 { $kind } 具有“list”和“watch”权限。
problem-bad-selector = “{ $term }”不是有效的标签条件。请写成 key=value、key!=value、key in (a,b)、key 或 !key。
problem-unknown-cluster = 此控制台未提供名为“{ $name }”的上下文。
problem-console-unreachable = Rollcall 没有应答。如果它已重启，请在另一个标签页打开新链接后重试。
problem-answer-lost = 未收到 Rollcall 的应答，更改可能已应用。请重新查看计划，确认还剩哪些。

## Warnings

warning-duplicate-key = 重复的键“{ $key }”：此值将取代第 { $line } 行的值。
warning-ignored-after-end = “...”之后、下一个“---”之前的文本会被忽略。
warning-checked-elsewhere = 命名空间 { $namespace } 尚不存在，因此其中的对象是在命名空间 { $instead } 中检查的。
warning-not-checked = 在 { $needs } 存在之前，API 服务器无法检查此对象。
warning-server = API 服务器警告：{ $detail }
