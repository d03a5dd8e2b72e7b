//! The cluster's OpenAPI schemas, fetched one group at a time as the editor needs them.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use rollcall_model::{
    advice,
    document::ObjectId,
    manifest::{self, Manifest},
    problem::{Lint, Problem},
    schema::Schemas,
};

use crate::api::{Api, root};

/// A definition can change, or a cluster be upgraded, while the console runs.
const LIFETIME: Duration = Duration::from_secs(300);

/// Shared between callers, since every authenticated user may read the schemas.
#[derive(Default)]
pub struct SchemaCache(Mutex<HashMap<String, (Instant, Arc<Schemas>)>>);

impl SchemaCache {
    /// `None` if the cluster does not serve the object's group and version.
    pub async fn get(&self, api: &Api, id: &ObjectId) -> Result<Option<Arc<Schemas>>, Problem> {
        self.0.lock().retain(|_, (fetched, _)| fetched.elapsed() < LIFETIME);
        if let Some((_, known)) = self.0.lock().get(&id.api_version) {
            return Ok(Some(Arc::clone(known)));
        }
        let Some(mut document) = api.fetch(&format!("/openapi/v3{}", root(id))).await? else {
            return Ok(None);
        };
        let components =
            document.get_mut("components").and_then(|found| serde_json::from_value(found.take()).ok());
        let Some(schemas) = components.map(Arc::new) else { return Ok(None) };
        self.0.lock().insert(id.api_version.clone(), (Instant::now(), Arc::clone(&schemas)));
        Ok(Some(schemas))
    }

    pub async fn lint(&self, api: &Api, text: &str) -> Result<Lint, Problem> {
        let Manifest { documents, warnings } = match manifest::read_unfinished(text) {
            Ok(manifest) => manifest,
            Err(finding) => return Ok(Lint { problems: vec![finding], warnings: Vec::new() }),
        };
        let mut lint = Lint { problems: Vec::new(), warnings };
        for document in &documents {
            let id = ObjectId::of(&document.value);
            lint.problems.extend(document.check_identity().err());
            lint.warnings.extend(advice::slips(document));
            let is_defined_here =
                documents.iter().any(|other| other.value["spec"]["names"]["kind"] == id.kind);
            if id.api_version.is_empty() || id.kind.is_empty() || is_defined_here {
                continue;
            }
            let checked = self.get(api, &id).await?.and_then(|schemas| schemas.check(document));
            let unknown = Problem::UnknownKind { version: id.api_version, kind: id.kind };
            lint.problems.extend(checked.unwrap_or_else(|| vec![document.finding("kind", unknown)]));
        }
        Ok(lint)
    }
}
