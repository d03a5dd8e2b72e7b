// A block of cells, from a digit for each; see src/ui/grid.rs. Only those that change are touched.

class CellBlock extends HTMLElement {
  static observedAttributes = ["data-classes", "data-cells"];
  #drawn = "";

  attributeChangedCallback(): void {
    const { classes, cells } = this.dataset;
    if (classes === undefined || cells === undefined) return;
    const names = classes.split(" ");
    for (let count = this.#drawn.length; count > cells.length; count--) this.lastElementChild?.remove();
    const elements = [...this.children];
    for (let at = 0; at < cells.length; at++) {
      if (cells[at] === this.#drawn[at]) continue;
      const element = elements[at] ?? this.appendChild(document.createElement("i"));
      element.className = names[Number(cells[at])] ?? "";
    }
    this.#drawn = cells;
  }
}

customElements.define("cell-block", CellBlock);
