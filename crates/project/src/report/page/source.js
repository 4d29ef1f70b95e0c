// A class's source with the lines that no test runs, why the tool did not get there, and what would help.

const LINES_AROUND = 3;

const OBSTACLES = {
  "no-input": {
    why: "No input that the search tried takes the branch.",
    help: ["Write one test with such a value, or a constant marked ", "@TestValue", ": the search starts from those. More time may do it too, unless the branch can never be taken."],
  },
  "never-called": {
    why: "No calls that the search could make lead into the method.",
    help: ["If an argument could not be built, name a method that makes one with ", "--factory", ". If only other open code calls it, open that first."],
  },
  "no-test-kept": {
    why: "The search got there, but no test was kept: the calls failed, gave varying results, or showed nothing to assert.",
    help: ["If the calls fail, mend the findings. If they show nothing, add a getter. If time or chance is in play, take a ", "Clock", " or a Random as an argument."],
  },
};

function openNote(subject, { member, condition, obstacle }) {
  const lambda = member.match(/^lambda\$(.+)\$\d+$/)?.[1];
  const call = lambda ? `a lambda in ${lambda}()` : plainCall(subject.class, member);
  const name = member === "<init>" ? localName(subject.class) : member;
  const reason = subject.untested.find((one) => one.member.includes(`#${name}(`) || one.member.includes(`#${member}(`))?.reason;
  const words = {
    "no-input": condition ? ["No input made ", mono(condition), " true."] : "No input took the other branch.",
    "never-called": ["Nothing led into ", mono(call), reason ? [": ", withLinks(reason), "."] : "."],
    "no-test-kept": ["Reached", condition && [" with ", mono(condition)], ", but no test was kept", reason ? [": ", withLinks(reason), "."] : "."],
  };
  return html("span", { class: "why" }, words[obstacle]);
}

function sourceListing(subject, { text, run, missed, open }, isWhole) {
  const [isRun, isMissed, openAt] = [new Set(run), new Set(missed), Map.groupBy(open, ({ line }) => line)];
  const shown = new Set();
  for (const line of [...missed, ...openAt.keys()]) {
    for (let near = line - LINES_AROUND; near <= line + LINES_AROUND; near++) shown.add(near);
  }
  const lineAt = (code, index) => {
    const number = index + 1;
    if (!isWhole && !shown.has(number)) return shown.has(number - 1) && html("span", { class: "skip", "aria-hidden": "true" }, "⋯");
    const state = isMissed.has(number) ? "missed" : isRun.has(number) && (openAt.has(number) ? "partly" : "run");
    const mark = { missed: ["✗", "not run"], partly: ["◐", "partly run"], run: ["✓", "run"] }[state];
    return [
      html("span", { class: `row ${state || ""}` },
        html("span", { class: "number" }, number),
        html("span", { class: "mark", role: mark && "img", "aria-label": mark?.[1] }, mark?.[0]),
        html("span", {}, tokens(code))),
      openAt.get(number)?.map((goal) => openNote(subject, goal)),
    ];
  };
  return text.split(/\r\n?|\n/).map(lineAt);
}

function obstacleTable(open) {
  const met = new Set(open.map(({ obstacle }) => obstacle));
  const row = ([name, { why, help: [before, code, after] }]) =>
    met.has(name) && [why, [before, mono(code), after]];
  return table(["Why the tool did not get there", "What would help"], Object.entries(OBSTACLES).map(row).filter(Boolean));
}

function sourceSection(subject, source) {
  const hasOpen = source.open.length + source.missed.length > 0;
  const code = html("div", { class: "java source" });
  const show = (isWhole) => {
    setChildren(code, sourceListing(subject, source, isWhole));
    code.hidden = !isWhole && !hasOpen;
  };
  show(false);
  return section(hasOpen ? "Untested code" : "Source",
    source.open.length > 0 && obstacleTable(source.open),
    html("p", { class: "legend quiet" },
      mono(source.file), badge("run", "✓ run"), badge("partly", "◐ a branch is open"), badge("missed", "✗ not run"),
      html("label", {}, html("input", { id: "whole-file", type: "checkbox", change: ({ target }) => show(target.checked) }), "Show the whole file")),
    code);
}
