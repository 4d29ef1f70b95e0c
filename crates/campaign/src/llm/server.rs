//! One request in the OpenAI protocol, and what each way of failing means.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use base::error::Result;
use serde_json::{Value, json};
use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body, Proxy, RequestBuilder};

use super::endpoint::COMPLETIONS;
use super::key::VARIABLE;
use super::{Answer, Endpoint, Key, Message, values};

const MOST_BYTES: u64 = 4 << 20;
const LONGEST_COMPLAINT: usize = 200;
/// OpenAI's newer models refuse `max_tokens`, and some other servers know nothing else.
const NEWER_LIMIT: &str = "max_completion_tokens";

pub struct Fault {
    pub kind: FaultKind,
    /// Completes "The server ...".
    pub text: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FaultKind {
    /// The key is wrong or missing.
    Key,
    /// The model, or perhaps the address, is wrong.
    Model,
    /// Worth another try, after the time that the server has named, if any.
    Passing(Option<Duration>),
    /// The server may have done the work, but its answer has not arrived whole.
    Garbled,
    TimedOut,
    Unreachable,
    /// This request will never do, as when it is too long for the model.
    Rejected,
}

pub struct Server {
    pub endpoint: Endpoint,
    pub model: Option<String>,
    key: Option<Key>,
    authorization: Option<String>,
    agent: Agent,
    wants_newer_limit: AtomicBool,
    refuses_schemas: AtomicBool,
}

impl Server {
    pub fn new(endpoint: Endpoint, model: Option<String>, key: Option<Key>) -> Result<Self> {
        let proxy = if endpoint.is_loopback {
            None
        } else {
            Proxy::try_from_env()
        };
        // A redirect would send the code to where the user has not said.
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .proxy(proxy)
            .tls_config(
                TlsConfig::builder()
                    .root_certs(RootCerts::PlatformVerifier)
                    .build(),
            )
            .user_agent(concat!("callmemaybe/", env!("CARGO_PKG_VERSION")))
            .build();
        let authorization = key.as_ref().map(Key::authorization).transpose()?;
        Ok(Self {
            endpoint,
            model,
            key,
            authorization,
            agent: config.into(),
            wants_newer_limit: false.into(),
            refuses_schemas: false.into(),
        })
    }

    pub fn redact(&self, text: &str) -> String {
        self.key
            .as_ref()
            .map_or_else(|| text.to_owned(), |key| key.redact(text))
    }

    /// The names of the models that it offers.
    pub fn models(&self, timeout: Duration) -> std::result::Result<Vec<String>, Fault> {
        let list = self.read(
            self.prepared(self.agent.get(self.endpoint.url("/models")), timeout)
                .call(),
        )?;
        let models = list["data"].as_array().into_iter().flatten();
        Ok(models
            .filter_map(|model| Some(self.quoted(model["id"].as_str()?)))
            .collect())
    }

    /// The answer, and the tokens of question and answer if the server has counted them.
    pub fn complete(
        &self,
        messages: &[Message],
        max_tokens: u64,
        timeout: Duration,
    ) -> std::result::Result<(Answer, Option<u64>), Fault> {
        let request = self.request_for(messages, max_tokens);
        let post = self.prepared(self.agent.post(self.endpoint.url(COMPLETIONS)), timeout);
        let reply = self.read(
            post.content_type("application/json")
                .send(request.to_string()),
        )?;
        let Some(choices) = reply["choices"].as_array() else {
            let text = format!("has sent no completion{}", self.complaint(&reply));
            return Err(Fault {
                kind: FaultKind::Garbled,
                text,
            });
        };
        let choice = choices.first().unwrap_or(&Value::Null);
        let text = match &choice["message"]["content"] {
            Value::Array(parts) => parts
                .iter()
                .filter_map(|part| part["text"].as_str())
                .collect(),
            content => content.as_str().unwrap_or_default().to_owned(),
        };
        let count = |name: &str| reply["usage"][name].as_u64();
        let tokens = count("total_tokens")
            .or_else(|| count("prompt_tokens")?.checked_add(count("completion_tokens")?));
        let answer = Answer {
            text: self.redact(&text),
            is_cut_off: choice["finish_reason"] == "length",
        };
        Ok((answer, tokens.filter(|tokens| *tokens > 0)))
    }

    /// In the form that the server has not refused so far.
    fn request_for(&self, messages: &[Message], max_tokens: u64) -> Value {
        let mut request = json!({ "messages": messages, "stream": false });
        let limit = if self.wants_newer_limit.load(Ordering::Relaxed) {
            NEWER_LIMIT
        } else {
            "max_tokens"
        };
        request[limit] = max_tokens.into();
        if let Some(model) = &self.model {
            request["model"] = model.as_str().into();
        }
        let asks_for_values = messages.last().is_some_and(Message::asks_for_values);
        if asks_for_values && !self.refuses_schemas.load(Ordering::Relaxed) {
            request["response_format"] = values::response_format();
        }
        request
    }

    fn prepared<B>(&self, mut request: RequestBuilder<B>, timeout: Duration) -> RequestBuilder<B> {
        if let Some(authorization) = &self.authorization {
            request = request.header("Authorization", authorization);
        }
        request.config().timeout_global(Some(timeout)).build()
    }

