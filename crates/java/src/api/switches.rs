//! Checks the sizes of a method's switches. cafebabe reserves room for as many cases as one claims
//! to have, so a damaged count would abort the process for want of memory.

const IINC: u8 = 0x84;
const TABLE_SWITCH: u8 = 0xaa;
const LOOKUP_SWITCH: u8 = 0xab;
const WIDE: u8 = 0xc4;

/// Whether the last instruction ends where the code does.
pub fn fit(code: &[u8]) -> bool {
    let mut at = 0;
    while at < code.len() {
        let Some(next) = after(code, at) else {
            return false;
        };
        at = next;
    }
    at == code.len()
}

/// Where the next instruction starts (JVMS 6.5).
fn after(code: &[u8], at: usize) -> Option<usize> {
    // A switch's operands are aligned, and the first is its default.
    let operands = (at + 1).next_multiple_of(4);
    let operand = |index: usize| {
        Some(i64::from(i32::from_be_bytes(
            *code.get(operands + 4 * index..)?.first_chunk()?,
        )))
    };
    let words = |count: i64| operands.checked_add(usize::try_from(4 * count).ok()?);
    match code[at] {
        TABLE_SWITCH => words(3 + (operand(2)? - operand(1)? + 1).max(0)),
        LOOKUP_SWITCH => words(2 + 2 * operand(1)?.max(0)),
        WIDE => Some(at + if *code.get(at + 1)? == IINC { 6 } else { 4 }),
        0x10 | 0x12 | 0x15..=0x19 | 0x36..=0x3a | 0xa9 | 0xbc => Some(at + 2),
        0x11
        | 0x13
        | 0x14
        | IINC
        | 0x99..=0xa8
        | 0xb2..=0xb8
        | 0xbb
        | 0xbd
        | 0xc0
        | 0xc1
        | 0xc6
        | 0xc7 => Some(at + 3),
        0xc5 => Some(at + 4),
        0xb9 | 0xba | 0xc8 | 0xc9 => Some(at + 5),
        _ => Some(at + 1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_switch_must_have_the_cases_that_it_claims() {
        let code = |high: i32| {
            [
                [0x1a, TABLE_SWITCH, 0, 0],
                [0; 4],
                [0; 4],
                high.to_be_bytes(),
                [0; 4],
                [0; 4],
            ]
            .concat()
        };
        assert!(fit(&code(1)));
        assert!(!fit(&code(2)) && !fit(&code(i32::MAX)));
    }

    #[test]
    fn the_code_of_the_jdk_fits() {
        let image = &crate::testing::JDK;
        for class in image
            .classes()
            .filter(|class| class.starts_with("java.util."))
        {
            assert_eq!(
                super::super::classfile::parse(&image.read(&class).unwrap(), true, true).err(),
                None,
                "{class}"
            );
        }
    }
}
