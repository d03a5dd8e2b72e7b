//! Built-in and saved templates.

use rollcall_model::{
    api::Problem,
    change::{Change, Propagation},
    editor::template::BUILT_IN,
};
use rollcall_reconciler::Caller;

use crate::support::in_namespace;

#[test]
fn the_built_in_ones_apply_without_a_warning() {
    in_namespace("built-in", async |scope| {
        for (key, text) in BUILT_IN {
            assert_eq!(scope.plan(&scope.change(text)).await.unwrap().warnings, [], "{key}");
        }
    });
}

#[test]
fn templates_are_saved_renamed_and_deleted() {
    in_namespace("templates", async |scope| {
        let text = BUILT_IN[1].1;
        let with_secret = format!("{text}---\nkind: Secret\nstringData: {{password: hunter2}}\n");
        let save = |title: &str| Change::SaveTemplate { title: title.into(), text: with_secret.clone() };
        let saved = async || scope.cluster.templates(&Caller::Local).await.unwrap();
        let refusal = async |change| scope.plan(&change).await.unwrap_err().remove(0).what;

        scope.plan_and_apply(&save(" Web ")).await;
        assert_eq!(refusal(save("Web")).await, Problem::TitleTaken { title: "Web".into() });
        assert_eq!(refusal(save(" ")).await, Problem::BadTitle { limit: 80 });
        let rename = async |title: &str| Change::RenameTemplate {
            template: saved().await.remove(0).target,
            title: title.into(),
        };
        scope.plan_and_apply(&rename("网页 <b>").await).await;
        scope.plan_and_apply(&save("Web")).await;
        assert_eq!(refusal(rename("网页 <b>").await).await, Problem::TitleTaken { title: "网页 <b>".into() });

        let all: Vec<_> = saved()
            .await
            .into_iter()
            .map(|saved| (saved.target.id.name, saved.title, saved.text.unwrap()))
            .collect();
        let wanted = [("rollcall-template-web-2", "Web"), ("rollcall-template-web", "网页 <b>")];
        assert_eq!(all, wanted.map(|(name, title)| (name.into(), title.into(), text.into())));
        assert!(!scope.kubectl("-n default get configmaps -o yaml", "").await.contains("hunter2"));

        scope
            .plan_and_apply(&Change::Delete {
                target: saved().await.remove(0).target,
                propagation: Propagation::Background,
            })
            .await;
        assert_eq!(
            scope.kubectl("-n default get configmaps -l rollcall.internal/template -o name", "").await,
            "configmap/rollcall-template-web\n"
        );
    });
}
