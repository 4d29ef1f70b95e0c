//! Small XML and JSON documents, with the names that the code mentions.

use fastrand::Rng;

const VALUES: [&str; 4] = ["2", "2", "a", "true"];
const MOST_KEYS: usize = 5;

pub struct Documents<'d> {
    pub names: &'d [String],
    pub rng: &'d mut Rng,
}

/// Whether the text could name an element, an attribute or a key.
pub fn is_name(text: &str) -> bool {
    text.starts_with(|letter: char| letter.is_ascii_alphabetic())
        && text.len() <= 24
        && text
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || "_-".contains(letter))
}

impl Documents<'_> {
    fn name(&mut self) -> String {
        self.rng
            .choice(self.names)
            .map_or("item".into(), String::clone)
    }

    /// Up to so many, and none twice.
    fn some_names(&mut self, most: usize) -> Vec<String> {
        let count = self.rng.usize(..=most);
        let mut names: Vec<String> = (0..count).map(|_| self.name()).collect();
        names.sort();
        names.dedup();
        names
    }

    fn value(&mut self) -> &'static str {
        VALUES[self.rng.usize(..VALUES.len())]
    }

    pub fn xml(&mut self, depth: usize) -> String {
        let name = self.name();
        let mut start = name.clone();
        for attribute in self.some_names(2) {
            start += &format!(" {attribute}='{}'", self.value());
        }
        let inside = match self.rng.usize(..=depth.min(2)) {
            0 => self.value().to_owned(),
            children => (0..children).map(|_| self.xml(depth - 1)).collect(),
        };
        format!("<{start}>{inside}</{name}>")
    }

    pub fn json(&mut self, depth: usize) -> String {
        let mut members = Vec::new();
        for key in self.some_names(if depth > 0 { MOST_KEYS } else { 2 }) {
            members.push(format!("\"{key}\": {}", self.json_value(depth)));
        }
        format!("{{{}}}", members.join(", "))
    }

    fn json_value(&mut self, depth: usize) -> String {
        match self.rng.u8(..8) {
            0 if depth > 0 => self.json(depth - 1),
            1 if depth > 0 => format!("[{}]", self.json_value(depth - 1)),
            2 if depth > 0 => format!("[{}]", self.json(depth - 1)),
            3..5 => format!("\"{}\"", self.value()),
            5 => "true".into(),
            _ => "2".into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn documents_are_well_formed_and_use_the_names() {
        let (names, mut rng) = (["crate".to_owned()], Rng::with_seed(1));
        let mut documents = Documents {
            names: &names,
            rng: &mut rng,
        };
        for _ in 0..200 {
            let json: serde_json::Value = serde_json::from_str(&documents.json(2)).unwrap();
            assert!(json.as_object().unwrap().keys().all(|key| key == "crate"));
            let xml = documents.xml(2);
            assert_eq!(
                xml.matches("<crate").count(),
                xml.matches("</crate>").count()
            );
            assert!(xml.starts_with("<crate") && !xml.contains("' crate="));
        }
    }
}
