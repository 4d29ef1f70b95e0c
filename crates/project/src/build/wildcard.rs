//! The patterns that `--class` takes.

/// `shop.*` for the classes of a package, or `shop.**` for those of the packages below it too.
#[derive(Clone, Copy)]
pub struct Wildcard<'a> {
    pub prefix: &'a str,
    is_deep: bool,
}

impl<'a> Wildcard<'a> {
    /// `None` for the name of one class.
    pub fn parse(pattern: &'a str) -> Option<Self> {
        let deep = pattern.strip_suffix("**");
        Some(Self {
            prefix: deep.or(pattern.strip_suffix('*'))?,
            is_deep: deep.is_some(),
        })
    }

    pub fn matches(self, class: &str) -> bool {
        class
            .strip_prefix(self.prefix)
            .is_some_and(|rest| self.is_deep || !rest.contains('.'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_two_stars_reach_into_the_packages_below() {
        let matches = |pattern, class| Wildcard::parse(pattern).unwrap().matches(class);
        assert!(matches("shop.*", "shop.Cart") && matches("shop.Ca*", "shop.Cart"));
        assert!(!matches("shop.*", "shop.db.Store") && matches("shop.**", "shop.db.Store"));
        assert!(!matches("shop.**", "shopping.Cart"));
        assert!(Wildcard::parse("shop.Cart").is_none());
    }
}
