//! `report.html` in a real browser.

use std::process::Command;

use serde_json::{Value, json};

use super::browser::Browser;
use super::shop::Shop;
use crate::support::{Json, Ran, assert_has};

const MARKUP: &str =
    "</script><!--<script><img src=x onerror=\"document.title='run'\"> &amp; /* script */";

fn address(project: &Shop, fragment: &str) -> String {
    let root = project.root.display();
    format!("file://{root}/callmemaybe-out/report.html{fragment}")
}

/// `None` without a browser.
fn in_browser(project: &Shop, steps: &str) -> Option<Value> {
    Some(Browser::start()?.open(&address(project, "")).run(steps))
}

/// Runs commands that the page has given, and returns their exit status.
fn in_shell(project: &Shop, commands: &Value) -> i32 {
    let script = format!("callmemaybe() {{ \"$0\" \"$@\"; }}\n{}", commands.text());
    let mut shell = Command::new("sh");
    shell.args(["-ec", &script, env!("CARGO_BIN_EXE_callmemaybe")]);
    Ran::of(shell.current_dir(&project.root)).status
}

#[test]
fn the_page_is_worked_by_keyboard() {
    let steps = r##"
        seen.opening = [...texts("h1"), ...texts("#filters [aria-pressed=true]")];
        seen.order = texts("#rows .badge");
        press("j"); press("ArrowDown");
        seen.repair = texts("#detail ins");
        seen.source = texts("#detail cite");
        seen.found = ["meanShouldNotThrowArithmetic", "Till: mean() throws", "Till#trays", "cashier()"].map((words) => {
          press("/"); type(words); press("Enter");
          return texts("#matches")[0];
        });
        press("v"); await navigation();
        seen.order_of_calls = texts(".edge > *");
        press("?");
        seen.terms = ["unclear finding", "hazard", "repair"].filter((term) => texts("dialog td").includes(term));
        const paint = () => getComputedStyle(document.body).backgroundColor;
        const before = paint();
        click("#theme");
        seen.themeChanges = paint() !== before;
    "##;
    let Some(seen) = in_browser(&Shop::new(), steps) else {
        return;
    };
    let expected = json!({
        "opening": ["3 findings to decide on. 2 bugs fail the run.", "Undecided 3"],
        "order": ["bug", "bug", "false alarm"],
        "repair": ["till.open();"],
        "source": ["shop/Till.java:13"],
        "found": ["1 of 3", "1 of 3", "1 of 3", "1 of 3"],
        "order_of_calls": ["open()", "enables", "trays()", "“You must call open before calling this method.” shop/Till.java:13"],
        "terms": ["unclear finding", "hazard", "repair"],
        "themeChanges": true,
    });
    assert_eq!(seen, expected);
}

#[test]
fn drafts_need_a_reason_outlast_a_reload_and_go_once_they_are_recorded() {
    let project = Shop::new();
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let seen = browser.open(&address(&project, "")).run(
        r##"
        press("x"); press("j"); press("x"); press("d");
        click("dialog [value=known]");
        click("dialog [name=ticket]"); type("SHOP-7");
        click("dialog [name=reason]"); type("  "); click("dialog form button");
        seen.refusal = texts("dialog .problem")[0];
        type("-1 isn't $HOME `x`"); click("dialog form button");
        await until(() => texts("#rows li").length === 1);
        click("#detail [name=reason]"); type("half a thought");
        "##,
    );
    assert_has(seen["refusal"].text(), &["Give a reason"]);

    let seen = browser.open(&address(&project, "")).run(
        r##"
        seen.bar = texts("#drafts p")[0];
        seen.typed = document.querySelector("[name=reason]").value;
        seen.commands = await copied("#copy-drafts");
        "##,
    );
    assert_has(
        seen["bar"].text(),
        &["2 drafts, not yet in callmemaybe.toml"],
    );
    assert_eq!(seen["typed"], "half a thought");
    assert_eq!(in_shell(&project, &seen["commands"]), 0);
    for member in ["mean", "cashier"] {
        let decision =
            json!({ "status": "known", "reason": "-1 isn't $HOME `x`", "ticket": "SHOP-7" });
        assert_eq!(project.finding(member)["decision"], decision);
    }
    let steps = "seen.isHidden = document.getElementById('drafts').hidden;";
    assert_eq!(
        browser.open(&address(&project, "")).run(steps)["isHidden"],
        true
    );
}

