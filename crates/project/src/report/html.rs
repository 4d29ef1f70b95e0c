//! `report.html`: the files of `page/` and the report's data, joined into one file that needs no
//! network.

use serde_json::{Value, json};

use super::Origin;

const PAGE: &str = include_str!("page/page.html");
pub const PALETTE: &str = include_str!("page/palette.css");
const STYLE: &str = include_str!("page/page.css");
const SCRIPT: &str = concat!(
    include_str!("page/dom.js"),
    include_str!("page/code.js"),
    include_str!("page/protocol.js"),
    include_str!("page/decide.js"),
    include_str!("page/findings.js"),
    include_str!("page/classes.js"),
    include_str!("page/app.js"),
);

/// Takes the contents of `report.json`.
pub fn render(report: &Value, origin: &Origin) -> String {
    // With no `<` in it, no text of the subject's can end the element that holds the data.
    let data = json!({ "report": report, "out": origin.out_flag() })
        .to_string()
        .replace('<', "\\u003c");
    // The data goes in last, so that nothing in it is taken for a slot.
    PAGE.replacen("/* style */", &[PALETTE, STYLE].concat(), 1)
        .replacen("/* script */", SCRIPT, 1)
        .replacen("/* data */", &data, 1)
}
