//! Headless Chromium, driven through its DevTools pipe. `CHROMIUM` names the browser, if it is not
//! `chromium` on the path.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --remote-debugging-pipe";

pub struct Browser {
    child: Child,
    answers: BufReader<ChildStdout>,
    session: Value,
    _profile: TempDir,
}

impl Browser {
    /// `None` without a browser.
    pub fn start() -> Option<Self> {
        let program = std::env::var_os("CHROMIUM").unwrap_or("chromium".into());
        if Command::new(&program).arg("--version").output().is_err() {
            assert!(
                std::env::var_os("CI").is_none(),
                "CI has to install Chromium"
            );
            // The test harness would swallow `eprintln!`.
            let _ = writeln!(
                std::io::stderr(),
                "note: a test of report.html is skipped, as Chromium was not found"
            );
            return None;
        }
        let profile = tempfile::tempdir().unwrap();
        let mut command = Command::new("sh");
        // The pipe is on these two descriptors.
        command.args([
            "-c",
            "exec \"$0\" \"$@\" 3<&0 4>&1 </dev/null >/dev/null 2>&1",
        ]);
        command.arg(program).args(FLAGS.split_whitespace());
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        // Chromium does not start its sandbox as root.
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::uid(&profile.path().metadata().unwrap()) == 0 {
            command.arg("--no-sandbox");
        }
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut browser = Self {
            answers: BufReader::new(child.stdout.take().unwrap()),
            child,
            session: Value::Null,
            _profile: profile,
        };
        let tab = browser.ask("Target.createTarget", json!({ "url": "about:blank" }));
        let attached = browser.ask(
            "Target.attachToTarget",
            json!({ "targetId": tab["targetId"], "flatten": true }),
        );
        browser.session = attached["sessionId"].clone();
        browser.ask("Page.enable", json!({}));
        browser.resize(1280);
        Some(browser)
    }

    fn send(&mut self, method: &str, params: Value) {
        let mut request = json!({ "id": 1, "method": method, "params": params });
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        write!(self.child.stdin.as_ref().unwrap(), "{request}\0").unwrap();
    }

    fn wait_for(&mut self, is_it: impl Fn(&Value) -> bool) -> Value {
        loop {
            let mut bytes = Vec::new();
            self.answers.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "the browser has ended");
            let message: Value = serde_json::from_slice(&bytes).unwrap();
            assert!(message["error"].is_null(), "{message}");
            if is_it(&message) {
                return message;
            }
        }
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params);
        self.wait_for(|message| message["id"] == 1)["result"].take()
    }

    pub fn resize(&mut self, width: u32) {
        let size =
            json!({ "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        self.ask("Emulation.setDeviceMetricsOverride", size);
    }

    /// Loads the page anew, even if only its fragment differs.
    pub fn open(&mut self, address: &str) -> &mut Self {
        for url in ["about:blank", address] {
            self.ask("Page.navigate", json!({ "url": url }));
            let loaded = "new Promise((done) => document.readyState === 'complete' ? done() : addEventListener('load', () => done()))";
            self.ask(
                "Runtime.evaluate",
                json!({ "expression": loaded, "awaitPromise": true }),
            );
        }
        self
    }

    /// Runs `steps` in the page, with the helpers of `probe.js`, and gives what they have seen.
    pub fn run(&mut self, steps: &str) -> Value {
        let probe = include_str!("probe.js").replace("/* steps */", steps);
        let request = json!({ "expression": probe, "awaitPromise": true, "returnByValue": true });
        let mut answer = self.ask("Runtime.evaluate", request);
        assert!(answer["exceptionDetails"].is_null(), "{answer}");
        let seen = answer["result"]["value"].take();
        assert!(seen["error"].is_null(), "the page has thrown: {seen}");
        seen
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // It ends when its pipe does.
        drop(self.child.stdin.take());
        let _ = self.child.wait();
    }
}
