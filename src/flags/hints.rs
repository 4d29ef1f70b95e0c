//! The flags for hints from a language model.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use base::error::{Context, Error, Result};
use campaign::llm::{Client, Endpoint, Key, Options};
use tracing::{info, warn};

use super::code::seconds;

#[derive(clap::Args)]
#[command(next_help_heading = "Hints from a language model")]
pub struct HintArgs {
    /// An OpenAI-compatible server to send source code to when the search stalls; its key is read
    /// from CALLMEMAYBE_LLM_KEY
    #[arg(long, value_name = "URL")]
    llm_url: Option<String>,
    /// The model, as the server names it
    #[arg(long, value_name = "NAME")]
    llm_model: Option<String>,
    /// The most requests in this run; with 0, only cached answers are used
    #[arg(long, value_name = "N", default_value_t = 100)]
    llm_requests: u64,
    /// The most tokens in this run, of prompts and answers together
    #[arg(long, value_name = "N", default_value_t = 200_000)]
    llm_tokens: u64,
    /// The most tokens in one answer
    #[arg(long, value_name = "N", default_value = "1024")]
    llm_answer_tokens: NonZero<u64>,
    /// How long one request may take
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds, allow_negative_numbers = true)]
    llm_timeout: Duration,
    /// Where answers are kept [default: callmemaybe/hints in the user's cache folder]
    #[arg(long, value_name = "DIR")]
    llm_cache: Option<PathBuf>,
}

impl HintArgs {
    /// `None` unless the user has named a server.
    pub fn client(self, key: Option<Key>) -> Result<Option<Client>> {
        let Some(url) = self.llm_url else {
            if self.llm_model.is_some() {
                info!("note: hints are off, since --llm-url is not given");
            }
            return Ok(None);
        };
        let endpoint = Endpoint::parse(&url).or_input(|| "--llm-url".into())?;
        if endpoint.is_exposed() && key.is_some() {
            warn!("{endpoint} is not https, so the key and the code travel unencrypted");
        }
        let cache = self
            .llm_cache
            .or_else(|| Some(base::cache::folder()?.join("hints")));
        let client = Client::connect(Options {
            endpoint,
            model: self.llm_model,
            key,
            requests: self.llm_requests,
            tokens: self.llm_tokens,
            answer_tokens: self.llm_answer_tokens.get(),
            timeout: self.llm_timeout,
            cache: cache.ok_or_else(|| {
                Error::Input("this user has no cache folder; name one with --llm-cache".into())
            })?,
        })?;
        for warning in client.take_warnings() {
            warn!("{warning}");
        }
        Ok(Some(client))
    }
}
