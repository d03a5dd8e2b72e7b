// Drafts are stored twice. The tab's own copy wins after a reload, so that two tabs do not swap drafts; the
// browser's copy outlives the tab.

export function recallDraft(key: string): string | undefined {
  try {
    return sessionStorage.getItem(key) ?? localStorage.getItem(key) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Storage can be full or turned off. */
export function storeDraft(key: string, draft: string | undefined): boolean {
  try {
    if (draft !== undefined) {
      for (const storage of [sessionStorage, localStorage]) storage.setItem(key, draft);
      return true;
    }
    const own = sessionStorage.getItem(key);
    sessionStorage.removeItem(key);
    if (own === localStorage.getItem(key)) localStorage.removeItem(key);
    return true;
  } catch {
    return draft === undefined;
  }
}
