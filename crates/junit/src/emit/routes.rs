//! Retells a test of a Spring controller's method as a request through standalone `MockMvc`.
//!
//! No worker runs it, since Spring takes seconds to start in each class loader. What it expects
//! follows from the direct call, and JUnit has the last word.

use java::api::{Annotation, Constant, Member, STRING, Type, simple_name};
use model::sequence::{Arg, Args, Assertion, Expected, Literal, Statement, TestCase};

use super::calls::{Context, Speller};
use super::fields::Fields;
use super::file::{Line, TestMethod};
use super::lines::INDENT;
use super::literal::quoted;
use super::words::{camel_case, capitalised, decapitalised, property};
use super::{Printer, method};

const BUILDERS: &str = "org.springframework.test.web.servlet.setup.MockMvcBuilders";
const REQUESTS: &str = "org.springframework.test.web.servlet.request.MockMvcRequestBuilders";
const MATCHERS: &str = "org.springframework.test.web.servlet.result.MockMvcResultMatchers";
const VIEWS: &str = "org.springframework.web.servlet.view.InternalResourceViewResolver";
/// Each Jackson's mapper, newest first, and what makes it write dates.
const MAPPERS: [(&str, &str); 2] = [
    ("tools.jackson.databind.ObjectMapper", ""),
    (
        "com.fasterxml.jackson.databind.ObjectMapper",
        ".findAndRegisterModules()",
    ),
];
const JSON_ASSERT: &str = "org.skyscreamer.jsonassert.JSONAssert";
const JSON_PATH: &str = "com.jayway.jsonpath.JsonPath";

const VERBS: [&str; 5] = ["Get", "Post", "Put", "Patch", "Delete"];

pub struct RouteTest {
    pub method: TestMethod,
    /// It tells the route and the answer.
    pub name: String,
}

/// How an argument travels in a request.
enum Carrier {
    Path(String),
    Parameter(String),
    Header(String),
    Body,
    /// As a form that is bound already.
    Attribute(String),
}

#[derive(Default)]
struct Answer {
    /// As `NotFound`.
    status: String,
    view: Option<Literal>,
    text: Option<Literal>,
    properties: Vec<(String, Literal)>,
    /// The test's own object that is the body.
    body: Option<usize>,
}

impl Answer {
    fn view_name(&self) -> Option<String> {
        self.view.as_ref()?.as_text().map(String::from_utf16_lossy)
    }

    /// For the test's name: the words of the view, or else the status.
    fn in_words(&self) -> String {
        let view = self.view_name().unwrap_or_default();
        let words = view.split(|letter: char| !letter.is_ascii_alphabetic());
        let words: String = words.map(capitalised).collect();
        if words.is_empty() {
            self.status.clone()
        } else {
            words
        }
    }
}

fn annotation<'a>(annotations: &'a [Annotation], name: &str) -> Option<&'a Annotation> {
    annotations.iter().find(|one| {
        one.class.starts_with("org.springframework.") && simple_name(&one.class) == name
    })
}

fn text_of(annotation: &Annotation, keys: &[&str]) -> Option<String> {
    annotation
        .values
        .iter()
        .find_map(|(key, value)| match value {
            Constant::Text(text) if keys.contains(&key.as_str()) => Some(text.clone()),
            _ => None,
        })
}

/// The verb in lower case, and the path.
fn mapping(annotations: &[Annotation]) -> Option<(String, String)> {
    let by_verb = VERBS.iter().find_map(|verb| {
        Some((
            (*verb).to_owned(),
            annotation(annotations, &format!("{verb}Mapping"))?,
        ))
    });
    let (verb, found) = by_verb.or_else(|| {
        let general = annotation(annotations, "RequestMapping")?;
        Some((
            text_of(general, &["method"]).unwrap_or("GET".into()),
            general,
        ))
    })?;
    Some((
        verb.to_lowercase(),
        text_of(found, &["value", "path"]).unwrap_or_default(),
    ))
}

/// `None` for what the framework supplies.
fn carrier(member: &Member, position: usize) -> Option<Carrier> {
    let annotations = member
        .parameter_annotations
        .get(position)
        .map_or(&[][..], Vec::as_slice);
    let own_name = member
        .parameter_names
        .get(position)
        .map(|name| name.to_string());
    let named = |kind: &str| {
        text_of(annotation(annotations, kind)?, &["value", "name"]).or(own_name.clone())
    };
    let ty = member.erased_parameters[position];
    if annotation(annotations, "RequestBody").is_some() {
        return Some(Carrier::Body);
    }
    let explicit = (named("PathVariable").map(Carrier::Path))
        .or_else(|| named("RequestParam").map(Carrier::Parameter))
        .or_else(|| named("RequestHeader").map(Carrier::Header));
    if explicit.is_some() || ty.is_plain() {
        return explicit.or(own_name.map(Carrier::Parameter));
    }
    let is_frameworks = ["java.", "javax.", "jakarta.", "org.springframework."]
        .iter()
        .any(|start| ty.class_name().is_none_or(|class| class.starts_with(start)));
    let given_name = annotation(annotations, "ModelAttribute")
        .and_then(|found| text_of(found, &["value", "name"]));
    // A project of Spring's own has its classes in such a package too.
    let is_own = ty
        .class_name()
        .is_some_and(|class| class.split('.').take(3).eq(member.owner.split('.').take(3)));
    (is_own || !is_frameworks)
        .then(|| Carrier::Attribute(given_name.unwrap_or(decapitalised(&ty.simple_name()))))
}

