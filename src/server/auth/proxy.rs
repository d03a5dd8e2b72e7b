//! `--auth proxy`: a reverse proxy in front has signed the user in, and names them in headers.

use std::net::IpAddr;

use axum::http::{HeaderMap, HeaderName};
use ipnet::IpNet;
use rollcall_reconciler::{ClaimError, Person};

use super::{Denial, Naming};

pub struct Proxy {
    pub trusted: Vec<IpNet>,
    pub user_header: HeaderName,
    pub groups_header: HeaderName,
    pub naming: Naming,
}

impl Proxy {
    pub(super) fn person(&self, peer: IpAddr, headers: &HeaderMap) -> Result<Person, Denial> {
        if !self.trusted.iter().any(|range| range.contains(&peer.to_canonical())) {
            return Err(Denial::Untrusted(peer));
        }
        let texts = |name: &HeaderName| {
            let values = headers.get_all(name).iter().map(|value| str::from_utf8(value.as_bytes()));
            values.collect::<Result<Vec<_>, _>>().map_err(|_| ClaimError::Malformed(name.to_string()))
        };
        // With two, one is the browser's own, which the proxy has let through.
        let [user] = texts(&self.user_header)?[..] else { return Err(Denial::Anonymous) };
        let lists = texts(&self.groups_header)?;
        let groups =
            lists.iter().flat_map(|list| list.split(',')).map(str::trim).filter(|group| !group.is_empty());
        Ok(self.naming.person(user, groups.map(String::from).collect())?)
    }
}
