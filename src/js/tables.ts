// Keeps every table within its card, so that no column is out of view. The layouts are in style/table.css.
// Whether a table fits depends on the names in it, which no media query can know.

/** The widths in pixels that long columns may be wrapped to. The first that makes the table fit is used. */
const WRAPPED_WIDTHS = [240, 184, 128];

interface Place {
  /** The element that the table must fit in. */
  frame: HTMLElement;
  /** The frame's width when the table was last fitted. */
  room: number;
}

const tables = document.getElementsByTagName("table");
const watched = new Map<HTMLTableElement, Place>();

/** Tries each layout in turn, from the roomiest. */
function fit(table: HTMLTableElement, place: Place): void {
  const room = place.frame.clientWidth;
  const fits = (): boolean => table.offsetWidth <= room;
  // A live update keeps the layout while it fits, so that the page does not jump under the reader.
  if (room === 0 || (place.room === room && fits())) return;
  place.room = room;
  for (const layout of ["roomy", "tight"]) {
    table.dataset.layout = layout;
    if (fits()) return;
  }
  const columns = [...(table.rows[0]?.cells ?? [])].map((cell) => ({ cell, width: Math.ceil(cell.getBoundingClientRect().width) }));
  table.dataset.layout = "wrapped";
  for (const widest of WRAPPED_WIDTHS) {
    for (const { cell, width } of columns) cell.style.setProperty("--least-width", `${Math.min(width, widest)}px`);
    if (fits()) return;
  }
  table.dataset.layout = "stacked";
  labelCells(table);
}

/** A stacked cell is not under its heading, so it repeats it. */
function labelCells(table: HTMLTableElement): void {
  const labels = [...(table.tHead?.rows[0]?.cells ?? [])].map((heading) => heading.textContent.trim());
  for (const cell of table.querySelectorAll<HTMLTableCellElement>("tbody td")) {
    const label = cell.colSpan === 1 && cell.textContent.trim() ? (labels[cell.cellIndex] ?? "") : "";
    if (cell.dataset.label !== label) cell.dataset.label = label;
  }
}

function fitResized(entries: ResizeObserverEntry[]): void {
  const resized = new Set(entries.map(({ target }) => target));
  for (const [table, place] of watched) if (resized.has(table) || resized.has(place.frame)) fit(table, place);
}

// Resizing a table inside this callback would be reported as a loop, so it waits for the next frame.
const sizes = new ResizeObserver((entries) => requestAnimationFrame(() => fitResized(entries)));

function watchTables(): void {
  for (const [table, { frame }] of watched) {
    if (!table.isConnected) {
      for (const element of [table, frame]) sizes.unobserve(element);
      watched.delete(table);
    } else if (table.dataset.layout === "stacked") {
      labelCells(table);
    }
  }
  for (const table of tables) {
    const frame = table.parentElement;
    if (!frame || watched.has(table) || !table.classList.contains("data-table")) continue;
    watched.set(table, { frame, room: 0 });
    for (const element of [table, frame]) sizes.observe(element);
  }
}

new MutationObserver(watchTables).observe(document.body, { childList: true, subtree: true });
watchTables();
