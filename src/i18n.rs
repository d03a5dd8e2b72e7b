//! Text in the reader's language, from `locales/`. A page keeps its language until it is loaded again.

use fluent_bundle::{FluentArgs, FluentBundle, FluentResource, FluentValue};
use rollcall_model::{
    object::accepted_gaps::{AcceptedGap, NO_NODES},
    scheduling::Reason,
    view::explain::NodeExplanation,
};
use serde::Serialize;
use serde_json::Value;

/// `t!("key", name = value)` formats a message.
macro_rules! t {
    ($key:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::i18n::text($key, vec![$((stringify!($name), $value.into())),*])
    };
}
pub(crate) use t;

type Bundle = FluentBundle<FluentResource>;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Language {
    #[default]
    English,
    Chinese,
}

impl Language {
    pub fn from_tag(tag: &str) -> Self {
        if tag.trim_start().starts_with("zh") { Self::Chinese } else { Self::English }
    }

    pub fn tag(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Chinese => "zh-CN",
        }
    }

    pub fn current() -> Self {
        thread_local! {
            static DOCUMENT_LANGUAGE: Language = {
                let root = leptos::prelude::document().document_element();
                Language::from_tag(&root.and_then(|root| root.get_attribute("lang")).unwrap_or_default())
            };
        }
        if cfg!(feature = "ssr") {
            leptos::context::use_context().unwrap_or_default()
        } else {
            DOCUMENT_LANGUAGE.with(|language| *language)
        }
    }

    fn bundle(self, sources: &[&str]) -> Bundle {
        let mut bundle = FluentBundle::new(self.tag().parse().into_iter().collect());
        // Isolation marks would end up in copied names and commands, and neither language needs them.
        bundle.set_use_isolating(false);
        for source in sources {
            add_messages(&mut bundle, source);
        }
        bundle
    }
}

fn add_messages(bundle: &mut Bundle, source: &str) {
    bundle.add_resource_overriding(
        FluentResource::try_new(source.into()).unwrap_or_else(|(partial, _)| partial),
    );
}

#[cfg(feature = "ssr")]
fn with_bundle(format: impl FnOnce(&Bundle) -> Option<String>) -> Option<String> {
    thread_local! {
        static ENGLISH: Bundle = Language::English.bundle(&[
            include_str!("../locales/en.ftl"),
            include_str!("../locales/lazy/en.ftl"),
            include_str!("../locales/cli/en.ftl"),
        ]);
        static CHINESE: Bundle = Language::Chinese.bundle(&[
            include_str!("../locales/zh-CN.ftl"),
            include_str!("../locales/lazy/zh-CN.ftl"),
            include_str!("../locales/cli/zh-CN.ftl"),
        ]);
    }
    (if Language::current() == Language::Chinese { &CHINESE } else { &ENGLISH }).with(format)
}

#[cfg(not(feature = "ssr"))]
pub use self::fetched::load_lazy_messages;
#[cfg(not(feature = "ssr"))]
use self::fetched::with_bundle;

/// A page fetches the messages of its own language alone; see `server/html/app_page.rs`.
#[cfg(not(feature = "ssr"))]
mod fetched {
    use std::cell::RefCell;

    use wasm_bindgen::prelude::*;

    use super::{Bundle, Language, add_messages};

    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(thread_local_v2, js_name = rollcallMessages)]
        static MESSAGES: JsValue;

        #[wasm_bindgen(catch, js_name = rollcallFetchLazyMessages)]
        async fn fetch_lazy_messages() -> Result<JsValue, JsValue>;
    }

    thread_local! {
        static BUNDLE: RefCell<Bundle> =
            Language::current().bundle(&[&MESSAGES.with(JsValue::as_string).unwrap_or_default()]).into();
    }

    pub fn with_bundle(format: impl FnOnce(&Bundle) -> Option<String>) -> Option<String> {
        BUNDLE.with_borrow(format)
    }

    /// Adds the messages of `locales/lazy/`, which only lazy views use.
    pub async fn load_lazy_messages() -> Result<(), JsValue> {
        let source = fetch_lazy_messages().await?.as_string().unwrap_or_default();
        BUNDLE.with_borrow_mut(|bundle| add_messages(bundle, &source));
        Ok(())
    }
}

pub fn text(key: &str, arguments: Vec<(&str, FluentValue<'_>)>) -> String {
    optional(key, arguments).unwrap_or_else(|| key.into())
}

/// Formats a message that need not exist, such as the help text of a form field.
pub fn optional(key: &str, arguments: Vec<(&str, FluentValue<'_>)>) -> Option<String> {
    with_bundle(|bundle| {
        let pattern = bundle.get_message(key)?.value()?;
        Some(bundle.format_pattern(pattern, Some(&FluentArgs::from_iter(arguments)), &mut Vec::new()).into())
    })
}

/// The message `<prefix>-<code>` for one of the model's enums, with the variant's fields as arguments.
pub fn describe(prefix: &str, variant: &impl Serialize) -> String {
    describe_json(prefix, &serde_json::to_value(variant).unwrap_or_default())
}

pub fn reasons(reasons: &[Reason]) -> String {
    reasons
        .iter()
        .map(|reason| describe("reason", reason))
        .collect::<Vec<_>>()
        .join(&text("reason-separator", Vec::new()))
}

/// Says why a node has or lacks a DaemonSet's pod.
pub fn describe_node(NodeExplanation { standing, reasons: why, .. }: &NodeExplanation) -> String {
    if why.is_empty() { text("unexplained", vec![("standing", code(standing).into())]) } else { reasons(why) }
}

/// Says why a gap in coverage is meant.
pub fn describe_acceptance(AcceptedGap { gap, reason }: &AcceptedGap) -> String {
    match reason {
        Some(reason) => text("gap-reason", vec![("reason", reason.into())]),
        None if gap == NO_NODES => text("gap-of-add-on", Vec::new()),
        None => text("gap-of-control-plane", Vec::new()),
    }
}

fn describe_json(prefix: &str, variant: &Value) -> String {
    let fields = variant.as_object().into_iter().flatten();
    let arguments = fields.map(|(name, value)| {
        (
            name.as_str(),
            value.as_f64().map_or_else(|| value.as_str().unwrap_or_default().into(), FluentValue::from),
        )
    });
    text(&format!("{prefix}-{}", code_of(variant)), arguments.collect())
}

/// A variant's serialized name, which is also its name in URLs and style sheets.
pub fn code(variant: &impl Serialize) -> String {
    code_of(&serde_json::to_value(variant).unwrap_or_default()).into()
}

fn code_of(variant: &Value) -> &str {
    variant.as_str().or(variant["code"].as_str()).unwrap_or_default()
}
