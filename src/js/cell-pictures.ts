// How a cell of the node grid looks in each state. The swatches in style/grid.css have the same shapes and colours.

/** Draws in a square from 0 to 1. `line` is the width of a thin line. */
type Drawing = (context: CanvasRenderingContext2D, line: number) => void;

const CORNER = 0.18;

const filled: Drawing = (context) => context.fillRect(0, 0, 1, 1);

const border: Drawing = (context, line) => {
  const edge = new Path2D();
  edge.roundRect(line / 2, line / 2, 1 - line, 1 - line, CORNER - line / 2);
  context.stroke(edge);
};

const DRAWINGS: Record<string, Drawing> = {
  ok: filled,
  warm(context, line) {
    border(context, line);
    context.fillRect(0, 0, 0.5, 1);
  },
  start(context, line) {
    border(context, line);
    context.fillRect(0, 0.5, 1, 0.5);
  },
  old: (context) => context.fill(new Path2D("M0 0H1V1H0Z M.3 .5a.2 .2 0 0 0 .4 0a.2 .2 0 0 0 -.4 0"), "evenodd"),
  stop(context, line) {
    border(context, line);
    context.stroke(new Path2D("M0 .5L.5 0 M0 1L1 0 M.5 1L1 .5"));
  },
  fail(context, line) {
    filled(context, line);
    context.strokeStyle = "#fff";
    context.lineWidth = Math.max(line, 0.06);
    context.stroke(new Path2D("M.25 .25L.75 .75 M.25 .75L.75 .25"));
  },
  none(context, line) {
    context.setLineDash([2 * line, 2 * line]);
    border(context, line);
  },
};

/** `size` is in the screen's pixels, of which `scale` make one pixel of `style`. */
export function cellPicture(name: string, size: number, scale: number, style: CSSStyleDeclaration): ImageData | undefined {
  const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (!context) return undefined;
  const line = Math.min(scale / size, CORNER);
  context.scale(size, size);
  context.roundRect(0, 0, 1, 1, CORNER);
  context.clip();
  context.fillStyle = context.strokeStyle = style.getPropertyValue(`--cell-${name}`);
  context.lineWidth = line;
  DRAWINGS[name]?.(context, line);
  return context.getImageData(0, 0, size, size);
}
