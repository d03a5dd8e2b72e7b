//! The flags of the reload controller.

use clap::{Args, ValueEnum, builder::BoolishValueParser};
use jiff::SignedDuration;
use rollcall_model::{
    api::{ConfigKind, Selector},
    object::reload::{self, Options},
};

use crate::i18n::describe;

const MAX_WINDOW: SignedDuration = SignedDuration::from_hours(1);

#[derive(Args, Clone)]
#[command(next_help_heading = "Reloading")]
pub struct ReloadFlags {
    /// Restart workloads whose ConfigMaps or Secrets change, by Reloader's annotations
    #[arg(long, env = "ROLLCALL_RELOAD", value_parser = BoolishValueParser::new())]
    reload: bool,
    /// What a reload changes in the pod template
    #[arg(long, env = "ROLLCALL_RELOAD_STRATEGY", default_value = "env-vars", value_name = "STRATEGY")]
    reload_strategy: Strategy,
    /// Changes within this time of the first give one rollout
    #[arg(long, env = "ROLLCALL_RELOAD_WINDOW", default_value = "2s", value_name = "DURATION", value_parser = parse_window_ms)]
    reload_window: u64,
    /// Treat workloads without an auto annotation as having one
    #[arg(long, env = "ROLLCALL_RELOAD_ALL", value_parser = BoolishValueParser::new())]
    reload_all: bool,
    /// Serve only these namespaces
    #[arg(long, env = "ROLLCALL_RELOAD_NAMESPACES", value_delimiter = ',', value_name = "NAMES")]
    reload_namespaces: Vec<String>,
    /// Leave these namespaces out
    #[arg(long, env = "ROLLCALL_RELOAD_IGNORE_NAMESPACES", value_delimiter = ',', value_name = "NAMES")]
    reload_ignore_namespaces: Vec<String>,
    /// Serve only the namespaces with these labels
    #[arg(long, env = "ROLLCALL_RELOAD_NAMESPACE_SELECTOR", value_name = "SELECTOR", value_parser = parse_selector)]
    reload_namespace_selector: Option<Selector>,
    /// Follow only the ConfigMaps and Secrets with these labels
    #[arg(long, env = "ROLLCALL_RELOAD_SELECTOR", value_name = "SELECTOR", value_parser = parse_selector)]
    reload_selector: Option<Selector>,
    /// Neither watch nor follow this kind
    #[arg(long, env = "ROLLCALL_RELOAD_IGNORE", value_name = "KIND", ignore_case = true)]
    reload_ignore: Option<IgnoredKind>,
}

#[derive(Clone, ValueEnum)]
enum Strategy {
    /// A STAKATER_<NAME>_CONFIGMAP or _SECRET variable
    EnvVars,
    /// The reloader.stakater.com/last-reloaded-from annotation
    Annotations,
}

#[derive(Clone, ValueEnum)]
enum IgnoredKind {
    Configmaps,
    Secrets,
}

impl ReloadFlags {
    /// Returns `None` if the controller is off.
    pub fn options(self) -> Option<Options> {
        let trimmed = |list: Vec<String>| {
            list.iter().map(|name| name.trim().to_owned()).filter(|name| !name.is_empty()).collect()
        };
        self.reload.then(|| Options {
            strategy: match self.reload_strategy {
                Strategy::EnvVars => reload::Strategy::EnvVars,
                Strategy::Annotations => reload::Strategy::Annotations,
            },
            window_ms: self.reload_window,
            namespaces: trimmed(self.reload_namespaces),
            ignored_namespaces: trimmed(self.reload_ignore_namespaces),
            namespace_selector: self.reload_namespace_selector.unwrap_or_default(),
            selector: self.reload_selector.unwrap_or_default(),
            ignored_kind: self.reload_ignore.map(|kind| match kind {
                IgnoredKind::Configmaps => ConfigKind::ConfigMap,
                IgnoredKind::Secrets => ConfigKind::Secret,
            }),
            auto_all: self.reload_all,
        })
    }
}

/// Besides kubectl's syntax, Reloader takes `key:value`, and a star for any value.
fn parse_selector(text: &str) -> Result<Selector, String> {
    let terms = text.split(',').map(|term| {
        let term = term.trim().replacen(':', "=", 1);
        term.strip_suffix("=*").unwrap_or(&term).to_owned()
    });
    Selector::parse(&Vec::from_iter(terms).join(",")).map_err(|problem| describe("problem", &problem))
}

fn parse_window_ms(text: &str) -> Result<u64, &'static str> {
    let window = text
        .parse::<SignedDuration>()
        .ok()
        .filter(|window| (SignedDuration::ZERO..=MAX_WINDOW).contains(window))
        .filter(|window| window.subsec_micros() % 1000 == 0);
    window
        .and_then(|window| window.as_millis().try_into().ok())
        .ok_or("expected up to an hour, as in 500ms, 2s or 5m")
}
