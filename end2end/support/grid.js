// The node grid, whose cells are drawn on a canvas.

/** Cells of a small cluster are this many pixels wide, and this many apart. */
const [SIZE, STEP] = [32, 37];

/** The middle of one of the cells in a block's first row. */
export const cellAt = (index) => ({ position: { x: index * STEP + SIZE / 2, y: SIZE / 2 } });

/** Records how many nodes the grid shows as ready and as down, and which of its attributes are written. */
export function recordSweep(page) {
  return page.evaluateHandle(() => {
    const [grid, first] = [".cell-groups", ".cells canvas"].map((selector) => document.querySelector(selector));
    const seen = { ready: new Set(), mostDown: 0, written: new Set(), inPlace: () => first.isConnected };
    const states = ({ dataset }) => [...dataset.cells].map((digit) => dataset.classes.split(" ")[digit]);
    const count = (...wanted) => [...grid.querySelectorAll(".cells")].flatMap(states).filter((state) => wanted.includes(state)).length;
    new MutationObserver((changes) => {
      for (const { attributeName } of changes) seen.written.add(attributeName);
      seen.ready.add(count("ok"));
      seen.mostDown = Math.max(seen.mostDown, count("start", "stop"));
    }).observe(grid, { subtree: true, attributes: true });
    return seen;
  });
}

/** The colour in the lower part of each cell of a block, row by row. */
export function drawnColours(block) {
  return block.locator("canvas").evaluate((canvas, [size, step]) => {
    const colours = [];
    for (let top = 0; top < canvas.height; top += step) {
      for (let left = 0; left < canvas.width; left += step) {
        const [red, green, blue, alpha] = canvas.getContext("2d").getImageData(left + size / 2, top + size - 4, 1, 1).data;
        if (alpha > 0) colours.push(`rgb(${red}, ${green}, ${blue})`);
      }
    }
    return colours;
  }, [SIZE, STEP]);
}
