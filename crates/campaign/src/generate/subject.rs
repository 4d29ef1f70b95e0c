//! The work on one subject, from its class to its printed tests.

use std::cell::OnceCell;
use std::path::Path;
use std::time::Duration;

use base::error::{Context, Error, Result};
use base::text::printable;
use engine::inputs::Builder;
use engine::oracle::{Judge, Rulebook};
use engine::search::{Search, Strategy, Targets, probed_classes};
use engine::suite;
use java::api::{Member, Name};
use junit::emit::Printer;
use junit::reader;
use jvm::process;
use jvm::workers::JvmExecutor;
use model::sequence::{Catalog, Sequence, TestCase};
use project::build::Subject;
use project::report::{Hints, Stats, SubjectResult, Unfinished};
use project::rule_sources::{SearchClock, constants};
use tracing::{debug, warn};

use super::earlier::{self, Recalled};
use super::hints::Hinter;
use super::module_search::ModuleSearch;
use super::pace::Paced;
use super::polish::Polish;
use super::results::ResultWriter;
use crate::library::{Library, Part};
use crate::progress;
use crate::runner::Tester;
use crate::schedule::{Allowance, Claim};

impl Tester for ModuleSearch<'_> {
    fn test(
        &self,
        subject: &Subject,
        allowance: &Allowance,
        executor: &mut JvmExecutor,
        stats: &mut Stats,
    ) -> Result<SubjectResult> {
        let name = subject.class.name;
        let part = self.library.map(|library| library.enter(subject));
        let catalog = Catalog::new(&self.module.api, subject.scope, &self.settings.policy);
        let rules = Rulebook::new(&catalog, self.rules, name);
        let mut builder = self.open(subject, part.as_ref(), &catalog, executor)?;
        let health = executor.health();
        let literals = self.inputs.literals(name, &catalog, executor);
        builder.take_inputs(&self.inputs.factories, literals);
        let blocks = self.building_blocks(subject, &rules);
        let targets = Targets::new(&mut builder, subject.class, &subject.members, &blocks);

        let recalled = self.recall(subject, &rules, executor);
        let mut judge = Judge::new(&rules, named(subject));
        for sequence in self.given_sequences(&catalog)? {
            judge.judge(executor, &mut builder, sequence);
        }
        let strategy = self.settings.strategy;
        let (clock, polish) = (SearchClock::start(), OnceCell::new());
        let now: &dyn Fn() -> Duration = &|| clock.elapsed();
        let is_overdue = || polish.get().is_some_and(Polish::is_overdue);
        let mut paced = Paced::new(executor, allowance.is_timed().then_some(now), &is_overdue);
        let mut search = Search::new(&mut builder, &mut paced, &rules, targets, judge, strategy);
        search.archive.aim_at(&subject.aims);
        search.archive.pass_over(&blocks);
        if let Some(part) = &part {
            part.equip(&mut search);
        }
        search.size_up();
        search.sample = self.settings.sample_folder.as_ref().map(|_| Vec::new());
        for source in self.seed_sources {
            source.seed(self.module, &mut search)?;
        }
        let hints = self.search(&mut search, allowance, || health.has_failed(), stats)?;
        let is_cut_short = process::is_interrupted();
        if let (Some(folder), Some(sample)) = (&self.settings.sample_folder, search.sample.take()) {
            self.write_sample(&catalog, name, sample, folder)?;
        }

        if !is_cut_short {
            search.judge.drop_unrepeatable(search.executor);
        }

        debug!("choosing and shrinking the tests of {name}");
        let (searched, is_counted_out) = (search.tally, self.settings.sequences.is_some());
        let polish = polish.get_or_init(|| Polish::start(allowance, &searched, is_counted_out));
        let suite = suite::assemble(&mut search, &rules, polish);
        if is_counted_out {
            // The hunt for mutants comes on top of the sequences that the user has asked for.
            search.tally = searched;
        } else {
            stats.seconds += polish.time_of_hunt().as_secs_f64();
        }
        stats.sequences += search.tally.sequences;
        stats.calls += search.tally.calls;
        if let Some(part) = part
            && !health.has_failed()
        {
            part.finish(&search, &suite);
        }
        search.judge.adopt(recalled.judge, false);
        search.judge.adopt(recalled.regressions, true);
        let mut result =
            ResultWriter::new(&rules, self, name).write(search, suite, recalled.mended);
        result.class.differences = recalled.differences;
        result.class.hints = hints;
        warn_of_undecided(&rules);
        executor.check()?;
        if is_cut_short {
            result.class.unfinished = Some(Unfinished::interrupted());
        }
        Ok(result)
    }

    fn queue(&self) -> Option<Vec<Claim>> {
        self.library.map(Library::queue)
    }
}

