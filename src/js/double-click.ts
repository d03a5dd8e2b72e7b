// A double click on a button counts as one click. By the second click the button may have become its opposite, or
// given its place to another, such as the one that applies a plan or removes the next row.

function dropRepeatedClick(event: MouseEvent): void {
  if (event.detail > 1 && event.target instanceof Element && event.target.closest("button")) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

addEventListener("click", dropRepeatedClick, { capture: true });
