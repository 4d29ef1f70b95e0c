// The view of the classes: what was tested, what was not and why, and each one's protocol.

const findingsByClass = new Map(report.classes.map((subject) => [subject.class, []]));
for (const finding of orderedFindings) {
  for (const name of new Set([finding.class, finding.subject])) findingsByClass.get(name)?.push(finding);
}

const bugsIn = (subject) => findingsByClass.get(subject.class).filter((finding) => groupOf(finding) === "bug").length;
const findingLink = (id, text) => html("a", { href: addressOf("findings", id) }, text);
/** A reason may name a finding by its id. */
const withLinks = (text) =>
  text.split(/\b([0-9a-f]{10})\b/).map((part) => (findingsById.has(part) ? findingLink(part, part) : part));

const bar = (branches) =>
  html("span", { class: "bar", "aria-hidden": "true" }, html("span", { style: `width: ${percent(branches)}` }));

function figures({ branches, tests, sequences, untested }) {
  const figure = (value, label, extra) => html("div", {}, html("dt", {}, label), html("dd", {}, value, extra));
  return html("dl", { class: "figures" },
    branches.total > 0
      ? figure(percent(branches), `${branches.covered} of ${count(branches.total, "branch", "branches")}`, bar(branches))
      : figure("–", "no branches measured"),
    figure(tests.toLocaleString("en"), tests === 1 ? "regression test" : "regression tests"),
    figure(sequences.toLocaleString("en"), "sequences run"),
    figure(untested.length, untested.length === 1 ? "member not tested" : "members not tested"));
}

function hintSection({ asked, usable, log }) {
  const branch = ({ member, line, by_mutation }) =>
    html("div", {}, mono(member), line ? `, line ${line}` : "", by_mutation ? ", after mutation" : "");
  return section("Hints from a language model",
    html("p", {}, `${count(asked, "hint")} asked for, ${usable} usable.`),
    table(["About", "Branches opened", "Problem"],
      log.map(({ member, opened, problem }) => [mono(member), opened.map(branch), problem ?? ""])));
}

function promiseSection(promises) {
  const outcome = ({ kept, broken }) => {
    if (broken > 0) return badge("bug", `broken in ${broken} of ${count(kept + broken, "check")}`);
    return kept > 0 ? `held in ${count(kept, "check")}` : "not checked";
  };
  return section("Promises",
    table(["Member", "Promise", "Outcome"],
      promises.map((promise) => [mono(memberOf(promise)), [promise.sentence, quiet(promise.claim)], outcome(promise)])));
}

function classDetail(subject) {
  const { protocol, promises = [], untested, hazards, dropped, hints } = subject;
  const findings = findingsByClass.get(subject.class);
  const calls = (code) => html("details", {}, html("summary", {}, "The calls"), listing(code.split("\n")));
  return [
    html("header", {},
      quiet(packageOf(subject.class)),
      html("h2", {}, localName(subject.class)),
      subject.file && quiet(fileLink(subject.file))),
    subject.unfinished && html("p", {}, `Its last run was not finished: ${subject.unfinished.reason}.`),
    figures(subject),
    findings.length > 0 && section("Findings",
      html("ul", { class: "links" },
        findings.map((finding) => html("li", {}, badgesOf(finding), findingLink(finding.id, headlineOf(finding)))))),
    section("Protocol",
      protocol.length > 0
        ? [protocolPicture(protocol), protocol.map(quotation)]
        : quiet("No rule on the order of calls was found for this class.")),
    promises.length > 0 && promiseSection(promises),
    untested.length > 0 && section("Not tested",
      table(["Member", "Why"], untested.map(({ member, reason }) => [mono(member), withLinks(reason)]))),
    hazards.length > 0 && section("Hazards: calls that were stopped",
      table(["Member", "Why"], hazards.map(({ member, reason, code }) => [mono(member), [reason, code && calls(code)]]))),
    hints?.asked > 0 && hintSection(hints),
    dropped.tests + dropped.assertions > 0 && section("Dropped",
      html("p", {}, `Left out: ${count(dropped.tests, "test")}, and ${count(dropped.assertions, "assertion")} of other tests.`),
      dropped.tests > 0 && table(["Tests", "Why"], Object.entries(dropped.reasons).map(([why, tests]) => [tests, why]))),
  ];
}

const classesView = {
  name: "classes",
  items: report.classes,
  placeholder: "Search by class or member",
  nothing: "No class was tested.",
  filters: [
    { label: "Bugs", tone: "bug", test: (subject) => bugsIn(subject) > 0 },
    { label: "Protocol", test: (subject) => subject.protocol.length > 0 },
    { label: "Promises", test: (subject) => Boolean(subject.promises) },
    { label: "Missed branches", test: ({ branches }) => branches.covered < branches.total },
    { label: "Untested members", test: (subject) => subject.untested.length > 0 },
    { label: "Hazards", test: (subject) => subject.hazards.length > 0 },
    { label: "Unfinished", test: (subject) => Boolean(subject.unfinished) },
    { label: "Dropped", test: ({ dropped }) => dropped.tests + dropped.assertions > 0 },
  ],
  keyOf: (subject) => subject.class,
  wordsOf: ({ class: name, protocol, untested, hazards }) => [
    name, ...protocol.map(memberOf), ...[...untested, ...hazards].map(({ member, reason }) => `${member} ${reason}`),
  ],
  row: (subject) => [
    html("span", { class: "title" },
      html("strong", {}, localName(subject.class)),
      bugsIn(subject) > 0 && badge("bug", count(bugsIn(subject), "bug"))),
    html("span", { class: "title quiet" },
      html("span", {}, [packageOf(subject.class), count(subject.tests, "test")].filter(Boolean).join(" · ")),
      subject.branches.total > 0 && [percent(subject.branches), bar(subject.branches)]),
  ],
  detail: classDetail,
};
