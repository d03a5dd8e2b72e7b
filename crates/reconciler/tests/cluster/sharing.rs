//! Users who share one cache see only what RBAC lets each of them.

use rollcall_model::{
    api::Warning,
    change::{Change, TaintEdit},
    object::taint::Taint,
    view::{Topic, pods::Scope as Pods},
};
use rollcall_reconciler::{Caller, Person};
use serde_json::json;

use crate::support::{Scope, container, with_nodes, workload};

#[test]
fn views_and_previews_across_namespaces_leave_out_what_the_user_cannot_list() {
    with_nodes("open-team", async |scope| {
        let hidden = Scope { namespace: "hidden-team", ..scope };
        hidden.create_namespace().await;
        let spec = |cpu: &str| container(json!({ "resources": { "requests": { "cpu": cpu } } }));
        hidden.create(&[workload("DaemonSet", "theirs", spec("1"))], "daemonset/theirs").await;
        scope.create(&[workload("DaemonSet", "ours", spec("2"))], "daemonset/ours").await;
        scope
            .kubectl("create clusterrole node-keeper --verb=get,list,watch,update --resource=nodes", "")
            .await;
        scope
            .kubectl("create clusterrolebinding node-keeper --clusterrole=node-keeper --group=keepers", "")
            .await;
        scope.kubectl("create rolebinding keeper --clusterrole=admin --user=keeper", "").await;
        let user = Caller::Person(Person::new("", "keeper", &["keepers".into()]).unwrap());
        for namespace in [hidden.namespace, scope.namespace] {
            scope.cluster.admit(&user, Some(namespace)).await.unwrap();
        }

        let pods = |scope| Topic::PodList { scope, search: String::new(), page: 1 };
        for topic in [
            Topic::Workloads(Default::default()),
            Topic::Coverage { label: String::new(), page: 1 },
            Topic::Node("worker-1".into()),
            pods(Pods::OnNode("worker-1".into())),
            pods(Pods::All { namespace: None, bare: false }),
        ] {
            let [whole, own] =
                [&Caller::Local, &user].map(|caller| scope.cluster.view(caller, &topic).to_string());
            assert!(
                whole.contains("theirs") && own.contains("ours") && !own.contains("theirs"),
                "{topic:?}: {own}"
            );
        }

        let edit = TaintEdit { add: vec![Taint::parse("gone=true:NoExecute")], ..TaintEdit::default() };
        let plan = scope
            .cluster
            .plan(&user, &Change::Taint { targets: vec![scope.node("worker-1").await], edit })
            .await
            .unwrap();
        let text = json!(plan).to_string();
        assert!(text.contains("ours") && !text.contains("theirs"), "{text}");
        assert!(plan.warnings.iter().any(|warning| matches!(warning.what, Warning::PartialForecast { .. })));
        hidden.kubectl("delete daemonset/theirs --cascade=foreground", "").await;
    });
}
