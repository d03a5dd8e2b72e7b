//! Gives each request its [`Session`], or answers it with the sign-in page.

use std::{sync::Arc, time::Duration};

use axum::{
    extract::{Request, State},
    http::request::Parts,
    middleware::Next,
    response::Response,
};
use futures::future::try_join_all;
use rollcall_model::api::Problem;
use rollcall_reconciler::Caller;
use tokio::time::timeout;

use super::page;
use crate::{
    live::backend::Backend,
    paths,
    server::{auth::AuthError, cookies, session::Session, state::ServerState},
};

/// A page that is not prepared within this time is sent as loading, and its socket fills it in.
const PREPARE_DEADLINE: Duration = Duration::from_millis(1500);

/// The namespaces in which a user without cluster-wide rights has worked. `js/namespaces.ts` writes this cookie.
const NAMESPACES_COOKIE: &str = "rollcall-namespaces";
const MAX_REMEMBERED_NAMESPACES: usize = 8;

pub async fn require_sign_in(
    State(server): State<Arc<ServerState>>,
    request: Request,
    next: Next,
) -> Response {
    let (mut head, body) = request.into_parts();
    match open_session(&server, &head).await {
        Ok(session) => {
            head.extensions.insert::<Arc<dyn Backend>>(Arc::new(session.clone()));
            head.extensions.insert(session);
            next.run(Request::from_parts(head, body)).await
        }
        Err(error) => {
            let requested_page = head.uri.path_and_query().map_or("", |uri| uri.as_str());
            page::not_signed_in(&server, &head.headers, requested_page, &error)
        }
    }
}

async fn open_session(server: &Arc<ServerState>, request: &Parts) -> Result<Session, AuthError> {
    let sign_ins = server.auth.authenticate(&server.clusters, request).await?;
    let session = Session::new(server, sign_ins);
    prepare_page(&session, request).await?;
    Ok(session)
}

/// Connects a page's cluster and reviews its reader's rights, so that the page comes with its rows. Only a missing or
/// rejected token is an error here: the page itself shows every other problem.
async fn prepare_page(session: &Session, Parts { uri, headers, .. }: &Parts) -> Result<(), AuthError> {
    let Some((cluster, namespace)) = paths::place_of(uri.path(), uri.query().unwrap_or_default()) else {
        return Ok(());
    };
    let preparing = async {
        let (caller, cluster) = session.connect(&cluster).await?;
        let remembered = cookies::get(headers, NAMESPACES_COOKIE).unwrap_or_default().split('.');
        let namespaces = remembered.take(MAX_REMEMBERED_NAMESPACES).map(Some).chain([namespace.as_deref()]);
        let reviewed =
            try_join_all(namespaces.map(|namespace| cluster.admit(&caller, namespace))).await.map(drop);
        // For other callers, a rejected credential is the console's own, and signing in again would not help.
        if matches!(caller, Caller::Bearer(_)) { reviewed } else { Ok(()) }
    };
    match timeout(PREPARE_DEADLINE, preparing).await {
        Ok(Err(Problem::NoTokenFor { .. })) => Err(AuthError::NotSignedIn),
        Ok(Err(Problem::Unauthorized)) => Err(AuthError::Cluster(Problem::Unauthorized)),
        _ => Ok(()),
    }
}
