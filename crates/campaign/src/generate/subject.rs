//! The work on one subject, from its class to its printed tests.

use std::collections::BTreeMap;
use std::path::Path;

use base::error::{Context, Error, Result};
use engine::inputs::Builder;
use engine::oracle::{Judge, Rulebook};
use engine::search::{Search, Targets, Technique, probed_classes};
use engine::suite;
use java::api::{Member, Name, Visibility};
use junit::emit::{Printer, Style};
use junit::reader;
use jvm::process;
use jvm::workers::JvmExecutor;
use model::sequence::{Catalog, Sequence, TestCase};
use project::build::{Module, Subject};
use project::report::{Stats, SubjectResult, Unfinished};
use project::rule_sources::{Rules, SearchClock, constants};
use tracing::warn;

use super::earlier::{self, History};
use super::hints::Hinter;
use super::inputs::Inputs;
use super::progress::Progress;
use super::results::ResultWriter;
use crate::schedule::Allowance;
use crate::seeds::SeedSource;
use crate::settings::Settings;

/// What all jobs share.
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
    pub progress: &'a Progress,
}

impl ModuleSearch<'_> {
    /// Adds what the search has spent to `stats`.
    pub fn test(
        &self,
        subject: &Subject,
        allowance: &Allowance,
        executor: &mut JvmExecutor,
        stats: &mut Stats,
    ) -> Result<SubjectResult> {
        let name = subject.class.name;
        self.progress.searching(&name, 0);
        let catalog = Catalog::new(&self.module.api, subject.scope, &self.settings.policy);
        let rules = Rulebook::new(&catalog, self.rules, name);
        let mut probed = probed_classes(catalog.api, subject.class);
        let aims = subject
            .aims
            .iter()
            .flat_map(|aim| catalog.api.index.family(*aim));
        probed.extend(
            aims.filter(|class| !probed.contains(class))
                .collect::<Vec<_>>(),
        );
        let constants = self
            .settings
            .techniques
            .contains(&Technique::Constants)
            .then(|| constants(self.module, self.rules, name, &probed));
        let seed = xxhash_rust::xxh3::xxh3_64_with_seed(name.as_bytes(), self.settings.seed);
        let mut builder = Builder::new(&catalog, subject.class, constants, seed);
        executor.open(probed)?;
        let health = executor.health();
        builder.take_inputs(
            &self.inputs.factories,
            self.inputs.literals(name, &catalog, executor),
        );
        let is_all_wanted = self.settings.tests_all_members || subject.is_named;
        let makes_promise = |member: &'static Member| {
            !rules.of_call(member.owner, member).is_empty()
                || rules
                    .declarations(member.owner, member)
                    .iter()
                    .any(|above| catalog.api.is_jdk(above.owner))
        };
        let blocks = match is_all_wanted {
            true => Vec::new(),
            false => {
                self.module
                    .building_blocks(subject.class, self.rules.sources(), makes_promise)
            }
        };
        let targets = Targets::new(&mut builder, subject.class, &subject.members, &blocks);

        let trusted =
            (subject.is_named && subject.class.visibility < Visibility::Public).then_some(name);
        let earlier = self
            .history
            .get(&(self.module.name.clone(), name.to_string()))
            .map_or(&[][..], Vec::as_slice);
        let own_builder = Builder::new(&catalog, subject.class, None, 0);
        let recalled = earlier::recall(
            &rules,
            executor,
            own_builder,
            trusted,
            &mut Printer::new(&catalog, self.style),
            earlier,
        );
        let mut judge = Judge::new(&rules, trusted);
        for statements in &self.settings.given_sequences {
            let (readings, skips) = reader::read_loosely(&catalog, statements);
            if let Some(skip) = skips.first() {
                return Err(Error::Input(format!("--judge: {}", skip.reason)));
            }
            readings
                .into_iter()
                .for_each(|reading| _ = judge.judge(executor, &mut builder, reading.sequence));
        }
        let mut search = Search::new(
            &mut builder,
            executor,
            &rules,
            targets,
            judge,
            &self.settings.techniques,
        );
        search.archive.aim_at(&subject.aims);
        search.archive.pass_over(&blocks);
        search.sample = self.settings.sample_folder.as_ref().map(|_| Vec::new());
        self.seed_sources
            .iter()
            .try_for_each(|source| source.seed(self.module, &mut search))?;
        let start = SearchClock::start();
        let mut hinter = self
            .settings
            .hints
            .as_ref()
            .map(|client| Hinter::new(client, self, allowance, &search));
        while let Some(most) = match &mut hinter {
            Some(hinter) => hinter.grant(&mut search, &start)?,
            None => allowance.grant(&search.tally, search.targets.all.len(), start.elapsed()),
        } {
            let before = search.tally.sequences;
            search.step(most);
            self.progress
                .searching(&name, search.tally.sequences - before);
            if health.has_failed() || (self.settings.stops_at_first_bug && search.judge.has_bug()) {
                break;
            }
        }
        let is_cut_short = process::is_interrupted();
        stats.seconds += start.elapsed().as_secs_f64();
        stats.sequences += search.tally.sequences;
        stats.calls += search.tally.calls;

        if let Some((folder, sample)) = self
            .settings
            .sample_folder
            .as_ref()
            .zip(search.sample.take())
        {
            self.write_sample(&catalog, name, sample, folder)?;
        }

        let suite = suite::assemble(&mut search, &rules);
        search.judge.adopt(recalled.judge, false);
        search.judge.adopt(recalled.regressions, true);
        let mut result =
            ResultWriter::new(&rules, self, name).write(search, suite, recalled.mended);
        result.class.differences = recalled.differences;
        result.class.hints = hinter.map(Hinter::into_report);
        for rule in rules.take_undecided() {
            warn!(
                "{}: a condition of {}.{} cannot be evaluated for some calls, and decides nothing there: {}",
                rule.file,
                rule.class,
                rule.member,
                base::text::printable(&rule.sentence)
            );
        }
        executor.check()?;
        if is_cut_short {
            result.class.unfinished = Some(Unfinished::interrupted());
        }
        Ok(result)
    }

    fn write_sample(
        &self,
        catalog: &Catalog,
        subject: Name,
        sample: Vec<Sequence>,
        folder: &Path,
    ) -> Result<()> {
        let mut printer = Printer::new(catalog, self.style);
        let mut file = printer.file(
            format!("{}Sample", junit::emit::file_stem(&subject)),
            "Sequences that the search ran.".into(),
        );
        for (number, sequence) in sample.into_iter().enumerate() {
            file.add(
                printer.test(&TestCase::of(sequence)),
                &[format!("sequence{number}")],
            );
        }
        printer.finish([&mut file]);
        let path = folder.join(format!("{}.java", file.name));
        std::fs::write(&path, file.render().text)
            .or_input(|| format!("cannot write {}", path.display()))
    }
}
