// The report's data, and the helpers that all views share.
// Elements are built only here, and strings only ever become text nodes, so nothing of the subject's is markup.

const byId = (id) => document.getElementById(id);
const { report, sources, out: outFlag, build, isServed } = JSON.parse(byId("data").textContent);

/** `false`, `null`, `undefined` and "" leave an attribute or a child out. */
function fill(element, attributes, children) {
  const isPresent = (value) => value !== false && value != null && value !== "";
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (isPresent(value)) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (isPresent(child)) element.append(child);
  return element;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const setChildren = (element, ...children) => {
  element.replaceChildren();
  fill(element, {}, children);
};

const section = (heading, ...children) => html("section", {}, html("h3", {}, heading), children);
const badge = (tone, text) => html("span", { class: `badge ${tone}` }, text);
const quiet = (...children) => html("p", { class: "quiet" }, children);
const mono = (text) => html("code", {}, text);
const button = (label, click, attributes = {}) => html("button", { type: "button", click, ...attributes }, label);
const table = (headings, rows) =>
  html("table", {},
    html("thead", {}, html("tr", {}, headings.map((heading) => html("th", { scope: "col" }, heading)))),
    html("tbody", {}, rows.map((cells) => html("tr", {}, cells.map((cell) => html("td", {}, cell))))));

const addressOf = (view, key) => `#${view}/${encodeURIComponent(key)}`;
/** A link to a file of the output folder. The server hands out no files. */
const fileLink = (path) =>
  isServed ? mono(path) : html("a", { href: `./${path.split("/").map(encodeURIComponent).join("/")}` }, path);

const NOTICE_MILLIS = 5000;
let noticeTimer;

/** Says what has happened, to the eye and to a screen reader. */
function announce(text) {
  byId("notice").textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (byId("notice").textContent = ""), NOTICE_MILLIS);
}

function showDialog(title, ...children) {
  const dialog = byId("dialog");
  const heading = html("header", {}, html("h2", { id: "dialog-title" }, title), button("Close", () => dialog.close()));
  setChildren(dialog, heading, children);
  if (!dialog.open) dialog.showModal();
}

async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    announce(`${what} is on the clipboard.`);
  } catch {
    const field = html("textarea", { rows: 12, readonly: true, "aria-label": what }, text);
    showDialog("The browser lets this page copy nothing", field);
    field.select();
  }
}

const numeral = (number) => number.toLocaleString("en");
const count = (number, noun, plural = `${noun}s`) => `${numeral(number)} ${number === 1 ? noun : plural}`;
const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);
/** Rounds down, so that 100% means all. */
const percent = ({ covered, total }) => `${Math.floor((100 * covered) / total)}%`;
const localName = (name) => name.slice(name.lastIndexOf(".") + 1);
const packageOf = (name) => name.slice(0, Math.max(0, name.lastIndexOf(".")));
const position = ({ file, line }) => (line ? `${file}:${line}` : file);
