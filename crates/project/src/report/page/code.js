// Java statements as coloured lines, and a broken sequence beside its repair.

const JAVA_TOKEN =
  /("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\b\d[\w.]*|\b(?:null|true|false)\b)|(\/\/.*)|\b(new|return|try|catch|throw|throws|if|else|for|while|class|public|void|int|long|short|byte|char|float|double|boolean)\b/g;

function tokens(line) {
  if (/^\s*\/?\*/.test(line)) return html("span", { class: "comment" }, line);
  const parts = [];
  let end = 0;
  for (const match of line.matchAll(JAVA_TOKEN)) {
    const kind = match[1] ? "literal" : match[2] ? "comment" : "keyword";
    parts.push(line.slice(end, match.index), html("span", { class: kind }, match[0]));
    end = match.index + match[0].length;
  }
  return [parts, line.slice(end)];
}

/** `tagOf` gives a line's element by its index, which is `del` or `ins` where a repair has changed it. */
function listing(lines, tagOf = () => "span") {
  const line = (text, index) => html(tagOf(index), { class: "line" }, tokens(text), "\n");
  return html("pre", { class: "java" }, lines.map(line));
}

/** For each of two lists, the indexes of the lines in their longest common subsequence. */
function commonLines(left, right) {
  const longest = Array.from({ length: left.length + 1 }, () => new Uint32Array(right.length + 1));
  for (let i = left.length - 1; i >= 0; i--) {
    for (let j = right.length - 1; j >= 0; j--) {
      longest[i][j] = left[i] === right[j] ? longest[i + 1][j + 1] + 1 : Math.max(longest[i + 1][j], longest[i][j + 1]);
    }
  }
  const common = [new Set(), new Set()];
  for (let i = 0, j = 0; i < left.length && j < right.length; ) {
    if (left[i] === right[j]) {
      common[0].add(i++);
      common[1].add(j++);
    } else if (longest[i + 1][j] >= longest[i][j + 1]) i++;
    else j++;
  }
  return common;
}

function sideBySide(brokenCode, repairedCode, heading) {
  const [broken, repaired] = [brokenCode, repairedCode].map((code) => code.split("\n").filter((line) => line.trim()));
  const [keptLeft, keptRight] = commonLines(broken, repaired);
  return html("div", { class: "pair" },
    section(heading, listing(broken, (index) => (keptLeft.has(index) ? "span" : "del"))),
    section("Repaired: these calls pass", listing(repaired, (index) => (keptRight.has(index) ? "span" : "ins"))));
}
