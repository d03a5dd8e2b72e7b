//! Limits how many wrong tokens one address can try in a minute.

use std::{
    collections::HashSet,
    net::{IpAddr, Ipv6Addr},
    num::NonZeroUsize,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use lru::LruCache;
use rollcall_reconciler::sha256;

use super::error::AuthError;

const WINDOW: Duration = Duration::from_secs(60);
const MAX_GUESSES: usize = 20;
/// Past this number, the network that was heard from least recently is forgotten.
const MAX_NETWORKS: NonZeroUsize = NonZeroUsize::new(10_000).unwrap();

type GuessesByNetwork = LruCache<IpAddr, WrongGuesses>;

pub struct GuessLimit(Mutex<GuessesByNetwork>);

struct WrongGuesses {
    first_at: Instant,
    /// Each secret counts once, so that a script which repeats an expired token locks nobody out.
    digests: HashSet<String>,
}

impl Default for GuessLimit {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(MAX_NETWORKS)))
    }
}

impl GuessLimit {
    /// Runs `verify`, unless too many wrong secrets have come from the network of `peer`.
    pub async fn attempt<T>(
        &self,
        peer: IpAddr,
        secret: &str,
        verify: impl Future<Output = Result<T, AuthError>>,
    ) -> Result<T, AuthError> {
        let network = network_of(peer);
        check_limit(&mut self.lock(), network)?;
        let outcome = verify.await;
        // Without a second check, guesses that are sent together would all be answered.
        let mut guesses = self.lock();
        check_limit(&mut guesses, network)?;
        if outcome.as_ref().is_err_and(AuthError::is_wrong_guess) {
            let first = || WrongGuesses { first_at: Instant::now(), digests: HashSet::new() };
            guesses.get_or_insert_mut(network, first).digests.insert(sha256(secret));
        }
        outcome
    }

    fn lock(&self) -> MutexGuard<'_, GuessesByNetwork> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Also forgets the network's guesses once their window has passed.
fn check_limit(guesses: &mut GuessesByNetwork, network: IpAddr) -> Result<(), AuthError> {
    match guesses.get(&network) {
        Some(wrong) if wrong.first_at.elapsed() >= WINDOW => _ = guesses.pop(&network),
        Some(wrong) if wrong.digests.len() >= MAX_GUESSES => return Err(AuthError::TooManyAttempts),
        _ => {}
    }
    Ok(())
}

/// One IPv6 host can use a whole /64, so all of those addresses count as one.
fn network_of(peer: IpAddr) -> IpAddr {
    match peer.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & (u128::MAX << 64)).into(),
        address => address,
    }
}
