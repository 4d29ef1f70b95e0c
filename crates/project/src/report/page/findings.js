// The view of the findings: their order, their rows, and one in full.

const VERDICTS = { bug: "bug", "false-alarm": "false alarm", unclear: "unclear", expected: "expected" };
const GROUPS = {
  bug: "Bugs",
  known: "Known",
  gap: "Gaps in the docs",
  "false-alarm": "False alarms",
  unclear: "Unclear",
  expected: "Expected",
  dismissed: "Dismissed",
};

function groupOf({ verdict, decision, gap }) {
  if (!decision) return gap ? "gap" : verdict;
  // A reviewer who says that misuse is no bug only agrees with the verdict.
  const agrees = decision.status === "not-a-bug" && (verdict === "false-alarm" || verdict === "expected");
  return agrees ? verdict : STATUSES[decision.status].tone;
}

const orderedFindings = Object.keys(GROUPS).flatMap((group) => report.findings.filter((one) => groupOf(one) === group));
const headlineOf = (finding) => finding.headline ?? finding.reason;

const badgesOf = (finding) => [
  badge(groupOf(finding) === "dismissed" ? "dismissed" : finding.verdict, VERDICTS[finding.verdict]),
  finding.decision && badge(STATUSES[finding.decision.status].tone, STATUSES[finding.decision.status].name),
];

function decisionNote({ status, reason, ticket }) {
  const isAddress = /^https?:\/\/\S+$/.test(ticket);
  return html("p", { class: `note ${STATUSES[status].tone}` },
    html("strong", {}, STATUSES[status].choice),
    ticket && [" (", isAddress ? html("a", { href: ticket, rel: "noreferrer" }, ticket) : ticket, ")"],
    ": ", reason);
}

function exceptionSection({ exception, message, place }) {
  const source = place?.source?.trim();
  return section("Exception",
    html("div", { class: "thrown" },
      html("p", {}, html("strong", {}, exception), message && `: ${message}`),
      place && quiet(`at ${place.class}.${place.method}`, place.file && ` (${position(place)})`),
      source && html("pre", { class: "java source" }, html("span", { class: "number" }, place.line), tokens(source))));
}

const gapSection = (gap) =>
  section("A sentence to add to the Javadoc",
    listing([gap.sentence]),
    quiet("The missing call sets the field ", mono(gap.field), ". If the call is meant to be optional, this is a bug."));

const siblingsSection = (siblings) =>
  section("The same cause shows in",
    html("ul", {}, siblings.map((one) => html("li", {}, mono(`${localName(one.class)}.${one.member}`), " ", mono(one.id)))));

function findingDetail(finding) {
  const subject = [finding.class, finding.subject].find((name) => classesByName.has(name));
  const circumstances = finding.reason.slice(headlineOf(finding).length);
  const classLink = (name) => html("a", { href: addressOf("classes", name) }, name);
  return [
    html("header", {},
      html("p", { class: "meta" }, badgesOf(finding), mono(finding.id), `confidence ${finding.confidence} of 100`),
      html("h2", {}, `${localName(finding.class)}: ${headlineOf(finding)}`),
      circumstances && html("p", {}, `It does so${circumstances}.`),
      quiet(subject === finding.class ? classLink(subject) : [finding.class, subject && [", reached from ", classLink(subject)]])),
    finding.decision && decisionNote(finding.decision),
    finding.repaired
      ? sideBySide(finding.code, finding.repaired, finding.gap ? "Fails" : "Breaks the rule, and fails")
      : section(finding.test ? "Test" : "Calls", listing(finding.code.split("\n"))),
    finding.test && html("p", { class: "quiet caption" },
      mono(finding.test.split("#").pop()), finding.file && [" in ", fileLink(finding.file)]),
    finding.exception && exceptionSection(finding),
    finding.rule && section("What the documentation says", quotation(finding.rule)),
    finding.gap && gapSection(finding.gap),
    finding.also && siblingsSection(finding.also),
    section("Your decision", decisionForm(finding)),
  ];
}

const findingsView = {
  name: "findings",
  items: orderedFindings,
  placeholder: "Search by class, member, exception, sentence or id",
  nothing: "No findings: no call failed, and none broke a promise.",
  filters: [
    ...Object.entries(GROUPS).map(([group, label]) => ({ label, tone: group === "gap" ? "unclear" : group, test: (one) => groupOf(one) === group })),
    { label: "Undecided", test: (finding) => !finding.decision && finding.verdict !== "expected" },
  ],
  keyOf: (finding) => finding.id,
  wordsOf: (finding) => [
    finding.id, `${finding.class}#${finding.member}`, `${finding.class}.${finding.member}`, finding.reason,
    finding.exception, finding.message, finding.sentence, finding.code, finding.decision?.reason, finding.decision?.ticket,
    ...(finding.also ?? []).map((one) => `${one.id} ${one.class}.${one.member}`),
  ],
  row: (finding) => [
    html("span", { class: "title" }, html("strong", {}, localName(finding.class)), badgesOf(finding)),
    html("span", { class: "quiet" }, headlineOf(finding)),
  ],
  detail: findingDetail,
};
