//! `report.sarif`, for code scanning.

use serde_json::{Value, json};

use super::shop::Shop;
use crate::support::Json;

fn sarif_result(project: &Shop, member: &str) -> Value {
    let (sarif, id) = (
        project.json("callmemaybe-out/report.sarif"),
        project.id(member),
    );
    let mut results = sarif["runs"][0]["results"].items().iter();
    results
        .find(|result| result["fingerprints"]["callmemaybeId/v1"] == id)
        .cloned()
        .unwrap_or_default()
}

#[test]
fn sarif_points_into_the_repository_and_follows_decisions() {
    let project = Shop::new();
    let place = |member| {
        let location = sarif_result(&project, member)["locations"][0]["physicalLocation"].clone();
        format!(
            "{}:{}",
            location["artifactLocation"]["uri"].text(),
            location["region"]["startLine"]
        )
    };
    assert_eq!(
        [place("mean"), place("cashier")],
        ["src/shop/Till.java:20", "src/shop/Till.java:26"]
    );
    assert_eq!(
        sarif_result(&project, "cashier")["ruleId"],
        "broken-promise"
    );
    assert_eq!(sarif_result(&project, "mean")["suppressions"], json!([]));
    assert_eq!(
        sarif_result(&project, "trays"),
        Value::Null,
        "a false alarm is no alert"
    );

    project.audit(&[
        "--known",
        &project.id("mean"),
        "--ticket",
        "SHOP-7",
        "--reason",
        "later",
    ]);
    project.audit(&[
        "--bug",
        &project.id("trays"),
        "--reason",
        "it should refuse",
    ]);
    assert_eq!(
        sarif_result(&project, "mean")["suppressions"],
        json!([{ "kind": "external", "status": "accepted", "justification": "known (SHOP-7): later" }])
    );
    assert_eq!(sarif_result(&project, "trays")["level"], "error");

    project.audit(&["--not-a-bug", &project.id("cashier"), "--reason", "meant"]);
    assert_eq!(sarif_result(&project, "cashier"), Value::Null);
}
