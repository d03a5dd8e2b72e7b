//! The public paths and names of the first release, for programs that were written against it.
//!
//! Rollcall's own crates build without the `compat` feature, and so cannot use any of them. A module named `in_*`
//! holds what is re-exported inside a module that still exists.

pub mod access {
    pub use crate::{
        api::Kind,
        cache::{Access, Visibility as Sight},
    };
}

pub mod advice {
    pub use crate::change::advice::{manager, unit_mistakes as slips};
}

pub mod config {
    pub use crate::{
        api::{Bytes, ConfigKind},
        change::config::{Contents, Edit, Entry, KeyEdit, MAX_BYTES, Text},
        object::config::{Config, values},
    };
}

pub mod delta {
    pub use crate::view::delta::Delta;
}

pub mod diff {
    pub use crate::change::diff::{Line, between, is_secret, masked, revealing};
}

pub mod draft {
    pub use crate::editor::draft::{Draft, PullSecret, Stored, namespace, without_secrets};
}

pub mod drain {
    pub use crate::{
        controller::drain::{
            Budget, EvictionVerdict as Fate, Loss, Options, PodEviction as PodFate, Preview,
        },
        object::drain::{Drain, Progress, State},
    };
}

pub mod fix {
    pub use crate::change::Fix;
}

pub mod forecast {
    pub use crate::change::forecast::{
        BeforeAfter as Shift, ChangedObjects as Shifts, Effect, Forecast, Group, PodEffect, forecast,
    };
}

pub mod form {
    pub use crate::{
        api::paths::POD_SPEC as POD,
        editor::form::{
            Action, BoundField as Slot, Control, Field, FieldMessage as Remark, Form, Format, Input,
            InputError as Flaw, Layout, Note, Offers, Row, UnshownField as Kept, shown,
        },
    };
}

pub mod guard {
    pub use crate::{
        api::keys::ROLLOUT_STATE as STATE,
        controller::guard::{Decision as Turn, GuardAction as Move, decide as turn},
        object::guard::{
            Command as Order, Evidence, Fault, GuardAnnotations as Marks, Phase, SETTINGS, Settings, State,
        },
    };
}

pub mod index {
    pub use crate::cache::{
        DaemonSetKey as Mark, Fingerprint as Stamps, Fingerprinted as Stamp, Index, LabelKeys,
        NodePods as Load, PodIndexes as Census, SecondaryIndex as Tally, Table,
    };
}

pub mod join {
    pub use crate::{
        api::right::BOOTSTRAP_TOKEN_NAMESPACE as NAMESPACE,
        view::join::{
            DEFAULT_HOURS, JoinEndpoint as Entrance, JoinInfo as Joining, Token, TokenState,
            split_token as halves,
        },
    };
}

pub mod kubectl {
    pub use crate::change::kubectl::{apply, create, delete, drain, patch, relabel, release, taint};
    use crate::{api::ObjectId, change::kubectl};

    pub fn cordon(context: &str, node: &ObjectId, cordoned: bool) -> String {
        if cordoned { kubectl::cordon(context, node) } else { kubectl::uncordon(context, node) }
    }
}

pub mod live {
    pub use crate::view::socket::{Reply, Request, Source, Update};
}

pub mod logs {
    pub use crate::view::logs::{
        Batch, Buffer, Colour as Ink, Entry, Line, LogSources as Roster, MAX_LINES, Origin, Position, Query,
        Resume, Span, Status, log_sources as roster, plain, spans,
    };
}

pub mod manifest {
    pub use crate::document::manifest::{
        Document, MAX_BYTES, Manifest, check_size, decode, read, read_unfinished, to_yaml,
    };
}

pub mod placement {
    pub use crate::{
        api::{PODS, UncheckedRule as Doubt},
        object::placement::{
            NodeSelection as Selection, Placement, PodCreator as Maker, Requirements as Demand, Toleration,
        },
        scheduling::{NodeFilter as Judge, Reason, SimulatedCluster as World, Verdict},
    };
}

pub mod problem {
    pub use crate::api::{Finding, Lint, Place, Problem, Refusal, Warning};
}

pub mod quantity {
    pub use crate::api::{Amounts, Quantity, is_in_millibytes};
}

pub mod record {
    pub use crate::{
        api::Labels,
        cache::Record,
        object::{
            Condition, ContainerFailure as Trouble, Counts, Crash, Event, Meta, Namespace, Node,
            NodeInfo as Machine, Owner, Phase, Pod, Revision, Strategy, Workload,
        },
    };
}

pub mod relabel {
    pub use crate::change::relabel::{CurrentMetadata as Survey, Level, MAX_TARGETS, Relabel};
}

pub mod reload {
    pub use crate::{
        api::keys::LAST_RELOAD as RELOADED,
        change::reload::{Reload, ReloadOutcome as Fate, add_reloads as foresee},
        controller::reload::{
            BaselinesUpdate as Book, DueReload as Due, Work, other_reloader as rival, resumed,
        },
        object::{
            config::Baselines as Ledger,
            reload::{LastReload as Reloaded, Mode, Options, Rules, Setting, Source, Strategy},
        },
    };
}

pub mod right {
    pub use crate::api::right::{Lacking, Right, Subresource, Verb};
}

pub mod rollout {
    use crate::{api::Problem, change::rollout};
    pub use crate::{
        api::keys::{CHANGE_CAUSE as CAUSE, MAX_CAUSE_CHARACTERS},
        change::rollout::{Note, Verb, guard, restart, send_command as order, set_image, set_requests, undo},
        object::RolloutStatus as Status,
    };

