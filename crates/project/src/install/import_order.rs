//! Learns in which order a project lists its imports, and where it leaves a line between them.

use std::cmp::Ordering;
use std::collections::BTreeMap;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Group {
    is_static: bool,
    /// The first part of the package.
    root: String,
}

#[derive(Clone, Copy, Default)]
struct Votes {
    before: usize,
    apart: usize,
    together: usize,
}

/// For each two groups, what the files that have both do.
#[derive(Default)]
pub struct ImportOrder(BTreeMap<(Group, Group), Votes>);

fn group_of(import: &str) -> Group {
    let name = import.strip_prefix("static ");
    let root = name.unwrap_or(import).split('.').next();
    Group {
        is_static: name.is_some(),
        root: root.unwrap_or_default().to_owned(),
    }
}

impl ImportOrder {
    /// Takes a file's imports, each with its line.
    pub fn learn(&mut self, imports: impl Iterator<Item = (usize, String)>, text: &str) {
        let blank: Vec<usize> = text
            .lines()
            .enumerate()
            .filter(|(_, line)| line.trim().is_empty())
            .map(|(row, _)| row)
            .collect();
        let mut groups: Vec<(Group, usize)> = imports
            .map(|(row, import)| (group_of(&import), blank.partition_point(|at| *at < row)))
            .collect();
        groups.dedup();
        for (index, (first, block)) in groups.iter().enumerate() {
            for (second, other_block) in groups[index + 1..]
                .iter()
                .filter(|(second, _)| second != first)
            {
                let votes = self.0.entry((first.clone(), second.clone())).or_default();
                votes.before += 1;
                if block == other_block {
                    votes.together += 1;
                } else {
                    votes.apart += 1;
                }
            }
        }
    }

    /// Where no file has both groups, any two that are as static stand in for them.
    fn votes(&self, first: &Group, second: &Group) -> Votes {
        let key = (first.clone(), second.clone());
        if first.is_static == second.is_static
            || self.0.contains_key(&key)
            || self.0.contains_key(&(second.clone(), first.clone()))
        {
            return self.0.get(&key).copied().unwrap_or_default();
        }
        let alike = self.0.iter().filter(|((left, right), _)| {
            (left.is_static, right.is_static) == (first.is_static, second.is_static)
        });
        alike.fold(Votes::default(), |all, (_, one)| Votes {
            before: all.before + one.before,
            apart: all.apart + one.apart,
            together: all.together + one.together,
        })
    }

    fn precedes(&self, first: &Group, second: &Group) -> bool {
        let forth = self.votes(first, second).before;
        let back = self.votes(second, first).before;
        let is_jdk = |group: &Group| matches!(group.root.as_str(), "java" | "javax");
        match forth.cmp(&back) {
            Ordering::Equal if first.is_static != second.is_static => first.is_static,
            Ordering::Equal
                if is_jdk(first) != is_jdk(second) && self.has_blocks(first.is_static) =>
            {
                is_jdk(first)
            }
            Ordering::Equal => first.root < second.root,
            order => order.is_gt(),
        }
    }

    /// Whether the project parts its static, or its other, imports into blocks at all.
    fn has_blocks(&self, is_static: bool) -> bool {
        let alike = || {
            self.0
                .iter()
                .filter(|((left, right), _)| {
                    left.is_static == is_static && right.is_static == is_static
                })
                .map(|(_, votes)| votes)
        };
        alike().map(|votes| votes.apart).sum::<usize>() > alike().map(|votes| votes.together).sum()
    }

    fn are_apart(&self, first: &Group, second: &Group) -> bool {
        match self.votes(first, second) {
            Votes { before: 0, .. } => {
                first.is_static != second.is_static || self.has_blocks(first.is_static)
            }
            votes => votes.apart >= votes.together,
        }
    }

    /// The declarations, without a line end after the last.
    pub fn block(&self, mut imports: Vec<String>) -> String {
        imports.sort();
        imports.dedup();
        // Votes need not add up to a total order, which a library's sort would demand.
        let mut groups: Vec<Group> = Vec::new();
        for group in imports.iter().map(|import| group_of(import)) {
            if !groups.contains(&group) {
                let at = groups
                    .iter()
                    .position(|other| self.precedes(&group, other))
                    .unwrap_or(groups.len());
                groups.insert(at, group);
            }
        }
        let mut lines = Vec::new();
        for (index, group) in groups.iter().enumerate() {
            if index > 0 && self.are_apart(&groups[index - 1], group) {
                lines.push(String::new());
            }
            lines.extend(
                imports
                    .iter()
                    .filter(|import| group_of(import) == *group)
                    .map(|import| format!("import {import};")),
            );
        }
        lines.join("\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ordered_like(neighbour: &str) -> String {
        let mut order = ImportOrder::default();
        let imports = neighbour
            .lines()
            .enumerate()
            .filter(|(_, line)| !line.is_empty());
        order.learn(imports.map(|(row, line)| (row, line.to_owned())), neighbour);
        let block = order.block(
            ["org.A", "static org.A.m", "java.util.List", "com.B"]
                .map(str::to_owned)
                .into(),
        );
        block.replace("import ", "").replace(';', "")
    }

    #[test]
    fn only_the_jdk_goes_first() {
        let mut order = ImportOrder::default();
        let neighbour = [(0, "java.X".to_owned()), (2, "org.X".to_owned())];
        order.learn(neighbour.into_iter(), "java.X\n\norg.X");
        let block = order.block(["javassist.A", "com.B"].map(str::to_owned).into());
        assert_eq!(block, "import com.B;\n\nimport javassist.A;");
    }

    #[test]
    fn follows_the_neighbours() {
        assert_eq!(
            ordered_like(""),
            "static org.A.m\n\ncom.B\njava.util.List\norg.A"
        );
        assert_eq!(
            ordered_like("java.X\n\norg.X\n\ncom.X\n\nstatic org.X.m"),
            "java.util.List\n\norg.A\n\ncom.B\n\nstatic org.A.m"
        );
        assert_eq!(
            ordered_like("com.X\norg.X\n\njava.X\n\nstatic java.X.m"),
            "com.B\norg.A\n\njava.util.List\n\nstatic org.A.m"
        );
    }
}
