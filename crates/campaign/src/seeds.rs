//! Sequences for a search to start from.

use base::error::Result;
use engine::search::Search;
use java::api::{Name, Type, simple_name};
use junit::reader::{TestSources, Unit, read_test};
use model::sequence::{Action, Sample, Sequence};
use project::build::{Module, Project};
use project::own_tests::{of_module, resources};

/// A class that most tests use is started from those that are about it, and from a few of the
/// others.
const MOST_FILES_FOR_SEEDS: usize = 12;
const MOST_SEEDS: usize = 2000;
const MOST_EXAMPLES: usize = 100;

/// Has something to run before the search for a subject starts.
pub trait SeedSource: Sync {
    fn seed(&self, module: &Module, search: &mut Search) -> Result<()>;
}

/// Whether a test of this sequence would need only the classes that `allows`.
pub fn needs_only(sequence: &Sequence, allows: impl Fn(Name) -> bool) -> bool {
    sequence.iter().all(|statement| {
        let op = &statement.op;
        let literal = if let Action::ClassLiteral(ty) = op.action {
            Some(ty)
        } else {
            None
        };
        let mut types = op
            .inputs
            .iter()
            .copied()
            .chain([op.output])
            .chain(literal)
            .chain(op.sample().into_iter().flat_map(Sample::types))
            .chain(op.member().map(|member| Type::named(&member.owner)));
        !types.any(|ty| ty.any(&|part| part.class_name().is_some_and(|class| !allows(class))))
    })
}

/// Starts the search for each class from the project's own tests of it.
pub struct OwnTestSeeds(Vec<ModuleTests>);

struct ModuleTests {
    module: String,
    sources: TestSources,
    resources: Vec<String>,
}

impl OwnTestSeeds {
    pub fn read(project: &Project) -> Result<Self> {
        let mut all = Vec::new();
        for module in &project.modules {
            all.push(ModuleTests {
                module: module.name.clone(),
                sources: of_module(module)?,
                resources: resources(module),
            });
        }
        Ok(Self(all))
    }
}

impl SeedSource for OwnTestSeeds {
    fn seed(&self, module: &Module, search: &mut Search) -> Result<()> {
        let own = self.0.iter().find(|tests| tests.module == module.name);
        let Some(ModuleTests {
            sources, resources, ..
        }) = own
        else {
            return Ok(());
        };
        let catalog = search.builder.catalog;
        let subject = simple_name(&search.builder.subject.name);
        let mut units: Vec<&Unit> = sources
            .units()
            .iter()
            .filter(|unit| unit.text.contains(subject) && !unit.is_generated())
            .collect();
        units.sort_by_cached_key(|unit| {
            std::cmp::Reverse((
                unit.file.contains(subject),
                unit.text.matches(subject).count(),
            ))
        });
        units.truncate(MOST_FILES_FOR_SEEDS);
        search.builder.take_examples(
            units
                .iter()
                .flat_map(|unit| unit.strings())
                .take(MOST_EXAMPLES),
        );
        search.builder.resources.clone_from(resources);
        let tests = units.into_iter().flat_map(Unit::tests);
        let readings = tests.filter_map(|method| read_test(catalog, sources, method).ok());
        let slices = readings.flat_map(|reading| {
            reading.slices(|index| {
                search
                    .targets
                    .provenance(&reading.sequence[index].op)
                    .is_some()
            })
        });
        let is_searched = |class: Name| module.class_path.is_searched(class);
        let mut seeds: Vec<Sequence> = slices
            .filter(|slice| needs_only(slice, is_searched))
            .take(MOST_SEEDS)
            .collect();
        for statement in seeds.iter_mut().flat_map(|seed| seed.iter_mut()) {
            statement.author = None;
        }
        search.seed(seeds);
        Ok(())
    }
}
