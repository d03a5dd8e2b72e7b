//! Views say what kubectl says.

use rollcall_model::{
    api::{Kind, Problem, keys},
    view::{
        Page, Topic,
        fleet::{self, Grid},
        list::{self, List},
        pods,
        state::NodeState,
    },
};
use serde_json::{Value, json};

use crate::support::{WORKERS, daemon_set, in_namespace, until, workload};

fn names(list: &Result<List, Problem>) -> Option<Vec<String>> {
    Some(list.as_ref().ok()?.page.as_ref().ok()?.rows.iter().map(|row| row.name.name.clone()).collect())
}

#[test]
fn selectors_select_what_kubectl_selects() {
    let selectors = "|a|!a|a=1|a==1|a!=1|a=|a!=|a in (1,2)|a in(1)|a notin (1, 2)|a in ()|a in (,1)|a>1|a<2| a = 1 , b |x.io/c=v\
        |a,!b|in in (in)|a=1,|,|a=1=2|a in (1|a in 1|a>x|a>-1|!a=1|a b|-a|A.io/c|a=é|a/b/c|(a)";
    in_namespace("selectors", async |scope| {
        let labels = ["{}", "{a: '1'}", "{a: '2', b: x}", "{a: ''}", "{x.io/c: v, in: in}"];
        for (index, labels) in labels.into_iter().enumerate() {
            let text = daemon_set(&format!("d{index}"), "agent:1", "").replacen(
                "\nspec:",
                &format!("\n  labels: {labels}\nspec:"),
                1,
            );
            scope.kubectl("apply -f -", &(text + "      nodeSelector: {hardware: none}")).await;
        }
        let topic = |selector: &str| {
            Topic::Workloads(list::Query {
                namespace: Some("selectors".into()),
                selector: selector.into(),
                ..list::Query::default()
            })
        };
        until(scope.cluster, topic(""), |list| names(list).is_some_and(|names| names.len() == labels.len()))
            .await
            .unwrap();
        for selector in selectors.split('|') {
            let arguments = [
                "get",
                "daemonsets",
                "-n",
                "selectors",
                "-o",
                "jsonpath={.items[*].metadata.name}",
                &format!("--selector={selector}"),
            ];
            let output = scope.sandbox.kubectl(&arguments, b"").await.unwrap();
            let expected = output.status.success().then(|| String::from_utf8(output.stdout).unwrap());
            let found =
                names(&until(scope.cluster, topic(selector), |_| true).await).map(|names| names.join(" "));
            assert_eq!(found, expected, "{selector:?}");
        }
    });
}

#[test]
fn a_pods_status_and_restarts_are_kubectls() {
    let container = |name: &str, state: Value, restarts: u32| {
        let running = state.get("running").is_some();
        json!({ "name": name, "image": "i", "imageID": "", "ready": running, "started": running, "restartCount": restarts, "state": state })
    };
    let (running, waiting) =
        (|| json!({ "running": {} }), |reason| json!({ "waiting": { "reason": reason } }));
    let ended = |code, reason: &str| json!({ "terminated": { "exitCode": code, "reason": reason } });
    let status = |init, side, first, second| {
        json!({
            "phase": "Running",
            "initContainerStatuses": [container("init", init, 1), container("side", side, 2)],
            "containerStatuses": [container("first", first, 4), container("second", second, 8)],
        })
    };
    let idle = || waiting("PodInitializing");
    let cases = [
        (json!({ "phase": "Pending" }), false),
        (json!({ "phase": "Failed", "reason": "Evicted" }), true),
        (status(running(), idle(), idle(), idle()), false),
        (status(waiting("ImagePullBackOff"), idle(), idle(), idle()), true),
        (status(ended(2, ""), idle(), idle(), idle()), true),
        (status(ended(0, "Completed"), waiting("CrashLoopBackOff"), idle(), idle()), true),
        (status(ended(0, "Completed"), running(), running(), running()), false),
        (status(ended(0, "Completed"), running(), running(), ended(137, "OOMKilled")), true),
        (status(ended(0, "Completed"), running(), waiting("CrashLoopBackOff"), ended(1, "Error")), true),
        (status(ended(0, "Completed"), running(), ended(0, "Completed"), running()), true),
    ];
    in_namespace("pod-status", async |scope| {
        // No scheduler takes these pods, so no simulated kubelet writes over the status that is set here.
        let spec = json!({
            "schedulerName": "none",
            "initContainers": [{ "name": "init", "image": "i" }, { "name": "side", "image": "i", "restartPolicy": "Always" }],
            "containers": [{ "name": "first", "image": "i" }, { "name": "second", "image": "i" }],
        });
        for (index, (status, failing)) in cases.into_iter().enumerate() {
            scope.put(&workload("Pod", &format!("p{index}"), spec.clone())).await;
            scope.report(&format!("p{index}"), status).await;
            let row = scope.kubectl(&format!("get pod p{index} --no-headers"), "").await;
            let expected: Vec<_> = row.split_whitespace().skip(2).take(2).collect();
            let matches = |pods::Detail { row: pod, .. }: &pods::Detail| {
                [&pod.status, &pod.restarts.to_string()] == *expected && pod.failing == failing
            };
            until(scope.cluster, Topic::Pod(scope.name(&format!("p{index}"))), |pod| {
                pod.as_ref().is_ok_and(matches)
            })
            .await
            .unwrap();
        }
    });
}

