// Rules in words, and a class's rules on call order as a picture.

function callName(rule, name) {
  if (name === "*") return "any use";
  return name === "<init>" ? `new ${localName(rule.class)}` : name;
}

const memberOf = (rule) => `${callName(rule, rule.member)}(${rule.params.join(", ")})`;
const othersOf = (rule) => rule.other.map((name) => (name === "*" ? "any use" : `${callName(rule, name)}()`));

function ruleInWords(rule) {
  const member = mono(memberOf(rule));
  const others = othersOf(rule).map((name, index) => [index > 0 && " or ", mono(name)]);
  const words = {
    before: [member, " may not be called after ", others],
    after: [member, " needs an earlier call of ", others],
    then: [member, " must be followed by ", others],
    last: ["the object may not be used after ", member],
    once: [member, " may not be repeated"],
    ensures: ["when ", member, " returns, ", others, " is true"],
    requires: [member, " has a precondition that the caller must meet"],
    "allows-null": [member, " accepts null"],
    throws: [member, " throws in this case"],
    promises: [member, " makes a promise about its result"],
  };
  return words[rule.relation] ?? [member, ` ${rule.relation} `, others];
}

/** The arrow of each relation, in the order of an object's life. */
const ARROWS = {
  then: { label: "must be followed by", tone: "due" },
  after: { label: "enables", tone: "allows" },
  ensures: { label: "makes true", tone: "ensures" },
  once: { label: "rules out another", tone: "forbids" },
  before: { label: "rules out", tone: "forbids" },
  last: { label: "rules out", tone: "forbids" },
};

/** Each band leads from earlier calls to later ones. Rules about the same other call share one, so no lines cross. */
function bandsOf(rules) {
  const bands = new Map();
  for (const [relation, arrow] of Object.entries(ARROWS)) {
    for (const rule of rules.filter((rule) => rule.relation === relation)) {
      const others = { once: [memberOf(rule)], last: ["any use"] }[relation] ?? othersOf(rule);
      const key = `${relation} ${others}`;
      const isOtherFirst = relation === "after" || relation === "before";
      if (!bands.has(key)) bands.set(key, { ...arrow, others, isOtherFirst, members: new Set() });
      bands.get(key).members.add(memberOf(rule));
    }
  }
  return [...bands.values()].map(({ label, tone, others, isOtherFirst, members }) => {
    const alternatives = others.map((name, index) => (index > 0 ? `or ${name}` : name));
    const [from, to] = isOtherFirst ? [alternatives, [...members]] : [[...members], alternatives];
    return { label, tone, from, to };
  });
}

function protocolPicture(rules) {
  const [LETTER, LONGEST, ROW, BOX, GAP, BEND, MARGIN] = [7.9, 38, 36, 28, 220, 36, 16];
  const bands = bandsOf(rules);
  const shortened = (name) => (name.length > LONGEST ? `${name.slice(0, LONGEST - 1)}…` : name);
  const widthOf = (name) => shortened(name).length * LETTER + 24;
  const widest = (side) => Math.max(0, ...bands.flatMap((band) => band[side]).map(widthOf));
  const left = MARGIN + widest("from");
  const right = left + GAP;
  const node = (name, x, y, side) =>
    svg("g", { class: `node ${side}` },
      svg("title", {}, name),
      svg("rect", { x, y: y - BOX / 2, width: widthOf(name), height: BOX, rx: 7 }),
      svg("text", { x: x + widthOf(name) / 2, y }, shortened(name)));
  const curve = (x, from, to) => `M${x} ${from}C${x + BEND / 2} ${from} ${x + BEND / 2} ${to} ${x + BEND} ${to}`;

  let top = MARGIN;
  const drawn = bands.map(({ label, tone, from, to }) => {
    const height = Math.max(from.length, to.length) * ROW;
    const middle = top + height / 2;
    const yOf = (names, index) => middle + (index - (names.length - 1) / 2) * ROW;
    const [fork, tip] = [right - BEND - 8, right - 8];
    const lines = [
      ...from.map((_, index) => curve(left, yOf(from, index), middle)),
      `M${left + BEND} ${middle}H${fork}`,
      ...to.map((_, index) => curve(fork, middle, yOf(to, index))),
    ];
    top += height + MARGIN;
    return svg("g", { class: `band ${tone}` },
      svg("path", { class: "edge", d: lines.join("") }),
      svg("path", { class: "tip", d: to.map((_, index) => `M${tip} ${yOf(to, index) - 4}l8 4l-8 4z`).join("") }),
      svg("text", { class: "label", x: left + GAP / 2 - 4, y: middle - 11 }, label),
      from.map((name, index) => node(name, left - widthOf(name), yOf(from, index), "from")),
      to.map((name, index) => node(name, right, yOf(to, index), "to")));
  });
  const width = right + widest("to") + MARGIN;
  const inWords = bands.map(({ label, from, to }) => `${from.join(", ")} ${label} ${to.join(", ")}.`).join(" ");
  const attributes = { width, height: top, viewBox: `0 0 ${width} ${top}`, role: "img", "aria-label": inWords };
  return html("figure", {}, svg("svg", attributes, drawn));
}

const quotation = (rule) =>
  html("blockquote", {},
    html("p", { class: "sentence" }, rule.sentence),
    quiet(html("cite", {}, position(rule)), " · read as: ", ruleInWords(rule)));
