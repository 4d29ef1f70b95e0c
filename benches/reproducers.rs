//! Judges the calls of each reproducer in `corpus/bugs`, with no search, and counts those that get
//! the verdict `bug`.

// The benchmark uses only a part of it.
#[allow(dead_code)]
#[path = "../tests/cli/support.rs"]
mod support;

use support::{Project, corpus, maven_jar};

fn main() {
    let table =
        std::fs::read_to_string(corpus("bugs/bugs.tsv")).expect("the corpus is in the repository");
    let rows: Vec<Vec<&str>> = table
        .lines()
        .skip(1)
        .map(|row| row.split('\t').collect())
        .collect();
    let mut judged_bugs = 0;
    for row in &rows {
        let [id, jars, class, members, _, _, calls] = row[..] else {
            panic!("{row:?} lacks a column")
        };
        let sources = maven_jar(&format!(
            "{}:jar:sources",
            jars.split(' ').next().unwrap_or(jars)
        ));
        let class_path = jars.split(' ').map(maven_jar).collect::<Vec<_>>().join(":");
        let project = Project::new();
        let run = project.generate(&[
            "--classpath",
            &class_path,
            "--source",
            &sources,
            "--class",
            class,
            "--sequences",
            "1",
            "--judge",
            calls,
        ]);
        let is_bug = run
            .findings("bug")
            .iter()
            .any(|finding| members.split(',').any(|member| finding["member"] == member));
        println!("{}\t{id}", if is_bug { "bug" } else { "missed" });
        judged_bugs += usize::from(is_bug);
    }
    println!(
        "{judged_bugs} of {} reproducers get the verdict bug",
        rows.len()
    );
}
