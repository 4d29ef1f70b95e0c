// The form that puts an `audit` command together. The page itself cannot write to callmemaybe.toml.

const STATUSES = {
  bug: { choice: "It is a bug", name: "confirmed", tone: "bug" },
  known: { choice: "Known, with a ticket", name: "known", tone: "known" },
  "not-a-bug": { choice: "It is not a bug", name: "not a bug", tone: "dismissed" },
  "wrong-rule": { choice: "The rule is wrong", name: "wrong rule", tone: "dismissed" },
};

/** What was typed for each finding, which survives a look at another. */
const drafts = new Map();

const forShell = (text) => (/^[\w./:@+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);
/** After a space, a value that starts with a dash would be taken for a flag. */
const flag = (name, value) => `--${name}${value.startsWith("-") ? "=" : " "}${forShell(value)}`;

function commandFor(finding, { status, reason, ticket }) {
  return [
    "callmemaybe audit",
    outFlag && flag("out", outFlag),
    flag(status, finding.id),
    status === "known" && flag("ticket", ticket.trim()),
    status !== "undo" && flag("reason", reason.trim()),
  ].filter(Boolean).join(" ");
}

async function copy(element) {
  try {
    await navigator.clipboard.writeText(element.textContent);
    return true;
  } catch {
    // A page that is not served securely has no clipboard.
    getSelection().selectAllChildren(element);
    return document.execCommand("copy");
  }
}

function decisionForm(finding) {
  const canSwitchOff = finding.rule && finding.rule.file !== "callmemaybe.toml";
  const choices = Object.entries(STATUSES)
    .filter(([status]) => status !== "wrong-rule" || canSwitchOff)
    .map(([status, { choice }]) => [status, choice])
    .concat(finding.decision ? [["undo", "Undo the decision"]] : []);
  const first = finding.decision ? "undo" : finding.verdict === "bug" ? "bug" : "not-a-bug";
  const draft = drafts.get(finding.id) ?? { status: first, reason: "", ticket: "" };
  drafts.set(finding.id, draft);

  const field = (name, label) =>
    html("label", { class: name }, label, html("input", { name, value: draft[name], autocomplete: "off", required: true }));
  const [ticket, reason] = [field("ticket", "Ticket"), field("reason", "Reason")];
  const command = html("code", { id: "command" });
  const outcome = html("span", { role: "status" });
  const update = () => {
    for (const [label, isNeeded] of [[ticket, draft.status === "known"], [reason, draft.status !== "undo"]]) {
      label.hidden = label.control.disabled = !isNeeded;
    }
    command.textContent = commandFor(finding, draft);
    outcome.textContent = "";
  };
  const input = ({ target }) => {
    draft[target.name] = target.value;
    update();
  };
  const submit = async (event) => {
    event.preventDefault();
    outcome.textContent = (await copy(command)) ? "Copied." : "The command is selected: copy it by hand.";
  };
  const radio = ([value, label]) =>
    html("label", {}, html("input", { type: "radio", name: "status", value, checked: value === draft.status }), label);
  update();
  return html("form", { class: "decide", input, submit },
    html("div", { class: "choices", role: "radiogroup", "aria-label": "Decision" }, choices.map(radio)),
    html("div", { class: "fields" }, ticket, reason),
    html("div", { class: "command" }, command, html("button", {}, "Copy")),
    quiet("Run it where you ran ", mono("gen"), ", then reload this page. ", outcome));
}
