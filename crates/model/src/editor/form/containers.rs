//! The second step: containers, volumes and pull secrets.

use serde_json::{Value, json};

use super::{
    Control, Field, Format, InputError, Offers,
    field::{card, choice, flag, line, list, one_of, stack, text, texts},
    format::{COUNT, PORT},
};
use crate::{
    api::paths::POD_SPEC,
    editor::suggest::{Listed, NodeFact, Source},
};

const CPU_AND_MEMORY: &[&str] = &["cpu", "memory"];

const POD_FIELDS: &[&str] = &[
    "spec.nodeName",
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "spec.serviceAccountName",
    "status.hostIP",
    "status.podIP",
];

const HOST_PATH_TYPES: &[&str] =
    &["Directory", "DirectoryOrCreate", "File", "FileOrCreate", "Socket", "CharDevice", "BlockDevice"];

const PROBE_TIMING: &[&str] = &[
    "initialDelaySeconds",
    "periodSeconds",
    "timeoutSeconds",
    "successThreshold",
    "failureThreshold",
    "terminationGracePeriodSeconds",
];

#[derive(Clone, Copy, PartialEq)]
enum ContainerKind {
    Regular,
    Init,
}

pub fn step() -> Field {
    let blank = json!({ "name": "", "image": "" });
    let pull_secret = text("secret", "/name", Format::Line.naming(Listed::PullSecrets)).required();
    let shared = vec![
        list("volumes", "/volumes", volume(), json!({ "name": "", "hostPath": { "path": "" } })),
        list(
            "pull-secrets",
            "/imagePullSecrets",
            line("pull-secret", "", vec![pull_secret]),
            json!({ "name": "" }),
        ),
    ];
    let fields = vec![
        list("containers", "/containers", container(ContainerKind::Regular), blank.clone()).required(),
        list("init-containers", "/initContainers", container(ContainerKind::Init), blank).ordered(),
        card("shared", "", shared),
    ];
    stack("containers", POD_SPEC, fields)
}

fn container(kind: ContainerKind) -> Field {
    let mut fields = vec![
        text("container-name", "/name", Format::DnsLabel).required(),
        text("image", "/image", Format::Image.offering(Offers::Server(Source::Images))).required(),
        choice("pull-policy", "/imagePullPolicy", &["Always", "IfNotPresent", "Never"]),
    ];
    if kind == ContainerKind::Init {
        fields.push(Field::new("sidecar", "/restartPolicy", Control::Flag("Always".into())));
    }
    fields.extend([
        resources(),
        other_resources("other-limits", "/resources/limits"),
        other_resources("other-requests", "/resources/requests"),
        texts("command", "/command", "word", Format::Free).ordered(),
        texts("arguments", "/args", "argument", Format::Free).ordered(),
        list("ports", "/ports", port(), json!({})),
        list("variables", "/env", variable(), json!({ "name": "" })),
        list("imports", "/envFrom", import(), json!({ "configMapRef": { "name": "" } })),
        list("mounts", "/volumeMounts", mount(), json!({ "name": "", "mountPath": "" })),
        flag("privileged", "/securityContext/privileged"),
    ]);
    let while_running = [
        probe("liveness", "/livenessProbe"),
        probe("readiness", "/readinessProbe"),
        probe("startup", "/startupProbe"),
        hook("post-start", "/lifecycle/postStart"),
        hook("pre-stop", "/lifecycle/preStop"),
    ];
    match kind {
        ContainerKind::Regular => {
            fields.extend(while_running);
            card("container", "", fields)
        }
        ContainerKind::Init => {
            // Among init containers, only sidecars may have probes and hooks.
            let is_sidecar = |container: &Value| container["restartPolicy"] == "Always";
            fields.extend(while_running.map(|field| field.only_if(is_sidecar, InputError::OnlyForSidecar)));
            card("init-container", "", fields)
        }
    }
}

fn resources() -> Field {
    let cpu = Format::Cpu.offering(Offers::Fixed(&["250m"]));
    let memory = Format::Memory.offering(Offers::Fixed(&["512Mi"]));
    let amounts = vec![
        text("cpu-request", "/resources/requests/cpu", cpu),
        text("cpu-limit", "/resources/limits/cpu", cpu),
        text("memory-request", "/resources/requests/memory", memory),
        text("memory-limit", "/resources/limits/memory", memory),
    ];
    line("resources", "", amounts)
}

fn other_resources(key: &'static str, path: &str) -> Field {
    let name = Format::LabelKey.seen_on_nodes(NodeFact::Resource);
    Field::new(
        key,
        path,
        Control::Pairs { key: name, value: Format::Quantity.into(), except: CPU_AND_MEMORY },
    )
}

fn port() -> Field {
    let fields = vec![
        text("port-name", "/name", Format::PortName),
        text("container-port", "/containerPort", PORT).required(),
        choice("protocol", "/protocol", &["TCP", "UDP", "SCTP"]),
        text("host-port", "/hostPort", PORT),
    ];
    line("port", "", fields)
}

