// Finds the buttons and links of the page, for the command palette. Those in a table's rows are left out.

const PAGE_CONTROLS = "main :is(button, a.button[href], .tabs a):not(:disabled, dialog *, table *, .plain)";
const SIDEBAR_CONTROLS = ".sidebar :is(a, button:not([aria-keyshortcuts]))";
const CONTROLS = `${PAGE_CONTROLS}, ${SIDEBAR_CONTROLS}`;

function byLabel(): Map<string, HTMLElement> {
  const shown = [...document.querySelectorAll<HTMLElement>(CONTROLS)].filter((control) => control.checkVisibility());
  const ordered = shown.toSorted((left, right) => Number(left.matches(".sidebar *")) - Number(right.matches(".sidebar *")));
  const found = new Map<string, HTMLElement>();
  for (const control of ordered) {
    const label = control.innerText.trim();
    if (label && !found.has(label)) found.set(label, control);
  }
  return found;
}

export function controls(): string[] {
  return [...byLabel().keys()];
}

/** Clicks the control once the palette has closed. It is focused first, so that a dialog returns the focus to it. */
export function pressControl(label: string): void {
  const control = byLabel().get(label);
  setTimeout(() => {
    control?.focus();
    control?.click();
  });
}
