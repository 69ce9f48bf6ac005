//! HTTP: who may ask, how much, and ending work that nobody waits for any more.
//!
//! There are three addresses, all under the secret: the page, `api`, and `upload` for long requests.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;
use axum::Router;
use axum::body::to_bytes;
use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName};
use axum::http::{Method, StatusCode};
use axum::response::{Html, IntoResponse, Response};
use cinto_search::Worker;
use tokio::sync::Semaphore;

use super::api::Api;
use super::store::MAX_MEBIBYTES;
use crate::page::{self, Module};
use crate::review::Watch;

const MAX_REQUEST_BYTES: usize = 64 << 10;
const MAX_UPLOAD_BYTES: usize = (MAX_MEBIBYTES << 20) + MAX_REQUEST_BYTES;
/// Each request that is worked on has a thread.
const MAX_REQUESTS: usize = 16;
const BODY_PATIENCE: Duration = Duration::from_secs(60);

const MODULES: &[Module] = &[
    ("analysis", include_str!("web/analysis.js")),
    ("api", include_str!("web/api.js")),
    ("drills", include_str!("web/drills.js")),
    ("forms", include_str!("web/forms.js")),
    ("games", include_str!("web/games.js")),
    ("lessons", include_str!("web/lessons.js")),
    ("main", include_str!("web/main.js")),
    ("reviews", include_str!("web/reviews.js")),
    ("setup", include_str!("web/setup.js")),
];
const HEADERS: [(HeaderName, &str); 4] = [
    (header::CACHE_CONTROL, "no-store"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::X_FRAME_OPTIONS, "DENY"),
];

/// What a request must show to be let in.
pub struct Door {
    secret: String,
    port: u16,
    is_open_to_network: bool,
}

impl Door {
    pub fn new(port: u16, is_open_to_network: bool) -> Self {
        Self { secret: format!("{:032x}", rand::random::<u128>()), port, is_open_to_network }
    }

    pub fn address(&self, host: Ipv4Addr) -> String {
        format!("http://{host}:{}/{}/", self.port, self.secret)
    }

    /// What follows the secret in the address.
    fn admit<'a>(&self, request: &'a Request) -> Result<&'a str, &'static str> {
        let field = |name| request.headers().get(name).map(|it| it.to_str().unwrap_or_default());
        let host = field(header::HOST).unwrap_or_default();
        // Another site can point a name of its own at this machine, but not a number.
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        let is_own = |number: Ipv4Addr| self.is_open_to_network || number == Ipv4Addr::LOCALHOST;
        if port.parse() != Ok(self.port) || name != "localhost" && !name.parse().is_ok_and(is_own) {
            return Err("The board answers only at the address that Cinto has printed.");
        }
        if field(header::ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host))
        {
            return Err("The board answers only its own page.");
        }
        let path = request.uri().path().strip_prefix('/').unwrap_or_default();
        // Every byte is compared, so that the time says nothing of how many were right.
        let differences =
            |given: &str| given.bytes().zip(self.secret.bytes()).fold(0, |all, (a, b)| all | a ^ b);
        let parts =
            path.split_at_checked(self.secret.len()).filter(|(given, _)| differences(given) == 0);
        parts.map(|(_, rest)| rest).ok_or(
            "This address is not the board's, which changes each time that Cinto starts. \
             Use the whole address that it has printed. Your games are there.",
        )
    }
}

struct Server {
    door: Door,
    api: Api,
    page: String,
    room: Arc<Semaphore>,
}

pub fn serve(listener: TcpListener, door: Door, api: Api) -> Result<()> {
    let page = page::beginning("Cinto") + &page::end(MODULES);
    let server = Server { door, api, page, room: Arc::new(Semaphore::new(MAX_REQUESTS)) };
    let handle = async |State(server), request| (HEADERS, answer(server, request).await);
    let router = Router::new().fallback(handle).with_state(Arc::new(server));
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_all().max_blocking_threads(MAX_REQUESTS).thread_stack_size(Worker::STACK_BYTES);
    listener.set_nonblocking(true)?;
    Ok(runtime.build()?.block_on(async {
        axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await
    })?)
}

/// Ends a request's searches. A request is dropped when its connection closes.
struct StopOnDrop(Watch);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop.store(true, Relaxed);
    }
}

async fn answer(server: Arc<Server>, request: Request) -> Result<Response, (StatusCode, String)> {
    let rest =
        server.door.admit(&request).map_err(|cause| (StatusCode::FORBIDDEN, cause.into()))?;
    let limit = match (request.method(), rest) {
        (&Method::GET, "/") => return Ok(Html(server.page.clone()).into_response()),
        (&Method::GET, "") => {
            return Ok(
                axum::response::Redirect::to(&format!("/{}/", server.door.secret)).into_response()
            );
        }
        (&Method::POST, "/api") => MAX_REQUEST_BYTES,
        (&Method::POST, "/upload") => MAX_UPLOAD_BYTES,
        _ => return Err((StatusCode::NOT_FOUND, "The board has nothing at this address.".into())),
    };
    let too_large = || {
        let text = format!(
            "That is too large. A file may have {MAX_MEBIBYTES} MiB, and anything else 64 KiB."
        );
        (StatusCode::PAYLOAD_TOO_LARGE, text)
    };
    if axum::body::HttpBody::size_hint(request.body()).lower() > limit as u64 {
        return Err(too_large());
    }
    let busy = |_| (StatusCode::SERVICE_UNAVAILABLE, "Cinto has too much to do. Try again.".into());
    let place = Arc::clone(&server.room).try_acquire_owned().map_err(busy)?;
    let body = tokio::time::timeout(BODY_PATIENCE, to_bytes(request.into_body(), limit)).await;
    let body =
        body.map_err(|_| (StatusCode::REQUEST_TIMEOUT, "The request did not arrive.".into()))?;
    let (body, watch) = (body.map_err(|_| too_large())?, Watch::default());
    let _guard = StopOnDrop(watch.clone());
    let work =
        tokio::task::spawn_blocking(move || (server.api.answer(&body, &watch), drop(place)).0);
    match work.await {
        Ok(Ok(answer)) => Ok(([(header::CONTENT_TYPE, answer.kind)], answer.bytes).into_response()),
        Ok(Err(cause)) => Err((StatusCode::BAD_REQUEST, format!("{cause:#}"))),
        Err(cause) => Err((StatusCode::INTERNAL_SERVER_ERROR, cause.to_string())),
    }
}
