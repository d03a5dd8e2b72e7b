//! The kubectl commands that equal a change, for a POSIX shell.

use serde_json::Value;

use super::{
    Propagation, TaintEdit,
    debug::Debugger,
    relabel::{Level, Relabel},
};
use crate::{
    api::ObjectId,
    controller::drain::{self, Loss},
    document::{authored, fits_annotation, manifest::to_yaml, with_bookkeeping},
};

pub fn apply(context: &str, file: &Value) -> String {
    let mode = if fits_annotation(file) { "" } else { " --server-side --force-conflicts" };
    with_file(context, &format!("apply{mode}"), file)
}

pub fn create(context: &str, object: &Value) -> String {
    with_file(context, "create", object)
}

fn with_file(context: &str, verb: &str, file: &Value) -> String {
    // A quoted delimiter turns off expansion, and no line of an object's YAML can equal it.
    format!("kubectl --context={} {verb} -f - <<'EOF'\n{}EOF", quote(context), to_yaml(file))
}

pub fn patch(context: &str, live: &Value, after: &Value) -> String {
    let [before, after] = [live, after].map(|object| with_bookkeeping(authored(object), live));
    let operations = json_patch::diff(&before, &after).to_string();
    format!("{} --type=json -p {}", command(context, "patch", &ObjectId::of(live)), quote(&operations))
}

/// Ends a DaemonSet's guard by going back to rolling updates.
pub fn release(context: &str, daemon_set: &ObjectId) -> String {
    format!(
        r#"{} -p '{{"spec":{{"updateStrategy":{{"type":"RollingUpdate"}}}}}}'"#,
        command(context, "patch", daemon_set)
    )
}

/// Does the same for a DaemonSet that the admission webhook keeps on OnDelete.
pub fn release_enforced(context: &str, daemon_set: &ObjectId) -> String {
    let annotate = command(context, "annotate", daemon_set);
    format!("{annotate} rollcall.internal/enforce- && {}", release(context, daemon_set))
}

pub fn relabel(context: &str, object: &ObjectId, edit: &Relabel) -> String {
    if edit.level == Level::Pods {
        return format!(
            "{} --type=merge -p {}",
            command(context, "patch", object),
            quote(&edit.patch().to_string())
        );
    }
    let argument = |(key, value): (&String, &Value)| match value.as_str() {
        Some(value) => quote(&format!("{key}={value}")),
        None => quote(&format!("{key}-")),
    };
    let mut lines = Vec::new();
    for (verb, field) in [("label", "labels"), ("annotate", "annotations")] {
        if let Some(entries) = edit.metadata[field].as_object() {
            let arguments: Vec<_> = entries.iter().map(argument).collect();
            lines.push(format!("{} --overwrite {}", command(context, verb, object), arguments.join(" ")));
        }
    }
    lines.join("\n")
}

pub fn taint(context: &str, node: &Value, edit: &TaintEdit) -> String {
    let arguments: Vec<_> = edit.kubectl_arguments(node).iter().map(|argument| quote(argument)).collect();
    // kubectl takes no `node/name` here.
    format!(
        "kubectl --context={} taint node {} --overwrite {}",
        quote(context),
        quote(&ObjectId::of(node).name),
        arguments.join(" ")
    )
}

pub fn cordon(context: &str, node: &ObjectId) -> String {
    command(context, "cordon", node)
}

pub fn uncordon(context: &str, node: &ObjectId) -> String {
    command(context, "uncordon", node)
}

pub fn drain(context: &str, nodes: &[&str], options: &drain::Options) -> String {
    // kubectl cordons all the nodes that it is given before it drains the first.
    if options.cordons_in_turn && nodes.len() > 1 {
        return Vec::from_iter(nodes.iter().map(|node| drain(context, &[node], options))).join(" &&\n");
    }
    let flag = |loss: &Loss| match loss {
        Loss::EmptyDir => " --delete-emptydir-data",
        Loss::Pod => " --force",
    };
    format!(
        "kubectl --context={} drain {} --ignore-daemonsets{} --timeout={}s",
        quote(context),
        nodes.iter().map(|name| quote(name)).collect::<Vec<_>>().join(" "),
        options.consent.iter().map(flag).collect::<String>(),
        options.timeout_seconds
    )
}

/// `namespace` is that of the pod that the shell runs in. `target` is the container to debug, if `object` is a pod.
pub fn debug(
    context: &str,
    object: &ObjectId,
    namespace: &str,
    debugger: &Debugger,
    target: Option<&str>,
) -> String {
    format!(
        "{} -it --image={} --profile={}{}",
        command(context, "debug", &ObjectId { namespace: Some(namespace.into()), ..object.clone() }),
        quote(&debugger.image),
        serde_json::json!(debugger.profile).as_str().unwrap_or_default(),
        target.map(|name| format!(" --target={}", quote(name))).unwrap_or_default(),
    )
}

pub fn delete(context: &str, object: &ObjectId, propagation: Propagation) -> String {
    let cascade = match propagation {
        Propagation::Background => "background",
        Propagation::Foreground => "foreground",
        Propagation::Orphan => "orphan",
    };
    format!("{} --cascade={cascade}", command(context, "delete", object))
}

fn command(context: &str, verb: &str, object: &ObjectId) -> String {
    let kind = object.kind.to_lowercase();
    let target = match object.group() {
        "" => format!("{kind}/{}", object.name),
        group => format!("{kind}.{group}/{}", object.name),
    };
    let namespace = object.namespace.as_deref().map(|namespace| format!(" -n {}", quote(namespace)));
    format!("kubectl --context={}{} {verb} {}", quote(context), namespace.unwrap_or_default(), quote(&target))
}

pub(crate) fn quote(word: &str) -> String {
    let is_safe = |character: char| character.is_ascii_alphanumeric() || "-_./:@=".contains(character);
    if !word.is_empty() && word.chars().all(is_safe) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