#[test]
fn a_link_leads_to_its_finding_or_says_that_there_is_none() {
    let project = Shop::new();
    // A second bug on the same line is listed under the first.
    project.edit_results(|subjects| {
        let findings = subjects["shop.Till"]["findings"].as_array_mut().unwrap();
        let mut twin = findings
            .iter()
            .find(|it| it["member"] == "mean")
            .unwrap()
            .clone();
        (twin["id"], twin["confidence"]) = ("ffffffffff".into(), 1.into());
        findings.push(twin);
    });
    project.audit(&["--bug", &project.id("cashier"), "--reason", "real"]);
    let Some(mut browser) = Browser::start() else {
        return;
    };
    for (id, shown) in [
        (project.id("trays"), "Till: trays()"),
        (project.id("cashier"), "Till: cashier()"),
        ("ffffffffff".into(), "Till: mean()"),
        ("0000000000".into(), "has no finding 0000000000"),
    ] {
        browser.open(&address(&project, &format!("#findings/{id}")));
        let seen = browser.run("seen.title = texts('#detail h2, #detail .empty')[0];");
        assert_has(seen["title"].text(), &[shown]);
    }
}

#[test]
fn a_bug_gives_a_report_for_a_tracker_and_a_command_that_fails_until_it_is_mended() {
    let project = Shop::new();
    let steps = r##"
        press("/"); type("arithmetic");
        seen.issue = await copied("#copy-issue");
        seen.command = await copied(".command button");
    "##;
    let Some(seen) = in_browser(&project, steps) else {
        return;
    };
    let parts = [
        "## Till: mean() throws",
        "```java\n",
        "till.mean();",
        "at shop.Till.mean(Till.java:20)",
    ];
    assert_has(seen["issue"].text(), &parts);
    assert_eq!(in_shell(&project, &seen["command"]), 1);
    project.edit("src/shop/Till.java", "100 / sales", "sales");
    assert_eq!(in_shell(&project, &seen["command"]), 0);
}

#[test]
fn untested_lines_and_a_loop_are_shown_even_in_a_narrow_window() {
    let project = Shop::new();
    let source = "package shop;
        public class Vault {
          public int open(int code) {
            if (code * code == 2) {
              return 1;
            }
            return 0;
          }
          public void wind() { spin(); }
          private void spin() {
            while (true) { }
          }
        }";
    project.write("src/shop/Vault.java", source);
    project.search();
    let Some(mut browser) = Browser::start() else {
        return;
    };
    browser.resize(360);
    let seen = browser.open(&address(&project, "")).run(
        r##"
        const fits = () => document.documentElement.scrollWidth <= innerWidth;
        press("/"); type("wind"); press("Enter");
        seen.fits = [fits()];
        press("Enter");
        seen.loop = texts("#detail .place, #detail .thrown");
        seen.fits.push(fits(), !document.getElementById("rows").offsetParent);
        press("v"); await navigation();
        seen.classes = texts("#rows strong");
        press("Enter");
        seen.missed = texts(".row.missed .number");
        seen.why = texts(".why")[0];
        seen.fits.push(fits());
        "##,
    );
    let expected = json!({
        "fits": [true, true, true, true],
        "loop": ["11while (true) { }", "at shop.Vault.spin(Vault.java:11)\n    at shop.Vault.wind(Vault.java:9)"],
        "classes": ["Vault", "Till"],
        "missed": ["5", "9", "11"],
        "why": "No input took the other branch.",
    });
    assert_eq!(seen, expected);
}

#[test]
fn text_from_the_subject_stays_text() {
    let project = Shop::new();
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
        till["source"]["text"] = MARKUP.into();
        till["source"]["missed"] = json!([1]);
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
        const { report } = JSON.parse(texts("#data")[0]);
        const look = () => ({
          copies: texts("#detail")[0].split(report.findings.find((one) => one.decision).reason).length - 1,
          elements: document.querySelectorAll("img, a[href^=javascript]").length,
        });
        click("#filters .known");
        seen.finding = look();
        press("v"); await navigation();
        seen.class = look();
    "##;
    let Some(seen) = in_browser(&project, steps) else {
        return;
    };
    assert_eq!(
        seen,
        json!({ "finding": { "copies": 7, "elements": 0 }, "class": { "copies": 6, "elements": 0 } })
    );
}

#[test]
fn of_two_thousand_classes_only_a_page_is_drawn_and_all_are_searched() {
    let project = Shop::new();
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
