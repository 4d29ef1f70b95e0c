//! Writes the class file of a declaration. Its methods have no code, so it serves only to be read
//! (JVMS 4).

use crate::api::{Name, Primitive};

const PUBLIC: u16 = 0x1;
const STATIC: u16 = 0x8;
const INTERFACE: u16 = 0x200;
const ABSTRACT: u16 = 0x400;
const JAVA_8: u16 = 52;

pub fn of(declaration: &str) -> (Name, Vec<u8>) {
    let (head, body) = declaration
        .split_once('{')
        .expect("a declaration has a body");
    let (head, interfaces) = head.split_once(" implements ").unwrap_or((head, ""));
    let (head, superclass) = head.split_once(" extends ").unwrap_or((head, "Object"));
    let words: Vec<&str> = head.split_whitespace().collect();
    let name = words[words.len() - 1];
    let kind = if words.contains(&"interface") {
        INTERFACE | ABSTRACT
    } else {
        0
    };
    let supertypes: Vec<&str> = [superclass.trim()]
        .into_iter()
        .chain(interfaces.split_whitespace())
        .collect();

    let mut file = ClassFile::default();
    file.number(flags(&words) | kind);
    file.class(name);
    file.class(supertypes[0]);
    file.number(supertypes.len() as u16 - 1);
    for interface in &supertypes[1..] {
        file.class(interface);
    }
    // No fields.
    file.number(0);
    let methods: Vec<&str> = body
        .split(';')
        .filter(|method| method.contains('('))
        .collect();
    file.number(methods.len() as u16);
    for method in methods {
        file.method(method, kind & ABSTRACT);
    }
    file.number(1);
    let signature = file.text(
        &supertypes
            .iter()
            .map(|ty| signature(ty))
            .collect::<String>(),
    );
    file.attribute("Signature", &[signature]);
    (format!("p.{name}").as_str().into(), file.finish())
}

fn flags(words: &[&str]) -> u16 {
    let visibility = if words.contains(&"package") {
        0
    } else {
        PUBLIC
    };
    visibility | if words.contains(&"static") { STATIC } else { 0 }
}

fn internal_name(ty: &str) -> String {
    let class = ty.split('<').next().unwrap_or(ty);
    if class.contains('.') {
        return class.replace('.', "/");
    }
    let is_in_lang = super::JDK.read(&format!("java.lang.{class}")).is_some();
    format!("{}/{class}", if is_in_lang { "java/lang" } else { "p" })
}

fn signature(ty: &str) -> String {
    if let Some(component) = ty.strip_suffix("[]") {
        return format!("[{}", signature(component));
    }
    if let Some(primitive) = Primitive::named(ty) {
        return primitive.descriptor().into();
    }
    match ty.trim_end_matches('>').split_once('<') {
        None if ty == "void" => "V".into(),
        None => format!("L{};", internal_name(ty)),
        Some((class, arguments)) => {
            format!(
                "L{}<{}>;",
                internal_name(class),
                arguments.split(',').map(signature).collect::<String>()
            )
        }
    }
}

#[derive(Default)]
struct ClassFile {
    pool: Vec<Vec<u8>>,
    body: Vec<u8>,
}

impl ClassFile {
    fn number(&mut self, number: u16) {
        self.body.extend(number.to_be_bytes());
    }

    /// Adds a constant, and returns its number.
    fn constant(&mut self, tag: u8, number: u16, bytes: &[u8]) -> u16 {
        self.pool
            .push([&[tag][..], &number.to_be_bytes(), bytes].concat());
        self.pool.len() as u16
    }

    fn text(&mut self, text: &str) -> u16 {
        self.constant(1, text.len() as u16, text.as_bytes())
    }

    fn class(&mut self, ty: &str) {
        let name = self.text(&internal_name(ty));
        let class = self.constant(7, name, &[]);
        self.number(class);
    }

    fn attribute(&mut self, name: &str, numbers: &[u16]) {
        let name = self.text(name);
        for number in [name, 0, 2 * numbers.len() as u16].iter().chain(numbers) {
            self.number(*number);
        }
    }

    fn method(&mut self, declaration: &str, more_flags: u16) {
        let (head, parameters) = declaration
            .trim()
            .trim_end_matches(')')
            .split_once('(')
            .expect("it was chosen so");
        let words: Vec<&str> = head.split_whitespace().collect();
        let (result, name) = match words[..] {
            [.., last] if last.starts_with(char::is_uppercase) => ("void", "<init>"),
            [.., result, name] => (result, name),
            _ => panic!("{declaration} has no result"),
        };
        let parameters: String = parameters.split_terminator(", ").map(signature).collect();
        let name = self.text(name);
        let descriptor = self.text(&format!("({parameters}){}", signature(result)));
        let annotation = words[0].strip_prefix('@');
        for number in [
            flags(&words) | more_flags,
            name,
            descriptor,
            annotation.is_some().into(),
        ] {
            self.number(number);
        }
        if let Some(annotation) = annotation {
            let class = self.text(&signature(annotation));
            self.attribute("RuntimeVisibleAnnotations", &[1, class, 0]);
        }
    }

    fn finish(self) -> Vec<u8> {
        let head = [0xCAFE, 0xBABE, 0, JAVA_8, self.pool.len() as u16 + 1].map(u16::to_be_bytes);
        [head.concat(), self.pool.concat(), self.body].concat()
    }
}
