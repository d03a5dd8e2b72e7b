//! What can go wrong, as data. The sentences are in `locales/`, under `problem-<code>`.

use serde::{Deserialize, Serialize};

use super::Kind;

/// Why something was refused or cannot be shown. A `detail` is another program's own wording.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "code", rename_all = "kebab-case")]
pub enum Problem {
    TooLarge {
        limit: usize,
    },
    TooDeep {
        limit: usize,
    },
    TooManyValues {
        limit: usize,
    },
    TooManyObjects {
        limit: usize,
    },
    AliasBudget,
    Encoding,
    Syntax {
        detail: String,
    },
    TextAfterSeparator,
    BadScalar {
        text: String,
    },
    BadKey,
    BadMerge,
    RecursiveAlias,
    NoObjects,
    NotAnObject,
    NestedList,
    MissingField {
        field: String,
    },
    NotText {
        field: String,
    },
    BadName {
        field: String,
        text: String,
    },
    EmptyItem {
        field: String,
    },
    NoWorkload,

    RepeatedObject {
        line: usize,
    },
    UnknownKind {
        version: String,
        kind: String,
    },
    UnknownField {
        field: String,
    },
    WrongType {
        field: String,
        expected: String,
    },
    BadQuantity {
        field: String,
        text: String,
    },
    NotOneOf {
        field: String,
        allowed: String,
    },
    InvalidField {
        field: String,
        detail: String,
    },
    NamespaceMismatch {
        found: String,
        wanted: String,
    },
    NamespaceMissing {
        namespace: String,
    },
    IdentityLocked {
        object: String,
    },
    Conflict {
        field: String,
        theirs: String,
    },
    ConflictRemoved {
        field: String,
    },
    Replaced,
    PlanOutdated,
    TooManyTargets {
        limit: usize,
    },
    BadTitle {
        limit: usize,
    },
    TitleTaken {
        title: String,
    },
    NewerFormat {
        format: String,
    },
    /// `part` is `key`, `value` or `effect`.
    BadTaint {
        taint: String,
        part: String,
    },
    TaintRepeated {
        taint: String,
    },
    TaintExists {
        taint: String,
    },
    NeedsConsent {
        pod: String,
    },
    AlreadyDraining {
        node: String,
    },
    NoDrainHere {
        node: String,
    },
    NoSuchContainer {
        name: String,
    },
    /// Zero stands for the one before the current.
    NoSuchRevision {
        number: i64,
    },
    DeploymentPaused,
    NotRolling,
    BadGuard {
        setting: String,
        value: String,
    },
    NoCanary,
    BadGuardState,
    BadConfigKey {
        key: String,
    },
    KeyTaken {
        key: String,
    },
    KeyChanged {
        key: String,
    },
    Immutable,
    ConfigTooLarge,
    BadPattern {
        pattern: String,
    },
    BadLedger,
    BadToken,
    NoRandomness {
        detail: String,
    },
    /// `cause` is `managed`, `own-tool`, `no-info`, `bad-info` or `no-config`.
    CannotJoin {
        cause: String,
    },

    BadRegex {
        detail: String,
    },
    NotStarted {
        detail: String,
    },
    NoPreviousRun,
    TooManyStreams,
    NotRunning,
    NoShell,
    ShellLost,
    SimulatedNode {
        node: String,
    },
    Prometheus {
        source: String,
        detail: String,
    },
    NoPrometheus,
    NoReadings,

    NotFound,
    Unauthorized,
    Forbidden {
        detail: String,
    },
    Refused {
        detail: String,
    },
    Unreachable {
        detail: String,
    },
    TimedOut {
        seconds: u64,
    },
    Registry {
        registry: String,
        detail: String,
    },

    Loading,
    CannotList {
        kind: Kind,
    },
    /// The caller may, but the console itself may not.
    NotWatched {
        kind: Kind,
    },
    LacksRight {
        verb: String,
        resource: String,
    },
    LacksRightIn {
        verb: String,
        resource: String,
        namespace: String,
    },
    ReadOnly,
    NoTokenFor {
        cluster: String,
    },
    CannotConnect,
    CodeUnavailable,
    AlreadyImpersonating,
    BadSelector {
        term: String,
    },
    UnknownCluster {
        name: String,
    },
    ConsoleUnreachable,
    AnswerLost,
}

impl Problem {
    /// Whether the user can get past it by choosing their own value.
    pub fn is_conflict(&self) -> bool {
        matches!(self, Self::Conflict { .. } | Self::ConflictRemoved { .. } | Self::KeyChanged { .. })
    }
}
