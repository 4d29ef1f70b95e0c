// Rules in words, and a class's order of calls as a diagram.

function callName(className, name) {
  if (name === "*") return "any use";
  return name === "<init>" ? `new ${localName(className)}` : name;
}

const plainCall = (className, name) => (name === "*" ? "any use" : `${callName(className, name)}()`);
const memberOf = (rule) => `${callName(rule.class, rule.member)}(${rule.params.join(", ")})`;
const othersOf = (rule) => rule.other.map((name) => plainCall(rule.class, name));
const argumentOf = (rule) => rule.argument !== undefined && `its ${rule.params[rule.argument] ?? ""} argument`;

function ruleInWords(rule) {
  const member = mono(memberOf(rule));
  const others = [
    othersOf(rule).map((name, index) => [index > 0 && " or ", mono(name)]),
    argumentOf(rule) && ` on ${argumentOf(rule)}`,
  ];
  const words = {
    before: [member, " may not be called after ", others],
    after: [member, " needs an earlier call of ", others],
    then: [member, " must be followed by ", others],
    last: ["after ", member, `, ${argumentOf(rule) || "the object"} may not be used`],
    once: [member, " may not be repeated"],
    ensures: ["when ", member, " returns, ", others, " is true"],
    requires: [member, " has a precondition that the caller must meet"],
    "allows-null": [member, " accepts null"],
    throws: [member, " throws in this case"],
  };
  return words[rule.relation] ?? ["a promise of ", member];
}

const quotation = (rule) =>
  html("blockquote", {},
    html("p", { class: "sentence" }, rule.sentence),
    quiet(html("cite", {}, position(rule)), " · read as: ", ruleInWords(rule)));

/** The arrow of each relation, in the order of an object's life. */
const ARROWS = {
  then: { label: "must be followed by", tone: "due" },
  after: { label: "enables", tone: "allows" },
  ensures: { label: "makes true", tone: "ensures" },
  once: { label: "rules out another", tone: "forbids" },
  before: { label: "rules out", tone: "forbids" },
  last: { label: "rules out", tone: "forbids" },
};

/** Each edge leads from earlier calls to later ones. The rules that one sentence gives about one call share an edge. */
function documentedEdges(rules) {
  const edges = new Map();
  for (const [relation, arrow] of Object.entries(ARROWS)) {
    for (const rule of rules.filter((rule) => rule.relation === relation)) {
      const named = { once: [memberOf(rule)], last: ["any use"] }[relation] ?? othersOf(rule);
      const whose = argumentOf(rule) ? ` ${relation === "last" ? "of" : "on"} ${argumentOf(rule)}` : "";
      const others = named.map((name, index) => `${index > 0 ? "or " : ""}${name}${whose}`);
      const key = `${relation} ${others} ${rule.sentence}`;
      if (!edges.has(key)) {
        const members = new Set();
        const [from, to] = relation === "after" || relation === "before" ? [others, members] : [members, others];
        edges.set(key, { ...arrow, from, to, members, caption: [`“${rule.sentence}” `, html("cite", {}, position(rule))] });
      }
      edges.get(key).members.add(memberOf(rule));
    }
  }
  return [...edges.values()];
}

const undocumentedEdge = ({ id, class: className, member, gap }) => ({
  label: "is needed by",
  tone: "unclear undocumented",
  from: [`${localName(gap.class)}.${gap.member}()`],
  to: [plainCall(className, member)],
  caption: ["No comment says so. To add: “", html("a", { href: addressOf("findings", id) }, gap.sentence), "”"],
});

function edgeFigure({ label, tone, from, to, caption }) {
  const nodes = (names, side) => html("div", { class: `nodes ${side}` }, [...names].map(mono));
  return html("figure", { class: `edge ${tone}` },
    nodes(from, "from"), html("div", { class: "arrow" }, label), nodes(to, "to"), html("figcaption", {}, caption));
}

/** `gaps` are the findings that have one. */
function callOrderSection(rules, gaps) {
  const part = (heading, edges) =>
    edges.length > 0 && [html("h4", {}, heading), html("div", { class: "diagram" }, edges.map(edgeFigure))];
  return rules.length + gaps.length > 0 && section("Order of calls",
    part("Documented", documentedEdges(rules)),
    part("Not documented, but seen in runs", gaps.map(undocumentedEdge)));
}
