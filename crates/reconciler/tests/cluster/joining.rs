//! Bootstrap tokens and the join command, against kubeadm.

use rollcall_model::{
    api::Problem,
    change::{Change, Propagation},
    view::join::TokenState,
};
use rollcall_reconciler::Caller;

use crate::support::{Scope, eventually, with_nodes};

/// Runs discovery and reads the cluster's configuration. Checks of this machine are ignored.
async fn preflight(scope: &Scope, command: &str) -> Result<(), String> {
    let socket =
        format!("--cri-socket=unix://{}", scope.sandbox.kubeconfig().with_file_name("none.sock").display());
    let mut kubeadm = tokio::process::Command::new("kubeadm");
    kubeadm.env_clear().args(["join", "phase", "preflight"]).args(command.split(' ').skip(2));
    kubeadm.env("PATH", std::env::var_os("PATH").unwrap());
    let output =
        kubeadm.args(["--ignore-preflight-errors=all", "--node-name=new", &socket]).output().await.unwrap();
    if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
}

#[test]
fn kubeadm_accepts_the_token_and_the_hash() {
    with_nodes("join", async |scope| {
        let joining = async |id: &str| scope.cluster.joining(&Caller::Local, id).await.unwrap();
        let (token, expires) = (joining("").await.fresh, jiff::Timestamp::now().as_second() + 86_400);
        let id = &token[..6];
        assert_ne!(token, joining("").await.fresh);
        scope
            .plan_and_apply(&Change::CreateToken {
                token: token.clone(),
                expires,
                description: "rack 7".into(),
            })
            .await;
        let is_signed =
            async || joining("").await.tokens.unwrap().pop().filter(|token| token.state == TokenState::Ready);
        let listed = eventually("the signature", is_signed).await;
        assert_eq!((listed.id.as_str(), listed.expires), (id, Some(expires)));
        assert!(!serde_json::to_string(&joining("").await).unwrap().contains(&token[7..]));

        let mut theirs = tokio::process::Command::new("kubeadm");
        let theirs = theirs
            .args(["token", "list", "--kubeconfig"])
            .arg(scope.sandbox.kubeconfig())
            .output()
            .await
            .unwrap();
        let theirs = String::from_utf8(theirs.stdout).unwrap();
        assert!(
            [&token, "23h", "authentication,signing", "rack 7"].iter().all(|part| theirs.contains(*part)),
            "{theirs}"
        );

        let command = joining(id).await.command.unwrap();
        preflight(&scope, &command).await.unwrap();
        let other_hash = format!("{}{}", &command[..command.len() - 64], "0".repeat(64));
        let refusal = preflight(&scope, &other_hash).await.unwrap_err();
        assert!(refusal.contains("pinned"), "{refusal}");

        let flag = format!("--token={token}");
        let signs_in =
            async || scope.sandbox.kubectl(&["auth", "whoami", &flag], b"").await.unwrap().status.success();
        assert!(signs_in().await);
        scope
            .plan_and_apply(&Change::Delete { target: listed.secret, propagation: Propagation::Background })
            .await;
        assert_eq!(joining(id).await.command, None);
        eventually("the token to be refused", async || (!signs_in().await).then_some(())).await;

        for (config_map, cause) in
            [("kube-public cluster-info", "no-info"), ("kube-system kubeadm-config", "no-config")]
        {
            scope.kubectl(&format!("delete configmap -n {config_map}"), "").await;
            assert_eq!(joining("").await.entrance, Err(Problem::CannotJoin { cause: cause.into() }));
        }
    });
}
