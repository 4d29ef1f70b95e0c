// Where decisions go. Under `audit --open` the server saves them. The plain file keeps drafts in the browser.

const STATUSES = {
  bug: { choice: "It is a bug", name: "confirmed", tone: "bug" },
  known: { choice: "Known, with a ticket", name: "known", tone: "known" },
  "not-a-bug": { choice: "It is not a bug", name: "not a bug", tone: "dismissed" },
  "wrong-rule": { choice: "The rule is wrong", name: "wrong rule", tone: "dismissed" },
  undo: { choice: "Undo the decision", name: "undo", tone: "dismissed" },
};

const BATCH_FORMAT = 1;
const BATCH_FILE = "callmemaybe-decisions.json";
/** A browser may give all local files one storage. */
const STORAGE_KEY = `callmemaybe:1:${location.pathname}`;

/** Both by id: whole decisions, and what stands in a form that was not sent. */
let [drafts, typed] = [new Map(), new Map()];
let canStore = true;

function readDrafts() {
  try {
    const stored = JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? {};
    [drafts, typed] = [new Map(stored.drafts), new Map(stored.typed)];
  } catch {
    canStore = false;
  }
}

/** Forgets those that have been recorded since. */
function loadDrafts() {
  readDrafts();
  const isRecorded = (draft, decision) =>
    decision ? ["status", "reason", "ticket"].every((key) => (draft[key] ?? null) === decision[key]) : draft.status === "undo";
  for (const { id, decision } of report.findings) {
    if (drafts.has(id) && isRecorded(drafts.get(id), decision)) drafts.delete(id);
  }
  storeDrafts();
}

function storeDrafts() {
  // A served page has another address each time, so nothing could be read back.
  if (isServed) return;
  try {
    if (drafts.size + typed.size === 0) localStorage.removeItem(STORAGE_KEY);
    else localStorage.setItem(STORAGE_KEY, JSON.stringify({ drafts: [...drafts], typed: [...typed] }));
  } catch {
    canStore = false;
  }
}

/** As `audit` reads it. */
const batchOf = (entries) =>
  JSON.stringify({
    format: BATCH_FORMAT,
    decisions: entries.filter(({ status }) => status !== "undo"),
    undo: entries.filter(({ status }) => status === "undo").map(({ id }) => id),
  }, null, 2);

async function send(entries) {
  const answer = await fetch("decisions", { method: "POST", body: batchOf(entries) }).catch(() => {
    throw new Error("Nothing was saved: `audit --open` has ended. Start it again.");
  });
  if (!answer.ok) throw new Error(await answer.text());
  report.findings = await answer.json();
}

/** Throws if it is not saved. */
async function decide(findings, ruling) {
  const entries = findings.map(({ id }) => ({ id, ...ruling }));
  if (isServed) await send(entries);
  else for (const entry of entries) drafts.set(entry.id, entry);
  for (const { id } of entries) {
    typed.delete(id);
    picked.delete(id);
  }
  storeDrafts();
  announce(isServed ? `Saved ${count(entries.length, "decision")} in callmemaybe.toml.` : `Kept ${count(entries.length, "draft")}.`);
}

function discard(ids) {
  for (const id of ids) drafts.delete(id);
  storeDrafts();
  showChanges();
}

function saveDraftsFile(entries) {
  const href = URL.createObjectURL(new Blob([batchOf(entries)], { type: "application/json" }));
  html("a", { href, download: BATCH_FILE }).click();
  showDialog("Record the drafts", html("p", {}, "Run this with the path of the saved file, and reload this page."), commandBox(auditCommand(`--import ${BATCH_FILE}`)));
}

function showDrafts() {
  const entries = report.findings.map(({ id }) => drafts.get(id)).filter(Boolean);
  const discardAll = () => confirm(`Discard ${count(entries.length, "draft")}?`) && discard(entries.map(({ id }) => id));
  byId("drafts").hidden = entries.length === 0;
  setChildren(byId("drafts"),
    html("p", {}, html("strong", {}, count(entries.length, "draft")), ", not yet in ", mono("callmemaybe.toml"), ". ",
      canStore ? "This browser keeps drafts until you export them." : "This browser keeps nothing, so export them before you leave."),
    button("Copy as commands", () => copy(commandsFor(entries), "The text of the commands"), { id: "copy-drafts", class: "main" }),
    button("Save as a file", () => saveDraftsFile(entries), { id: "save-drafts" }),
    button("Discard", discardAll));
}
