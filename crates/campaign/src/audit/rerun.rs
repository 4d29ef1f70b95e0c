//! Runs the test of one bug against the code as it is now.

use base::error::{Context, Error, Result};
use junit::emit::TestFile;
use jvm::workers::{self, Surroundings, TestJvm, TestPlatform, TestResult};
use project::build::{Module, Project};
use project::report::Finding;

/// Returns the exception with which it fails, if it does. `file` holds only that test.
pub fn rerun(project: &Project, finding: &Finding, file: &TestFile) -> Result<Option<String>> {
    let module = module_of(project, &finding.subject)?;
    let launcher = module.launcher(project.work())?;
    let mut compiler = TestJvm::start(&launcher, &[], Surroundings::Usual)?;
    let folder = compiler.scratch()?;
    let classes = folder.join("classes");
    let source = folder.join(format!("{}.java", file.name));
    workers::keep_mockito_in_process(&classes)?;
    std::fs::write(&source, file.render().text)
        .or_failure(|| format!("cannot write {}", source.display()))?;
    let platform = TestPlatform {
        patched_module: None,
        ..module.test_platform(file.junit)
    };
    let complaints = compiler.compile(&[source], &platform, &folder, &classes)?;
    if let Some(error) = complaints.iter().find(|it| it.lint.is_none()) {
        return Err(Error::Input(format!(
            "the test of {} no longer compiles, so run `gen` again: {}",
            finding.id, error.message
        )));
    }

    let mut runner = TestJvm::start(&launcher, &["-Xmx512m"], Surroundings::Usual)?;
    let class_path = [&[classes], &platform.run_path[..]].concat();
    let tests = Vec::from_iter(finding.test.clone());
    let result = runner.run(&tests, &class_path, file.junit)?.pop();
    jvm::process::check_interrupt()?;
    Ok(match result {
        Some(TestResult::Failed { exception, .. }) => Some(exception),
        _ => None,
    })
}

/// The one that compiles the class, or else one that can see it.
fn module_of<'p>(project: &'p Project, class: &str) -> Result<&'p Module> {
    let modules = || project.modules.iter();
    modules()
        .find(|module| module.own_classes().any(|own| *own == *class))
        .or_else(|| modules().find(|module| module.api.class(class.into()).is_some()))
        .ok_or_else(|| {
            Error::Input(format!(
                "there is no class {class} on the class path; name the code with --project or \
                 --classpath"
            ))
        })
}
