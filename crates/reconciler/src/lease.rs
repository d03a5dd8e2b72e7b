//! The Lease by which one console acts for a namespace. It is no fence: writes keep their own preconditions.

use std::time::Duration;

use jiff::Timestamp;
use k8s_openapi::{
    api::coordination::v1::{self as coordination, LeaseSpec},
    apimachinery::pkg::apis::meta::v1::MicroTime,
};
use kube::api::{ObjectMeta, PostParams};
use rollcall_model::problem::Problem;
use tokio::time::Instant;

use crate::api::{Api, Failure, segment, within};

const SECONDS: i32 = 10;
const RENEW: Duration = Duration::from_secs(3);
const LOOK_AGAIN: Duration = Duration::from_secs(1);
const DEADLINE: Duration = Duration::from_secs(5);

pub struct Lease {
    leases: kube::Api<coordination::Lease>,
    name: &'static str,
    identity: String,
    /// The last answer, and until when it stands.
    known: Option<(Result<bool, Problem>, Instant)>,
}

impl Lease {
    pub fn new(api: &Api, namespace: &str, name: &'static str, identity: &str) -> Self {
        Self {
            leases: kube::Api::namespaced(api.client().clone(), &segment(namespace)),
            name,
            identity: identity.into(),
            known: None,
        }
    }

    /// Takes or renews it when that is due. False while another console has it.
    pub async fn hold(&mut self) -> Result<bool, Problem> {
        let asked = Instant::now();
        if let Some((answer, _)) = self.known.as_ref().filter(|(_, until)| asked < *until) {
            return answer.clone();
        }
        let answer = match within(DEADLINE, self.write(true)).await {
            Err(failure) if failure.code() == Some(409) => Ok(false),
            answer => answer.map_err(Failure::into),
        };
        self.known = Some((answer.clone(), asked + if answer == Ok(true) { RENEW } else { LOOK_AGAIN }));
        answer
    }

    /// If that fails, it runs out.
    pub async fn release(self) {
        if matches!(self.known, Some((Ok(true), _))) {
            _ = within(DEADLINE, self.write(false)).await;
        }
    }

    /// Returns false if it is somebody else's.
    async fn write(&self, keeps: bool) -> kube::Result<bool> {
        let (found, now) = (self.leases.get_opt(self.name).await?, Timestamp::now());
        let named = || ObjectMeta { name: Some(self.name.into()), ..ObjectMeta::default() };
        let (metadata, before) = found.map_or_else(
            || (named(), LeaseSpec::default()),
            |found| (found.metadata, found.spec.unwrap_or_default()),
        );
        let holder = before.holder_identity.as_ref().filter(|holder| !holder.is_empty());
        let is_own = holder == Some(&self.identity);
        let renewed = before.renew_time.as_ref().map_or(0, |time| time.0.as_second());
        let is_free = holder.is_none()
            || now.as_second() > renewed + i64::from(before.lease_duration_seconds.unwrap_or(0));
        if !(is_own || keeps && is_free) {
            return Ok(false);
        }
        let spec = LeaseSpec {
            holder_identity: keeps.then(|| self.identity.clone()),
            lease_duration_seconds: Some(SECONDS),
            acquire_time: before.acquire_time.filter(|_| is_own).or(Some(MicroTime(now))),
            renew_time: Some(MicroTime(now)),
            lease_transitions: Some(
                before.lease_transitions.map_or(0, |count| count.saturating_add((!is_own).into())),
            ),
            ..LeaseSpec::default()
        };
        let (lease, options) = (coordination::Lease { metadata, spec: Some(spec) }, PostParams::default());
        match lease.metadata.resource_version {
            Some(_) => self.leases.replace(self.name, &options, &lease).await,
            None => self.leases.create(&options, &lease).await,
        }
        .map(|_| true)
    }
}
