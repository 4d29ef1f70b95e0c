//! `report.html`: the files of `page/` and the report's data, joined into one file that needs no
//! network.

use serde_json::json;

use super::{Origin, Report};

const PAGE: &str = include_str!("page/page.html");
pub const PALETTE: &str = include_str!("page/palette.css");
const STYLE: &str = include_str!("page/page.css");
const SCRIPT: &str = concat!(
    include_str!("page/dom.js"),
    include_str!("page/terms.js"),
    include_str!("page/code.js"),
    include_str!("page/rules.js"),
    include_str!("page/commands.js"),
    include_str!("page/decisions.js"),
    include_str!("page/forms.js"),
    include_str!("page/issue.js"),
    include_str!("page/finding.js"),
    include_str!("page/findings.js"),
    include_str!("page/source.js"),
    include_str!("page/classes.js"),
    include_str!("page/list.js"),
    include_str!("page/app.js"),
);

/// A page that `is_served` sends its decisions to the server. Any other keeps them as drafts.
pub fn render(report: &Report, origin: &Origin, is_served: bool) -> String {
    let data = json!({
        "report": report.to_json(),
        "sources": report.sources,
        "out": origin.out_flag(),
        "build": origin.build_command(),
        "isServed": is_served,
    });
    // With no `<` in it, no text of the subject's can end the element that holds the data.
    let data = data.to_string().replace('<', "\\u003c");
    // The data goes in last, so that nothing in it is taken for a slot.
    PAGE.replacen("/* style */", &[PALETTE, STYLE].concat(), 1)
        .replacen("/* script */", SCRIPT, 1)
        .replacen("/* data */", &data, 1)
}
