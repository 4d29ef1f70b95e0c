//! Where the server is.

use std::fmt;
use std::net::IpAddr;

use ureq::http::Uri;

pub const COMPLETIONS: &str = "/chat/completions";

/// It is shown without its query, which may hold a secret.
pub struct Endpoint {
    base: String,
    query: String,
    pub(super) is_loopback: bool,
}

impl Endpoint {
    /// Takes the server alone, the base of its API, or the whole address of its completions.
    pub fn parse(written: &str) -> Result<Self, String> {
        let uri = written.trim().parse::<Uri>().ok();
        let parts = uri
            .as_ref()
            .and_then(|uri| Some((uri, uri.scheme_str()?, uri.authority()?)));
        let Some((uri, scheme @ ("http" | "https"), authority)) = parts else {
            return Err(
                "it has to be an http or https address, such as http://127.0.0.1:8080/v1".into(),
            );
        };
        if authority.as_str().contains('@') {
            return Err(format!(
                "it may not hold a user or a password; put the key in {}",
                super::key::VARIABLE
            ));
        }
        if authority.as_str() != authority.host() && authority.port_u16().is_none() {
            return Err("its port has to be a number up to 65535".into());
        }
        let path = match uri.path().trim_end_matches('/') {
            "" => "/v1",
            path => path.strip_suffix(COMPLETIONS).unwrap_or(path),
        };
        let host = authority.host().trim_matches(['[', ']']);
        Ok(Self {
            base: format!("{scheme}://{authority}{path}"),
            query: uri
                .query()
                .map_or(String::new(), |query| format!("?{query}")),
            is_loopback: host.eq_ignore_ascii_case("localhost")
                || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback()),
        })
    }

    pub(super) fn url(&self, path: &str) -> String {
        format!("{}{path}{}", self.base, self.query)
    }

    /// Whether what is sent crosses a network unencrypted.
    pub fn is_exposed(&self) -> bool {
        !self.is_loopback && self.base.starts_with("http:")
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.base)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_usual_spelling_leads_to_the_completions() {
        let url = |written| Endpoint::parse(written).unwrap().url(COMPLETIONS);
        for written in [
            "http://localhost:1",
            "http://localhost:1/v1/",
            "http://localhost:1/v1/chat/completions",
        ] {
            assert_eq!(url(written), "http://localhost:1/v1/chat/completions");
        }
        assert_eq!(
            url("https://a.example/ai?version=2"),
            "https://a.example/ai/chat/completions?version=2"
        );
        assert_eq!(
            Endpoint::parse("https://a.example/ai?key=2")
                .unwrap()
                .to_string(),
            "https://a.example/ai"
        );
    }

    #[test]
    fn what_is_no_plain_web_address_is_refused() {
        for written in [
            "",
            "localhost:8080",
            "ftp://a.example",
            "http://me:pw@a.example",
            "http://a.example:99999",
        ] {
            assert!(Endpoint::parse(written).is_err(), "{written}");
        }
    }

    #[test]
    fn only_plain_http_to_another_machine_is_exposed() {
        let is_exposed = |written| Endpoint::parse(written).unwrap().is_exposed();
        assert!(is_exposed("http://a.example") && is_exposed("http://localhost.example"));
        assert!(
            !is_exposed("https://a.example")
                && !is_exposed("http://127.0.0.1:1")
                && !is_exposed("http://[::1]:1")
        );
    }
}
