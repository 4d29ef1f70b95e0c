//! `audit --open`: serves the page on the loopback address, and saves each decision that it sends.

use std::io::{self, Cursor, IsTerminal};
use std::net::Ipv4Addr;
use std::time::Duration;

use base::error::{Context, Error, Result};
use campaign::audit::{Audit, Batch};
use jvm::process;
use subtle::ConstantTimeEq;
use tiny_http::{Header, Method, Request, Response, Server};
use tracing::{debug, info, warn};

use crate::console::print;

const POLL: Duration = Duration::from_millis(100);
const HEADERS: [(&str, &str); 4] = [
    ("Cache-Control", "no-store"),
    ("Referrer-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
    ("X-Frame-Options", "DENY"),
];

type Reply = Response<Cursor<Vec<u8>>>;

/// Ends only at a signal. With port 0, the system chooses one.
pub fn run(audit: &mut Audit, port: u16) -> Result<()> {
    let server = Server::http((Ipv4Addr::LOCALHOST, port))
        .or_input(|| format!("cannot listen on port {port}"))?;
    let port = server.server_addr().to_ip().map_or(port, |it| it.port());
    let gate = Gate::new(port)?;
    let address = format!("http://127.0.0.1:{port}/{}/", gate.token);
    print(&format!("{address}\n"))?;
    info!("Each decision on that page is saved at once. Ctrl-C ends the review.");
    if io::stdout().is_terminal()
        && let Err(error) = open::that_detached(&address)
    {
        debug!("no browser could be started: {error}");
    }
    while !process::is_interrupted() {
        let waited = server.recv_timeout(POLL);
        if let Some(mut request) = waited.or_failure(|| "cannot take a request".into())? {
            let reply = answer(audit, &gate, &mut request);
            if let Err(error) = request.respond(reply) {
                debug!("the browser has not taken its answer: {error}");
            }
        }
    }
    Ok(())
}

/// Keeps out the machine's other users, and the other pages in the user's browser.
struct Gate {
    port: u16,
    token: String,
}

impl Gate {
    fn new(port: u16) -> Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).or_failure(|| "cannot make a token".into())?;
        let token = format!("{:032x}", u128::from_le_bytes(bytes));
        Ok(Self { port, token })
    }

    /// Returns the path below the token.
    fn admit<'r>(&self, request: &'r Request) -> Option<&'r str> {
        // Another site's name can be made to lead to this address.
        let host = header(request, "Host")?;
        let is_ours = |name: &&str| host == format!("{name}:{}", self.port);
        ["127.0.0.1", "localhost"].into_iter().find(is_ours)?;
        let is_from_page = match header(request, "Origin") {
            Some(origin) => origin == format!("http://{host}"),
            None => *request.method() == Method::Get,
        };
        let (token, path) = request.url().strip_prefix('/')?.split_once('/')?;
        let has_token = bool::from(token.as_bytes().ct_eq(self.token.as_bytes()));
        (is_from_page && has_token).then_some(path)
    }
}

fn header<'r>(request: &'r Request, name: &'static str) -> Option<&'r str> {
    let found = request.headers().iter().find(|it| it.field.equiv(name));
    found.map(|header| header.value.as_str())
}

fn answer(audit: &mut Audit, gate: &Gate, request: &mut Request) -> Reply {
    let done = match (request.method(), gate.admit(request)) {
        (_, None) => {
            return reply(
                403,
                "text/plain",
                "Use the address that `audit --open` printed.".into(),
            );
        }
        (Method::Get, Some("")) => audit.page().map(|page| reply(200, "text/html", page)),
        (Method::Post, Some("decisions")) => decide(audit, request),
        _ => return reply(404, "text/plain", "There is no such page.".into()),
    };
    done.unwrap_or_else(|error| {
        warn!("{error}");
        let status = if matches!(error, Error::Input(_)) {
            400
        } else {
            500
        };
        reply(status, "text/plain", error.to_string())
    })
}

/// Answers with all findings, since a decision can bring out those that were listed under another.
fn decide(audit: &mut Audit, request: &mut Request) -> Result<Reply> {
    let batch = Batch::read(request.as_reader(), "the request")?;
    audit.reload()?;
    audit.apply(&batch)?;
    let findings = audit.report.to_json()["findings"].to_string();
    Ok(reply(200, "application/json", findings))
}

fn reply(status: u16, media_type: &str, body: String) -> Reply {
    let content_type = format!("{media_type}; charset=utf-8");
    let mut reply = Response::from_data(body).with_status_code(status);
    for (name, value) in HEADERS
        .into_iter()
        .chain([("Content-Type", &*content_type)])
    {
        reply.add_header(Header::from_bytes(name, value).expect("the headers are ASCII"));
    }
    reply
}
