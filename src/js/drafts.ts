// Drafts are stored twice. The tab's own copy wins after a reload, so that two tabs do not swap drafts; the
// browser's copy outlives the tab.

const PREFIX = "rollcall/draft/";

let isSigningOut = false;

export function recallDraft(key: string): string | undefined {
  try {
    return sessionStorage.getItem(PREFIX + key) ?? localStorage.getItem(PREFIX + key) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Returns false if the draft could not be stored, because storage is full or turned off. */
export function storeDraft(key: string, draft: string | undefined): boolean {
  if (isSigningOut) return true;
  try {
    if (draft !== undefined) {
      for (const storage of [sessionStorage, localStorage]) storage.setItem(PREFIX + key, draft);
      return true;
    }
    const tabCopy = sessionStorage.getItem(PREFIX + key);
    sessionStorage.removeItem(PREFIX + key);
    if (tabCopy === localStorage.getItem(PREFIX + key)) localStorage.removeItem(PREFIX + key);
    return true;
  } catch {
    return draft === undefined;
  }
}

/** Removes all drafts, so that the next user to sign in does not get them. Returns false if the user would rather stay. */
export function forgetDrafts(question: string): boolean {
  try {
    const keys = [sessionStorage, localStorage].flatMap((storage) => Object.keys(storage)).filter((key) => key.startsWith(PREFIX));
    if (keys.length > 0 && !confirm(question)) return false;
    for (const storage of [sessionStorage, localStorage]) keys.forEach((key) => storage.removeItem(key));
    isSigningOut = true;
  } catch {
    // Storage is turned off, so there is nothing to forget.
  }
  return true;
}
