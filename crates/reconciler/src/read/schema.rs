//! The cluster's OpenAPI schemas, fetched one group at a time as the editor needs them.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use rollcall_model::{
    api::{Lint, MAX_FINDINGS, ObjectId, Problem},
    change::advice,
    document::manifest::{self, Manifest},
    editor::schema::Schemas,
};

use crate::{
    client::{Api, paths},
    util::{ExpiringMap, memory::reserve_for_parsing},
};

/// A definition can change, or a cluster be upgraded, while the console runs.
const LIFETIME: Duration = Duration::from_secs(300);

/// All callers share this cache, since every authenticated user may read the schemas.
pub struct SchemaCache {
    by_api_version: Mutex<ExpiringMap<String, Arc<Schemas>>>,
}

impl Default for SchemaCache {
    fn default() -> Self {
        Self { by_api_version: Mutex::new(ExpiringMap::unbounded(LIFETIME)) }
    }
}

impl SchemaCache {
    /// Returns `None` if the cluster does not serve the object's group and version.
    pub async fn get(&self, api: &Api, id: &ObjectId) -> Result<Option<Arc<Schemas>>, Problem> {
        if let Some(cached) = self.by_api_version.lock().get(&id.api_version) {
            return Ok(Some(cached));
        }
        let path = format!("/openapi/v3{}", paths::group_version(&id.api_version));
        let Some(mut document) = api.fetch(&path).await? else {
            return Ok(None);
        };
        let components =
            document.get_mut("components").and_then(|found| serde_json::from_value(found.take()).ok());
        let Some(schemas) = components.map(Arc::new) else { return Ok(None) };
        self.by_api_version.lock().insert(id.api_version.clone(), Arc::clone(&schemas));
        Ok(Some(schemas))
    }

    pub async fn lint(&self, api: &Api, text: &str) -> Result<Lint, Problem> {
        let _reservation = reserve_for_parsing(text)?;
        let Manifest { documents, warnings } = match manifest::read_unfinished(text) {
            Ok(manifest) => manifest,
            Err(finding) => return Ok(Lint { problems: vec![finding], warnings: Vec::new() }),
        };
        let mut lint = Lint { problems: Vec::new(), warnings };
        for document in &documents {
            let id = ObjectId::of(&document.value);
            lint.problems.extend(document.check_identity().err());
            if lint.problems.len() > MAX_FINDINGS {
                break;
            }
            if lint.warnings.len() < MAX_FINDINGS {
                lint.warnings.extend(advice::unit_mistakes(document));
            }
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
