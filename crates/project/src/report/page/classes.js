// The view of the classes: what was tested, what was not and why, and each one's order of calls.

/** One class can be in several modules, and have results of several commands. */
const keyOfClass = ({ module, class: name, by }) => [module, name, by].filter(Boolean).join(":");
const classesByName = Map.groupBy(report.classes, (subject) => subject.class);
const sourceOfClass = new Map(report.classes.map((subject, index) => [subject, sources[index]]));

/** The one class that a finding is listed under. */
const homeOf = (finding, first = "class") => (classesByName.get(finding[first]) ?? classesByName.get(finding.subject))?.[0];

let findingsByHome;
const findingsIn = (subject) => findingsByHome.get(subject) ?? [];
const bugsIn = (subject) => findingsIn(subject).filter((finding) => groupOf(finding) === "bug").length;
const openBranches = ({ branches }) => branches.total - branches.covered;

const findingLink = (id, text) => html("a", { href: addressOf("findings", id) }, text);
/** A reason may name a finding by its id. */
const withLinks = (text) =>
  text.split(/\b([0-9a-f]{10})\b/).map((part, index) => (index % 2 && findingsView.itemAt(part) ? findingLink(part, part) : part));

const bar = (branches) =>
  html("span", { class: "bar", "aria-hidden": "true" }, html("span", { style: `width: ${percent(branches)}` }));

function figures(subject) {
  const { branches, tests, sequences } = subject;
  const figure = (value, label, extra) => html("div", {}, html("dt", {}, label), html("dd", {}, value, extra));
  return html("dl", { class: "figures" },
    branches.total > 0
      ? figure(percent(branches), `${branches.covered} of ${count(branches.total, "branch", "branches")}`, bar(branches))
      : figure("–", "no branches"),
    figure(openBranches(subject), openBranches(subject) === 1 ? "open branch" : "open branches"),
    figure(numeral(tests), tests === 1 ? "regression test" : "regression tests"),
    figure(numeral(sequences), "sequences of calls run"));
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
  return section("Promises of its Javadoc",
    table(["Member", "Promise", "Outcome"],
      promises.map((promise) => [mono(memberOf(promise)), [promise.sentence, quiet(promise.claim)], outcome(promise)])));
}

function hazardSection(hazards) {
  const calls = (code) => html("details", {}, html("summary", {}, "The calls"), listing(code.split("\n")));
  return section("Hazards", quiet(TERMS.hazard),
    table(["Member", "Why it was stopped"], hazards.map(({ member, reason, code }) => [mono(member), [reason, code && calls(code)]])));
}

const droppedSection = (dropped) =>
  section("Left out",
    html("p", {}, `${count(dropped.tests, "test")}, and ${count(dropped.assertions, "assertion")} of other tests.`),
    dropped.tests > 0 && table(["Tests", "Why"], Object.entries(dropped.reasons).map(([why, tests]) => [tests, why])));

function classDetail(subject) {
  const { protocol, promises = [], untested, hazards, dropped, hints } = subject;
  const findings = findingsIn(subject).filter(({ verdict }) => verdict !== "expected");
  const source = sourceOfClass.get(subject);
  return [
    html("header", {},
      quiet([subject.module, packageOf(subject.class), subject.by].filter(Boolean).join(" · ")),
      html("h2", {}, localName(subject.class)),
      subject.file && quiet(fileLink(subject.file))),
    subject.unfinished && html("p", {}, `Its last run was not finished: ${subject.unfinished.reason}.`),
    figures(subject),
    findings.length > 0 && section("Findings",
      html("ul", { class: "links" }, findings.map((finding) => html("li", {}, badgesOf(finding), findingLink(finding.id, finding.title))))),
    callOrderSection(protocol, findings.filter(({ gap }) => gap)),
    source
      ? sourceSection(subject, source)
      : openBranches(subject) > 0 && quiet("Its lines are shown after a run of ", mono("gen"), " that has its source."),
    untested.length > 0 && section("Members without a test",
      table(["Member", "Why"], untested.map(({ member, reason }) => [mono(member), withLinks(reason)]))),
    hazards.length > 0 && hazardSection(hazards),
    promises.length > 0 && promiseSection(promises),
    hints?.asked > 0 && hintSection(hints),
    dropped.tests + dropped.assertions > 0 && droppedSection(dropped),
  ];
}

/** The smaller comes first. */
const CLASS_ORDERS = {
  "Most open branches": (subject) => -openBranches(subject),
  "Lowest coverage": ({ branches }) => (branches.total > 0 ? branches.covered / branches.total : 2),
  "Most bugs": (subject) => -bugsIn(subject),
  Name: () => 0,
};
let classOrder = Object.keys(CLASS_ORDERS)[0];

function orderedClasses() {
  findingsByHome = Map.groupBy(orderedFindings(), (finding) => homeOf(finding));
  const rank = CLASS_ORDERS[classOrder];
  return report.classes.toSorted((left, right) => rank(left) - rank(right) || (left.class < right.class ? -1 : 1));
}

function sortingTools() {
  const change = ({ target }) => {
    classOrder = target.value;
    view.selected = undefined;
    showList();
  };
  const options = Object.keys(CLASS_ORDERS).map((name) => html("option", { selected: name === classOrder }, name));
  return html("label", {}, "Sort by", html("select", { id: "order", change }, options));
}

const classesView = {
  name: "classes",
  items: orderedClasses,
  placeholder: "Search by class or member",
  nothing: "No class was tested.",
  filters: [
    { label: "With bugs", tone: "bug", test: (subject) => bugsIn(subject) > 0 },
    { label: "Open branches", test: (subject) => openBranches(subject) > 0 },
    { label: "No tests", test: (subject) => subject.tests === 0 },
    { label: "Order of calls", test: (subject) => subject.protocol.length > 0 || findingsIn(subject).some(({ gap }) => gap) },
    { label: "Promises", means: TERMS.promise, test: (subject) => Boolean(subject.promises) },
    { label: "Hazards", means: TERMS.hazard, test: (subject) => subject.hazards.length > 0 },
    { label: "Unfinished", test: (subject) => Boolean(subject.unfinished) },
  ],
  keyOf: keyOfClass,
  itemAt: (key) => report.classes.find((subject) => keyOfClass(subject) === key) ?? classesByName.get(key)?.[0],
  missing: (key) => `This report has no class ${key}.`,
  wordsOf: ({ class: name, module, file, protocol, promises = [], untested, hazards }) => [
    name, module, file, ...[...protocol, ...promises].map(memberOf),
    ...[...untested, ...hazards].map(({ member, reason }) => `${member} ${reason}`),
  ],
  tools: sortingTools,
  row: (subject) => [
    html("span", { class: "title" },
      html("strong", {}, localName(subject.class)),
      bugsIn(subject) > 0 && badge("bug", count(bugsIn(subject), "bug")),
      openBranches(subject) > 0 && badge("partly", `${openBranches(subject)} open`)),
    html("span", { class: "title quiet" },
      html("span", {}, [count(subject.tests, "test"), subject.module, packageOf(subject.class), subject.by].filter(Boolean).join(" · ")),
      subject.branches.total > 0 && [percent(subject.branches), bar(subject.branches)]),
  ],
  detail: classDetail,
};
