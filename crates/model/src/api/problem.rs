//! What can go wrong, as data. The sentences are in `locales/`, under `problem-<code>`.

use serde::{Deserialize, Serialize};

use super::{Kind, ObjectId};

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
    TooManyCollections {
        limit: usize,
    },
    /// The paths to all the values of a manifest are too long together.
    PathsTooLong,
    /// A refusal had this many more causes than are reported.
    MoreCauses {
        count: usize,
    },
    TooManyObjects {
        limit: usize,
    },
    AliasBudget,
    Encoding,
    Syntax {
        detail: String,
    },
    /// A character that only looks like a space. Both fields are its code point.
    SpecialSpace {
        number: u32,
        hex: String,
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
    /// `cause` is `conflict`, `not-owned`, `removed-kind`, `unreadable` or `plan-only`. No browser gets it.
    #[serde(skip_deserializing)]
    Helm {
        cause: String,
        detail: String,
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
    /// A `number` of zero means the revision before the current one.
    NoSuchRevision {
        number: i64,
    },
    DeploymentPaused,
    NotRolling,
    BadGuard {
        setting: String,
        value: String,
    },
    /// `field` is `name`, `query`, `limit` or `floor`.
    BadCheck {
        field: String,
        text: String,
    },
    NoCanary,
    BadGuardState,
    BadAcceptedGaps,
    /// The last good template needs this object, which has gone.
    GoodTemplateLacks {
        object: String,
    },
    /// The rollout is in no phase that this command applies to. `command` is `promote`, `abort` or `retry`.
    CommandDoesNotApply {
        command: String,
    },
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
    BadLastReload,
    /// The pods that took the place of replaced ones did not become available.
    ReplacementStalled,
    /// This replica is not the one that replaces the pods.
    ReplacementElsewhere,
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
    /// The kubelet no longer has the last line that was read, so those that followed it may be lost too.
    LogGap,
    TooManyStreams,
    NotRunning,
    NoShell,
    BadDebugImage {
        image: String,
    },
    NodeShellLeft {
        pod: String,
    },
    DebuggerDidNotStart {
        detail: String,
    },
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
    NoAdvice,

    /// The object does not exist.
    NotFound,
    /// What was asked does not apply to objects of this kind.
    WrongKind {
        kind: String,
    },
    /// The API server answered 401.
    Unauthorized,
    /// The API server answered 403.
    Forbidden {
        detail: String,
    },
    /// What the request held was not accepted, as when the API server answers 400 or 422.
    Refused {
        detail: String,
    },
    /// The API server answered with any other error. `request` is the step that failed, such as "list pods".
    RequestFailed {
        request: String,
        status: u16,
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

    /// The answer is on its way, and will come without another request.
    Loading,
    WatchEnded,
    /// The watch of this kind is stale, or its first list has failed.
    NotCurrent {
        kind: Kind,
    },
    /// The console has no room for another request of this size at the moment.
    Busy,
    /// The request would take more memory than the console sets aside for all requests together.
    ChangeTooLarge,
    /// The limit is in kibibytes.
    RequestTooLarge {
        limit: usize,
    },
    /// The request's body broke off, or came too slowly.
    RequestIncomplete,
    /// A snapshot was asked for a view that the reconciler or the server computes.
    NotInCache,
    TooManyReviews,
    CannotList {
        kind: Kind,
    },
    /// The caller may list this kind, but the console's own credentials may not.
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
    /// The console was upgraded while this page was open.
    PageOutdated,
}

impl Problem {
    pub fn wrong_kind(id: &ObjectId) -> Self {
        Self::WrongKind { kind: id.kind.clone() }
    }

    /// Whether the API server was out of reach, overloaded or unwell, so that the same request may succeed later.
    pub fn is_transient(&self) -> bool {
        matches!(
            self,
            Self::Unreachable { .. }
                | Self::TimedOut { .. }
                | Self::RequestFailed { status: 408 | 409 | 429 | 500.., .. }
        )
    }

    /// Whether it says only that the console or the cluster was out of reach.
    pub fn is_lost_connection(&self) -> bool {
        matches!(self, Self::Unreachable { .. } | Self::ConsoleUnreachable)
    }

    /// Whether the user can get past it by choosing their own value.
    pub fn is_conflict(&self) -> bool {
        matches!(self, Self::Conflict { .. } | Self::ConflictRemoved { .. } | Self::KeyChanged { .. })
    }
}
