//! `gen --shard` and `merge`.

use crate::support::{Project, corpus, java_files};

#[test]
fn merged_shards_are_one_run_and_a_wrong_set_is_named() {
    let project = Project::compiled_demo();
    let demo = corpus("demo");
    let run = |more: &[&str]| {
        project.generate(&[&["--classpath", "classes", "--source", &demo], more].concat())
    };
    let whole = run(&["--out", "whole"]);
    // There are two classes, so the third shard has none.
    for (shard, out) in [("1/3", "a"), ("2/3", "b"), ("3/3", "c")] {
        run(&["--shard", shard, "--out", out]);
    }
    let merged = project.run(
        project.command(["merge", "c", "a", "b", "--out", "merged"]),
        "merged",
    );
    assert!(merged.has_bug);
    for key in ["findings", "classes"] {
        assert_eq!(merged.report[key], whole.report[key]);
    }
    assert_eq!(
        merged.report["stats"]["sequences"],
        whole.report["stats"]["sequences"]
    );
    assert_eq!(java_files(&merged.out), java_files(&whole.out));

    run(&["--shard", "3/3", "--seed", "7", "--out", "other"]);
    let cases: [(&[&str], &str); 4] = [
        (&["a", "c"], "shard 2/3 is missing"),
        (&["a", "b", "c", "a"], "shard 1/3 in a is repeated"),
        (
            &["other", "a", "b"],
            "shard 3/3 in other is from another run: its --seed is 7, and not 0",
        ),
        (
            &["a", "whole"],
            "whole was not written by a run with --shard",
        ),
    ];
    for (folders, expected) in cases {
        let message = project.refusal(project.command(["merge", "--out", "refused"]).args(folders));
        assert!(
            message.contains(expected) && !project.root.join("refused").exists(),
            "{message}"
        );
    }
    assert!(
        project
            .refusal(&mut project.gen_command(&["--shard", "0/3"]))
            .contains("counted from 1")
    );
}
