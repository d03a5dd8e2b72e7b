// Draws a block of cells on a canvas, from one digit for each, and redraws only the cells that change.
// See src/ui/grid.rs. Thousands of elements would take the browser too long to style and paint.

import { cellPicture } from "./cell-pictures";

/** Lengths are in the canvas's pixels, so that every cell has sharp edges. */
interface Layout {
  scale: number;
  /** The distance from one cell to the next. */
  step: number;
  columns: number;
  pictureOf: (digit: number) => ImageData | undefined;
}

class CellBlock extends HTMLElement {
  static observedAttributes = ["data-cells"];
  /** It is as wide as the block and as high as a cell, so its size changes only when the cells need another layout. */
  #ruler = document.createElement("div");
  #canvas = document.createElement("canvas");
  #outline = document.createElement("i");
  #widths = new ResizeObserver(() => this.#layOut());
  #resolution: MediaQueryList | undefined;
  #layout: Layout | undefined;
  #drawn = "";

  constructor() {
    super();
    // A finger does not move onto a cell before it presses it.
    for (const type of ["pointermove", "pointerdown"] as const) this.addEventListener(type, (event) => this.#pointAt(event));
  }

  connectedCallback(): void {
    this.replaceChildren(this.#ruler, this.#canvas, this.#outline);
    // With its true height from the start, the block keeps the browser from drawing a table that is far below it.
    this.#layOut();
    this.#widths.observe(this.#ruler);
    this.#watchResolution();
  }

  disconnectedCallback(): void {
    this.#widths.disconnect();
    if (this.#resolution) this.#resolution.onchange = null;
    this.#layout = undefined;
  }

  attributeChangedCallback(): void {
    const { cells } = this.dataset;
    if (cells === undefined || !this.#layout) return;
    if (cells.length === this.#drawn.length) this.#draw(this.#layout, cells);
    else this.#layOut();
  }

  /** A window that moves to another screen keeps its width, and may get more pixels. */
  #watchResolution(): void {
    if (this.#resolution) this.#resolution.onchange = null;
    this.#resolution = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    this.#resolution.onchange = (): void => {
      this.#layout = undefined;
      this.#layOut();
      this.#watchResolution();
    };
  }

  #layOut(): void {
    if (this.clientWidth === 0) return;
    const [{ classes = "", cells = "" }, style, scale] = [this.dataset, getComputedStyle(this), devicePixelRatio];
    const length = (name: string): number => Math.round(parseFloat(style.getPropertyValue(name)) * scale) || 1;
    const [size, gap] = [length("--cell"), length("--gap")];
    const step = size + gap;
    const columns = Math.max(1, Math.floor((this.clientWidth * scale + gap) / step));
    if (this.#layout?.step === step && this.#layout.columns === columns && cells.length === this.#drawn.length) return;
    this.#canvas.width = columns * step - gap;
    this.#canvas.height = Math.max(0, Math.ceil(cells.length / columns) * step - gap);
    this.#canvas.style.width = `${this.#canvas.width / scale}px`;
    const pictures: (ImageData | undefined)[] = [];
    const pictureOf = (digit: number): ImageData | undefined => (pictures[digit] ??= cellPicture(classes.split(" ")[digit] ?? "", size, scale, style));
    this.#layout = { scale, step, columns, pictureOf };
    this.#drawn = "";
    this.#draw(this.#layout, cells);
  }

  #draw({ step, columns, pictureOf }: Layout, cells: string): void {
    // The option keeps the canvas off the GPU, which takes longer to start than these cells take to draw.
    const context = this.#canvas.getContext("2d", { willReadFrequently: true });
    for (let index = 0; index < cells.length; index++) {
      if (cells[index] === this.#drawn[index]) continue;
      const picture = pictureOf(Number(cells[index]));
      if (picture) context?.putImageData(picture, (index % columns) * step, Math.floor(index / columns) * step);
    }
    this.#drawn = cells;
  }

  /** Outlines the cell under the pointer, and puts its position in `data-pointed`. */
  #pointAt({ clientX, clientY }: PointerEvent): void {
    if (!this.#layout) return;
    const [{ scale, step, columns }, { left, top }] = [this.#layout, this.#canvas.getBoundingClientRect()];
    const cellsIn = (distance: number): number => Math.max(0, Math.floor((distance * scale) / step));
    const [column, row] = [cellsIn(clientX - left), cellsIn(clientY - top)];
    const index = row * columns + column;
    if (column < columns && index < this.#drawn.length) this.dataset.pointed = `${index}`;
    else delete this.dataset.pointed;
    this.#outline.style.translate = `${(column * step) / scale}px ${(row * step) / scale}px`;
  }
}

customElements.define("cell-block", CellBlock);
