import { mayDiscard } from "./leave-guard";

/** A form that loads after its dialog has opened gets no focus from the browser, and what is typed would be lost. */
function focusFormWhenLoaded(dialog: HTMLDialogElement): void {
  if (dialog.querySelector("form")) return;
  const observer = new MutationObserver(() => {
    const form = dialog.querySelector("form");
    if (!form) return;
    observer.disconnect();
    if (document.activeElement !== dialog && document.activeElement !== document.body) return;
    form.querySelector<HTMLElement>("input:not([type=checkbox], [type=radio]), textarea")?.focus({ preventScroll: true });
  });
  observer.observe(dialog, { childList: true, subtree: true });
}

export function showDialog(dialog: HTMLDialogElement): void {
  const opener = document.activeElement;
  // The results of a change that is being applied would be lost with the dialog.
  const mayClose = (): boolean => !dialog.querySelector("[aria-busy=true]") && mayDiscard();
  // A browser lets a page refuse `cancel` only once in a row, so Escape is handled before it gets that far.
  const onKey = (event: KeyboardEvent): void => {
    if (event.key !== "Escape" || event.defaultPrevented || event.isComposing) return;
    event.preventDefault();
    if (mayClose()) dialog.close();
  };
  // A phone's Back gesture cancels a dialog without a key.
  dialog.addEventListener("cancel", (event) => {
    if (event.target === dialog && event.cancelable && !mayClose()) event.preventDefault();
  });
  const observer = new MutationObserver(() => {
    if (dialog.isConnected) return;
    observer.disconnect();
    removeEventListener("keydown", onKey);
    // A browser gives the focus back when a dialog is closed, but not when it is removed.
    if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus({ preventScroll: true });
  });
  observer.observe(document.body, { childList: true, subtree: true });
  addEventListener("keydown", onKey);
  dialog.showModal();
  focusFormWhenLoaded(dialog);
}
