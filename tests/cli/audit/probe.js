// Acts on the page as a user does, and then leaves nothing in it but what the steps saw.
addEventListener("load", async () => {
  const report = JSON.parse(document.getElementById("data").textContent).report;
  const seen = {};
  const texts = (selector) => [...document.querySelectorAll(selector)].map((element) => element.textContent.trim());
  const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const type = (text) => {
    document.activeElement.value = text;
    document.activeElement.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const click = (selector) => {
    document.querySelector(selector).focus();
    document.querySelector(selector).click();
  };
  const navigation = () => new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
  addEventListener("error", (event) => (seen.error = event.message));
  try {
    /* steps */
  } catch (error) {
    seen.error = String(error);
  }
  const output = Object.assign(document.createElement("output"), { textContent: JSON.stringify(seen) });
  document.documentElement.replaceChildren(output);
});
