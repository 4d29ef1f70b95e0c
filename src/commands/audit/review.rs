//! The interactive audit: one undecided finding after another. Each decision is saved as it is
//! made.

use std::io::BufRead;

use base::error::{Context, Result};
use campaign::audit::{Audit, Ruling, rule_to_switch_off};
use project::decisions::Status;
use project::report::Finding;
use tracing::info;

use super::text;
use crate::console::{self, print};

enum Answer {
    Decide(Ruling),
    Skip,
    Undo,
    Quit,
}

pub fn run(audit: &mut Audit, mut open: Vec<Finding>, mut input: impl BufRead) -> Result<()> {
    open.retain(|finding| audit.report.decision(finding).is_none());
    let mut position = 0;
    let mut decided = Vec::new();
    while let Some(finding) = open.get(position) {
        print(&format!(
            "\n[{}/{}] {}\n",
            position + 1,
            open.len(),
            text::finding(&audit.report, finding, &audit.out)
        ))?;
        match ask(finding, !decided.is_empty(), &mut input)? {
            Answer::Decide(ruling) => {
                audit.decide(std::slice::from_ref(&finding.id), &ruling)?;
                decided.push(position);
                position += 1;
            }
            Answer::Skip => position += 1,
            Answer::Undo => {
                position = decided
                    .pop()
                    .expect("undo is offered only after a decision");
                audit.undo(std::slice::from_ref(&open[position].id))?;
            }
            Answer::Quit => break,
        }
    }
    info!("\n{}", text::tally(&audit.report));
    Ok(())
}

fn ask(finding: &Finding, can_undo: bool, input: &mut impl BufRead) -> Result<Answer> {
    let has_rule = rule_to_switch_off(finding).is_ok();
    let menu = format!(
        "[b]ug, [k]nown bug, [n]ot a bug, {}[s]kip, {}[q]uit",
        if has_rule { "[w]rong rule, " } else { "" },
        if can_undo { "[u]ndo the last, " } else { "" }
    );
    loop {
        let Some(choice) = line(&menu, input)? else {
            return Ok(Answer::Quit);
        };
        let status = match choice.to_lowercase().as_str() {
            "b" | "bug" => Status::Bug,
            "k" | "known" => Status::Known,
            "n" | "not a bug" | "not-a-bug" => Status::NotABug,
            "w" | "wrong rule" | "wrong-rule" if has_rule => Status::WrongRule,
            "u" | "undo" if can_undo => return Ok(Answer::Undo),
            "s" | "skip" | "" => return Ok(Answer::Skip),
            "q" | "quit" => return Ok(Answer::Quit),
            _ => continue,
        };
        match ruling(status, input)? {
            Some(ruling) => return Ok(Answer::Decide(ruling)),
            None => info!("Nothing was recorded."),
        }
    }
}

/// An empty answer withdraws the choice.
fn ruling(status: Status, input: &mut impl BufRead) -> Result<Option<Ruling>> {
    let mut needed =
        |prompt| line(prompt, input).map(|answer| answer.filter(|answer| !answer.is_empty()));
    let mut ticket = None;
    if status == Status::Known {
        ticket = needed("Ticket")?;
        if ticket.is_none() {
            return Ok(None);
        }
    }
    Ok(needed("Reason")?.map(|reason| Ruling {
        status,
        reason,
        ticket,
    }))
}

/// `None` at the end of the input.
fn line(prompt: &str, input: &mut impl BufRead) -> Result<Option<String>> {
    console::show(&format!("{prompt}: "));
    let mut answer = String::new();
    let length = input
        .read_line(&mut answer)
        .or_input(|| "cannot read the answer".into())?;
    Ok((length > 0).then(|| answer.trim().to_owned()))
}
