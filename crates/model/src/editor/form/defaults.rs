//! The values that the API server gives to a workload's fields when a manifest leaves them out.

use serde_json::Value;

use crate::{api::paths::POD_SPEC, document::pointer};

/// Each default is the end of a JSON pointer, and the value there as JSON.
const DEFAULTS: [(&str, &str); 23] = [
    ("/spec/revisionHistoryLimit", "10"),
    ("/spec/progressDeadlineSeconds", "600"),
    ("/spec/podManagementPolicy", r#""OrderedReady""#),
    ("/spec/persistentVolumeClaimRetentionPolicy", r#"{"whenDeleted":"Retain","whenScaled":"Retain"}"#),
    ("/rollingUpdate/partition", "0"),
    ("/metadata/creationTimestamp", "null"),
    ("/spec/dnsPolicy", r#""ClusterFirst""#),
    ("/spec/restartPolicy", r#""Always""#),
    ("/spec/schedulerName", r#""default-scheduler""#),
    ("/spec/terminationGracePeriodSeconds", "30"),
    ("/securityContext", "{}"),
    ("/resources", "{}"),
    ("/terminationMessagePath", r#""/dev/termination-log""#),
    ("/terminationMessagePolicy", r#""File""#),
    ("/defaultMode", "420"),
    ("/hostPath/type", r#""""#),
    ("/fieldRef/apiVersion", r#""v1""#),
    ("/resourceFieldRef/divisor", r#""0""#),
    ("/httpGet/scheme", r#""HTTP""#),
    ("Probe/timeoutSeconds", "1"),
    ("Probe/periodSeconds", "10"),
    ("Probe/successThreshold", "1"),
    ("Probe/failureThreshold", "3"),
];

pub(super) fn is_default(workload: &Value, path: &str) -> bool {
    let value = pointer::get(workload, path);
    // The API server copies the service account's name to this deprecated field.
    if path.strip_prefix(POD_SPEC) == Some("/serviceAccount") {
        return *value == pointer::get(workload, POD_SPEC)["serviceAccountName"];
    }
    DEFAULTS.iter().any(|(end, default)| {
        path.ends_with(end) && serde_json::from_str::<Value>(default).is_ok_and(|default| default == *value)
    })
}
