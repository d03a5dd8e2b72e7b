// Asks before a link, the palette, Back, a reload, a closed tab, Cancel or Escape discards unsaved work.
// A form that holds such work says so in its `data-unsaved` attribute, whose value is the question to ask.

/** The Navigation API, which TypeScript does not know yet and older browsers lack. */
const { navigation } = window as { navigation?: EventTarget };

/** Each guard returns its question if leaving the page would lose work. */
const guards = new Set<() => string | undefined>();

function formQuestion(scope: ParentNode): string | undefined {
  return scope.querySelector<HTMLElement>("[data-unsaved]")?.dataset.unsaved;
}

function pageQuestion(): string | undefined {
  return [...guards].map((guard) => guard()).find(Boolean) ?? formQuestion(document);
}

function agrees(question: string | undefined): boolean {
  return question === undefined || confirm(question);
}

export function mayLeave(): boolean {
  return agrees(pageQuestion());
}

/** Returns whether the open dialog, or else the page's form, may be closed. It asks first if work would be lost. */
export function mayDiscard(): boolean {
  return agrees(formQuestion(document.querySelector("dialog[open]") ?? document));
}

/** Asks `question` before the page is left while `isUnsaved` holds. Returns a function that stops asking. */
export function guardLeaving(question: string, isUnsaved: () => boolean): () => void {
  const guard = (): string | undefined => (isUnsaved() ? question : undefined);
  guards.add(guard);
  return () => void guards.delete(guard);
}

function onUnload(event: BeforeUnloadEvent): void {
  if (pageQuestion() !== undefined) event.preventDefault();
}

function onClick(event: MouseEvent): void {
  const followsLink = event.target instanceof Element && event.target.closest("a[href]:not([download])") !== null;
  const opensTab = event.ctrlKey || event.metaKey || event.shiftKey;
  if (followsLink && !opensTab && !mayLeave()) event.preventDefault();
}

function onNavigate(event: Event): void {
  const isBackOrForward = "navigationType" in event && event.navigationType === "traverse";
  if (isBackOrForward && event.cancelable && !mayLeave()) event.preventDefault();
}

// Capturing puts these ahead of the router's own listeners.
addEventListener("beforeunload", onUnload, { capture: true });
addEventListener("click", onClick, { capture: true });
navigation?.addEventListener("navigate", onNavigate, { capture: true });