/// As far as the time for verdicts goes.
fn judge_waiting(search: &mut Search, allowance: &Allowance, clock: &SearchClock, has_ended: bool) {
    loop {
        let before = clock.elapsed();
        let has_spare_time = has_ended && allowance.share_left(before) > Some(Duration::ZERO);
        let has_time = has_spare_time || allowance.allows_verdict(before);
        if !has_time || allowance.is_interrupted() || !search.judge_next() {
            return;
        }
        if !has_spare_time {
            allowance.note_verdict(clock.elapsed().saturating_sub(before));
        }
    }
}

fn named(subject: &Subject) -> Option<Name> {
    subject.is_named.then_some(subject.class.name)
}

fn warn_of_undecided(rules: &Rulebook) {
    for rule in rules.take_undecided() {
        warn!(
            "{}: a condition of {}.{} cannot be evaluated for some calls, and decides nothing \
             there: {}",
            rule.file,
            rule.class,
            rule.member,
            printable(&rule.sentence)
        );
    }
}

impl ModuleSearch<'_> {
    /// Has the worker probe the subject's classes, and returns the builder of its inputs.
    fn open<'c>(
        &self,
        subject: &Subject,
        part: Option<&Part>,
        catalog: &'c Catalog<'c>,
        executor: &mut JvmExecutor,
    ) -> Result<Builder<'c>> {
        let name = subject.class.name;
        let mut probed = probed_classes(catalog.api, subject.class);
        let aims = subject
            .aims
            .iter()
            .flat_map(|aim| catalog.api.index.family(*aim));
        let more: Vec<Name> = aims.filter(|class| !probed.contains(class)).collect();
        probed.extend(more);
        let is_guided = self.settings.strategy == Strategy::Guided;
        let beyond = part.map_or(Vec::new(), |part| part.beyond(&probed));
        let all = [&probed[..], &beyond].concat();
        let constants = is_guided.then(|| constants(self.module, self.rules, name, &all));
        let seed = self.settings.seed_for(&name);
        let builder = Builder::new(catalog, subject.class, constants, seed);
        executor.open_with(probed, beyond)?;
        Ok(builder)
    }

    /// The members that serve only for set-up, such as trivial accessors.
    fn building_blocks(&self, subject: &Subject, rules: &Rulebook) -> Vec<&'static Member> {
        if self.settings.tests_all_members || subject.is_named {
            return Vec::new();
        }
        let makes_promise = |member: &'static Member| {
            !rules.of_call(member.owner, member).is_empty()
                || rules
                    .declarations(member.owner, member)
                    .iter()
                    .any(|above| self.module.api.is_jdk(above.owner))
        };
        self.module
            .building_blocks(subject.class, self.rules.sources(), makes_promise)
    }

    fn recall<'r>(
        &self,
        subject: &Subject,
        rules: &'r Rulebook<'r>,
        executor: &mut JvmExecutor,
    ) -> Recalled<'r> {
        let key = (self.module.name.clone(), subject.class.name.to_string());
        let earlier = self.history.get(&key).map_or(&[][..], Vec::as_slice);
        let builder = Builder::new(rules.catalog, subject.class, None, 0);
        let mut printer = Printer::new(rules.catalog, self.style);
        earlier::recall(
            rules,
            executor,
            builder,
            named(subject),
            &mut printer,
            earlier,
        )
    }

    fn given_sequences(&self, catalog: &Catalog) -> Result<Vec<Sequence>> {
        let mut sequences = Vec::new();
        for statements in &self.settings.given_sequences {
            let (readings, skips) = reader::read_loosely(catalog, statements);
            if let Some(skip) = skips.first() {
                return Err(Error::Input(format!("--judge: {}", skip.reason)));
            }
            sequences.extend(readings.into_iter().map(|reading| reading.sequence));
        }
        Ok(sequences)
    }

    /// Searches for as long as the allowance lets it. Returns what the hints have brought.
    fn search(
        &self,
        search: &mut Search,
        allowance: &Allowance,
        has_worker_failed: impl Fn() -> bool,
        stats: &mut Stats,
    ) -> Result<Option<Hints>> {
        let start = SearchClock::start();
        let allowance = &allowance.for_search(search.tries_mutants());
        search.defers_verdicts = allowance.is_timed();
        let client = self.settings.hints.as_ref();
        let mut hinter = client.map(|client| Hinter::new(client, self, allowance, search));
        loop {
            let grant = match &mut hinter {
                Some(hinter) => hinter.grant(search, &start)?,
                None => allowance.grant(&search.tally, search.targets.all.len(), start.elapsed()),
            };
            let Some(most) = grant else { break };
            let before = search.tally.sequences;
            search.step(most);
            judge_waiting(search, allowance, &start, false);
            progress::searching(
                &search.builder.subject.name,
                search.tally.sequences - before,
            );
            if has_worker_failed() || (self.settings.stops_at_first_bug && search.judge.has_bug()) {
                break;
            }
        }
        judge_waiting(search, allowance, &start, true);
        stats.seconds += start.elapsed().as_secs_f64();
        Ok(hinter.map(Hinter::into_report))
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
