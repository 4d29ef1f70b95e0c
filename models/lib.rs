//! The weights of the dependency parser, the relation model and the promise model, and their lists of
//! word pieces and labels. `README.md` is the model card.

pub static PARSER: &[u8] = include_bytes!("parser.safetensors");
pub static ORDER: &[u8] = include_bytes!("order.safetensors");
pub static PROMISES: &[u8] = include_bytes!("promises.safetensors");
pub static VOCABULARY: &str = include_str!("vocab.txt");
pub static TAGS: &str = include_str!("tags.txt");
pub static RELATIONS: &str = include_str!("relations.txt");
