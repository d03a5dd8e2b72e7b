//! The Lease by which one console acts for a namespace.
//!
//! Another console's Lease has run out once this console has seen it unchanged for its whole duration. The times in
//! it are never compared with this host's clock.

use std::time::Duration;

use k8s_openapi::{
    api::coordination::v1::{self as coordination, LeaseSpec},
    apimachinery::pkg::apis::meta::v1::MicroTime,
};
use kube::api::{ObjectMeta, PostParams};
use rollcall_model::api::Problem;
use tokio::time::Instant;

use crate::{
    client::{Api, await_response_within, paths::escape},
    util::{Delay, timestamp},
};

pub const DURATION: Delay = Delay::seconds("lease", 10);
/// The Lease is renewed after this share of its duration, so that one failed renewal does not lose it.
const RENEW_AFTER: f32 = 0.3;
pub const RETRY_INTERVAL: Duration = Duration::from_secs(1);
const DEADLINE: Duration = Duration::from_secs(5);

#[derive(Clone, PartialEq)]
pub enum LeaseState {
    Held,
    /// Another console holds the Lease, or this one has not asked for it.
    NotHeld,
    /// The Lease could not be read or written.
    Unknown(Problem),
}

pub struct Lease {
    leases: kube::Api<coordination::Lease>,
    name: &'static str,
    identity: String,
    /// Holds the last result, and the time until which it is reused.
    last: Option<(LeaseState, Instant)>,
    /// Holds another console's Lease as it was last read, and the time at which it was first seen like that.
    observed: Option<(LeaseSpec, Instant)>,
}

impl Lease {
    pub fn new(api: &Api, namespace: &str, name: &'static str, identity: &str) -> Self {
        Self {
            leases: kube::Api::namespaced(api.client().clone(), &escape(namespace)),
            name,
            identity: identity.into(),
            last: None,
            observed: None,
        }
    }

    /// Makes a request only when one is due, so it can be called as often as a worker runs.
    pub async fn acquire_or_renew(&mut self) -> LeaseState {
        let began = Instant::now();
        if let Some((state, valid_until)) = &self.last
            && began < *valid_until
        {
            return state.clone();
        }
        let state = match await_response_within(DEADLINE, "update leases", self.try_acquire()).await {
            Ok(state) => state,
            Err(failure) if failure.code() == Some(409) => LeaseState::NotHeld,
            Err(failure) => LeaseState::Unknown(failure.into()),
        };
        let interval =
            if state == LeaseState::Held { DURATION.get().mul_f32(RENEW_AFTER) } else { RETRY_INTERVAL };
        self.last = Some((state.clone(), began + interval));
        state
    }

    /// A failure is ignored, because the Lease then runs out by itself.
    pub async fn release(&mut self) {
        if matches!(self.last.take(), Some((LeaseState::Held, _))) {
            _ = await_response_within(DEADLINE, "update leases", self.try_release()).await;
        }
    }

    async fn try_acquire(&mut self) -> kube::Result<LeaseState> {
        let (metadata, spec) = self.read().await?;
        if !self.is_holder(&spec) && holder(&spec).is_some() && !self.has_run_out(&spec) {
            return Ok(LeaseState::NotHeld);
        }
        self.write(metadata, spec, Some(self.identity.clone())).await?;
        Ok(LeaseState::Held)
    }

    async fn try_release(&self) -> kube::Result<()> {
        let (metadata, spec) = self.read().await?;
        if self.is_holder(&spec) {
            self.write(metadata, spec, None).await?;
        }
        Ok(())
    }

    fn has_run_out(&mut self, spec: &LeaseSpec) -> bool {
        self.observed.take_if(|(observed, _)| observed != spec);
        let (_, unchanged_since) = self.observed.get_or_insert_with(|| (spec.clone(), Instant::now()));
        let seconds = spec.lease_duration_seconds.and_then(|seconds| seconds.try_into().ok()).unwrap_or(0);
        unchanged_since.elapsed() > Duration::from_secs(seconds)
    }

    fn is_holder(&self, spec: &LeaseSpec) -> bool {
        holder(spec) == Some(&self.identity)
    }

    /// A Lease that does not exist reads as one without a holder or a resourceVersion.
    async fn read(&self) -> kube::Result<(ObjectMeta, LeaseSpec)> {
        Ok(match self.leases.get_opt(self.name).await? {
            Some(lease) => (lease.metadata, lease.spec.unwrap_or_default()),
            None => {
                (ObjectMeta { name: Some(self.name.into()), ..ObjectMeta::default() }, LeaseSpec::default())
            }
        })
    }

    /// Fails with a 409 if another console has written since `metadata` was read.
    async fn write(
        &self,
        metadata: ObjectMeta,
        before: LeaseSpec,
        holder: Option<String>,
    ) -> kube::Result<()> {
        let now = MicroTime(timestamp());
        let was_holder = self.is_holder(&before);
        let transitions = match before.lease_transitions {
            None => 0,
            Some(count) if was_holder => count,
            Some(count) => count.saturating_add(1),
        };
        let acquired = if was_holder { before.acquire_time } else { None };
        let spec = LeaseSpec {
            holder_identity: holder,
            lease_duration_seconds: DURATION.get().as_secs().try_into().ok(),
            acquire_time: acquired.or(Some(now.clone())),
            renew_time: Some(now),
            lease_transitions: Some(transitions),
            ..LeaseSpec::default()
        };
        let lease = coordination::Lease { metadata, spec: Some(spec) };
        match lease.metadata.resource_version {
            Some(_) => self.leases.replace(self.name, &PostParams::default(), &lease).await?,
            None => self.leases.create(&PostParams::default(), &lease).await?,
        };
        Ok(())
    }
}

fn holder(spec: &LeaseSpec) -> Option<&String> {
    spec.holder_identity.as_ref().filter(|holder| !holder.is_empty())
}
