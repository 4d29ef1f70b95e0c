//! Turns calls that differ only in plain values into one `@ParameterizedTest`.

use java::api::{STRING, Type};
use model::sequence::{Arg, Assertion, Expected, Literal, TestCase};

use super::calls::{Context, Speller};
use super::fields::Fields;
use super::file::{Line, TestMethod};
use super::lines::INDENT;
use super::variables::Variables;
use super::{Junit, Printer, asserts, literal, method};

const PACKAGE: &str = "org.junit.jupiter.params";
/// Fewer rows read better as assertions.
const FEWEST_ROWS: usize = 3;

/// The values that one input, or the result, has in each row.
struct Column {
    /// Among the act's inputs.
    position: Option<usize>,
    ty: Type,
    values: Vec<Literal>,
}

impl Printer<'_> {
    /// The `rows` have the same set-up, and assert only what their act returns. `None` if the
    /// project has no such tests, or a table cannot hold the values.
    pub fn table(&mut self, rows: &[&TestCase], fields: &Fields) -> Option<TestMethod> {
        let marker = format!("{PACKAGE}.ParameterizedTest");
        if self.style.junit != Junit::Five
            || rows.len() < FEWEST_ROWS
            || !self.imports.exists(&marker)
        {
            return None;
        }
        let columns = columns(rows)?;
        let mut test = rows[0].clone();
        // Each parameter stands in the sequence as a statement that is not printed.
        let mut parameters = Vec::new();
        for column in columns.iter().filter(|column| column.position.is_some()) {
            let op = self.own_method("parameter", Vec::new(), column.ty, false);
            let var = test
                .sequence
                .insert_at(test.act, |set_up| set_up.add(&op, []));
            test.act += 1;
            test.sequence[test.act].args[column.position?] = Arg::Var(var);
            parameters.push(var);
        }
        let expected = rows[0].expected_of(rows[0].act)?.clone();
        test.assertions = vec![Assertion::Is(test.act, expected)];
        let mut lent = fields.lent_to(self.catalog, &test);
        let mut variables = Variables::new(&self.catalog.scope.package, &lent.taken);
        let mut declarations = Vec::new();
        for (place, column) in columns.iter().enumerate() {
            let role = match column.position {
                Some(position) => test.sequence[test.act].role(position),
                None => Some("expected".into()),
            };
            let name = variables.fresh(role.as_deref().unwrap_or("input"));
            declarations.push(format!("{} {name}", self.imports.ty(column.ty)));
            lent.statements.extend(parameters.get(place));
            lent.variables
                .extend(parameters.get(place).map(|var| (*var, name.clone())));
            lent.taken.push(name);
        }
        // A column for the result is the last, and has no statement.
        let expected = if parameters.len() < columns.len() {
            lent.taken.last().cloned()
        } else {
            None
        };
        let style = self.style;
        let ending = |speller: &mut Speller| {
            let text = match expected {
                Some(name) => {
                    let actual = speller.expression(test.act, Context::Free);
                    asserts::equals(speller, &name, &actual)
                }
                None => asserts::assertion(speller, &test.assertions[0], style),
            };
            Some(vec![Line {
                is_assertion: true,
                ..Line::code(text)
            }])
        };
        let method =
            method::with_other_act(self.catalog, &mut self.imports, &test, style, &lent, ending)?;
        Some(TestMethod {
            annotations: vec![
                format!("@{}", self.imports.class(&marker)),
                self.source(&columns)?,
            ],
            parameters: declarations.join(", "),
            ..method
        })
    }

    fn source(&mut self, columns: &[Column]) -> Option<String> {
        let row = |row: usize| {
            let cells = columns.iter().map(|column| cell(&column.values[row]));
            let text = cells.collect::<Option<Vec<_>>>()?.join(", ");
            Some(format!("{INDENT}{}", literal::quoted(&text)))
        };
        let rows: Vec<String> = (0..columns[0].values.len())
            .map(row)
            .collect::<Option<_>>()?;
        let marker = self.imports.class(&format!("{PACKAGE}.provider.CsvSource"));
        Some(format!("@{marker}({{\n{}\n}})", rows.join(",\n")))
    }
}

/// Those of the inputs first. A value that is the same in all rows gets none.
fn columns(rows: &[&TestCase]) -> Option<Vec<Column>> {
    let acts = || rows.iter().map(|row| &row.sequence[row.act]);
    let first = acts().next()?;
    let has_like_set_up = |row: &&TestCase| {
        let mut pairs = row.sequence[..row.act].iter().zip(rows[0].sequence.iter());
        row.sequence.len() == rows[0].act + 1
            && pairs.all(|(own, other)| own.op.id == other.op.id && own.args == other.args)
    };
    if !rows.iter().all(has_like_set_up) || acts().any(|act| act.op.id != first.op.id) {
        return None;
    }
    let mut columns = Vec::new();
    for position in 0..first.args.len() {
        if acts().any(|act| act.args[position] != first.args[position]) {
            let values = acts().map(|act| act.args[position].literal().cloned());
            columns.push(column(Some(position), values.collect::<Option<_>>()?)?);
        }
    }
    let results: Vec<&Expected> = rows
        .iter()
        .map(|row| row.expected_of(row.act))
        .collect::<Option<_>>()?;
    if results.iter().any(|result| *result != results[0]) {
        let values = results.iter().map(|result| match result {
            Expected::Literal(value) => Some(value.clone()),
            _ => None,
        });
        let column = column(None, values.collect::<Option<_>>()?)?;
        // A decimal would need a tolerance for each row.
        let is_exact = column.ty.is(STRING) || column.values[0].as_integer().is_some();
        if !is_exact || column.ty != first.op.output {
            return None;
        }
        columns.push(column);
    }
    let has_input = columns.first()?.position.is_some();
    has_input.then_some(columns)
}

fn column(position: Option<usize>, values: Vec<Literal>) -> Option<Column> {
    let ty = values[0].static_type()?;
    let fits = |value: &Literal| value.static_type() == Some(ty) && cell(value).is_some();
    values.iter().all(fits).then_some(Column {
        position,
        ty,
        values,
    })
}

/// `None` for what the versions of JUnit read differently, or what would be hard to read there.
fn cell(value: &Literal) -> Option<String> {
    match value {
        Literal::Boolean(truth) => Some(truth.to_string()),
        Literal::Int(_) | Literal::Long(_) if !value.is_huge() => {
            Some(value.as_integer()?.to_string())
        }
        Literal::Double(_) if !value.is_huge() => Some(format!("{:?}", value.as_number()?)),
        Literal::Text(units) => {
            let text = String::from_utf16_lossy(units);
            let is_plain = text
                .bytes()
                .all(|byte| (b' '..=b'~').contains(&byte) && byte != b'\'');
            let is_bare = !text.is_empty() && !text.contains([',', ' ', '#']);
            is_plain.then(|| {
                if is_bare {
                    text.clone()
                } else {
                    format!("'{text}'")
                }
            })
        }
        _ => None,
    }
}
