//! The third step: where the pods run, and how they are replaced.

use serde_json::{Value, json};

use super::{
    Field, Format, Input, InputError,
    field::{card, choice, flag, labels, line, list, pairs, stack, text, texts},
    format::COUNT,
};
use crate::{
    api::{
        WorkloadKind,
        paths::{POD_SPEC, REQUIRED_AFFINITY},
    },
    editor::suggest::{Listed, NodeFact},
    object::taint::EFFECTS,
};

const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

const OPERATORS: &[&str] = &["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"];

pub fn step(kind: WorkloadKind) -> Field {
    let neighbours = [
        pod_rules("podAffinity", ["near-required", "near-preferred"]),
        pod_rules("podAntiAffinity", ["apart-required", "apart-preferred"]),
    ];
    let cards = vec![
        card("nodes", POD_SPEC, nodes()),
        card("neighbours", POD_SPEC, neighbours.into_iter().flatten().collect()),
        card("pod-settings", POD_SPEC, pod_settings()),
        card("updates", "/spec", updates(kind)),
    ];
    stack("scheduling", "", cards)
}

fn nodes() -> Vec<Field> {
    let (key, value) = (node_label(), Format::LabelValue.seen_on_nodes(NodeFact::LabelValue));
    let conditions = |path| expressions(path, key, value, OPERATORS);
    let condition = json!({ "matchExpressions": [blank_expression()] });
    let rules = "/affinity/nodeAffinity";
    vec![
        text("node-name", "/nodeName", Format::DnsSubdomain.seen_on_nodes(NodeFact::Name)),
        pairs("node-selector", "/nodeSelector", key, value),
        list(
            "node-required",
            &format!("{rules}/{REQUIRED_AFFINITY}/nodeSelectorTerms"),
            line("rule", "", vec![conditions("/matchExpressions")]),
            condition.clone(),
        ),
        list(
            "node-preferred",
            &format!("{rules}/{PREFERRED}"),
            line("rule", "", vec![weight(), conditions("/preference/matchExpressions")]),
            json!({ "weight": 50, "preference": condition }),
        ),
        list("tolerations", "/tolerations", toleration(), json!({ "operator": "Equal" })),
    ]
}

fn node_label() -> Input {
    Format::LabelKey.seen_on_nodes(NodeFact::LabelKey)
}

fn weight() -> Field {
    text("weight", "/weight", Format::Integer(1, 100)).required()
}

fn blank_expression() -> Value {
    json!({ "key": "", "operator": "In" })
}

fn expressions(path: &str, key: Input, value: Input, operators: &'static [&'static str]) -> Field {
    let takes_values =
        |expression: &Value| !matches!(expression["operator"].as_str(), Some("Exists" | "DoesNotExist"));
    let fields = vec![
        text("label", "/key", key).required(),
        choice("operator", "/operator", operators).required(),
        texts("values", "/values", "value", value)
            .required()
            .only_if(takes_values, InputError::OperatorTakesNoValue),
    ];
    list("conditions", path, line("condition", "", fields), blank_expression())
}

fn toleration() -> Field {
    let fields = vec![
        text("taint-key", "/key", Format::LabelKey.seen_on_nodes(NodeFact::TaintKey)),
        choice("toleration-operator", "/operator", &["Equal", "Exists"]),
        text("value", "/value", Format::LabelValue.seen_on_nodes(NodeFact::TaintValue))
            .only_if(|toleration| toleration["operator"] != "Exists", InputError::OperatorTakesNoValue),
        choice("effect", "/effect", &EFFECTS),
        text("toleration-seconds", "/tolerationSeconds", Format::Integer(i32::MIN.into(), i32::MAX.into()))
            .only_if(|toleration| toleration["effect"] == "NoExecute", InputError::OnlyForNoExecute),
    ];
    line("toleration", "", fields)
}

fn pod_rules(member: &str, [required, preferred]: [&'static str; 2]) -> [Field; 2] {
    let term = || {
        vec![
            text("topology-key", "/topologyKey", node_label()).required(),
            texts("namespaces", "/namespaces", "rule-namespace", Format::DnsLabel.naming(Listed::Namespaces)),
            labels("match-labels", "/labelSelector/matchLabels"),
            expressions(
                "/labelSelector/matchExpressions",
                Format::LabelKey.into(),
                Format::LabelValue.into(),
                &OPERATORS[..4],
            ),
        ]
    };
    let blank = json!({ "topologyKey": "kubernetes.io/hostname" });
    let weighted = line("rule", "", vec![weight(), line("", "/podAffinityTerm", term())]);
    [
        list(
            required,
            &format!("/affinity/{member}/{REQUIRED_AFFINITY}"),
            line("rule", "", term()),
            blank.clone(),
        ),
        list(
            preferred,
            &format!("/affinity/{member}/{PREFERRED}"),
            weighted,
            json!({ "weight": 50, "podAffinityTerm": blank }),
        ),
    ]
}

fn pod_settings() -> Vec<Field> {
    vec![
        flag("host-network", "/hostNetwork"),
        flag("host-pid", "/hostPID"),
        text("service-account", "/serviceAccountName", Format::DnsSubdomain.naming(Listed::ServiceAccounts)),
        text("priority-class", "/priorityClassName", Format::DnsSubdomain.naming(Listed::PriorityClasses)),
        text("grace-period", "/terminationGracePeriodSeconds", COUNT),
    ]
}

fn updates(kind: WorkloadKind) -> Vec<Field> {
    let strategy = || choice("strategy", "/updateStrategy/type", &["RollingUpdate", "OnDelete"]);
    let rolling =
        |key, member: &str, format| text(key, &format!("/updateStrategy/rollingUpdate/{member}"), format);
    let is_rolling = |spec: &Value| spec["updateStrategy"]["type"] != "OnDelete";
    let mut fields = match kind {
        WorkloadKind::Deployment => {
            let budget = |key, member: &str| {
                text(key, &format!("/strategy/rollingUpdate/{member}"), Format::CountOrPercent)
                    .only_if(|spec| spec["strategy"]["type"] != "Recreate", InputError::OnlyForRollingUpdate)
            };
            vec![
                choice("replica-strategy", "/strategy/type", &["RollingUpdate", "Recreate"]),
                budget("replicas-unavailable", "maxUnavailable"),
                budget("replicas-surge", "maxSurge"),
            ]
        }
        WorkloadKind::StatefulSet => {
            vec![
                strategy(),
                rolling("partition", "partition", COUNT)
                    .only_if(is_rolling, InputError::OnlyForRollingUpdate),
            ]
        }
        _ => vec![
            strategy(),
            rolling("max-unavailable", "maxUnavailable", Format::CountOrPercent).shown_if(is_rolling),
            rolling("max-surge", "maxSurge", Format::CountOrPercent).shown_if(is_rolling),
        ],
    };
    fields.extend([
        text("min-ready", "/minReadySeconds", COUNT),
        text("history-limit", "/revisionHistoryLimit", COUNT),
    ]);
    fields
}
