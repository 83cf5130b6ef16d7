// Building the page. Strings only ever become text nodes, so a post cannot become markup.

export const $ = (selector, within = document) => within.querySelector(selector);

const present = (children) => children.flat().filter((child) => child || child === 0);

export function h(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
  return element;
}

export function table(element, headings, rows) {
  const row = (tag, cells) => h("tr", {}, cells.map((cell) => h(tag, {}, cell)));
  const body = h("tbody", {}, rows.map((cells) => row("td", cells)));
  return fill(element, rows.length > 0 && [h("thead", {}, row("th", headings)), body]);
}

export const filled = (form) =>
  Object.fromEntries([...new FormData(form)].filter(([, value]) => value !== ""));

export function report(error) {
  $("#problem span").textContent = error?.message ?? "";
  $("#problem").hidden = !error;
}

// What a person sets off: it clears the last problem, and shows its own.
export const attempt = (work) => async (...given) => {
  report(null);
  try {
    await work(...given);
  } catch (error) {
    report(error);
  }
};

export function onSubmit(form, work) {
  form.onsubmit = attempt(async (event) => {
    event.preventDefault();
    const button = $("button:not([type])", form);
    button.disabled = true;
    await work(filled(form)).finally(() => (button.disabled = false));
  });
}

// `answers` has each button's text by its class. Cancel has the focus, and gives "".
export function ask(title, text, answers) {
  const dialog = $("#question");
  fill($("h2", dialog), title);
  fill($("p", dialog), text);
  fill(
    $(".row", dialog),
    Object.entries(answers).map(([value, label]) => h("button", { value, className: value }, label)),
    h("button", { value: "", autofocus: true }, "Cancel"),
  );
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}
