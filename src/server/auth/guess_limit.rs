//! Limits how many wrong tokens one client can try in a minute.
//!
//! Several people can look like one client, as behind a proxy that does not name them. So a client that is past its
//! limit is not locked out. A token that has been right before is checked at once, and other attempts one a second.

use std::{
    collections::HashSet,
    net::{IpAddr, Ipv6Addr, SocketAddr},
    num::NonZeroUsize,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use axum::http::HeaderMap;
use lru::LruCache;
use rollcall_reconciler::sha256;
use tokio::time::{Instant, sleep_until};

use super::error::AuthError;

const WINDOW: Duration = Duration::from_secs(60);
const MAX_GUESSES_OF_CLIENT: usize = 20;
/// A peer can make up the clients that it names, so all of them together have a limit too.
const MAX_GUESSES_OF_PEER: usize = 200;
const TURN: Duration = Duration::from_secs(1);
const LONGEST_WAIT_FOR_TURN: Duration = Duration::from_secs(3);
/// Past this number, the source that was heard from least recently is forgotten.
const MAX_SOURCES: NonZeroUsize = NonZeroUsize::new(10_000).unwrap();

type GuessesBySource = LruCache<Source, WrongGuesses>;

pub struct GuessLimit {
    guesses: Mutex<GuessesBySource>,
    right_digests: Mutex<LruCache<String, ()>>,
}

/// Where an attempt comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Source {
    peer: IpAddr,
    /// The client that a proxy names, or else the peer. It is `None` for all the clients of the peer together.
    client: Option<IpAddr>,
}

struct WrongGuesses {
    first_at: Instant,
    /// Each secret counts once, so that a script which repeats an expired token slows nobody down.
    digests: HashSet<String>,
    next_turn: Instant,
}

impl Source {
    pub fn of(peer: IpAddr, request: &HeaderMap) -> Self {
        // A proxy adds the address that it saw at the end. Whatever comes before that is the client's own word.
        let header =
            request.get_all("x-forwarded-for").iter().next_back().and_then(|value| value.to_str().ok());
        let last = header.and_then(|list| list.rsplit(',').next()).unwrap_or_default().trim();
        let client = last.parse().or_else(|_| last.parse().map(|with_port: SocketAddr| with_port.ip()));
        Self { peer: network_of(peer), client: Some(network_of(client.unwrap_or(peer))) }
    }

    fn limits(self) -> [(Self, usize); 2] {
        [(self, MAX_GUESSES_OF_CLIENT), (Self { client: None, ..self }, MAX_GUESSES_OF_PEER)]
    }
}

impl Default for GuessLimit {
    fn default() -> Self {
        Self { guesses: LruCache::new(MAX_SOURCES).into(), right_digests: LruCache::new(MAX_SOURCES).into() }
    }
}

impl GuessLimit {
    /// Runs `verify`. If too many wrong secrets have come from `source`, that waits for its turn or is refused.
    pub async fn attempt<T>(
        &self,
        source: Source,
        secret: &str,
        verify: impl Future<Output = Result<T, AuthError>>,
    ) -> Result<T, AuthError> {
        let digest = sha256(secret);
        let was_right = lock(&self.right_digests).get(&digest).is_some();
        let outcome =
            if was_right { verify.await } else { self.attempt_in_turn(source, &digest, verify).await };
        match &outcome {
            Ok(_) => _ = lock(&self.right_digests).put(digest, ()),
            Err(error) if error.is_wrong_guess() => _ = lock(&self.right_digests).pop(&digest),
            Err(_) => {}
        }
        outcome
    }

    async fn attempt_in_turn<T>(
        &self,
        source: Source,
        digest: &str,
        verify: impl Future<Output = Result<T, AuthError>>,
    ) -> Result<T, AuthError> {
        let first_turn = take_turn(&mut lock(&self.guesses), source)?;
        if let Some(turn) = first_turn {
            sleep_until(turn).await;
        }
        let outcome = verify.await;
        let is_wrong = outcome.as_ref().is_err_and(AuthError::is_wrong_guess);
        let turn = match first_turn {
            Some(turn) => Some(turn),
            // Without a second check, guesses that are sent together would all be answered at once.
            None => self.count_or_take_turn(source, is_wrong.then_some(digest))?,
        };
        let Some(turn) = turn else { return outcome };
        sleep_until(turn).await;
        if is_wrong { Err(AuthError::TooManyAttempts) } else { outcome }
    }

    fn count_or_take_turn(
        &self,
        source: Source,
        wrong_digest: Option<&str>,
    ) -> Result<Option<Instant>, AuthError> {
        let mut guesses = lock(&self.guesses);
        let turn = take_turn(&mut guesses, source)?;
        if let (None, Some(digest)) = (turn, wrong_digest) {
            let first = || WrongGuesses {
                first_at: Instant::now(),
                digests: HashSet::new(),
                next_turn: Instant::now(),
            };
            for (source, _) in source.limits() {
                guesses.get_or_insert_mut(source, first).digests.insert(digest.into());
            }
        }
        Ok(turn)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns `None` if the source is within its limits, and so need not wait. It also forgets the guesses whose window
/// has passed.
fn take_turn(guesses: &mut GuessesBySource, source: Source) -> Result<Option<Instant>, AuthError> {
    let now = Instant::now();
    for (source, limit) in source.limits() {
        match guesses.get_mut(&source) {
            Some(wrong) if now >= wrong.first_at + WINDOW => _ = guesses.pop(&source),
            Some(wrong) if wrong.digests.len() >= limit => {
                let turn = wrong.next_turn.max(now);
                if turn > now + LONGEST_WAIT_FOR_TURN {
                    return Err(AuthError::TooManyAttempts);
                }
                wrong.next_turn = turn + TURN;
                return Ok(Some(turn));
            }
            _ => {}
        }
    }
    Ok(None)
}

/// One IPv6 host can use a whole /64, so all of those addresses count as one.
fn network_of(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & (u128::MAX << 64)).into(),
        address => address,
    }
}
