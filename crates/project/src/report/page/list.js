// The list of the current view, with its search, its filters and its pages, and the item that is shown beside it.

/** Rows are made a page at a time, which keeps a report of thousands of classes quick. */
const PAGE = 100;
const [rows, search, detail] = ["rows", "search", "detail"].map(byId);
let view;
let matches = [];
/** The index in `matches` of the first row that is drawn. */
let firstRow = null;

const searchTexts = new WeakMap();

function isFound(item, terms) {
  if (terms.length === 0) return true;
  if (!searchTexts.has(item)) searchTexts.set(item, view.wordsOf(item).join("\n").toLowerCase());
  return terms.every((term) => searchTexts.get(item).includes(term));
}

/** Draws the children anew, and gives the focus back to the one that had it. */
function redraw(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement.id;
  setChildren(element, children);
  if (focused) (byId(focused) ?? element.querySelector("input, button"))?.focus();
}

const showListTools = () => redraw(byId("list-tools"), view.tools(matches));

function showFilters(items, found) {
  const chip = (filter) => {
    const click = () => {
      view.filter = filter === view.filter ? null : filter;
      showList();
      remember();
    };
    const attributes = { id: `filter-${view.filters.indexOf(filter)}`, class: filter?.tone, title: filter?.means, "aria-pressed": String(filter === view.filter) };
    return button([filter?.label ?? "All", " ", html("b", {}, numeral((filter ? found.filter(filter.test) : found).length))], click, attributes);
  };
  const offered = view.filters.filter((filter) => filter === view.filter || items.some(filter.test));
  redraw(byId("filters"), [...offered, null].map(chip));
}

function showPage(start) {
  const row = (item) =>
    html("li", {}, view.beforeRow?.(item), html("a", { href: addressOf(view.name, view.keyOf(item)), tabindex: -1 }, view.row(item)));
  firstRow = start;
  setChildren(rows, matches.slice(start, start + PAGE).map(row));
  if (matches.length === 0) rows.append(html("li", { class: "empty" }, whyEmpty()));
  byId("pager").hidden = matches.length <= PAGE;
  byId("page").textContent = `Page ${start / PAGE + 1} of ${Math.ceil(matches.length / PAGE)}`;
  byId("previous").disabled = start === 0;
  byId("next").disabled = start + PAGE >= matches.length;
}

function whyEmpty() {
  if (view.items().length === 0) return view.nothing;
  return (!view.query.trim() && view.filter?.nothing) || "Nothing matches the search and the filter.";
}

/** Applies the search and the filter. The selection stays if it still matches, and else goes to the row at `fallback`. */
function showList(fallback = 0) {
  const items = view.items();
  const terms = view.query.toLowerCase().split(/\s+/).filter(Boolean);
  const found = items.filter((item) => isFound(item, terms));
  matches = view.filter ? found.filter(view.filter.test) : found;
  showFilters(items, found);
  showListTools();
  byId("matches").textContent = `${numeral(matches.length)} of ${numeral(items.length)}`;
  firstRow = null;
  const key = view.selected && view.keyOf(view.selected);
  select(matches.find((item) => view.keyOf(item) === key) ?? matches[Math.min(fallback, matches.length - 1)]);
}

const currentRow = () => rows.querySelector("[aria-current]");

function select(item, absence = undefined) {
  view.selected = item;
  // Only the current row is a tab stop, so that Tab leads from the list to the details.
  currentRow()?.setAttribute("tabindex", -1);
  currentRow()?.removeAttribute("aria-current");
  setChildren(detail, item ? view.detail(item) : html("p", { class: "empty" }, absence ?? whyEmpty()));
  detail.scrollTop = 0;
  const index = Math.max(0, matches.indexOf(item));
  if (firstRow !== index - (index % PAGE)) showPage(index - (index % PAGE));
  if (!item) return;
  fill(rows.children[index % PAGE].querySelector("a"), { "aria-current": "true", tabindex: 0 }, []);
  currentRow().scrollIntoView({ block: "nearest" });
}

/** Lets a reload come back to the same item, without a step in the history for each one. */
function remember() {
  history.replaceState(null, "", view.selected ? addressOf(view.name, view.keyOf(view.selected)) : `#${view.name}`);
}

function moveTo(index) {
  if (matches.length === 0) return;
  select(matches[Math.max(0, Math.min(matches.length - 1, index))]);
  currentRow().focus();
  remember();
}
