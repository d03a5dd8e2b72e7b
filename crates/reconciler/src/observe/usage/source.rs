//! Which Prometheus a cluster has.

use std::sync::Arc;

use kube::Client;
use rollcall_model::api::Problem;

use super::{Prometheus, PrometheusFinder};

#[derive(Clone, Default)]
pub struct PrometheusSource {
    pub configured: Option<Prometheus>,
    pub finder: Arc<PrometheusFinder>,
}

impl PrometheusSource {
    /// `client` has the console's own credentials.
    pub async fn get(&self, client: &Client) -> Result<Prometheus, Problem> {
        match &self.configured {
            Some(configured) => Ok(configured.clone()),
            None => self.finder.find(client).await,
        }
    }
}
