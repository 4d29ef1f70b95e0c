// A finding as a report for an issue tracker, in Markdown.

/** No backticks in the text can end it. */
function fenced(text, language = "") {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

const asPlainMarkdown = (text) => text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>#@&~|]/g, "\\$&");

function stackTrace({ exception, message, stack = [] }) {
  const head = exception && (message ? `${exception}: ${message}` : exception);
  return [head, ...stack.map((frame) => `    at ${frame}`)].filter(Boolean).join("\n");
}

function issueText(finding) {
  const { title, class: className, code, rule, gap, also } = finding;
  const trace = stackTrace(finding);
  return [
    `## ${asPlainMarkdown(title)}`,
    "### To reproduce",
    `In ${asPlainMarkdown(className)}${needsAssertions(finding) ? ", with `java -ea`" : ""}:`,
    fenced(code, "java"),
    "### Expected",
    rule ? [`The Javadoc says (${asPlainMarkdown(position(rule))}):`, `> ${asPlainMarkdown(rule.sentence)}`] : expectation(finding),
    gap && fenced(gap.sentence),
    "### Actual",
    `${asPlainMarkdown(headlineOf(finding))}.`,
    trace && fenced(trace),
    also && `The same cause shows in ${asPlainMarkdown(also.map((one) => `${localName(one.class)}.${one.member}`).join(", "))}.`,
    `Found by callmemaybe, as ${asPlainMarkdown(finding.id)}.`,
  ].flat().filter(Boolean).join("\n\n");
}

function expectation({ cause, gap }) {
  if (gap) return "The call works, or its Javadoc says:";
  const expected = { hang: "The call returns.", "broken-contract": "The class keeps Java's usual contracts." };
  return expected[cause] ?? "The call returns, or refuses its input with an exception that it documents.";
}
