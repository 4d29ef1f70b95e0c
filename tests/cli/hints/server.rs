//! A scripted server of the OpenAI protocol, on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use serde_json::{Value, json};

use crate::support::Json;

pub const MODEL: &str = "scripted";
pub const TOKENS_PER_ANSWER: u64 = 700;

#[derive(Clone)]
pub enum Act {
    Says(String),
    /// An answer that has reached the limit on tokens.
    StopsShort(&'static str),
    /// A status, further headers, and the error's message.
    Fails(u16, String, String),
    /// Half of the body that its header has announced.
    BreaksOff,
    /// Keeps the connection open until the client closes it.
    Hangs,
}

pub fn says(text: &str) -> Act {
    Act::Says(text.into())
}

pub fn fails(status: u16, message: &str) -> Act {
    Act::Fails(status, String::new(), message.into())
}

#[derive(Clone)]
pub struct Request {
    pub head: String,
    pub body: Value,
}

impl Request {
    /// The first message.
    pub fn question(&self) -> &str {
        self.body["messages"][0]["content"].text()
    }

    /// The last message.
    pub fn last_words(&self) -> &str {
        self.body["messages"].items().last().unwrap()["content"].text()
    }
}

type Script = dyn Fn(usize, &Request) -> Act + Send + Sync;

pub struct Server {
    address: SocketAddr,
    requests: Arc<Mutex<Vec<Request>>>,
    is_closed: Arc<AtomicBool>,
    listening: Option<JoinHandle<()>>,
}

impl Server {
    /// Plays one act for each completion, and the last for all further ones.
    pub fn playing(acts: Vec<Act>) -> Self {
        Self::following(move |number, _| acts[number.min(acts.len() - 1)].clone())
    }

    pub fn following(script: impl Fn(usize, &Request) -> Act + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let (requests, is_closed) = (
            Arc::<Mutex<Vec<Request>>>::default(),
            Arc::<AtomicBool>::default(),
        );
        let (script, log, closed) = (
            Arc::new(script) as Arc<Script>,
            requests.clone(),
            is_closed.clone(),
        );
        let listening = std::thread::spawn(move || {
            for stream in listener
                .incoming()
                .flatten()
                .take_while(|_| !closed.load(Ordering::SeqCst))
            {
                let (script, log) = (script.clone(), log.clone());
                std::thread::spawn(move || serve(stream, &*script, &log));
            }
        });
        Self {
            address,
            requests,
            is_closed,
            listening: Some(listening),
        }
    }

    pub fn url(&self) -> String {
        format!("http://{}/v1", self.address)
    }

    /// The completions that it has been asked for.
    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.is_closed.store(true, Ordering::SeqCst);
        _ = TcpStream::connect(self.address);
        _ = self.listening.take().map(JoinHandle::join);
    }
}

fn serve(mut stream: TcpStream, script: &Script, log: &Mutex<Vec<Request>>) -> Option<()> {
    let mut reader = BufReader::new(stream.try_clone().ok()?);
    let lines = reader
        .by_ref()
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty());
    let head = lines.collect::<Vec<_>>().join("\n");
    let length = head.lines().find_map(|line| {
        line.to_lowercase()
            .strip_prefix("content-length: ")?
            .parse()
            .ok()
    });
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body).ok()?;
    let completion = |text: &str, end| {
        let choice =
            json!({ "message": { "role": "assistant", "content": text }, "finish_reason": end });
        reply(
            200,
            "",
            &json!({ "choices": [choice], "usage": { "total_tokens": TOKENS_PER_ANSWER } }),
        )
    };
    let text = if head.starts_with("GET /v1/models ") {
        reply(200, "", &json!({ "data": [{ "id": MODEL }] }))
    } else if head.starts_with("POST /v1/chat/completions ") {
        let request = Request {
            head,
            body: serde_json::from_slice(&body).ok()?,
        };
        let number = {
            let mut log = log.lock().unwrap();
            log.push(request.clone());
            log.len() - 1
        };
        match script(number, &request) {
            Act::Says(text) => completion(&text, "stop"),
            Act::StopsShort(text) => completion(text, "length"),
            Act::Fails(status, headers, message) => reply(
                status,
                &headers,
                &json!({ "error": { "message": message } }),
            ),
            Act::BreaksOff => completion("new Router();", "stop")
                .split("Router")
                .next()?
                .to_owned(),
            Act::Hangs => return reader.read_to_end(&mut body).ok().map(drop),
        }
    } else {
        reply(404, "", &json!({}))
    };
    stream.write_all(text.as_bytes()).ok()
}

fn reply(status: u16, headers: &str, body: &Value) -> String {
    let body = body.to_string();
    format!(
        "HTTP/1.1 {status} Scripted\r\n{headers}Connection: close\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
}
