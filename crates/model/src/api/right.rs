//! One thing that RBAC can allow.

use serde::{Deserialize, Serialize};

use super::{Kind, Problem};

/// Where the API server looks for bootstrap tokens.
pub const BOOTSTRAP_TOKEN_NAMESPACE: &str = "kube-system";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Right {
    pub verb: Verb,
    pub kind: Kind,
    pub subresource: Option<Subresource>,
    /// `None` stands for the whole cluster.
    pub namespace: Option<String>,
    /// `None` stands for every object.
    pub name: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verb {
    Get,
    List,
    Watch,
    Create,
    Update,
    Delete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Subresource {
    Log,
    Exec,
    EphemeralContainers,
}

/// Those of the rights asked about that the caller is known to lack, each with the reason.
pub type Lacking = Vec<(Right, Problem)>;

impl Right {
    pub fn new(verb: Verb, kind: Kind, namespace: Option<&str>) -> Self {
        Self { verb, kind, subresource: None, namespace: namespace.map(Into::into), name: None }
    }

    pub fn on(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    pub fn logs(namespace: &str) -> Self {
        Self { subresource: Some(Subresource::Log), ..Self::new(Verb::Get, Kind::Pods, Some(namespace)) }
    }

    pub fn shell(namespace: &str, pod: &str) -> Self {
        Self {
            subresource: Some(Subresource::Exec),
            ..Self::new(Verb::Create, Kind::Pods, Some(namespace)).on(pod)
        }
    }

    /// A shell's WebSocket is a GET request, and newer API servers ask for `create` as well.
    pub fn all_for_shell(namespace: &str, pod: &str) -> [Self; 2] {
        [Self::shell(namespace, pod), Self { verb: Verb::Get, ..Self::shell(namespace, pod) }]
    }

    pub fn debug(namespace: &str, pod: &str) -> Self {
        Self {
            subresource: Some(Subresource::EphemeralContainers),
            ..Self::new(Verb::Update, Kind::Pods, Some(namespace)).on(pod)
        }
    }

    /// A right on the Secrets that hold bootstrap tokens.
    pub fn tokens(verb: Verb) -> Self {
        Self::new(verb, Kind::Secrets, Some(BOOTSTRAP_TOKEN_NAMESPACE))
    }

    pub fn writes(&self) -> bool {
        self.verb >= Verb::Create
    }

    /// The right as an access review's `resourceAttributes`.
    pub fn attributes(&self) -> serde_json::Value {
        let is_in_apps_group = matches!(
            self.kind,
            Kind::DaemonSets
                | Kind::Deployments
                | Kind::StatefulSets
                | Kind::ReplicaSets
                | Kind::ControllerRevisions
        );
        serde_json::json!({
            "verb": self.verb, "group": if is_in_apps_group { "apps" } else { "" }, "resource": self.kind,
            "subresource": self.subresource, "namespace": self.namespace, "name": self.name,
        })
    }

    /// The error for a caller who lacks this right.
    pub fn lacking(&self) -> Problem {
        let attributes = self.attributes();
        let attribute = |key: &str| attributes[key].as_str().unwrap_or_default().to_owned();
        let resource =
            format!("{}/{}", attribute("resource"), attribute("subresource")).trim_end_matches('/').into();
        match self.namespace.clone() {
            Some(namespace) => Problem::LacksRightIn { verb: attribute("verb"), resource, namespace },
            None => Problem::LacksRight { verb: attribute("verb"), resource },
        }
    }
}
