// Asks before a link, the palette, Back, a reload or a closed tab discards unsaved work.

/** The Navigation API, which TypeScript does not know yet and older browsers lack. */
const { navigation } = window as { navigation?: EventTarget };

const guards = new Set<() => boolean>();

export function mayLeave(): boolean {
  return [...guards].every((allows) => allows());
}

/** Asks `question` before the page is left while `isUnsaved` holds. Returns a function that stops asking. */
export function guardLeaving(question: string, isUnsaved: () => boolean): () => void {
  const allows = (): boolean => !isUnsaved() || confirm(question);
  const listeners = new AbortController();
  // Capturing puts this ahead of the router's own listener.
  const options = { capture: true, signal: listeners.signal };
  const onUnload = (event: BeforeUnloadEvent): void => {
    if (isUnsaved()) event.preventDefault();
  };
  const onClick = (event: MouseEvent): void => {
    const followsLink = event.target instanceof Element && event.target.closest("a[href]:not([download])") !== null;
    const opensTab = event.ctrlKey || event.metaKey || event.shiftKey;
    if (followsLink && !opensTab && !allows()) event.preventDefault();
  };
  const onNavigate = (event: Event): void => {
    const isBackOrForward = "navigationType" in event && event.navigationType === "traverse";
    if (isBackOrForward && event.cancelable && !allows()) event.preventDefault();
  };
  addEventListener("beforeunload", onUnload, options);
  addEventListener("click", onClick, options);
  navigation?.addEventListener("navigate", onNavigate, options);
  guards.add(allows);
  return () => {
    listeners.abort();
    guards.delete(allows);
  };
}
