// One finding in full.

function groupOf({ verdict, decision, gap, old }) {
  const status = decision?.status;
  if (status === "known") return "known";
  if (status === "bug" && verdict !== "bug") return "confirmed";
  // A reviewer who says that misuse is no bug only agrees with the verdict.
  const agrees = status === "not-a-bug" && (verdict === "false-alarm" || verdict === "expected");
  if (status && status !== "bug" && !agrees) return "dismissed";
  if (verdict === "bug" && old) return "old";
  return gap ? "gap" : verdict;
}

const headlineOf = (finding) => finding.headline ?? finding.reason;
const needsAssertions = ({ exception }) => exception === "java.lang.AssertionError";

function badgesOf(finding) {
  const group = groupOf(finding);
  const { one, short, tone } = GROUPS[group];
  const isPlain = ["bug", "old", "false-alarm", "expected"].includes(group);
  return [
    badge(tone, short ?? one),
    isPlain && finding.decision && badge("dismissed", STATUSES[finding.decision.status].name),
    drafts.has(finding.id) && badge("draft", "draft"),
  ];
}

function decisionNote({ status, reason, ticket }, ...more) {
  const isAddress = /^https?:\/\/\S+$/.test(ticket);
  return html("p", { class: `note ${STATUSES[status].tone}` },
    html("strong", {}, STATUSES[status].choice),
    ticket && [" (", isAddress ? html("a", { href: ticket, rel: "noreferrer" }, ticket) : ticket, ")"],
    reason && [": ", reason], more);
}

function callsSection(finding) {
  const { code, repaired, verdict, test, file } = finding;
  const calls = repaired
    ? [sideBySide(code, repaired, verdict === "false-alarm" ? "Breaks the rule, and fails" : "Fails"), verdict === "false-alarm" && quiet("Repair: ", TERMS.repair)]
    : section("The calls", listing(code.split("\n")));
  return html("div", { class: "calls" }, calls, test && quiet("The test is ", mono(test.split("#").pop()), file && [" in ", fileLink(file)]));
}

function failureSection(finding) {
  const { exception, place } = finding;
  const source = place?.source?.trim();
  const trace = stackTrace(finding);
  return (trace || place) && section(exception ? "Where it throws" : "Where it loops",
    place && quiet(mono(`${place.class}.${place.method}`), place.file && ` (${position(place)})`),
    source && html("pre", { class: "java place" }, html("span", { class: "number" }, place.line), tokens(source)),
    trace && html("pre", { class: "thrown" }, trace));
}

function runSection(finding) {
  const module = homeOf(finding, "subject")?.module;
  return section("Run its test",
    commandBox(auditCommand(flag("run", finding.id))),
    build && finding.file && [
      quiet("Or copy ", fileLink(finding.file), " into the same package of your tests, and run:"),
      commandBox(buildCommand(finding.test, module)),
    ],
    needsAssertions(finding) && html("p", {}, "It fails on an ", mono("assert"), ", so it needs ", mono("java -ea"),
      ". This command, Maven and Gradle switch that on. Anywhere else, add it to the JVM's options."));
}

const gapSection = (gap) =>
  section("A sentence to add to the Javadoc",
    listing([gap.sentence]),
    quiet("The missing call sets the field ", mono(gap.field), ". If the call is meant to be optional, this is a bug."));

const siblingsSection = (siblings) =>
  section("The same cause shows in",
    html("ul", {}, siblings.map((one) => html("li", {}, mono(`${localName(one.class)}.${one.member}`), " ", mono(one.id)))),
    quiet("One change should mend them all. Once you decide on this finding, the next of them is listed on its own."));

function decisionSection(finding) {
  const { id, verdict, cause, exception, decision } = finding;
  const isAlike = (other) => isUndecided(other) && other.verdict === verdict && other.cause === cause && other.exception === exception;
  const alike = isUndecided(finding) ? report.findings.filter(isAlike) : [];
  const values = { ...(typed.get(id) ?? drafts.get(id) ?? decision) };
  return section("Your decision",
    decisionForm([finding], values, showChanges),
    alike.length > 1 && html("p", {}, button(`Select all ${alike.length} undecided findings of this kind`, () => pickOnly(alike), { id: "pick-alike" })));
}

function findingDetail(finding) {
  const group = groupOf(finding);
  const home = homeOf(finding);
  const classLink = home && html("a", { href: addressOf("classes", keyOfClass(home)) }, home.class);
  const isReportable = ["bug", "confirmed", "old", "known", "gap", "unclear"].includes(group);
  const draft = drafts.get(finding.id);
  return [
    html("header", {},
      html("p", { class: "meta" }, badgesOf(finding), mono(finding.id),
        isReportable && button("Copy as an issue", () => copy(issueText(finding), "The report"), { id: "copy-issue" })),
      html("h2", {}, finding.title),
      quiet(home?.class === finding.class ? classLink : [finding.class, home && [", reached from ", classLink]]),
      html("p", { class: "meaning" }, html("strong", {}, `${capitalised(GROUPS[group].one)}. `), GROUPS[group].means, " ", CAUSES[finding.cause])),
    finding.decision && decisionNote(finding.decision),
    draft && decisionNote(draft, " (a draft) ", button("Discard", () => discard([finding.id]))),
    finding.rule && section("What the Javadoc says", quotation(finding.rule)),
    callsSection(finding),
    failureSection(finding),
    finding.gap && gapSection(finding.gap),
    finding.verdict === "bug" && finding.test && runSection(finding),
    finding.also && siblingsSection(finding.also),
    decisionSection(finding),
  ];
}
