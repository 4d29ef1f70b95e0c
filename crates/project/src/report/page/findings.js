// The view of the findings: their order, their rows, and a choice of several.

const MOST_PICKED_SHOWN = 12;
/** The ids of the findings that are selected for one decision. */
const picked = new Set();

/** As `audit` counts them, but for drafts. */
const isUndecided = (finding) => !finding.decision && !drafts.has(finding.id) && finding.verdict !== "expected";

function orderedFindings() {
  const byGroup = Map.groupBy(report.findings, groupOf);
  return Object.keys(GROUPS).flatMap((group) => byGroup.get(group) ?? []);
}

function pick(findings, isPicked) {
  for (const { id } of findings) picked[isPicked ? "add" : "delete"](id);
  for (const box of rows.querySelectorAll("input")) box.checked = picked.has(box.value);
  showListTools();
}

function pickOnly(findings) {
  picked.clear();
  pick(findings, true);
  decideOnPicked();
}

/** `values` fill the form. */
function decideOnPicked(values = {}) {
  const findings = report.findings.filter(({ id }) => picked.has(id));
  const [shown, rest] = [findings.slice(0, MOST_PICKED_SHOWN), findings.slice(MOST_PICKED_SHOWN)];
  const titles = (some) => html("ul", { class: "links" }, some.map((one) => html("li", {}, badgesOf(one), one.title)));
  const decided = findings.filter((one) => one.decision || drafts.has(one.id)).length;
  const afterwards = () => {
    byId("dialog").close();
    showChanges();
  };
  showDialog(`One decision on ${count(findings.length, "finding")}`,
    decisionForm(findings, values, afterwards),
    decided > 0 && html("p", {}, `This replaces ${count(decided, "earlier decision")}.`),
    titles(shown),
    rest.length > 0 && html("details", {}, html("summary", {}, `And ${rest.length} more`), titles(rest)));
  byId("dialog").querySelector("input:checked").focus();
}

function pickingTools(matches) {
  const hasAll = matches.length > 0 && matches.every(({ id }) => picked.has(id));
  const all = html("input", { id: "pick-all", type: "checkbox", checked: hasAll, change: () => pick(matches, !hasAll) });
  return [
    html("label", {}, all, `Select all ${numeral(matches.length)}`),
    picked.size > 0 && [
      button(`Decide on ${numeral(picked.size)}`, () => decideOnPicked(), { id: "decide-picked", class: "main" }),
      button("Clear", () => pick(report.findings, false), { id: "clear-picked" }),
    ],
  ];
}

const findingsView = {
  name: "findings",
  items: orderedFindings,
  placeholder: "Search titles, tests, sentences",
  nothing: "No findings: no call failed, and none broke a promise.",
  filters: [
    { label: "Undecided", test: isUndecided, isFirst: true, nothing: "Nothing is left to decide." },
    { label: "Drafts", test: ({ id }) => drafts.has(id) },
    ...Object.entries(GROUPS).map(([name, group]) => ({
      label: capitalised(group.short ?? pluralOf(group)),
      tone: group.tone,
      means: group.means,
      test: (finding) => groupOf(finding) === name,
    })),
  ],
  keyOf: (finding) => finding.id,
  /** A bug may be listed under another of the same cause, and `audit` takes the start of an id. */
  itemAt(key) {
    const idsOf = (finding) => [finding, ...(finding.also ?? [])].map(({ id }) => id);
    const found = report.findings.filter((finding) => idsOf(finding).some((id) => id.startsWith(key.toLowerCase())));
    return found.length === 1 ? found[0] : undefined;
  },
  missing: (key) => `This report has no finding ${key}. It may have been mended, or belong to another run.`,
  wordsOf: (finding) => [
    finding.id, finding.title, finding.test, finding.file, finding.cause, GROUPS[groupOf(finding)].one, finding.reason,
    `${finding.class}#${finding.member}()`, `${finding.class}.${finding.member}()`, finding.test?.replace("#", "."),
    finding.exception, finding.message, finding.sentence, finding.code, finding.decision?.reason, finding.decision?.ticket,
    finding.place?.method, ...(finding.judged ?? []),
    ...(finding.also ?? []).map((one) => `${one.id} ${one.class}.${one.member}() ${one.class}#${one.member}`),
  ],
  tools: pickingTools,
  beforeRow: (finding) =>
    html("input", {
      type: "checkbox", value: finding.id, checked: picked.has(finding.id), tabindex: -1, "aria-label": `Select ${finding.title}`,
      change: ({ target }) => pick([finding], target.checked),
    }),
  row: (finding) => [
    html("span", { class: "title" }, html("strong", {}, localName(finding.class)), badgesOf(finding)),
    html("span", { class: "quiet" }, finding.title.slice(localName(finding.class).length + 2)),
  ],
  detail: findingDetail,
};
