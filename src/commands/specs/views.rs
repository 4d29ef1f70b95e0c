//! Rules for people to read: a table, and a picture of each class's call order.

use std::collections::BTreeSet;
use std::io::{self, Write};

use java::javadoc::simple_name;
use rules::spec::{Claim, Order, Relation, Rule};

/// A longer member or claim pushes the rest of its own row along, and not the whole column.
const MAX_COLUMN: usize = 44;

pub fn table(out: &mut dyn Write, rules: &[Rule]) -> io::Result<()> {
    for (index, class) in rules.chunk_by(|a, b| a.class == b.class).enumerate() {
        writeln!(
            out,
            "{}{}",
            if index == 0 { "" } else { "\n" },
            class[0].class
        )?;
        let row = |rule: &Rule| {
            let claim = format!(
                "{}{}",
                rule.claim,
                if rule.advice { " (advice)" } else { "" }
            );
            [format!("{}({})", name(rule), rule.params.join(", ")), claim]
        };
        let rows: Vec<[String; 2]> = class.iter().map(row).collect();
        let [members, claims] = [0, 1].map(|column| {
            rows.iter()
                .map(|row| row[column].chars().count())
                .filter(|&width| width <= MAX_COLUMN)
                .max()
                .unwrap_or(0)
        });
        for (rule, [member, claim]) in class.iter().zip(rows) {
            let file = rule.file.rsplit('/').next().unwrap_or_default();
            writeln!(
                out,
                "  {member:members$}  {claim:claims$}  {file}:{}\n      {}",
                rule.line, rule.sentence
            )?;
        }
    }
    Ok(())
}

/// One cluster a class. An arrow leads from the earlier call to the later one.
pub fn graph(out: &mut dyn Write, rules: &[Rule]) -> io::Result<()> {
    writeln!(
        out,
        "digraph protocols {{\n  rankdir=LR\n  node [shape=box, style=rounded]"
    )?;
    for class in rules.chunk_by(|a, b| a.class == b.class) {
        let orders = class.iter().filter_map(|rule| {
            if let Claim::Order(order) = &rule.claim {
                Some((rule, order))
            } else {
                None
            }
        });
        let statements: BTreeSet<String> = orders
            .flat_map(|(rule, order)| statements(rule, order))
            .collect();
        if !statements.is_empty() {
            writeln!(
                out,
                "  subgraph {} {{\n    label={}",
                quote(&format!("cluster {}", class[0].class)),
                quote(&class[0].class)
            )?;
            for statement in statements {
                writeln!(out, "    {statement}")?;
            }
            writeln!(out, "  }}")?;
        }
    }
    writeln!(out, "}}")
}

fn statements(rule: &Rule, order: &Order) -> Vec<String> {
    let id = |label: &str| quote(&format!("{} {label}", rule.class));
    let node = |label: &str| format!("{} [label={}]", id(label), quote(label));
    let edge = |from: &str, to: &str, label: &str, style: &str| {
        format!(
            "{} -> {} [label={}, style={style}]",
            id(from),
            id(to),
            quote(label)
        )
    };
    let on = order
        .argument
        .map(|index| format!("args[{index}]."))
        .unwrap_or_default();
    let member = name(rule);
    let mut statements = vec![node(&member)];
    match order.relation {
        Relation::Once => statements.push(edge(&member, &member, "only once", "dashed")),
        Relation::Last if order.argument.is_none() => {
            statements.push(format!("{} [peripheries=2]", id(&member)))
        }
        Relation::Last => statements.extend([
            node(&format!("{on}any use")),
            edge(&format!("{on}any use"), &member, "only before", "dashed"),
        ]),
        _ => {}
    }
    for other in &order.other {
        let called = match other.name.as_str() {
            "*" => "any use".to_owned(),
            "<init>" => format!("new {}", simple_name(&rule.class)),
            name => format!("{}{on}{name}", if other.negated { "!" } else { "" }),
        };
        statements.push(node(&called));
        statements.push(match order.relation {
            Relation::After => edge(&called, &member, "enables", "solid"),
            Relation::Then => edge(&member, &called, "then", "bold"),
            Relation::Ensures => edge(&member, &called, "ensures", "dotted"),
            _ => edge(&member, &called, "only before", "dashed"),
        });
    }
    statements
}

fn name(rule: &Rule) -> String {
    if rule.member == "<init>" {
        format!("new {}", simple_name(&rule.class))
    } else {
        rule.member.clone()
    }
}

fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