/// The names between the braces of a path.
fn variables_of(path: &str) -> impl Iterator<Item = &str> {
    path.split('{')
        .skip(1)
        .filter_map(|rest| rest.split(['}', ':']).next())
}

impl Printer<'_> {
    /// `None` unless the act is a mapped method that returns, and the project has `spring-test`.
    pub fn route_test(&mut self, test: &TestCase, fields: &Fields) -> Option<RouteTest> {
        let act = &test.sequence[test.act];
        let member = act.op.member()?;
        let (verb, path) = mapping(&member.annotations)?;
        let controller = self.catalog.api.class_of(act.op.receiver_type()?)?;
        if !self.imports.exists(BUILDERS) {
            return None;
        }
        let prefix = mapping(&controller.annotations)
            .map(|(_, prefix)| prefix)
            .unwrap_or_default();
        let parts = prefix
            .split('/')
            .chain(path.split('/'))
            .filter(|part| !part.is_empty());
        let path = format!("/{}", parts.collect::<Vec<_>>().join("/"));
        let has_body =
            controller.is_annotated("RestController") || member.is_annotated("ResponseBody");
        let answer = answer(test, member, has_body)?;
        if path.contains('$') {
            return None;
        }

        let carried: Vec<(Carrier, usize)> = (0..member.parameters.len())
            .filter(|position| act.args[position + 1] != Arg::NULL)
            .filter_map(|position| Some((carrier(member, position)?, position + 1)))
            .collect();
        let kept: Vec<usize> = std::iter::once(0)
            .chain(carried.iter().map(|(_, input)| *input))
            .collect();
        let mut inputs: Vec<Type> = kept.iter().map(|input| act.op.inputs[*input]).collect();
        let mut args: Args = kept.iter().map(|input| act.args[*input].clone()).collect();
        let body = answer.body.filter(|_| self.imports.exists(JSON_ASSERT));
        inputs.extend(body.map(|var| test.sequence[var].op.output));
        args.extend(body.map(Arg::Var));
        let mut sequence = test.sequence.through(test.act);
        sequence[test.act] = Statement {
            op: self.own_method("route", inputs, Type::void(), true),
            args,
            ..act.clone()
        };
        let arranged = TestCase::of(sequence.leading_to(test.act));

        let carriers: Vec<Carrier> = carried.into_iter().map(|(carrier, _)| carrier).collect();
        let ending = |speller: &mut Speller| {
            let args = &arranged.sequence[arranged.act].args;
            let request = request(speller, (&verb, &path), carriers.iter().zip(&args[1..]))?;
            let body = body.and_then(|_| as_json(speller, args.last()?));
            Some(performance(speller, &args[0], &request, &answer, body))
        };
        let method = method::with_other_act(
            self.catalog,
            &mut self.imports,
            &arranged,
            self.style,
            &fields.lent_to(self.catalog, &arranged),
            ending,
        )?;
        let name = format!("{}RouteAnswers{}", member.name, answer.in_words());
        Some(RouteTest { method, name })
    }
}

/// What the direct test asserts, in the terms of a response.
fn answer(test: &TestCase, member: &Member, has_body: bool) -> Option<Answer> {
    let declared = annotation(&member.annotations, "ResponseStatus")
        .and_then(|found| text_of(found, &["value", "code"]));
    let is_entity = member
        .erased_result
        .is("org.springframework.http.ResponseEntity");
    let mut status = declared
        .or((!is_entity).then(|| "OK".into()))
        .map(|constant| camel_case(&constant));
    let mut answer = Answer::default();
    for assertion in &test.assertions {
        let Assertion::Is(var, expected) = assertion else {
            return None;
        };
        let statement = &test.sequence[*var];
        let source = statement
            .receiver()
            .filter(|receiver| *receiver >= test.act);
        let is_of_body = source.is_some_and(|source| {
            if is_entity {
                test.sequence[source].op.name() == "getBody"
            } else {
                has_body && source == test.act
            }
        });
        match (expected, statement.op.name()) {
            (Expected::EnumConstant(_, constant), "getStatusCode") if source == Some(test.act) => {
                status = Some(camel_case(constant))
            }
            (Expected::Literal(text @ Literal::Text(_)), name)
                if *var == test.act
                    || (source == Some(test.act) && matches!(name, "getBody" | "getViewName")) =>
            {
                if has_body || is_entity {
                    answer.text = Some(text.clone())
                } else {
                    answer.view = Some(text.clone())
                }
            }
            (Expected::SameAs(object), name)
                if (has_body && *var == test.act)
                    || (source == Some(test.act) && name == "getBody") =>
            {
                answer.body = Some(*object)
            }
            (Expected::Literal(value), name)
                if is_of_body
                    && *value != Literal::Null
                    && property(name) != name
                    && name != "toString"
                    && !statement.op.inputs[0].class_name()?.starts_with("java.") =>
            {
                answer
                    .properties
                    .push((decapitalised(property(name)), value.clone()));
            }
            _ => {}
        }
    }
    let view = answer.view_name();
    let redirects = view.is_some_and(|view| view.starts_with("redirect:"));
    let is_view_unknown = !has_body && member.erased_result.is(STRING) && answer.view.is_none();
    if is_view_unknown {
        return None;
    }
    answer.status = if redirects {
        "3xxRedirection".into()
    } else {
        status?
    };
    Some(answer)
}

