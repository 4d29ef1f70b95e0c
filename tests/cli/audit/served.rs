//! `audit --open`: its page in a real browser, and whom its server turns away.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use serde_json::json;

use super::browser::Browser;
use super::shop::{Shop, TOML};
use crate::support::assert_has;

struct Server {
    child: Child,
    address: String,
}

impl Server {
    fn start(project: &Shop) -> Self {
        let mut command = project.command(["audit", "--open"]);
        command.env("TMPDIR", &project.root).stderr(Stdio::null());
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let address = lines.next().unwrap().unwrap();
        Self { child, address }
    }

    fn origin(&self) -> &str {
        self.address.rsplitn(3, '/').last().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn agent() -> ureq::Agent {
    let config = ureq::Agent::config_builder().http_status_as_error(false);
    config.proxy(None).build().into()
}

#[test]
fn a_decision_in_the_browser_is_saved_at_once_and_can_be_undone() {
    let project = Shop::new();
    let server = Server::start(&project);
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let seen = browser.open(&server.address).run(
        r##"
        click("#filters .bug"); click("#pick-all");
        click("[value=not-a-bug]"); click("[name=reason]"); type("never called");
        click("#detail form button"); click("dialog form button");
        await until(() => texts("h1")[0].includes("No bug"));
        seen.notice = texts("#notice")[0];
        "##,
    );
    assert_eq!(
        seen,
        json!({ "notice": "Saved 2 decisions in callmemaybe.toml." })
    );
    assert_eq!(project.read(TOML).matches("never called").count(), 2);

    browser
        .open(&format!(
            "{}#findings/{}",
            server.address,
            project.id("mean")
        ))
        .run(
            r##"
        click("[value=undo]"); click("form button");
        await until(() => texts("h1")[0].includes("1 bug"));
        "##,
        );
    assert_eq!(project.read(TOML).matches("never called").count(), 1);
    assert!(project.finding("mean")["decision"].is_null());
}

#[test]
fn only_the_page_itself_may_read_and_decide() {
    let project = Shop::new();
    let server = Server::start(&project);
    let (page, origin) = (server.address.as_str(), server.origin());
    assert!(origin.starts_with("http://127.0.0.1:"), "{page}");
    let other_token = format!("{origin}/{}/", "0".repeat(32));
    let get = |address: &str| agent().get(address).call().unwrap().status().as_u16();
    assert_eq!([get(page), get(origin), get(&other_token)], [200, 403, 403]);
    assert_eq!(get(&format!("{page}report.json")), 404);
    let renamed = agent().get(page).header("Host", "example.com").call();
    assert_eq!(renamed.unwrap().status(), 403);

    let post = |address: &str, origin: Option<&str>, reason: &str| {
        let decision = json!({ "id": project.id("mean"), "status": "bug", "reason": reason });
        let mut request = agent().post(format!("{address}decisions"));
        if let Some(origin) = origin {
            request = request.header("Origin", origin);
        }
        let batch = json!({ "format": 1, "decisions": [decision] }).to_string();
        let mut answer = request.send(batch).unwrap();
        (
            answer.status().as_u16(),
            answer.body_mut().read_to_string().unwrap(),
        )
    };
    assert_eq!(post(page, None, "why").0, 403);
    assert_eq!(post(page, Some("https://example.com"), "why").0, 403);
    assert_eq!(post(&other_token, Some(origin), "why").0, 403);
    let (status, complaint) = post(page, Some(origin), " ");
    assert_eq!(status, 400);
    assert_has(&complaint, &["needs a reason"]);
    assert!(!project.root.join(TOML).exists());
    assert_eq!(post(page, Some(origin), "why").0, 200);
    assert_eq!(project.finding("mean")["decision"]["reason"], "why");
}
