//! Finds the tests that assert nothing, by following their calls through the bytecode of the test
//! classes.
//!
//! It errs towards silence: a test that it cannot read, or that calls anything named like a check,
//! is taken to assert.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use base::error::Result;
use cafebabe::attributes::{AttributeData, AttributeInfo};
use cafebabe::bytecode::Opcode;
use cafebabe::constant_pool::BootstrapArgument;
use cafebabe::{ClassFile, MethodInfo};
use java::api::{ClassFiles, Name, simple_name};

use super::results::SilentTest;
use super::{Suite, TestRun};
use crate::build::{ClassPath, Module};

/// How the methods of assertion and mocking libraries begin.
const CHECK_WORDS: &[&str] = &[
    "assert",
    "verify",
    "expect",
    "andExpect",
    "fail",
    "should",
    "must",
    "check",
    "until",
    "approve",
    "validate",
];
/// How their classes end.
const CHECK_CLASSES: &[&str] = &[
    "Assert",
    "Assertions",
    "Truth",
    "Verifier",
    "Verifications",
    "Expectations",
];
const AFTER_ANNOTATIONS: &[&str] = &["Lorg/junit/After;", "Lorg/junit/jupiter/api/AfterEach;"];
const TIMEOUT_ANNOTATION: &str = "Lorg/junit/jupiter/api/Timeout;";

#[derive(Clone, PartialEq, Eq, Hash)]
struct Call {
    class: String,
    name: String,
    descriptor: String,
}

struct Method {
    name: String,
    descriptor: String,
    line: Option<u32>,
    /// It throws, has an `assert` statement, or has an annotation that expects an exception or
    /// sets a time limit.
    checks: bool,
    runs_after_each: bool,
    calls: Vec<Call>,
}

struct Class {
    file: Option<String>,
    supertypes: Vec<String>,
    methods: Vec<Method>,
}

struct Reader<'m> {
    module: &'m Module,
    class_path: ClassPath,
    classes: HashMap<String, Option<Rc<Class>>>,
}

/// The passing tests of `run` that can fail only if the code throws.
pub fn without_assertions(
    suite: &Suite,
    run: &TestRun,
    module: &Module,
) -> Result<Vec<SilentTest>> {
    let class_path = ClassPath::of_entries(&suite.class_path, &module.jdk)?;
    let mut reader = Reader {
        module,
        class_path,
        classes: HashMap::new(),
    };
    let tests: BTreeSet<(&str, &str)> = run
        .passed
        .iter()
        .map(|test| (&*test.class, &*test.method))
        .collect();
    Ok(tests
        .into_iter()
        .filter_map(|(class, method)| reader.silent(class, method))
        .collect())
}

impl Reader<'_> {
    fn silent(&mut self, class: &str, name: &str) -> Option<SilentTest> {
        let lineage = self.lineage(class);
        let (owner, test) = declarations(&lineage).find(|(_, method)| method.name == name)?;
        let is_start = |method: &Method| {
            method.name == name || method.runs_after_each || method.name == "tearDown"
        };
        let starts = declarations(&lineage)
            .filter(|(_, method)| is_start(method))
            .map(|(_, method)| Call {
                class: class.into(),
                name: method.name.clone(),
                descriptor: method.descriptor.clone(),
            })
            .collect();
        if self.reaches_check(starts, &lineage) {
            return None;
        }
        Some(SilentTest {
            test: format!("{class}#{name}"),
            file: owner.file.clone(),
            line: test.line,
        })
    }

    /// Follows the calls through the test code. `lineage` is that of the test's class.
    fn reaches_check(&mut self, mut pending: Vec<Call>, lineage: &[Rc<Class>]) -> bool {
        let mut seen: HashSet<Call> = pending.iter().cloned().collect();
        while let Some(call) = pending.pop() {
            if self.is_check(&call) {
                return true;
            }
            let mut candidates = self.lineage(&call.class);
            // The test's class may override the helper that its base class calls.
            if let Some(called) = candidates.first()
                && lineage.iter().any(|own| Rc::ptr_eq(own, called))
            {
                candidates = lineage.to_vec();
            }
            // An object of an anonymous class is made to be called back.
            let is_callback =
                call.name == "<init>" && simple_name(&call.class).starts_with(char::is_numeric);
            let is_called = |method: &Method| {
                is_callback || (method.name == call.name && method.descriptor == call.descriptor)
            };
            for (_, method) in declarations(&candidates).filter(|(_, method)| is_called(method)) {
                if method.checks {
                    return true;
                }
                pending.extend(
                    method
                        .calls
                        .iter()
                        .filter(|call| seen.insert((*call).clone()))
                        .cloned(),
                );
            }
        }
        false
    }

    fn is_check(&mut self, call: &Call) -> bool {
        let starts_with = |word: &&str| {
            call.name
                .strip_prefix(word)
                .is_some_and(|rest| !rest.starts_with(char::is_lowercase))
        };
        let is_named_so = CHECK_WORDS.iter().any(starts_with);
        if self.is_subject(&call.class) || self.module.api.is_jdk(call.class.as_str().into()) {
            return starts_with(&"assert");
        }
        // A helper whose code is at hand is judged by that, and not by its name.
        let is_readable =
            declarations(&self.lineage(&call.class)).any(|(_, method)| method.name == call.name);
        !is_readable && (is_named_so || CHECK_CLASSES.iter().any(|end| call.class.ends_with(end)))
    }

    fn is_subject(&self, class: &str) -> bool {
        let Some(entry) = self.class_path.entry_of(Name::from(class)) else {
            return false;
        };
        match &self.module.layout.classes[..] {
            [] => {
                self.module.layout.compile_path.first() == Some(&entry.path)
                    && !class.contains("Test")
            }
            own => own.contains(&entry.path),
        }
    }

    /// The class and its supertypes, nearest first, as far as they are test code.
    fn lineage(&mut self, class: &str) -> Vec<Rc<Class>> {
        let mut names = vec![class.to_owned()];
        let mut lineage = Vec::new();
        let mut next = 0;
        while let Some(name) = names.get(next).cloned() {
            next += 1;
            let Some(found) = self.test_class(&name) else {
                continue;
            };
            let unseen: Vec<String> = found
                .supertypes
                .iter()
                .filter(|name| !names.contains(name))
                .cloned()
                .collect();
            names.extend(unseen);
            lineage.push(found);
        }
        lineage
    }

    fn test_class(&mut self, name: &str) -> Option<Rc<Class>> {
        if let Some(known) = self.classes.get(name) {
            return known.clone();
        }
        let class = self.read_test_class(name).map(Rc::new);
        self.classes.insert(name.to_owned(), class.clone());
        class
    }

    /// Test code lies in a folder, or comes from a jar under a name that says so.
    fn read_test_class(&self, name: &str) -> Option<Class> {
        let entry = self.class_path.entry_of(name.into())?;
        let is_junits = name.starts_with("org.junit.") || name.starts_with("junit.");
        let is_test_code = entry.path.is_dir() || (name.contains("Test") && !is_junits);
        if !is_test_code || self.is_subject(name) {
            return None;
        }
        let (bytes, _) = self.class_path.read(name).ok()?;
        Some(summary(&cafebabe::parse_class(&bytes).ok()?))
    }
}