    fn read(
        &self,
        sent: std::result::Result<Response<Body>, ureq::Error>,
    ) -> std::result::Result<Value, Fault> {
        let mut response = sent.map_err(|error| self.lost(&error))?;
        let bytes = response
            .body_mut()
            .with_config()
            .limit(MOST_BYTES)
            .read_to_vec();
        if !response.status().is_success() {
            let body = bytes
                .ok()
                .and_then(|bytes| serde_json::from_slice(&bytes).ok());
            return Err(self.refusal(&response, &body.unwrap_or_default()));
        }
        serde_json::from_slice(&bytes.map_err(|error| self.lost(&error))?).map_err(|_| Fault {
            kind: FaultKind::Garbled,
            text: "has sent something other than whole JSON".into(),
        })
    }

    fn lost(&self, error: &ureq::Error) -> Fault {
        use std::io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
        let broken = || (FaultKind::Garbled, "has broken off its answer".to_owned());
        let (kind, text) = match error {
            ureq::Error::Timeout(_) => (
                FaultKind::TimedOut,
                "has not answered in time (see --llm-timeout)".into(),
            ),
            ureq::Error::Io(io)
                if [
                    BrokenPipe,
                    ConnectionAborted,
                    ConnectionReset,
                    UnexpectedEof,
                ]
                .contains(&io.kind()) =>
            {
                broken()
            }
            ureq::Error::Protocol(_) | ureq::Error::BodyStalled => broken(),
            ureq::Error::BodyExceedsLimit(_) => (
                FaultKind::Garbled,
                format!("has sent over {} MiB", MOST_BYTES >> 20),
            ),
            _ => (
                FaultKind::Unreachable,
                format!("cannot be reached: {}", self.quoted(&error.to_string())),
            ),
        };
        Fault { kind, text }
    }

    fn refusal(&self, response: &Response<Body>, body: &Value) -> Fault {
        let (status, complaint) = (response.status(), self.complaint(body));
        let says = |words: &[&str]| {
            words
                .iter()
                .any(|word| complaint.to_lowercase().contains(word))
        };
        // The next try is sent in another form.
        let teaches = |words: &[&str], lesson: &AtomicBool| {
            says(words) && !lesson.swap(true, Ordering::Relaxed)
        };
        let is_about_key = matches!(status.as_u16(), 401 | 403)
            || (status == 400 && says(&["api key", "api_key"]));
        let is_about_model = says(&["model"])
            && (status == 404
                || says(&[
                    "not found",
                    "not exist",
                    "unknown",
                    "valid model",
                    "required",
                    "provide a",
                ]));
        let (kind, text) = match status.as_u16() {
            // Such a complaint often quotes a part of the key.
            _ if is_about_key && self.key.is_some() => (
                FaultKind::Key,
                format!("refuses the key in {VARIABLE} ({status})"),
            ),
            _ if is_about_key => (
                FaultKind::Key,
                format!("wants a key ({status}); put it in {VARIABLE}"),
            ),
            400 if teaches(&[NEWER_LIMIT], &self.wants_newer_limit)
                || teaches(&["response_format", "json_schema"], &self.refuses_schemas) =>
            {
                (
                    FaultKind::Passing(Some(Duration::ZERO)),
                    format!("has answered {status}{complaint}"),
                )
            }
            400 | 404 | 422 if is_about_model => match &self.model {
                Some(model) => (
                    FaultKind::Model,
                    format!("has no model `{model}` for --llm-model{complaint}"),
                ),
                None => (FaultKind::Model, format!("needs --llm-model{complaint}")),
            },
            300..400 | 404 | 405 => (
                FaultKind::Model,
                format!("has answered {status}, so --llm-url or --llm-model is wrong{complaint}"),
            ),
            408 | 429 | 500.. => (
                FaultKind::Passing(retry_after(response)),
                format!("has answered {status}{complaint}"),
            ),
            _ => (
                FaultKind::Rejected,
                format!("has answered {status}{complaint}"),
            ),
        };
        Fault { kind, text }
    }

    /// The server's own words after a colon, or nothing.
    fn complaint(&self, body: &Value) -> String {
        // Some servers send a list of errors.
        let body = body.get(0).unwrap_or(body);
        let places = [
            &body["error"]["message"],
            &body["error"],
            &body["message"],
            &body["detail"],
        ];
        places
            .into_iter()
            .find_map(Value::as_str)
            .map_or(String::new(), |text| format!(": {}", self.quoted(text)))
    }

    /// Text from outside must neither show the key nor drive the terminal.
    fn quoted(&self, text: &str) -> String {
        self.redact(text)
            .replace(char::is_control, " ")
            .chars()
            .take(LONGEST_COMPLAINT)
            .collect()
    }
}

/// The header holds seconds or a date.
fn retry_after<B>(response: &Response<B>) -> Option<Duration> {
    let value = response.headers().get("Retry-After")?.to_str().ok()?.trim();
    let until = || {
        Some(
            httpdate::parse_http_date(value)
                .ok()?
                .duration_since(SystemTime::now())
                .unwrap_or_default(),
        )
    };
    value
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .or_else(until)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_read_as_seconds_or_as_a_date() {
        let read = |value| {
            retry_after(
                &Response::builder()
                    .header("retry-after", value)
                    .body(())
                    .unwrap(),
            )
        };
        assert_eq!(read("7"), Some(Duration::from_secs(7)));
        assert_eq!(read("Sun, 06 Nov 1994 08:49:37 GMT"), Some(Duration::ZERO));
        assert!(read("Fri, 31 Dec 9999 23:59:59 GMT").unwrap() > Duration::from_secs(1 << 30));
        assert_eq!((read("soon"), read("-1")), (None, None));
    }
}
