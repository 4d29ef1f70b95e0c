// The tool's own words, each with its meaning. docs/glossary.md has them at more length.

/** Each finding is in exactly one, so that all counts add up. `short` is for badges and filters. */
const GROUPS = {
  bug: { one: "bug", tone: "bug", means: "The calls break no documented rule, and the code fails." },
  confirmed: { one: "confirmed finding", short: "confirmed", tone: "bug", means: "A reviewer has called it a bug, though the tool had not." },
  old: { one: "older bug", tone: "known", means: "The merge base has this bug too, so it does not fail the run." },
  known: { one: "known bug", tone: "known", means: "A reviewer has given it a ticket, so it does not fail the run." },
  gap: { one: "gap in the docs", many: "gaps in the docs", tone: "unclear", means: "The call needs another one first, and no comment says so." },
  unclear: { one: "unclear finding", short: "unclear", tone: "unclear", means: "The code fails, but nothing shows that the caller was in the right. It does not fail the run." },
  "false-alarm": { one: "false alarm", tone: "false-alarm", means: "The calls break a rule of the Javadoc, and pass once they obey it." },
  expected: { one: "expected exception", short: "expected", tone: "expected", means: "The code refuses the call as it should, and a regression test pins that." },
  dismissed: { one: "dismissed finding", short: "dismissed", tone: "dismissed", means: "A reviewer has decided that it is no bug." },
};

const CAUSES = {
  accident: "No comment speaks of this exception, and no throw statement asks for it.",
  hang: "The call goes on and on, though its input is small.",
  "broken-contract": "It breaks a contract that every Java class is held to.",
  "broken-promise": "It does not do what its comment says.",
  "no-repair": "The sentence below may forbid these calls. No calls that obey it could be built, so that is not confirmed: it may be misread, or beside the point.",
  "possible-misuse": "It passes with another order of calls, and the sentence below may ask for that order.",
  "not-published": "It was seen only through internal code, which users of the library do not call.",
  "in-dependency": "It fails deep inside another library.",
  "huge-argument": "It needs a huge argument.",
  "inside-jdk": "It ran out of time inside the JDK, where a hang cannot be told from a slow call.",
  "implausible-object": "It needs an object that a real caller would hardly build.",
  "unchecked-argument": "An earlier call has taken an absurd number, and could have refused it.",
  customary: "It departs from the JDK's contracts in a way that many classes do.",
  misread: "The promise fails for most inputs, so the comment is wrong or was misread.",
  unbacked: "Only the test's own assertion says that the result is wrong.",
  "not-repeated": "It did not fail again under JUnit.",
};

const TERMS = {
  rule: "What the tool has read from one sentence of the Javadoc.",
  promise: "A rule about what the code does, such as that it returns a copy.",
  repair: "A small change that makes the calls obey the rule. The tool has run the repaired calls.",
  hazard: "A call that the tool has stopped, as it would use the network, start a process, wait or do other harm. It gets no test.",
  sequence: "A few calls in a row, which the tool has run.",
};

const KEYS = [
  ["j, k", "Next and previous item. In the list, also the arrows, Home and End."],
  ["Enter, Esc", "From the list to the details, and back."],
  ["/", "Search. Every word has to match."],
  ["x", "Select a finding, to decide on several at once."],
  ["d", "Go to the decision."],
  ["v", "Switch between findings and classes."],
];

const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const pluralOf = ({ one, many }) => many ?? `${one}s`;

function showHelp() {
  const groups = Object.values(GROUPS).map(({ one, tone, means }) => [badge(tone, one), means]);
  showDialog("Help",
    table(["Word", "Meaning"], [...groups, ...Object.entries(TERMS)]),
    table(["Key", "Action"], KEYS));
}