fn declarations(lineage: &[Rc<Class>]) -> impl Iterator<Item = (&Class, &Method)> {
    lineage
        .iter()
        .flat_map(|class| class.methods.iter().map(move |method| (&**class, method)))
}

macro_rules! attribute {
    ($attributes:expr, $variant:ident) => {
        $attributes
            .iter()
            .find_map(|attribute: &AttributeInfo| match &attribute.data {
                AttributeData::$variant(data) => Some(data),
                _ => None,
            })
    };
}

fn summary(file: &ClassFile) -> Class {
    Class {
        file: attribute!(file.attributes, SourceFile).map(|name| name.to_string()),
        supertypes: file
            .super_class
            .iter()
            .chain(&file.interfaces)
            .map(|name| name.replace('/', "."))
            .collect(),
        methods: file
            .methods
            .iter()
            .map(|method| method_summary(method, file))
            .collect(),
    }
}

fn method_summary(method: &MethodInfo, file: &ClassFile) -> Method {
    let code = attribute!(method.attributes, Code);
    let opcodes = code
        .and_then(|code| code.bytecode.as_ref())
        .map_or(&[][..], |code| &code.opcodes);
    // The compiler's own `athrow`, as in `finally`, throws what it has loaded and not what it has
    // just made.
    let throws = opcodes
        .windows(2)
        .any(|pair| matches!(pair, [(_, Opcode::Invokespecial(_)), (_, Opcode::Athrow)]));
    let annotations =
        attribute!(method.attributes, RuntimeVisibleAnnotations).map_or(&[][..], Vec::as_slice);
    let is_annotated = |names: &[&str]| {
        annotations
            .iter()
            .any(|found| names.contains(&&*found.type_descriptor.to_string()))
    };
    let expects = annotations
        .iter()
        .flat_map(|annotation| &annotation.elements)
        .any(|element| element.name == "expected" || element.name == "timeout");
    let lines = code.and_then(|code| attribute!(code.attributes, LineNumberTable));
    Method {
        name: method.name.to_string(),
        descriptor: method.descriptor.to_string(),
        line: lines
            .and_then(|lines| lines.first())
            .map(|entry| entry.line_number.into()),
        checks: throws || expects || is_annotated(&[TIMEOUT_ANNOTATION]),
        runs_after_each: is_annotated(AFTER_ANNOTATIONS),
        calls: opcodes
            .iter()
            .flat_map(|(_, opcode)| calls_of(opcode, file))
            .collect(),
    }
}

/// A lambda or a method reference counts as a call of it.
fn calls_of(opcode: &Opcode, file: &ClassFile) -> Vec<Call> {
    let call = |class: &str, member: &cafebabe::constant_pool::NameAndType| Call {
        class: class.replace('/', "."),
        name: member.name.to_string(),
        descriptor: member.descriptor.to_string(),
    };
    match opcode {
        Opcode::Invokevirtual(member)
        | Opcode::Invokestatic(member)
        | Opcode::Invokespecial(member)
        | Opcode::Invokeinterface(member, _) => {
            vec![call(&member.class_name, &member.name_and_type)]
        }
        Opcode::Invokedynamic(site) => {
            let bootstrap = attribute!(file.attributes, BootstrapMethods)
                .and_then(|all| all.get(usize::from(site.attr_index)));
            let handles = bootstrap
                .into_iter()
                .flat_map(|bootstrap| &bootstrap.arguments)
                .filter_map(|argument| match argument {
                    BootstrapArgument::MethodHandle(handle) => {
                        Some(call(&handle.class_name, &handle.member_ref))
                    }
                    _ => None,
                });
            handles.collect()
        }
        _ => Vec::new(),
    }
}
