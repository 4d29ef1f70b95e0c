// The form for a decision on one finding, or on several.

function choicesFor(findings) {
  const isOffered = {
    "wrong-rule": findings.every(({ rule }) => rule && rule.file !== "callmemaybe.toml"),
    undo: findings.every(({ decision }) => decision),
  };
  return Object.keys(STATUSES).filter((status) => isOffered[status] ?? true);
}

/** `values` follows what is typed. `afterwards` runs once the decision is kept. */
function decisionForm(findings, values, afterwards) {
  const choices = choicesFor(findings);
  if (!choices.includes(values.status)) values.status = findings.every(({ verdict }) => verdict === "bug") ? "bug" : "not-a-bug";
  const field = (name, label) =>
    html("label", { class: name }, label, html("input", { name, value: values[name], autocomplete: "off", "aria-required": "true" }));
  const fields = { ticket: field("ticket", "Ticket"), reason: field("reason", "Reason") };
  const needed = () => ({ known: ["ticket", "reason"], undo: [] })[values.status] ?? ["reason"];
  const problem = html("p", { class: "problem", role: "alert" });
  const submitButton = html("button", { class: "main" }, isServed ? "Save" : "Keep as a draft");

  const update = () => {
    for (const [name, label] of Object.entries(fields)) label.hidden = !needed().includes(name);
    problem.textContent = "";
  };
  const input = ({ target }) => {
    values[target.name] = target.value;
    if (findings.length === 1) typed.set(findings[0].id, values);
    storeDrafts();
    update();
  };
  const submit = async (event) => {
    event.preventDefault();
    // With several ticked, this decision is meant for them all.
    if (findings.length === 1 && picked.size > 1 && picked.has(findings[0].id)) return decideOnPicked({ ...values });
    const blank = needed().find((name) => !values[name]?.trim());
    if (blank) {
      problem.textContent = `Give a ${blank}, for whoever reads this decision later.`;
      return fields[blank].control.focus();
    }
    submitButton.disabled = true;
    try {
      await decide(findings, { status: values.status, ...Object.fromEntries(needed().map((name) => [name, values[name].trim()])) });
      afterwards();
    } catch (error) {
      problem.textContent = error.message;
    }
    submitButton.disabled = false;
  };
  const radio = (value) =>
    html("label", {}, html("input", { type: "radio", name: "status", value, checked: value === values.status }), STATUSES[value].choice);
  update();
  return html("form", { class: "decide", input, submit },
    html("div", { class: "choices", role: "radiogroup", "aria-label": "Decision" }, choices.map(radio)),
    html("div", { class: "fields" }, Object.values(fields), submitButton),
    problem,
    quiet("Decisions end up in ", mono("callmemaybe.toml"), ", which you commit. ",
      isServed ? "This page writes them there at once." : ["This file keeps drafts, which you then export. ", mono(auditCommand("--open")), " saves them at once."]));
}
