//! What every request must pass, and every reply must carry.

use axum::{
    extract::{Request, State},
    http::{HeaderValue, Method, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};

/// The names under which the server answers.
#[derive(Clone)]
pub(crate) struct Addresses {
    pub(crate) port: u16,
    /// The hosts of the person's own tunnels. They reach only the agents page and its data.
    pub(crate) tunnels: std::sync::Arc<[String]>,
}

/// How a request has reached the server.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Visitor {
    AtThisMachine,
    ThroughATunnel,
}

fn visitor(request: &Request, port: u16) -> Visitor {
    let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    if is_local(host, port) && !is_forwarded(request) { Visitor::AtThisMachine } else { Visitor::ThroughATunnel }
}

fn is_local(host: &str, port: u16) -> bool {
    let (name, given) = host.split_once(':').unwrap_or((host, "80"));
    (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && given == port.to_string()
}

/// Headers that a proxy adds, and the starts of whole families of them. A browser sends none of these.
const PROXY_HEADERS: [&str; 7] =
    ["forwarded", "x-forwarded-", "x-real-ip", "via", "tailscale-", "cf-", "true-client-ip"];

fn is_forwarded(request: &Request) -> bool {
    request.headers().keys().any(|name| PROXY_HEADERS.iter().any(|start| name.as_str().starts_with(start)))
}

/// A proxy may pass on any `Host` that its client sends, so a forwarded request counts as a tunnel's.
fn is_forwarded_past_the_agents(request: &Request) -> bool {
    is_forwarded(request) && !crate::agents::owns(request.uri().path())
}

/// A page from elsewhere can reach this port by pointing its own name at 127.0.0.1, but it cannot hide that name.
fn is_addressed_to_us(request: &Request, Addresses { port, tunnels }: &Addresses) -> bool {
    let is_ours = |host: &str| {
        let name = host.split(':').next().unwrap_or_default();
        let is_a_tunnel =
            tunnels.iter().any(|tunnel| tunnel.eq_ignore_ascii_case(name) || tunnel.eq_ignore_ascii_case(host));
        is_local(host, *port) || (is_a_tunnel && crate::agents::owns(request.uri().path()))
    };
    let mut hosts = request.headers().get_all(header::HOST).iter();
    hosts.next().is_some_and(|host| host.to_str().is_ok_and(is_ours))
        && hosts.next().is_none()
        && request.uri().authority().is_none_or(|authority| is_ours(authority.as_str()))
}

pub(crate) async fn guard(State(addresses): State<Addresses>, mut request: Request, next: Next) -> Response {
    let port = addresses.port;
    let mut response = if !is_addressed_to_us(&request, &addresses) {
        (StatusCode::BAD_REQUEST, format!("Host must be 127.0.0.1:{port} or localhost:{port}\n")).into_response()
    } else if is_forwarded_past_the_agents(&request) {
        (StatusCode::FORBIDDEN, "A request that came through a proxy reaches only /agents\n").into_response()
    } else if request.method() != Method::GET && !crate::agents::is_an_action(request.method(), request.uri().path()) {
        (StatusCode::METHOD_NOT_ALLOWED, [(header::ALLOW, "GET")], "Only GET is served\n").into_response()
    } else {
        let visitor = visitor(&request, port);
        request.extensions_mut().insert(visitor);
        next.run(request).await
    };
    let headers = response.headers_mut();
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}
