//! Slows the guessing of tokens.

use std::{
    collections::{HashMap, HashSet},
    net::{IpAddr, Ipv6Addr},
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use rollcall_model::problem::Problem;
use rollcall_reconciler::sha256;

use super::Denial;

const WINDOW: Duration = Duration::from_secs(60);
const MAX_GUESSES: usize = 20;
const MAX_ADDRESSES: usize = 10_000;

/// When the first wrong secret came, and the digest of each. A script that repeats an expired token has made one guess.
type Guesses = (Instant, HashSet<String>);

#[derive(Default)]
pub struct Attempts(Mutex<HashMap<IpAddr, Guesses>>);

impl Attempts {
    /// Runs `attempt`, unless too many wrong secrets have come from `peer`.
    pub async fn guard<T>(
        &self,
        peer: IpAddr,
        secret: &str,
        attempt: impl Future<Output = Result<T, Denial>>,
    ) -> Result<T, Denial> {
        let peer = network(peer);
        drop(self.admit(peer)?);
        let outcome = attempt.await;
        // Again, or guesses that are sent together would all be answered.
        let mut all = self.admit(peer)?;
        if let Err(Denial::Anonymous | Denial::Provider(_) | Denial::Cluster(Problem::Unauthorized)) = outcome
            && (all.len() < MAX_ADDRESSES || all.contains_key(&peer))
        {
            all.entry(peer).or_insert_with(|| (Instant::now(), HashSet::new())).1.insert(sha256(secret));
        }
        outcome
    }

    fn admit(&self, peer: IpAddr) -> Result<MutexGuard<'_, HashMap<IpAddr, Guesses>>, Denial> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|_, (since, _)| since.elapsed() < WINDOW);
        let is_spent = all.get(&peer).is_some_and(|(_, guesses)| guesses.len() >= MAX_GUESSES);
        if is_spent { Err(Denial::TooManyAttempts) } else { Ok(all) }
    }
}

/// One IPv6 host can use a whole /64.
fn network(peer: IpAddr) -> IpAddr {
    match peer.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & (u128::MAX << 64)).into(),
        address => address,
    }
}
