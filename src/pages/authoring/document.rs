//! The one document behind the form and the YAML.

use leptos::prelude::*;
use rollcall_model::{
    api::{ObjectId, Refusal, WorkloadKind},
    change::{Change, Edit, Namespace},
    document::manifest,
    editor::{
        draft::Draft,
        form::{Form, Purpose},
        template::template_of,
    },
};
use serde_json::Value;

#[derive(Clone, Copy, PartialEq)]
enum EditorView {
    Form,
    Yaml,
}

/// In the YAML view, `yaml` holds the whole document. In the form, `form` holds the workload and `draft` the text
/// around it.
#[derive(Clone, Copy)]
pub struct Document {
    pub yaml: RwSignal<String>,
    pub form: RwSignal<Form>,
    draft: RwSignal<Draft>,
    view: RwSignal<EditorView>,
    /// The namespace for objects that name none.
    pub default_namespace: RwSignal<String>,
    pub edit: StoredValue<Option<Edit>>,
    /// The workload as it was when the editor opened. It is null for a new workload.
    pub opened: StoredValue<Value>,
}

impl Document {
    pub fn new(text: String, default_namespace: String, edit: Option<Edit>) -> Self {
        let opened = edit.as_ref().and_then(|edit| Draft::open(&edit.yaml, None).ok()).unwrap_or_default();
        Self {
            yaml: RwSignal::new(text),
            form: RwSignal::new(Form::new(Value::Null, Purpose::Create)),
            draft: RwSignal::default(),
            view: RwSignal::new(EditorView::Yaml),
            default_namespace: RwSignal::new(default_namespace),
            edit: StoredValue::new(edit),
            opened: StoredValue::new(opened.workload().clone()),
        }
    }

    pub fn in_form(self) -> bool {
        self.view.get() == EditorView::Form
    }

    pub fn show_form(self) -> Result<(), Refusal> {
        if self.view.get_untracked() == EditorView::Yaml {
            let draft =
                Draft::open(&self.yaml.read_untracked(), Some(&ObjectId::of(&self.opened.read_value())))?;
            let purpose = if self.edit.read_value().is_some() { Purpose::Update } else { Purpose::Create };
            self.form.set(Form::new(draft.workload().clone(), purpose));
            self.draft.set(draft);
            self.view.set(EditorView::Form);
        }
        Ok(())
    }

    pub fn show_yaml(self) {
        if self.view.get_untracked() == EditorView::Form {
            self.yaml.set(self.text());
            self.view.set(EditorView::Yaml);
        }
    }

    /// Whether the form has rows that the text lacks, because they repeat a key.
    pub fn has_repeated_rows(self) -> bool {
        untrack(|| self.in_form() && !self.form.read().repeated_rows().is_empty())
    }

    /// Subscribes to every edit, without the cost of writing the text.
    pub fn track(self) {
        self.yaml.track();
        self.form.track();
        self.draft.track();
        self.default_namespace.track();
    }

    pub fn text(self) -> String {
        untrack(|| if self.in_form() { self.current_draft().text() } else { self.yaml.get() })
    }

    /// The text to save as a template. If the workload came from the cluster, the marks of its owners are removed.
    pub fn template_text(self) -> String {
        match Draft::open(&self.text(), None) {
            Ok(mut draft) if self.edit.read_value().is_some() => {
                draft.set_workload(template_of(draft.workload()));
                draft.text()
            }
            _ => self.text(),
        }
    }

    /// The other objects in the text. Of the form's fields only the namespace affects them, so typing elsewhere
    /// copies no draft.
    pub fn companions(self) -> Memo<Vec<ObjectId>> {
        let namespace = Memo::new(move |_| ObjectId::of(&self.form.read().document).namespace);
        Memo::new(move |_| {
            namespace.with(|_| ());
            self.draft.track();
            untrack(|| self.current_draft().companions())
        })
    }

    pub fn change_companions(self, change: impl FnOnce(&mut Draft)) {
        let mut draft = untrack(|| self.current_draft());
        change(&mut draft);
        self.draft.set(draft);
    }

    fn current_draft(self) -> Draft {
        let mut draft = self.draft.get();
        draft.set_workload(self.form.read().document.clone());
        draft
    }

    /// The first workload in the text, unless the editor was opened on an existing one.
    pub fn new_workload(self) -> Option<ObjectId> {
        let documents =
            manifest::read(&self.text()).ok().filter(|_| self.edit.read_value().is_none())?.documents;
        documents
            .iter()
            .map(|document| ObjectId::of(&document.value))
            .find(|id| WorkloadKind::of(id).is_some())
    }

    /// The namespace that the form's workload will be applied in.
    pub fn namespace(self) -> String {
        ObjectId::of(&self.form.read().document)
            .namespace
            .unwrap_or_else(|| self.default_namespace.read().trim().into())
    }

    pub fn change(self, overwrite: bool) -> Change {
        let namespace = match self.default_namespace.read_untracked().trim() {
            "" => Namespace::OfContext,
            typed => Namespace::Default(typed.into()),
        };
        Change::Manifest {
            text: self.text(),
            namespace,
            edit: self.edit.get_value().map(|edit| Edit { overwrite, ..edit }),
        }
    }
}
