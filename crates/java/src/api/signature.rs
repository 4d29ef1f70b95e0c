//! Parses descriptors and generic signatures (JVMS 4.3 and 4.7.9.1).

use super::{LARGEST_TYPE, Name, Primitive, Shape, Type, TypeParameter};

pub struct MethodSignature {
    pub type_parameters: Vec<TypeParameter>,
    pub parameters: Vec<Type>,
    pub result: Type,
    pub throws: Vec<Type>,
}

pub fn field(signature: &str) -> Option<Type> {
    Parser::new(signature).ty()
}

/// `java.util.Map$Entry` for `java/util/Map$Entry`.
pub fn binary_name(internal: &str) -> Name {
    internal.replace('/', ".").as_str().into()
}

pub fn method(signature: &str) -> Option<MethodSignature> {
    let mut parser = Parser::new(signature);
    let type_parameters = parser.type_parameters()?;
    if !parser.eat('(') {
        return None;
    }
    let parameters = parser.types_until(')')?;
    let result = parser.ty()?;
    let mut throws = Vec::new();
    while parser.eat('^') {
        throws.push(parser.ty()?);
    }
    Some(MethodSignature {
        type_parameters,
        parameters,
        result,
        throws,
    })
}

/// A class's type parameters and supertypes.
pub fn class(signature: &str) -> Option<(Vec<TypeParameter>, Vec<Type>)> {
    let mut parser = Parser::new(signature);
    let type_parameters = parser.type_parameters()?;
    let mut supertypes = Vec::new();
    while !parser.rest.is_empty() {
        supertypes.push(parser.ty()?);
    }
    Some((type_parameters, supertypes))
}

struct Parser<'a> {
    rest: &'a str,
    /// How many types are open.
    depth: usize,
}

impl<'a> Parser<'a> {
    fn new(rest: &'a str) -> Self {
        Self { rest, depth: 0 }
    }

    fn eat(&mut self, wanted: char) -> bool {
        let Some(rest) = self.rest.strip_prefix(wanted) else {
            return false;
        };
        self.rest = rest;
        true
    }

    fn word(&mut self) -> Option<&'a str> {
        let (word, rest) = self.rest.split_at(self.rest.find([';', '<', '.', ':'])?);
        self.rest = rest;
        Some(word)
    }

    fn type_parameters(&mut self) -> Option<Vec<TypeParameter>> {
        let mut parameters = Vec::new();
        if self.eat('<') {
            while !self.eat('>') {
                let name = self.word().filter(|name| !name.is_empty())?.into();
                let mut bounds = Vec::new();
                while self.eat(':') {
                    if !self.rest.starts_with(':') {
                        bounds.push(self.ty()?);
                    }
                }
                parameters.push(TypeParameter { name, bounds });
            }
        }
        Some(parameters)
    }

    fn types_until(&mut self, end: char) -> Option<Vec<Type>> {
        let mut types = Vec::new();
        while !self.eat(end) {
            types.push(self.ty()?);
        }
        Some(types)
    }

    /// `None` for one that is nested too deeply, too. The member then has its erased types.
    fn ty(&mut self) -> Option<Type> {
        if self.depth == LARGEST_TYPE {
            return None;
        }
        self.depth += 1;
        let ty = self.shape();
        self.depth -= 1;
        ty
    }

    fn shape(&mut self) -> Option<Type> {
        let first = self.rest.chars().next()?;
        self.eat(first);
        Some(match first {
            'V' => Type::void(),
            '[' => self.ty()?.array(),
            '*' => Type::wildcard(),
            '+' => Shape::Extends(self.ty()?).into(),
            '-' => Shape::Super(self.ty()?).into(),
            'T' => {
                let name = self.word()?;
                self.eat(';').then(|| Shape::Variable(name.into()).into())?
            }
            'L' => self.class_type()?,
            _ => (*Primitive::ALL
                .iter()
                .find(|primitive| primitive.descriptor() == first)?)
            .into(),
        })
    }

    fn class_type(&mut self) -> Option<Type> {
        let mut name = self.word()?.replace('/', ".");
        let mut arguments = Vec::new();
        while !self.eat(';') {
            if self.eat('<') {
                arguments.extend(self.types_until('>')?);
            } else if self.eat('.') {
                name = format!("{name}${}", self.word()?);
            } else {
                return None;
            }
        }
        Some(Type::class(name.as_str().into(), arguments))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_bounds_wildcards_and_inner_classes() {
        let parsed = method(
            "<N:Ljava/lang/Number;:Ljava/lang/Comparable<-TN;>;>([TN;La/Shelf<*>.Slot<TN;>;J)V^TN;",
        )
        .unwrap();
        let bounds: Vec<_> = parsed.type_parameters[0]
            .bounds
            .iter()
            .map(Type::to_string)
            .collect();
        assert_eq!(
            bounds,
            ["java.lang.Number", "java.lang.Comparable<? super N>"]
        );
        let parameters: Vec<_> = parsed.parameters.iter().map(Type::to_string).collect();
        assert_eq!(parameters, ["N[]", "a.Shelf$Slot<?, N>", "long"]);
        assert_eq!(parsed.throws[0].to_string(), "N");
    }

    #[test]
    fn takes_the_deepest_array_of_the_jvm_and_nothing_deeper() {
        assert_eq!(field(&("[".repeat(255) + "I")).map(Type::depth), Some(255));
        assert!(field(&("[".repeat(65_000) + "I")).is_none());
        assert!(
            field(&format!(
                "{}TT;{}",
                "La<".repeat(13_000),
                ">;".repeat(13_000)
            ))
            .is_none()
        );
    }

    #[test]
    fn refuses_every_truncated_signature() {
        let whole = "<T::Ljava/util/List<+TT;>;>(La/B<TT;>.C;)I";
        assert!(method(whole).is_some());
        assert!((0..whole.len()).all(|end| method(&whole[..end]).is_none()));
    }
}
