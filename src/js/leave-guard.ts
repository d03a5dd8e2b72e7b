/** Asks before a link, a reload or a closed tab discards unsaved work. Returns a function that ends it. */
export function guardLeaving(question: string, isUnsaved: () => boolean): () => void {
  const listeners = new AbortController();
  // Capturing puts this ahead of the router's own listener.
  const options = { capture: true, signal: listeners.signal };
  const onUnload = (event: BeforeUnloadEvent): void => {
    if (isUnsaved()) event.preventDefault();
  };
  const onClick = (event: MouseEvent): void => {
    const followsLink = event.target instanceof Element && event.target.closest("a[href]:not([download])") !== null;
    const opensTab = event.ctrlKey || event.metaKey || event.shiftKey;
    if (followsLink && !opensTab && isUnsaved() && !confirm(question)) event.preventDefault();
  };
  addEventListener("beforeunload", onUnload, options);
  addEventListener("click", onClick, options);
  return () => listeners.abort();
}
