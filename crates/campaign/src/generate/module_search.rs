//! What the searches of one module's subjects share.

use std::collections::BTreeMap;

use junit::emit::Style;
use project::build::Module;
use project::rule_sources::Rules;

use super::earlier::History;
use super::inputs::Inputs;
use crate::library::Library;
use crate::seeds::SeedSource;
use crate::settings::Settings;

pub struct ModuleSearch<'a> {
    pub module: &'a Module,
    pub rules: &'a Rules<'a>,
    /// The methods of compiled conditions, which an error test may need.
    pub helpers: &'a BTreeMap<String, String>,
    pub inputs: &'a Inputs<'a>,
    pub seed_sources: &'a [&'a dyn SeedSource],
    pub history: &'a History,
    pub settings: &'a Settings,
    pub style: Style,
    pub library: Option<&'a Library<'a>>,
}
