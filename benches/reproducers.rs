//! Judges the calls of each reproducer in `corpus/bugs`, with no search, and counts those that get
//! the verdict `bug`.

// The benchmark uses only a part of it.
#[allow(dead_code)]
#[path = "../tests/cli/support/mod.rs"]
mod support;

use support::{Project, corpus_table, maven_jar, maven_jars};

fn main() {
    let rows = corpus_table("bugs/bugs.tsv");
    let mut judged_bugs = 0;
    for row in &rows {
        let [id, jars, class, members, _, _, calls] = &row[..] else {
            panic!("{row:?} lacks a column")
        };
        let jars: Vec<&str> = jars.split(' ').collect();
        let sources = maven_jar(&format!("{}:jar:sources", jars[0]));
        let class_path = maven_jars(&jars);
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
