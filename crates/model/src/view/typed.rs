//! Ties each query to the type of its answer, on the server and in the browser.

use std::marker::PhantomData;

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::Topic;
use crate::api::Problem;

/// A [`Topic`] together with the type of its answer. Only the functions in [`super::queries`] can make one, so the
/// two always belong together.
#[derive(Clone, Debug, PartialEq)]
pub struct ViewQuery<Answer> {
    topic: Topic,
    answer: PhantomData<fn() -> Answer>,
}

impl<Answer> ViewQuery<Answer> {
    pub(super) fn new(topic: Topic) -> Self {
        Self { topic, answer: PhantomData }
    }

    /// The query as it is sent over the socket.
    pub fn into_topic(self) -> Topic {
        self.topic
    }

    /// Turns an answer that was computed outside the model into the JSON that a page reads.
    pub fn encode(&self, answer: Result<Answer, Problem>) -> Value
    where
        Answer: Serialize,
    {
        json!(answer)
    }

    /// Reads the JSON of an answer. This fails only if another version of the console has sent it.
    pub fn decode(answer: &Value) -> serde_json::Result<Result<Answer, Problem>>
    where
        Answer: DeserializeOwned,
    {
        serde::Deserialize::deserialize(answer)
    }
}

/// Declares all views. Each entry becomes a variant of [`Topic`], a function that returns its [`ViewQuery`], and an arm
/// of `Topic::namespace`, `Topic::kinds` and `Topic::answer`. In those, the topic's fields are in scope as references.
macro_rules! views {
    ($(
        $(#[$doc:meta])*
        fn $function:ident -> $answer:ty {
            topic: $variant:ident
                $(( $($positional:ident: $positional_type:ty),+ ))?
                $({ $($named:ident: $named_type:ty),+ })?,
            namespace: $namespace:expr,
            kinds: [$($kind:expr),*],
            answer: |$snapshot:pat_param| $compute:expr,
        }
    )+) => {
        /// Any view's query, as it is sent over the socket. Pages use the typed functions in [`queries`](super::queries).
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub enum Topic {
            $(
                $(#[$doc])*
                $variant $(( $($positional_type),+ ))? $({ $($named: $named_type),+ })?,
            )+
        }

        $(
            $(#[$doc])*
            pub fn $function(
                $($($positional: $positional_type),+)? $($($named: $named_type),+)?
            ) -> ViewQuery<$answer> {
                ViewQuery::new(Topic::$variant $(( $($positional),+ ))? $({ $($named),+ })?)
            }
        )+

        #[allow(unused_variables, reason = "an entry need not read every field of its topic")]
        impl Topic {
            /// The namespace that the view is about, if it is about just one.
            pub fn namespace(&self) -> Option<&str> {
                match self {
                    $(Self::$variant $(( $($positional),+ ))? $({ $($named),+ })? => $namespace,)+
                }
            }

            /// The kinds that the view draws on. It is stale while one of them is.
            pub fn kinds(&self) -> Vec<Kind> {
                match self {
                    $(Self::$variant $(( $($positional),+ ))? $({ $($named),+ })? => vec![$($kind),*],)+
                }
            }

            /// Computes the view, and returns the JSON of a `Result` of its answer type.
            pub fn answer(&self, snapshot: &Snapshot<'_>) -> Value {
                match self {
                    $(Self::$variant $(( $($positional),+ ))? $({ $($named),+ })? => {
                        let $snapshot = snapshot;
                        let answer: Result<$answer, Problem> = $compute;
                        serde_json::json!(answer)
                    })+
                }
            }
        }
    };
}

pub(super) use views;
