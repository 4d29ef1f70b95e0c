// The frame: headline, address, keys and theme. The address says which view and which item are shown.

const views = [findingsView, classesView].map((view) => ({ ...view, query: "", filter: null }));

function showHeadline() {
  const bugs = report.findings.filter((finding) => groupOf(finding) === "bug").length;
  const undecided = report.findings.filter(isUndecided).length;
  const headline = [
    `${undecided > 0 ? count(undecided, "finding") : "Nothing"} to decide on.`,
    `${bugs > 0 ? count(bugs, "bug") : "No bug"} ${bugs > 1 ? "fail" : "fails"} the run.`,
  ].join(" ");
  byId("headline").textContent = headline;
  document.title = `${headline} · callmemaybe`;
  const [covered, total] = ["covered", "total"].map((key) => sum(report.classes, (subject) => subject.branches[key]));
  byId("totals").textContent = [
    count(report.classes.length, "class", "classes"),
    count(sum(report.classes, (subject) => subject.tests), "regression test"),
    total > 0 && `${percent({ covered, total })} of branches`,
    `last run: ${count(report.stats.sequences, "sequence")} of calls in ${report.stats.seconds.toFixed(1)} s`,
    report.stats.interrupted && "interrupted, so these results are partial",
  ].filter(Boolean).join(" · ");
}

/** After a decision. A finding that has left the list gives way to the next. */
function showChanges() {
  showHeadline();
  showDrafts();
  showList(Math.max(0, matches.indexOf(view.selected)));
  remember();
  if (document.activeElement === document.body) (currentRow()?.offsetParent ? currentRow() : detail).focus();
}

/** A narrow window shows either the list or the details. */
function showDetails(isShown) {
  document.body.classList.toggle("reading", isShown);
  if (!isShown || rows.offsetParent) return;
  detail.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function keyInAddress() {
  const key = location.hash.split("/").slice(1).join("/");
  try {
    return decodeURIComponent(key);
  } catch {
    return key;
  }
}

function followAddress() {
  const before = view;
  view = views.find(({ name }) => name === location.hash.slice(1).split("/")[0]) ?? views[0];
  const key = keyInAddress();
  const item = key ? view.itemAt(key) : undefined;
  if (view === before && matches.includes(item)) select(item);
  else {
    if (item) Object.assign(view, { selected: item, query: "", filter: view.filter?.test(item) ? view.filter : null });
    Object.assign(search, { value: view.query, placeholder: view.placeholder, ariaLabel: view.placeholder });
    for (const other of views) byId(`to-${other.name}`).setAttribute("aria-current", other === view && "page");
    showList();
  }
  if (key && !item) select(undefined, view.missing(key));
  showDetails(Boolean(key));
  // The link that led here may be gone, and would take the focus with it.
  if (before && document.activeElement === document.body) currentRow()?.focus();
}

function backToList() {
  showDetails(false);
  currentRow()?.focus();
}

function actionFor({ key, target }) {
  const step = (by) => () => moveTo(matches.indexOf(view.selected) + by);
  if (byId("dialog").open) return undefined;
  if (target === search) return { ArrowDown: step(0), Enter: step(0) }[key];
  if (key === "Escape") return backToList;
  if (target.matches("select, input:not([type=radio], [type=checkbox])")) return undefined;
  const read = () => {
    showDetails(true);
    detail.focus({ preventScroll: true });
  };
  const isOnFinding = view.name === "findings" && view.selected;
  const inList = { ArrowDown: step(1), ArrowUp: step(-1), Home: step(-Infinity), End: step(Infinity), Enter: read };
  const anywhere = {
    j: step(1),
    k: step(-1),
    "/": () => {
      showDetails(false);
      search.focus();
      search.select();
    },
    x: () => isOnFinding && pick([view.selected], !picked.has(view.selected.id)),
    d: () => {
      if (isOnFinding && picked.size > 0) return decideOnPicked();
      showDetails(true);
      detail.querySelector("form input:checked")?.focus();
    },
    v: () => (location.hash = views.find((other) => other !== view).name),
    "?": showHelp,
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
  // The filter that the page opens with must not hide what is searched for.
  if (!view.query && view.filter?.isFirst) view.filter = null;
  view.query = search.value;
  showList();
  remember();
});
// A click on the current row changes no address.
rows.addEventListener("click", ({ target }) => target.closest("[aria-current]") && showDetails(true));
byId("previous").addEventListener("click", () => moveTo(firstRow - PAGE));
byId("next").addEventListener("click", () => moveTo(firstRow + PAGE));
byId("back").addEventListener("click", backToList);
byId("help").addEventListener("click", showHelp);
addEventListener("hashchange", followAddress);
// Another tab has the same report.
addEventListener("storage", ({ key }) => {
  if (key !== STORAGE_KEY) return;
  readDrafts();
  showHeadline();
  showDrafts();
});

loadDrafts();
for (const one of views) one.filter = one.filters.find(({ isFirst, test }) => isFirst && one.items().some(test)) ?? null;
showHeadline();
showDrafts();
setUpTheme();
followAddress();
