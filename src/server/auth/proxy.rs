//! `--auth proxy`: a reverse proxy in front has signed the user in, and names them in headers.

use std::net::IpAddr;

use axum::http::{HeaderMap, HeaderName};
use ipnet::IpNet;
use rollcall_reconciler::{ClaimError, Person};

use super::{error::AuthError, identity::IdentityMapping};

pub struct ProxyAuth {
    pub trusted_ranges: Vec<IpNet>,
    pub user_header: HeaderName,
    pub groups_header: HeaderName,
    pub identities: IdentityMapping,
}

impl ProxyAuth {
    pub(super) fn person(&self, peer: IpAddr, request: &HeaderMap) -> Result<Person, AuthError> {
        if !self.trusted_ranges.iter().any(|range| range.contains(&peer.to_canonical())) {
            return Err(AuthError::UntrustedProxy(peer));
        }
        // If two users are named, the browser sent one of them and the proxy let it through.
        let [user] = header_values(request, &self.user_header)?[..] else {
            return Err(AuthError::NotSignedIn);
        };
        let groups = header_values(request, &self.groups_header)?
            .into_iter()
            .flat_map(|list| list.split(','))
            .map(str::trim)
            .filter(|group| !group.is_empty())
            .map(String::from)
            .collect();
        Ok(self.identities.person(user, groups)?)
    }
}

fn header_values<'a>(request: &'a HeaderMap, name: &HeaderName) -> Result<Vec<&'a str>, ClaimError> {
    let values = request.get_all(name).iter().map(|value| str::from_utf8(value.as_bytes()));
    values.collect::<Result<_, _>>().map_err(|_| ClaimError::Malformed(name.to_string()))
}
