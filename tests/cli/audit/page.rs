//! `report.html` in headless Chromium. `CHROMIUM` names the browser, if it is not `chromium` on the
//! path.

use std::io::{ErrorKind, Write};
use std::process::Command;

use serde_json::{Value, json};

use super::project::Project;

const MARKUP: &str =
    "</script><!--<script><img src=x onerror=\"document.title='run'\"> &amp; /* script */";

/// Runs `steps` in the page, with the helpers of `probe.js`, and gives their result. `None` without
/// a browser.
fn in_browser(project: &Project, steps: &str) -> Option<Value> {
    let probe = include_str!("probe.js").replace("/* steps */", steps);
    project.write(
        "probed.html",
        format!(
            "{}<script>{probe}</script>",
            project.read("callmemaybe-out/report.html")
        ),
    );
    let mut browser = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    browser
        .args([
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-sync",
        ])
        .args([
            "--disable-background-networking",
            "--disable-component-update",
        ])
        .args([
            "--window-size=1280,800",
            "--virtual-time-budget=10000",
            "--dump-dom",
        ])
        .arg(format!(
            "--user-data-dir={}",
            project.root().join("profile").display()
        ))
        .arg(project.root().join("probed.html"));
    // Chromium does not start its sandbox as root.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&project.root().metadata().unwrap()) == 0 {
        browser.arg("--no-sandbox");
    }
    let output = match browser.output() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            // The test harness would swallow `eprintln!`.
            let _ = writeln!(
                std::io::stderr(),
                "note: a test of report.html is skipped, as Chromium was not found"
            );
            return None;
        }
        output => output.unwrap(),
    };
    let page = String::from_utf8_lossy(&output.stdout);
    let Some((result, _)) = page
        .split_once("<output>")
        .and_then(|(_, rest)| rest.split_once("</output>"))
    else {
        panic!(
            "the steps did not end: {}",
            String::from_utf8_lossy(&output.stderr)
        );
    };
    Some(serde_json::from_str(&html_escape::decode_html_entities(result)).unwrap())
}

#[test]
fn the_page_is_worked_by_keyboard_and_its_command_records_the_decision() {
    let project = Project::new();
    let steps = r##"
        seen.order = texts("#rows .badge");
        press("j"); press("ArrowDown");
        seen.repair = texts("#detail ins");
        seen.source = texts("#detail cite");
        press("/"); type("ARITHMETIC till"); press("Enter");
        seen.found = texts("#matches");
        press("d"); click("[value=known]");
        click("[name=ticket]"); type("SHOP-7");
        click("[name=reason]"); type("-1 isn't $HOME `x`");
        seen.command = texts("#command")[0];
        press("Escape"); press("v"); await navigation();
        seen.picture = texts("#detail svg text");
        const paint = () => getComputedStyle(document.body).backgroundColor;
        const before = paint();
        click("#theme");
        seen.themeChanges = paint() !== before;
    "##;
    let Some(mut seen) = in_browser(&project, steps) else {
        return;
    };
    let command = seen
        .as_object_mut()
        .unwrap()
        .remove("command")
        .unwrap_or_default();
    let expected = json!({
        "order": ["bug", "bug", "false alarm"],
        "repair": ["till.open();"],
        "source": ["shop/Till.java:13"],
        "found": ["1 of 3"],
        "picture": ["enables", "open()", "trays()"],
        "themeChanges": true,
    });
    assert_eq!(seen, expected);

    let script = command
        .as_str()
        .unwrap()
        .replacen("callmemaybe", "\"$0\"", 1);
    let mut shell = Command::new("sh");
    let ran = shell
        .args(["-c", &script, env!("CARGO_BIN_EXE_callmemaybe")])
        .current_dir(project.root())
        .output();
    assert!(ran.unwrap().status.success(), "{script}");
    assert_eq!(
        project.finding("mean")["decision"],
        json!({ "status": "known", "reason": "-1 isn't $HOME `x`", "ticket": "SHOP-7" })
    );
}

#[test]
fn text_from_the_subject_stays_text() {
    let project = Project::new();
    project.edit_results(|subjects| {
        let till = &mut subjects["shop.Till"];
        let findings = till["findings"].as_array_mut().unwrap();
        let trays = findings
            .iter_mut()
            .find(|finding| finding["member"] == "trays")
            .unwrap();
        for field in [
            "/reason",
            "/headline",
            "/code",
            "/repaired",
            "/message",
            "/place/source",
            "/rule/sentence",
        ] {
            *trays.pointer_mut(field).unwrap() = MARKUP.into();
        }
        till["class"]["untested"] = json!([{ "member": "m()", "reason": MARKUP }]);
        till["class"]["hazards"] =
            json!([{ "member": "m()", "hazard": "exit", "reason": MARKUP, "code": MARKUP }]);
        till["class"]["dropped"] = json!({ "tests": 1, "assertions": 0, "reasons": { MARKUP: 1 } });
    });
    project.audit(&[
        "--known",
        &project.id("trays"),
        "--ticket",
        "javascript:void(0)",
        "--reason",
        MARKUP,
    ]);
    let steps = r##"
        const look = () => ({
          copies: texts("#detail")[0].split(report.findings.find((one) => one.decision).reason).length - 1,
          elements: document.querySelectorAll("img, a[href^=javascript]").length,
        });
        press("End");
        seen.finding = look();
        press("v"); await navigation();
        seen.class = look();
    "##;
    let Some(seen) = in_browser(&project, steps) else {
        return;
    };
    assert_eq!(
        seen,
        json!({ "finding": { "copies": 7, "elements": 0 }, "class": { "copies": 5, "elements": 0 } })
    );
}

#[test]
fn of_two_thousand_classes_only_a_page_is_drawn_and_all_are_searched() {
    let project = Project::new();
    project.edit_results(|subjects| {
        let mut till = subjects["shop.Till"].clone();
        till["findings"] = json!([]);
        for number in 1..2000 {
            let name = format!("shop.Till{number}");
            till["class"]["class"] = name.as_str().into();
            subjects[name] = till.clone();
        }
    });
    project.audit(&["--bug", &project.id("mean"), "--reason", "real"]);
    let steps = r##"
        press("v"); await navigation();
        seen.all = [texts("#matches")[0], texts("#rows li").length];
        press("End"); click("#previous");
        seen.paged = [texts("#page")[0], texts("#rows li").length];
        press("/"); type("till1999");
        seen.searched = texts("#detail h2");
        type(""); click("#filters .bug");
        seen.filtered = texts("#rows strong");
    "##;
    let Some(seen) = in_browser(&project, steps) else {
        return;
    };
    let expected = json!({
        "all": ["2,000 of 2,000", 100],
        "paged": ["Page 19 of 20", 100],
        "searched": ["Till1999"],
        "filtered": ["Till"],
    });
    assert_eq!(seen, expected);
}
