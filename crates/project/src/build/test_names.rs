//! Names test classes so that the build runs them, and so that they collide with none of the
//! project's.

use super::Layout;
use super::test_task::without_extension;
use java::api::qualified_name;

/// In the order of preference. `*` is the subject's name with what sets the class apart.
const USUAL_FORMS: &[&str] = &["*Test", "*Tests", "Test*", "*TestCase"];

pub struct TestNames<'a> {
    layout: &'a Layout,
}

impl<'a> TestNames<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        Self { layout }
    }

    /// For the tests of `subject` in `package`, such as `CartRegressionTest` for the `kind`
    /// "Regression". `None` if the build's filter lets no name through.
    pub fn choose(
        &self,
        package: &str,
        subject: &str,
        kind: &str,
        is_taken: impl Fn(&str) -> bool,
    ) -> Option<String> {
        let filters = self
            .layout
            .tasks
            .iter()
            .flat_map(|task| task.includes.iter().chain(&task.name_filters));
        let own_forms =
            filters.filter_map(|pattern| without_extension(pattern).rsplit(['/', '.']).next());
        let forms: Vec<&str> = USUAL_FORMS
            .iter()
            .copied()
            .chain(own_forms.filter(|form| form.contains('*')))
            .collect();
        let numbers =
            std::iter::once(String::new()).chain((2..100).map(|number| number.to_string()));
        // A filter may leave out what starts with "Abstract".
        let stems = |number| {
            [
                format!("{subject}{kind}{number}"),
                format!("{kind}{number}{subject}"),
            ]
        };
        let runs = |name: &String| self.is_run(&qualified_name(package, name));
        let named = |stem: String| {
            let names = forms
                .iter()
                .map(|form| form.replacen('*', &stem, 1).replace('*', ""));
            names
                .filter(|name| {
                    name.chars()
                        .all(|letter| letter.is_alphanumeric() || letter == '_')
                })
                .find(runs)
        };
        let mut names = numbers.map_while(|number| stems(number).into_iter().find_map(named));
        names.find(|name| !is_taken(name))
    }

    /// Whether the build's filter lets a class of this name through.
    pub fn is_run(&self, class: &str) -> bool {
        let tasks = &self.layout.tasks;
        tasks.is_empty() || tasks.iter().any(|task| task.would_run(class))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(description: &str, subject: &str, taken: &[&str]) -> Option<String> {
        TestNames::new(&Layout::parse(description))
            .choose("shop", subject, "Regression", |name| taken.contains(&name))
    }

    #[test]
    fn follows_the_filter_of_the_build() {
        let cases = [
            ("surefire=3.5.2", "CartRegressionTest"),
            ("include=**/*Tests.java", "CartRegressionTests"),
            ("include=**/Check*.java, !**/*Slow*", "CheckCartRegression"),
            ("include=%regex[.*/Test[^/]*.class]", "TestCartRegression"),
            ("include=**/*Spec.class", "CartRegressionSpec"),
            ("name-filter=*UnitTest", "CartRegressionUnitTest"),
            ("name-filter=shop.*", "CartRegressionTest"),
            ("excluded-name=*RegressionTest", "CartRegressionTests"),
            ("exclude=**/Cart*", "TestCartRegression"),
            (
                "include=**/*Test.java\nexclude=**/Cart*",
                "RegressionCartTest",
            ),
        ];
        for (description, expected) in cases {
            assert_eq!(
                name(description, "Cart", &[]).as_deref(),
                Some(expected),
                "{description}"
            );
        }
        assert_eq!(name("include=**/AllTests.java", "Cart", &[]), None);
    }

    #[test]
    fn leaves_a_taken_name_alone() {
        assert_eq!(
            name("", "Cart", &["CartRegressionTest"]).unwrap(),
            "CartRegression2Test"
        );
    }
}