fn request<'c>(
    speller: &mut Speller,
    (verb, path): (&str, &str),
    carried: impl Iterator<Item = (&'c Carrier, &'c Arg)> + Clone,
) -> Option<String> {
    let mut start = vec![quoted(path)];
    for variable in variables_of(path) {
        let given = carried
            .clone()
            .find(|(carrier, _)| matches!(carrier, Carrier::Path(name) if name == variable));
        start.push(given.map_or("1".into(), |(_, arg)| speller.arg(arg, Context::Free)));
    }
    let mut request = format!(
        "{}({})",
        speller.imports.member(REQUESTS, verb),
        start.join(", ")
    );
    for (carrier, arg) in carried {
        let is_text = speller.type_of(arg).is_some_and(|ty| ty.is(STRING));
        let value = speller.arg(arg, Context::Free);
        let as_text = match arg
            .literal()
            .filter(|literal| !matches!(literal, Literal::Char(_)))
            .and_then(Literal::as_integer)
        {
            Some(number) => quoted(&number.to_string()),
            None if is_text => value.clone(),
            None => format!("{}.valueOf({value})", speller.imports.class(STRING)),
        };
        request += &match carrier {
            Carrier::Path(_) => continue,
            Carrier::Parameter(name) => format!(".param({}, {as_text})", quoted(name)),
            Carrier::Header(name) => format!(".header({}, {value})", quoted(name)),
            Carrier::Attribute(name) => format!(".flashAttr({}, {value})", quoted(name)),
            Carrier::Body if is_text => format!(".content({value})"),
            Carrier::Body => {
                let json = as_json(speller, arg)?;
                format!(
                    "\n{0}{0}{0}{0}.contentType(\"application/json\")\n{0}{0}{0}{0}.content({json})",
                    INDENT
                )
            }
        };
    }
    Some(request)
}

/// The expression that writes an object as JSON.
fn as_json(speller: &mut Speller, object: &Arg) -> Option<String> {
    let mut mappers = MAPPERS.into_iter();
    let (mapper, set_up) = mappers.find(|(class, _)| speller.imports.exists(class))?;
    let (mapper, object) = (
        speller.imports.class(mapper),
        speller.arg(object, Context::Free),
    );
    Some(format!(
        "new {mapper}(){set_up}.writeValueAsString({object})"
    ))
}

fn performance(
    speller: &mut Speller,
    controller: &Arg,
    request: &str,
    answer: &Answer,
    json: Option<String>,
) -> Vec<Line> {
    let mut set_up = format!(
        "{}({})",
        speller.imports.member(BUILDERS, "standaloneSetup"),
        speller.arg(controller, Context::Free)
    );
    if answer.view.is_some() {
        // Without a prefix, a view that is named like its route would lead back to it.
        set_up += &format!(
            "\n{INDENT}{INDENT}.setViewResolvers(new {}(\"/views/\", \"\"))\n{INDENT}{INDENT}",
            speller.imports.class(VIEWS)
        );
    }
    let mut expectations = vec![format!(
        "{}().is{}()",
        speller.imports.member(MATCHERS, "status"),
        answer.status
    )];
    if let Some(view) = &answer.view {
        expectations.push(format!(
            "{}().name({})",
            speller.imports.member(MATCHERS, "view"),
            speller.literal(view)
        ));
    }
    if let Some(text) = &answer.text {
        expectations.push(format!(
            "{}().string({})",
            speller.imports.member(MATCHERS, "content"),
            speller.literal(text)
        ));
    }
    if let Some(json) = json {
        expectations.push(format!(
            "{}().json({json})",
            speller.imports.member(MATCHERS, "content")
        ));
    }
    if speller.imports.exists(JSON_PATH) {
        for (name, value) in &answer.properties {
            let matcher = speller.imports.member(MATCHERS, "jsonPath");
            let value = speller.literal(value);
            expectations.push(format!("{matcher}(\"$.{name}\").value({value})"));
        }
    }
    let expectations: String = expectations
        .iter()
        .map(|matcher| format!("\n{INDENT}{INDENT}.andExpect({matcher})"))
        .collect();
    let ty = speller
        .imports
        .class("org.springframework.test.web.servlet.MockMvc");
    vec![
        Line::code(format!("{ty} mockMvc = {set_up}.build();")),
        Line::default(),
        Line {
            is_assertion: true,
            ..Line::code(format!("mockMvc.perform({request}){expectations};"))
        },
    ]
}
