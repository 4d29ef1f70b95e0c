// Commands to copy, quoted for a POSIX shell.

const forShell = (text) => (/^[\w./:@+=-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);
/** After a space, a value that starts with a dash would be taken for a flag. */
const flag = (name, value) => `--${name}${value.startsWith("-") ? "=" : " "}${forShell(value)}`;
const auditCommand = (...flags) => ["callmemaybe audit", outFlag && flag("out", outFlag), ...flags].filter(Boolean).join(" ");

/** One line for the findings that share a decision. */
function commandsFor(drafts) {
  const alike = Map.groupBy(drafts, ({ status, reason, ticket }) => JSON.stringify([status, reason, ticket]));
  const line = (group) => {
    const [{ status, reason, ticket }] = group;
    const ids = group.map(({ id }) => forShell(id));
    return auditCommand(`--${status}`, ...ids, ticket && flag("ticket", ticket), reason && flag("reason", reason));
  };
  return [...alike.values()].map(line).join("\n");
}

/** Runs one test of a module, once its file is among the project's tests. */
function buildCommand(test, module) {
  if (build.includes("gradle")) {
    return [build, module && `-p ${forShell(module)}`, "test --tests", forShell(test.replace("#", "."))].filter(Boolean).join(" ");
  }
  const reactor = module ? ` -pl ${forShell(module)} -am -Dsurefire.failIfNoSpecifiedTests=false` : "";
  return `${build} test${reactor} ${forShell(`-Dtest=${test}`)}`;
}

const commandBox = (command) =>
  html("div", { class: "command" }, mono(command), button("Copy", () => copy(command, "The command"), { "aria-label": "Copy the command" }));
