// The frame: headline, list, search, keys and theme. The address says which view and which item are shown.

/** Rows are made a page at a time, which keeps a report of thousands of classes quick. */
const PAGE = 100;
const views = [findingsView, classesView].map((view) => ({ ...view, query: "", filter: null, words: new Map() }));
const [rows, search, detail] = ["rows", "search", "detail"].map(byId);
let view;
let matches = [];
/** The index in `matches` of the first row that is drawn. */
let firstRow = null;

function showHeadline() {
  const inGroup = (group) => report.findings.filter((finding) => groupOf(finding) === group).length;
  const [bugs, known, gaps, unclear] = ["bug", "known", "gap", "unclear"].map(inGroup);
  const headline = [
    count(bugs, known > 0 ? "new bug" : "bug").replace(/^0 /, "No "),
    ` in ${count(report.classes.length, "class", "classes")}`,
  ].join("");
  byId("headline").textContent = headline;
  document.title = `${headline} · callmemaybe`;
  const [covered, total] = ["covered", "total"].map((key) => sum(report.classes, (subject) => subject.branches[key]));
  byId("totals").textContent = [
    known > 0 && count(known, "known bug"),
    gaps > 0 && `${count(gaps, "gap")} in the docs`,
    count(inGroup("false-alarm"), "false alarm"),
    unclear > 0 && `${unclear} unclear`,
    count(sum(report.classes, (subject) => subject.tests), "regression test"),
    total > 0 && `${percent({ covered, total })} of branches`,
    `last run: ${count(report.stats.sequences, "sequence")} in ${report.stats.seconds.toFixed(1)} s`,
    report.stats.interrupted && "interrupted, so these results are partial",
  ].filter(Boolean).join(" · ");
}

function isFound(item, terms) {
  if (terms.length === 0) return true;
  if (!view.words.has(item)) view.words.set(item, view.wordsOf(item).join("\n").toLowerCase());
  return terms.every((term) => view.words.get(item).includes(term));
}

function showPage(start) {
  const row = (item) =>
    html("li", {}, html("a", { href: addressOf(view.name, view.keyOf(item)), tabindex: -1 }, view.row(item)));
  firstRow = start;
  setChildren(rows, matches.slice(start, start + PAGE).map(row));
  byId("pager").hidden = matches.length <= PAGE;
  byId("page").textContent = `Page ${start / PAGE + 1} of ${Math.ceil(matches.length / PAGE)}`;
  byId("previous").disabled = start === 0;
  byId("next").disabled = start + PAGE >= matches.length;
}

/** Applies the search and the filter. The selection stays if it still matches. */
function showList() {
  const terms = view.query.toLowerCase().split(/\s+/).filter(Boolean);
  const found = view.items.filter((item) => isFound(item, terms));
  matches = view.filter ? found.filter(view.filter.test) : found;
  for (const { button, filter } of view.buttons) {
    button.setAttribute("aria-pressed", filter === view.filter);
    button.lastChild.textContent = (filter ? found.filter(filter.test) : found).length.toLocaleString("en");
  }
  byId("matches").textContent = `${matches.length.toLocaleString("en")} of ${view.items.length.toLocaleString("en")}`;
  firstRow = null;
  select(matches.includes(view.selected) ? view.selected : matches[0]);
}

const currentRow = () => rows.querySelector("[aria-current]");

function select(item) {
  view.selected = item;
  // Only the current row is a tab stop, so that Tab leads from the list to the details.
  currentRow()?.setAttribute("tabindex", -1);
  currentRow()?.removeAttribute("aria-current");
  const nothing = view.items.length > 0 ? "Nothing matches the search and the filter." : view.nothing;
  setChildren(detail, item ? view.detail(item) : html("p", { class: "empty" }, nothing));
  detail.scrollTop = 0;
  const index = Math.max(0, matches.indexOf(item));
  if (firstRow !== index - (index % PAGE)) showPage(index - (index % PAGE));
  if (!item) return;
  fill(rows.children[index % PAGE].firstChild, { "aria-current": "true", tabindex: 0 }, []);
  currentRow().scrollIntoView({ block: "nearest" });
}

/** Lets a reload come back to the same item, without a step in the history for each one. */
function remember() {
  history.replaceState(null, "", view.selected ? addressOf(view.name, view.keyOf(view.selected)) : `#${view.name}`);
}

function filterButtons() {
  const filters = view.filters.filter((filter) => view.items.some(filter.test));
  return [null, ...filters].map((filter) => {
    const click = () => {
      view.filter = filter === view.filter ? null : filter;
      showList();
      remember();
    };
    return { filter, button: html("button", { type: "button", class: filter?.tone, click }, filter?.label ?? "All", html("b")) };
  });
}

function followAddress() {
  const name = location.hash.slice(1).split("/")[0];
  const before = view;
  view = views.find((view) => view.name === name) ?? views[0];
  const item = view.items.find((item) => addressOf(view.name, view.keyOf(item)) === location.hash);
  if (view === before && matches.includes(item)) return select(item);
  if (item && item !== view.selected) Object.assign(view, { selected: item, query: "", filter: null });
  view.buttons ??= filterButtons();
  setChildren(byId("filters"), view.buttons.map(({ button }) => button));
  Object.assign(search, { value: view.query, placeholder: view.placeholder, ariaLabel: view.placeholder });
  for (const other of views) byId(`to-${other.name}`).setAttribute("aria-current", other === view && "page");
  showList();
  // The link that led here may be gone, and would take the focus with it.
  if (before && document.activeElement === document.body) currentRow()?.focus();
}

function moveTo(index) {
  if (matches.length === 0) return;
  select(matches[Math.max(0, Math.min(matches.length - 1, index))]);
  currentRow().focus();
  remember();
}

function actionFor({ key, target }) {
  const step = (by) => () => moveTo(matches.indexOf(view.selected) + by);
  if (target === search) return { ArrowDown: step(0), Enter: step(0) }[key];
  if (key === "Escape") return () => currentRow()?.focus();
  if (target.matches("input:not([type=radio])")) return undefined;
  const inList = { ArrowDown: step(1), ArrowUp: step(-1), Home: step(-Infinity), End: step(Infinity), Enter: () => detail.focus() };
  const anywhere = {
    j: step(1),
    k: step(-1),
    "/": () => {
      search.focus();
      search.select();
    },
    d: () => detail.querySelector("input:checked")?.focus(),
    v: () => (location.hash = views.find((other) => other !== view).name),
  };
  return anywhere[key] ?? (rows.contains(target) || target === document.body ? inList[key] : undefined);
}

function setUpTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const { dataset } = document.documentElement;
  const other = () => ((dataset.theme ?? (system.matches ? "dark" : "light")) === "dark" ? "light" : "dark");
  const label = () => (byId("theme").textContent = other() === "dark" ? "Dark theme" : "Light theme");
  byId("theme").addEventListener("click", () => {
    dataset.theme = other();
    label();
  });
  system.addEventListener("change", label);
  label();
}

document.addEventListener("keydown", (event) => {
  const action = !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing) && actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});
search.addEventListener("input", () => {
  view.query = search.value;
  showList();
  remember();
});
byId("previous").addEventListener("click", () => moveTo(firstRow - PAGE));
byId("next").addEventListener("click", () => moveTo(firstRow + PAGE));
addEventListener("hashchange", followAddress);
showHeadline();
setUpTheme();
followAddress();
