// What a user could not reach or read at the window's present width.

/** Runs in the page, and returns a sentence for each fault. `tags` are those of the images that may be shown. */
export function faultsOfReach(tags) {
  // These show code or a program's output, which scrolls or wraps as in a terminal.
  const VERBATIM = ".cm-editor, .xterm, .log, .excerpt, textarea, select";
  // A longer run of letters and digits is a hash or a token, and has no better place to break.
  const WORD = /(?<![A-Za-z0-9])[A-Za-z0-9]{2,30}(?![A-Za-z0-9])/g;
  const root = document.documentElement;
  const scope = document.querySelector("dialog[open]") ?? document.body;
  const faults = new Set();
  const nameOf = (element) => `"${(element.ariaLabel ?? element.textContent).trim().slice(0, 60)}"`;

  /** The elements that hide what overflows them, from the inside out. */
  const clippers = (element) => {
    const outer = element === scope ? [] : clippers(element.parentElement);
    return getComputedStyle(element).overflowX === "visible" ? outer : [element, ...outer];
  };
  const isShown = (element) => element.checkVisibility() && clippers(element).every((clipper) => clipper.offsetWidth > 1);
  const isInside = (box, around) => [root, ...around].map((element) => element.getBoundingClientRect()).every(({ left, right }) => box.left > left - 1 && box.right < right + 1);
  const rangeOf = (node, start, length) => {
    const range = new Range();
    range.setStart(node, start);
    range.setEnd(node, start + length);
    return range;
  };

  if (root.scrollWidth > root.clientWidth) faults.add("the page scrolls sideways");
  if (scope !== document.body && scope.scrollWidth > scope.clientWidth) faults.add("the dialog scrolls sideways");
  for (const action of scope.querySelectorAll("a[href], button, input, select, textarea, summary")) {
    if (action.closest(".xterm") || !isShown(action)) continue;
    if (!isInside(action.getBoundingClientRect(), clippers(action.parentElement))) faults.add(`the action ${nameOf(action)} is out of view`);
  }

  const texts = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    const [element, text] = [node.parentElement, node.data];
    if (!text.trim() || element.closest(VERBATIM) || !isShown(element)) continue;
    const [around, whole] = [clippers(element), rangeOf(node, 0, text.trimEnd().length)];
    for (const tag of tags.filter((tag) => text.includes(tag))) {
      if (!isInside(rangeOf(node, text.indexOf(tag), tag.length).getBoundingClientRect(), around)) faults.add(`an image has lost its tag ${tag}`);
    }
    const hasEllipsis = around.some((clipper) => getComputedStyle(clipper).textOverflow === "ellipsis");
    const isWrapped = whole.getClientRects().length > 1;
    const words = isWrapped ? [...text.matchAll(WORD)].map((word) => rangeOf(node, word.index, word[0].length)) : [];
    // A space at the end of a line may hang over the edge, so wrapped text is measured by its words.
    if (!hasEllipsis && !(isWrapped ? words : [whole]).every((range) => isInside(range.getBoundingClientRect(), around))) faults.add(`the text ${nameOf(element)} is cut off`);
    for (const word of words) {
      if (new Set([...word.getClientRects()].map(({ top }) => top)).size > 1) faults.add(`the word "${word}" breaks in the middle, in ${nameOf(element)}`);
    }
  }
  return [...faults];
}