    pub fn pause(workload: &mut serde_json::Value, is_paused: bool) -> Result<(), Problem> {
        if is_paused { rollout::pause(workload) } else { rollout::resume(workload) }
    }
}

pub mod schema {
    pub use crate::editor::schema::{Cursor, Hint, Schemas};
}

pub mod selector {
    pub use crate::api::Selector;
}

pub mod suggest {
    pub use crate::editor::suggest::{Listed, NodeFact, Query, Source, Suggestions, split_tag};
}

pub mod taint {
    pub use crate::{
        change::TaintEdit,
        object::taint::{EFFECTS, NO_EXECUTE, NO_SCHEDULE, Taint},
    };
}

pub mod template {
    pub use crate::editor::template::{
        BLANK, BUILT_IN, SELECTOR, Saved, blank, check_title, config_map, copy_of, retitled, template_of,
    };
}

pub mod terminal {
    pub use crate::view::terminal::{ExitStatus as Ending, Size};
}

pub mod usage {
    pub use crate::{
        api::Resource,
        view::usage::{
            Advice, Chart, Curve, Level, Outlier, Proposal, Query, RANGES, RevisionUsage as Share, Source,
            Span, Summary, TargetPod as Member, Usage, UsageTarget as Matter,
        },
    };
}

pub mod workload {
    pub use crate::{
        api::WorkloadKind,
        object::{Container, Template, pod_template, template_digest},
    };
}

pub(crate) mod in_change {
    pub use crate::{api::Target, change::NoteOptions as Asks};
}

pub(crate) mod in_document {
    pub use crate::api::{ObjectId, keys::TEMPLATE_GENERATION};
}

pub(crate) mod in_view {
    pub use crate::{api::Name, cache::Snapshot as Scene};
}

pub(crate) mod in_view_attention {
    pub use crate::view::attention::MostUrgent as Few;
}

pub(crate) mod in_view_cluster {
    pub use crate::cache::{Connection, Outage};
}

pub(crate) mod in_view_configs {
    pub use crate::view::configs::ReloadController as Service;
}

pub(crate) mod in_view_explain {
    pub use crate::view::explain::{NodeExplanation as Account, NodeVerdict as Standing};
}

pub(crate) mod in_view_grouping {
    pub use crate::api::keys::ZONE_LABEL;
}

pub(crate) mod in_view_nodes {
    pub use crate::view::nodes::NodeHealth as Fitness;
}

pub(crate) mod in_view_reach {
    pub use crate::{scheduling::Eligibility, view::reach::TemplateFit as Reach};
}

/// The earlier names of methods in `change`, `controller::drain`, `editor`, `view::logs` and `view::usage`.
mod renamed_methods {
    use serde_json::Value;

    use crate::{
        api::{Finding, Problem, Resource},
        change::{Action, Change, forecast::ChangedObjects, rollout},
        controller::drain::{Budget, Options, Ownership, PodEviction},
        editor::form::{BoundField, Form, Format, InputError, Note, Purpose, Row, UnshownField},
        object::Pod,
        view::{
            logs::{Batch, Buffer},
            usage::{Advice, UsageTarget},
        },
    };

    impl Change {
        pub fn bare(&self) -> &Self {
            self.without_note()
        }
    }

    impl ChangedObjects {
        pub fn bear_on_pods(&self) -> bool {
            self.affects_pods()
        }
    }

    impl rollout::Note {
        pub fn put_on(&self, object: &mut Value, inherited: Option<&Value>, exists: bool) {
            self.write_to(object, inherited, if exists { Action::Update } else { Action::Create });
        }
    }

    impl PodEviction {
        pub fn of(pod: &Pod, orphaned: bool, options: &Options, budgets: &mut [Budget]) -> Self {
            Self::decide(
                pod,
                if orphaned { Ownership::Orphaned } else { Ownership::Intact },
                options,
                budgets,
            )
        }
    }

    impl Form {
        pub fn of_workload(document: Value, is_update: bool) -> Self {
            Self::new(document, if is_update { Purpose::Update } else { Purpose::Create })
        }

        pub fn slots(&self) -> Vec<BoundField> {
            self.bound_fields()
        }

        pub fn kept(&self) -> Vec<UnshownField> {
            self.unshown_fields()
        }

        pub fn blame(&self, finding: &Finding<Problem>) -> Option<Note> {
            self.locate_error(finding)
        }
    }

    impl BoundField {
        pub fn row_flaws(&self, rows: &[Row], index: usize) -> [Option<InputError>; 2] {
            self.row_errors(rows, index)
        }
    }

    impl Format {
        pub fn flaw(self, value: &Value) -> Option<InputError> {
            self.input_error(value)
        }
    }

    impl Buffer {
        pub fn take(&mut self, batch: Batch) {
            self.add_batch(batch);
        }
    }

    impl Advice {
        pub fn is_hasty(&self) -> bool {
            self.has_little_data()
        }
    }

    impl UsageTarget {
        pub fn need(&self, resource: Resource) -> String {
            self.sizing_query(resource)
        }
    }
}

impl crate::object::Event {
    pub fn with_gist(self) -> Self {
        self.with_group_key()
    }
}

impl<'a> crate::cache::NodePods<'a> {
    pub fn tenants(self) -> impl Iterator<Item = (&'a crate::object::Pod, &'a placement::Placement)> {
        self.scheduled()
    }
}

impl crate::object::reload::Rules {
    pub fn flaws(&self) -> Vec<crate::api::Problem> {
        self.invalid_patterns()
    }
}

impl crate::cache::Index {
    pub fn reload_stamps(&self) -> [crate::cache::Fingerprint; 5] {
        self.reload_fingerprints()
    }
}
