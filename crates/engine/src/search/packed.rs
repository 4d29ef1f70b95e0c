//! Steers a number that the code has put together from several bytes of an array.

use model::sequence::{Arg, Literal, Sequence};

/// Finds one side of the comparison in an array, in either order of bytes, and writes the other
/// there.
pub fn steered(
    sequence: &Sequence,
    (left, right): &(Literal, Literal),
    rng: &mut fastrand::Rng,
) -> Option<Sequence> {
    let (left, right) = (left.as_integer()?, right.as_integer()?);
    let mut edits = Vec::new();
    for (index, statement) in sequence.iter().enumerate() {
        let byte = |arg: &Arg| match arg.literal()? {
            Literal::Byte(byte) => Some(*byte as u8),
            _ => None,
        };
        if statement.op.is_array()
            && let Some(bytes) = statement.args.iter().map(byte).collect::<Option<Vec<_>>>()
        {
            let both = [(left, right), (right, left)].into_iter();
            let all = both.flat_map(|(seen, wanted)| replacements(&bytes, seen, wanted));
            edits.extend(all.map(|edit| (index, edit)));
        }
    }
    let (index, (start, bytes)) = rng.choice(edits)?;
    let mut changed = sequence.clone();
    for (arg, byte) in changed[index].args[start..].iter_mut().zip(bytes) {
        *arg = Arg::Literal(Literal::Byte(byte as i8));
    }
    Some(changed)
}

/// Each is a place, and the bytes to put there.
fn replacements(bytes: &[u8], seen: i64, wanted: i64) -> Vec<(usize, Vec<u8>)> {
    let mut found = Vec::new();
    for width in [1, 2, 4, 8] {
        let fits = |value: i64| width == 8 || matches!(value >> (8 * width), 0 | -1);
        if !fits(seen) || !fits(wanted) {
            continue;
        }
        for is_big_endian in [false, true] {
            let [old, new] = [seen, wanted].map(|value| {
                let mut spelled = value.to_le_bytes()[..width].to_vec();
                if is_big_endian {
                    spelled.reverse();
                }
                spelled
            });
            let places = bytes.windows(width).enumerate();
            let places = places.filter(|(_, window)| **window == old);
            found.extend(places.map(|(start, _)| (start, new.clone())));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_magic_number_is_written_where_the_seen_one_was_read() {
        let bytes = [9, 1, 2, 3, 4];
        let little = replacements(&bytes, 0x0403_0201, 0x0403_4b50);
        assert_eq!(little, [(1, vec![0x50, 0x4b, 3, 4])]);
        assert_eq!(
            replacements(&bytes, 0x0102, 0xcafe),
            [(1, vec![0xca, 0xfe])]
        );
        assert_eq!(replacements(&bytes, 77, 78), []);
    }
}
