// What a user could press on the page, for the command palette. Those of a table's rows are left to the table.

const CONTROLS = "main :is(button, a.button[href], .tabs a):not(:disabled, dialog *, table *, .plain), .sidebar :is(a, button:not([aria-keyshortcuts]))";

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

/** Once the palette has closed. The control gets the focus, so that a dialog which it opens gives that back to it. */
export function pressControl(label: string): void {
  const control = byLabel().get(label);
  setTimeout(() => {
    control?.focus();
    control?.click();
  });
}
