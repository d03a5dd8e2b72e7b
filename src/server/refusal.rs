//! The response to a request that is refused before its handler has run.

use axum::{
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use leptos::prelude::{FromServerFnError, ServerFnError};
use rollcall_model::api::Problem;
use serde_json::json;

pub struct Refusal(Problem);

impl From<Problem> for Refusal {
    fn from(problem: Problem) -> Self {
        Self(problem)
    }
}

impl IntoResponse for Refusal {
    /// The body has the form in which a server function's client expects an error. `live/request.rs` reads it.
    fn into_response(self) -> Response {
        let error: ServerFnError = ServerFnError::MiddlewareError(json!(self.0).to_string());
        match self.0 {
            // After a 503, a load balancer could take a replica out of service that is only busy.
            Problem::Busy => {
                (StatusCode::TOO_MANY_REQUESTS, [(header::RETRY_AFTER, "1")], error.ser()).into_response()
            }
            Problem::RequestIncomplete => (StatusCode::REQUEST_TIMEOUT, error.ser()).into_response(),
            _ => (StatusCode::PAYLOAD_TOO_LARGE, error.ser()).into_response(),
        }
    }
}
