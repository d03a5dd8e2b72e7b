// Draws a block of cells from one digit for each, and touches only the cells that change. See src/ui/grid.rs.

class CellBlock extends HTMLElement {
  static observedAttributes = ["data-classes", "data-cells"];
  #drawn = "";

  attributeChangedCallback(): void {
    const { classes, cells } = this.dataset;
    if (classes === undefined || cells === undefined) return;
    const names = classes.split(" ");
    for (let count = this.#drawn.length; count > cells.length; count--) this.lastElementChild?.remove();
    const elements = [...this.children];
    for (let index = 0; index < cells.length; index++) {
      if (cells[index] === this.#drawn[index]) continue;
      const element = elements[index] ?? this.appendChild(document.createElement("i"));
      element.className = names[Number(cells[index])] ?? "";
    }
    this.#drawn = cells;
  }
}

customElements.define("cell-block", CellBlock);
