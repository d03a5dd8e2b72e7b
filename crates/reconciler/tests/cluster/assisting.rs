//! Errors, completions and suggestions, from the cluster's own schemas and objects.

use rollcall_model::{
    editor::{
        schema::Cursor,
        suggest::{Listed, NodeFact, Query, Source},
        template::BUILT_IN,
    },
    view::{Topic, reach::TemplateFit},
};
use rollcall_reconciler::Caller;

use crate::{
    corpus::corpus,
    support::{daemon_set, in_namespace, lines_and_problems, until},
};

#[test]
fn good_manifests_get_no_error() {
    in_namespace("lint-good", async |scope| {
        let files = corpus().into_iter().map(|path| std::fs::read_to_string(path).unwrap());
        for text in files.chain(BUILT_IN.map(|(_, text)| text.into())) {
            assert_eq!(scope.cluster.lint(&Caller::Local, &text).await.unwrap().problems, [], "{text}");
        }
    });
}

#[test]
fn an_error_is_marked_where_a_dry_run_puts_it() {
    in_namespace("lint-bad", async |scope| {
        let mistakes = [
            "imagePullPolcy: Always",
            "imagePullPolicy: Sometimes",
            "args: [yes]",
            "tty: 'true'",
            "ports: [{containerPort: '80'}]",
            "env: {A: b}",
            "resources: {limits: {memory: 1GB}}",
            "args: a: b",
            "ports: [{name: a}]",
        ];
        let texts = mistakes.map(|line| daemon_set("agent", "agent:1", line));
        for text in
            texts.into_iter().chain([daemon_set("agent", "agent:1", "").replace("DaemonSet", "Daemonset")])
        {
            let lines =
                |refusal| Vec::from_iter(lines_and_problems(refusal).into_iter().map(|(line, _)| line));
            let lint = scope.cluster.lint(&Caller::Local, &text).await.unwrap();
            assert_eq!(
                lines(lint.problems),
                lines(scope.plan(&scope.change(&text)).await.unwrap_err()),
                "{text}"
            );
        }
    });
}

#[test]
fn completions_fit_the_cursor() {
    in_namespace("hints", async |scope| {
        let hints = async |text: String| {
            let (before, after) = text.split_once('‸').unwrap();
            let Some(cursor) = Cursor::between(before, after) else { return Vec::new() };
            scope.cluster.hints(&Caller::Local, &cursor).await.unwrap()
        };
        for (lines, offered, not_offered) in [
            ("im‸\ntty: true", "imagePullPolicy", &["image", "name", "tty", "hostPID"][..]),
            ("imagePullPolicy: I‸", "IfNotPresent", &["image"]),
            ("tty: ‸", "true", &["image"]),
            ("ports:\n- containerPort: 1\n- ‸", "containerPort", &["image"]),
            ("ports:\n  - name: a\n    ‸\n  - hostPort: 1", "hostPort", &["name"]),
            ("livenessProbe: # why\n\n  httpGet:\n    p‸", "path", &["exec"]),
        ] {
            let labels: Vec<_> = hints(daemon_set("agent", "agent:1", lines))
                .await
                .into_iter()
                .map(|hint| hint.label)
                .collect();
            assert!(labels.contains(&offered.into()), "{lines}: {labels:?}");
            assert!(labels.iter().all(|label| !not_offered.contains(&label.as_str())), "{lines}: {labels:?}");
        }
        for lines in ["# ‸", "args:\n- |\n  im‸", "workingDir: |\n  im‸"] {
            assert_eq!(hints(daemon_set("agent", "agent:1", lines)).await, [], "{lines}");
        }

        let found = hints(daemon_set("a", "a", "") + "---\nkind: Service\napiVersion: v1\nspec:\n  ‸").await;
        let ports = found.iter().find(|hint| hint.label == "ports").unwrap();
        assert_eq!((ports.detail.as_str(), ports.insert.as_str()), ("[]ServicePort", "ports:\n    - "));
        let words = |text: &str| text.split_whitespace().collect::<String>();
        assert!(
            !ports.doc.is_empty()
                && words(&scope.kubectl("explain service.spec.ports", "").await).contains(&words(&ports.doc))
        );
    });
}

#[test]
fn pickers_offer_what_the_cluster_has() {
    in_namespace("pickers", async |scope| {
        scope.kubectl("create configmap settings --from-literal=mode=a --from-literal=level=b", "").await;
        scope.kubectl("create secret generic login --from-literal=password=hunter2", "").await;
        scope.kubectl("create secret docker-registry pull --docker-username=u --docker-password=p", "").await;
        let ask = async |source, about: &str, typed: &str| {
            let query =
                Query { source, namespace: scope.namespace.into(), about: about.into(), typed: typed.into() };
            scope.cluster.suggest(&Caller::Local, &query).await.map(|found| found.items.join(" "))
        };
        until::<TemplateFit>(
            scope.cluster,
            Topic::Reach { placement: Box::default(), edited: None },
            Result::is_ok,
        )
        .await
        .unwrap();
        for (source, about, typed, wanted) in [
            (Source::Names(Listed::ConfigMaps), "", "SET", "settings"),
            (Source::Names(Listed::Secrets), "", "", "login pull"),
            (Source::Names(Listed::PullSecrets), "", "", "pull"),
            (Source::Names(Listed::ServiceAccounts), "", "", "default"),
            (Source::Names(Listed::PriorityClasses), "", "node", "system-node-critical"),
            (Source::Names(Listed::Namespaces), "", "pickers", "pickers"),
            (Source::Keys(Listed::ConfigMaps), "settings", "", "level mode"),
            (Source::Keys(Listed::Secrets), "login", "", "password"),
            (Source::Nodes(NodeFact::Resource), "", "", "ephemeral-storage nvidia.com/gpu"),
            (Source::Nodes(NodeFact::LabelValue), "topology.kubernetes.io/zone", "1b", "eu-west-1b"),
            (Source::Nodes(NodeFact::TaintValue), "nvidia.com/gpu", "", "true"),
        ] {
            assert_eq!(ask(source, about, typed).await.as_deref(), Ok(wanted), "{source:?}");
        }
        assert!(ask(Source::Keys(Listed::ConfigMaps), "../secrets/login", "").await.is_err());
    });
}