#[test]
fn every_node_has_a_row_that_follows_its_pod() {
    in_namespace("fleet", async |scope| {
        let topic = Topic::Pods { of: scope.name("agent"), query: fleet::Query::default() };
        let expect = async |states: [NodeState; WORKERS]| {
            let wanted = |page: &Page<fleet::Row>| {
                let mut found: Vec<_> = page.rows.iter().map(|row| row.state).collect();
                found.sort();
                // The control-plane node and the GPU node are tainted.
                found == [states.as_slice(), &[NodeState::NoPod; 2]].concat()
            };
            until(scope.cluster, topic.clone(), |page| page.as_ref().is_ok_and(wanted)).await.unwrap().rows
        };
        scope.roll_out("agent").await;
        expect([NodeState::Ready; WORKERS]).await;

        scope.kubectl("set image daemonset/agent main=agent:unpullable", "").await;
        let failing =
            expect([NodeState::Failing, NodeState::Old, NodeState::Old]).await.remove(0).pods.remove(0);
        assert_eq!((failing.status.as_str(), failing.revision), ("ImagePullBackOff", Some(2)));

        // The old pods keep their template generation, so only the revision hash shows that they are current again.
        scope.kubectl("rollout undo daemonset/agent", "").await;
        expect([NodeState::Ready; WORKERS]).await;

        scope.kubectl("set resources daemonset/agent --requests=cpu=1000", "").await;
        let pending = expect([NodeState::Failing, NodeState::Old, NodeState::Old]).await.remove(0);
        assert!(
            pending.node.starts_with("worker-")
                && pending.pods[0].message.as_ref().unwrap().contains("Insufficient cpu")
        );
    });
}

#[test]
fn a_user_with_rights_in_one_namespace_can_work_there() {
    in_namespace("team-a", async |scope| {
        scope.roll_out("agent").await;
        scope.kubectl("create role reader --verb=get,list,watch --resource=daemonsets,pods", "").await;
        scope.kubectl("create rolebinding reader --role=reader --serviceaccount=team-a:default", "").await;
        let cluster = scope.as_service_account().await;
        let watching = tokio::spawn(cluster.watch());

        let list = |namespace: &str| {
            Topic::Workloads(list::Query { namespace: Some(namespace.into()), ..list::Query::default() })
        };
        assert!(
            until(&cluster, list("team-a"), |list| names(list) == Some(vec!["agent".into()]))
                .await
                .unwrap()
                .limited
        );
        let forbidden = Err(Problem::CannotList { kind: Kind::DaemonSets });
        until::<List>(&cluster, list("kube-system"), |list| {
            list.as_ref().is_ok_and(|list| list.page == forbidden)
        })
        .await
        .unwrap();

        let topic = Topic::Grid { of: scope.name("agent"), label: keys::ZONE_LABEL.into() };
        let grid: Grid = until(&cluster, topic, Result::is_ok).await.unwrap();
        assert_eq!(
            (grid.left_out, grid.groups[0].cells.len()),
            (vec![Kind::Nodes, Kind::ControllerRevisions], WORKERS)
        );

        let refusal = cluster
            .plan(&rollcall_reconciler::Caller::Local, &scope.change(&daemon_set("b", "b", "")))
            .await
            .unwrap_err();
        assert!(matches!(refusal[0].what, Problem::Forbidden { .. }));
        watching.abort();
    });
}
