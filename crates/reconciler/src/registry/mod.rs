//! The image picker's source: repositories and tags of the registries that the operator configured.
//!
//! What a user types only chooses among those registries. It never becomes an address.

mod client;
mod config;

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use futures::{
    FutureExt,
    future::{BoxFuture, Shared, join_all},
};
use parking_lot::Mutex;
use rollcall_model::{
    problem::Problem,
    suggest::{Suggestions, split_tag},
};
use tokio::time::timeout;

use self::client::{Listing, Registry};
pub use self::config::RegistryError;

/// Long enough that typing asks a registry once, and short enough to see a tag that was just pushed.
const LIFETIME: Duration = Duration::from_secs(20);
/// How long the other registries wait for a slow one.
const PATIENCE: Duration = Duration::from_secs(3);
const MAX_REMEMBERED: usize = 64;

/// A registry's name, and the repository if its tags are wanted.
type Key = (String, Option<String>);
type Request = Shared<BoxFuture<'static, Result<Arc<Listing>, Problem>>>;

#[derive(Default)]
pub struct Registries {
    registries: Vec<Arc<Registry>>,
    remembered: Mutex<HashMap<Key, (Instant, Request)>>,
}

impl Registries {
    /// A repository is offered as `registry/name:`, and text with that colon is answered with its tags.
    pub(crate) async fn suggest(&self, typed: &str) -> Result<Suggestions, Problem> {
        let (image, tag) = split_tag(typed);
        let home = self
            .registries
            .iter()
            .find_map(|registry| Some((registry, image.strip_prefix(&registry.name)?.strip_prefix('/')?)));
        let (listing, wanted) = match (home, tag) {
            (None, _) => (self.all_repositories().await, typed),
            (Some((_, repository)), Some(_)) if !is_repository(repository) => {
                return Ok(Suggestions::default());
            }
            (Some((registry, repository)), Some(_)) => (self.list(registry, Some(repository)).await?, ""),
            (Some((registry, _)), None) => (self.list(registry, None).await?, typed),
        };
        let has_tag =
            |name: &&String| split_tag(name).1.is_some_and(|own| own.contains(tag.unwrap_or_default()));
        let found = Suggestions::matching(
            wanted,
            listing.names.iter().filter(|name| home.is_none() || has_tag(name)),
        );
        Ok(Suggestions { truncated: found.truncated || listing.truncated, ..found })
    }

    /// A registry that is slow or has no catalog hides no other. It is offered as `registry/`, which asks it alone.
    async fn all_repositories(&self) -> Arc<Listing> {
        let catalogs =
            join_all(self.registries.iter().map(|registry| timeout(PATIENCE, self.list(registry, None))))
                .await;
        let mut all = Listing::default();
        for (registry, catalog) in self.registries.iter().zip(catalogs) {
            match catalog {
                Ok(Ok(catalog)) => {
                    all.names.extend_from_slice(&catalog.names);
                    all.truncated |= catalog.truncated;
                }
                _ => all.names.push(format!("{}/", registry.name)),
            }
        }
        Arc::new(all)
    }

    /// Callers share one request, which goes on even if they all give up.
    fn list(&self, registry: &Arc<Registry>, repository: Option<&str>) -> Request {
        let mut remembered = self.remembered.lock();
        remembered.retain(|_, (asked, _)| asked.elapsed() < LIFETIME);
        if remembered.len() == MAX_REMEMBERED {
            remembered.clear();
        }
        let start = || {
            let (registry, repository) = (Arc::clone(registry), repository.map(String::from));
            let request = async move {
                let failed = |error: client::Error| Problem::Registry {
                    registry: registry.name.clone(),
                    detail: error.to_string(),
                };
                registry.list(repository.as_deref()).await.map(Arc::new).map_err(failed)
            };
            let request = request.boxed().shared();
            tokio::spawn(request.clone());
            (Instant::now(), request)
        };
        remembered
            .entry((registry.name.clone(), repository.map(String::from)))
            .or_insert_with(start)
            .1
            .clone()
    }
}

/// Close to the distribution specification's grammar, and strict enough that it cannot steer a request's path.
fn is_repository(name: &str) -> bool {
    let is_plain = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit();
    let is_component = |part: &str| {
        part.starts_with(is_plain) && part.chars().all(|letter| is_plain(letter) || "._-".contains(letter))
    };
    name.len() <= 255 && name.split('/').all(is_component)
}