fn object_name(kind: Listed, path: &str) -> Field {
    let key = if kind == Listed::Secrets { "secret" } else { "config-map" };
    text(key, path, Format::Line.naming(kind)).required()
}

fn variable() -> Field {
    let one_key = |key, member: &str, kind| {
        let keys = Format::Line.offering(Offers::Server(Source::Keys(kind)));
        let fields = vec![object_name(kind, "/name"), text("key", "/key", keys).required()];
        (
            line(key, &format!("/valueFrom/{member}"), fields),
            json!({ "valueFrom": { member: { "name": "", "key": "" } } }),
        )
    };
    let literal = line("from-literal", "", vec![text("value", "/value", Format::Free)]);
    let field = text("pod-field", "/fieldPath", Format::Line.offering(Offers::Fixed(POD_FIELDS))).required();
    let sources = vec![
        (literal.shown_if(|variable| variable["valueFrom"].is_null()), json!({})),
        (
            line("from-field", "/valueFrom/fieldRef", vec![field]),
            json!({ "valueFrom": { "fieldRef": { "fieldPath": "" } } }),
        ),
        one_key("from-config-map-key", "configMapKeyRef", Listed::ConfigMaps),
        one_key("from-secret-key", "secretKeyRef", Listed::Secrets),
    ];
    line(
        "variable",
        "",
        vec![text("item-name", "/name", Format::Line).required(), one_of("source", "", &["name"], sources)],
    )
}

fn import() -> Field {
    let whole = |key, member: &str, kind| {
        (
            line(key, &format!("/{member}"), vec![object_name(kind, "/name")]),
            json!({ member: { "name": "" } }),
        )
    };
    let sources = vec![
        whole("config-map", "configMapRef", Listed::ConfigMaps),
        whole("secret", "secretRef", Listed::Secrets),
    ];
    line(
        "import",
        "",
        vec![one_of("source", "", &["prefix"], sources), text("prefix", "/prefix", Format::Line)],
    )
}

fn mount() -> Field {
    let fields = vec![
        text("volume", "/name", Format::DnsLabel.offering(Offers::Volumes)).required(),
        text("mount-path", "/mountPath", Format::Line).required(),
        text("sub-path", "/subPath", Format::Line),
        flag("read-only", "/readOnly"),
    ];
    line("mount", "", fields)
}

fn volume() -> Field {
    let host_path = vec![
        text("node-path", "/path", Format::Line).required(),
        choice("path-type", "/type", HOST_PATH_TYPES),
    ];
    let empty_dir =
        vec![choice("medium", "/medium", &["Memory"]), text("size-limit", "/sizeLimit", Format::Memory)];
    let kinds = vec![
        (line("host-path", "/hostPath", host_path), json!({ "hostPath": { "path": "" } })),
        (
            line("config-map", "/configMap", vec![object_name(Listed::ConfigMaps, "/name")]),
            json!({ "configMap": { "name": "" } }),
        ),
        (
            line("secret", "/secret", vec![object_name(Listed::Secrets, "/secretName")]),
            json!({ "secret": { "secretName": "" } }),
        ),
        (line("empty-dir", "/emptyDir", empty_dir), json!({ "emptyDir": {} })),
    ];
    line(
        "volume",
        "",
        vec![text("item-name", "/name", Format::DnsLabel).required(), one_of("source", "", &["name"], kinds)],
    )
}

fn hook(key: &'static str, path: &str) -> Field {
    let sleep = line("sleep", "/sleep", vec![text("seconds", "/seconds", COUNT).required()]);
    one_of(key, path, &[], vec![run_command(), http_request(), (sleep, json!({ "sleep": { "seconds": 5 } }))])
}

fn probe(key: &'static str, path: &str) -> Field {
    let tcp = line("tcp", "/tcpSocket", vec![text("target-port", "/port", Format::PortOrName).required()]);
    let grpc = line("grpc", "/grpc", vec![text("target-port", "/port", PORT).required()]);
    let variants =
        vec![http_request(), (tcp, json!({ "tcpSocket": {} })), run_command(), (grpc, json!({ "grpc": {} }))];
    let keys = ["initial-delay", "period", "timeout", "successes", "failures"];
    let timing =
        keys.into_iter().zip(PROBE_TIMING).map(|(key, member)| text(key, &format!("/{member}"), COUNT));
    let common = Some(Box::new(line("", "", timing.collect())));
    Field::new(key, path, Control::OneOf { variants, shared: PROBE_TIMING, common })
}

fn run_command() -> (Field, Value) {
    let command = texts("run", "/command", "word", Format::Free).ordered().required();
    (line("exec", "/exec", vec![command]), json!({ "exec": { "command": [""] } }))
}

fn http_request() -> (Field, Value) {
    let fields = vec![
        text("http-path", "/path", Format::Line),
        text("target-port", "/port", Format::PortOrName).required(),
        choice("scheme", "/scheme", &["HTTP", "HTTPS"]),
    ];
    (line("http", "/httpGet", fields), json!({ "httpGet": { "path": "/" } }))
}
