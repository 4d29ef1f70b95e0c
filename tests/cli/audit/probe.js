// Acts on the page as a user does, and returns what the steps saw.
(async () => {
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
  const until = async (holds) => {
    for (let tries = 0; !holds(); tries++) {
      if (tries === 3000) throw new Error(`never came true: ${holds}`);
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
  };
  const copied = async (selector) => {
    let text;
    navigator.clipboard.writeText = async (written) => (text = written);
    click(selector);
    await until(() => text);
    return text;
  };
  addEventListener("error", (event) => (seen.error = event.message));
  /* steps */
  return seen;
})();
