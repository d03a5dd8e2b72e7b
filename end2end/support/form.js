import { button } from "./fixtures.js";

export const group = (scope, name) => scope.getByRole("group", { name, exact: true });
export const step = (page, name) => page.getByRole("navigation", { name: "Steps" }).getByRole("button", { name }).click();

/** An input, a select or a checkbox. */
export const field = (scope, name) => scope.getByLabel(name, { exact: true }).and(scope.locator("input, textarea, select"));

/** Sets controls by their names, in order. */
export async function fill(scope, values) {
  for (const [name, value] of Object.entries(values)) {
    const control = field(scope, name);
    if (typeof value === "boolean") await control.setChecked(value);
    else if (await control.evaluate((element) => element.tagName === "SELECT")) await control.selectOption({ label: value });
    else await control.fill(value).then(() => control.blur());
  }
}

/** Adds an item to a list, and fills it in. */
export async function add(scope, adder, item, values = {}) {
  await button(scope, adder).click();
  await fill(group(scope, item), values);
  return group(scope, item);
}

/** Adds a row to a map that is empty, or whose next row is `number`. */
export async function addPair(scope, name, key, value, number = 1) {
  await group(scope, name).getByRole("button", { name: /^Add/ }).click();
  await fill(group(scope, name), { [`Key ${number}`]: key, [`Value ${number}`]: value });
}

/** Opens a picker, and takes each of these from its menu in turn. */
export async function pick(scope, name, ...options) {
  await field(scope, name).click();
  for (const option of options) await scope.getByRole("listbox").getByRole("option", { name: option, exact: true }).click();
}

export async function reviewAndApply(page, label) {
  await button(page, "Review plan").click();
  await button(page, label).click();
}
