export function showDialog(dialog: HTMLDialogElement): void {
  const opener = document.activeElement;
  // The results of a change that is being applied would be lost with the dialog.
  const holdOpen = (event: KeyboardEvent): void => {
    if (event.key === "Escape" && dialog.querySelector("[aria-busy=true]")) event.preventDefault();
  };
  const observer = new MutationObserver(() => {
    if (dialog.isConnected) return;
    observer.disconnect();
    removeEventListener("keydown", holdOpen);
    // A browser gives the focus back when a dialog is closed, but not when it is removed.
    if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus({ preventScroll: true });
  });
  observer.observe(document.body, { childList: true, subtree: true });
  addEventListener("keydown", holdOpen);
  dialog.showModal();
}
