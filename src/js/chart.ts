// uPlot, set up for CPU and memory over time; see src/ui/chart.rs.

import uPlot from "uplot";

export interface Chart {
  draw(drawingJson: string): void;
  destroy(): void;
}

interface Drawing {
  description: string;
  timeLabel: string;
  isBytes: boolean;
  times: number[];
  lines: { label: string; stroke: keyof typeof STROKES; values: (number | null)[] }[];
  markers: [number, string][];
}

const HEIGHT = 240;
const FONT = "11px system-ui, sans-serif";
const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB"];
const BYTE_STEPS = Array.from({ length: 44 }, (_, power) => 2 ** power);
const STROKES = {
  main: { colour: "accent", width: 2, dash: [] },
  minor: { colour: "muted", width: 1, dash: [] },
  band: { colour: "accent", width: 0.3, dash: [] },
  level: { colour: "good", width: 1, dash: [6, 4] },
  ceiling: { colour: "bad", width: 1, dash: [2, 3] },
};

export function createChart(parent: HTMLElement): Chart {
  let [plot, drawing]: [uPlot?, Drawing?] = [];
  const redraw = (): void => plot?.redraw();
  const sizes = new ResizeObserver(() => plot?.setSize({ width: parent.clientWidth, height: HEIGHT }));
  const [themes, scheme] = [new MutationObserver(redraw), matchMedia("(prefers-color-scheme: dark)")];
  sizes.observe(parent);
  themes.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  scheme.addEventListener("change", redraw);
  return {
    draw(drawingJson: string): void {
      const [last, next] = [drawing, JSON.parse(drawingJson) as Drawing];
      const data: uPlot.AlignedData = [next.times, ...next.lines.map((line) => line.values)];
      const labels = (of?: Drawing): string | undefined => of?.lines.map((line) => line.label).join();
      drawing = next;
      // Lines that the reader has switched off stay off.
      if (plot && labels(last) === labels(next)) {
        plot.setData(data);
      } else {
        plot?.destroy();
        plot = new uPlot(options(parent, next, () => drawing?.markers ?? []), data, parent);
      }
      Object.assign(plot.ctx.canvas, { role: "img", ariaLabel: next.description });
    },
    destroy(): void {
      sizes.disconnect();
      themes.disconnect();
      scheme.removeEventListener("change", redraw);
      plot?.destroy();
    },
  };
}

function options(parent: HTMLElement, { lines, isBytes, timeLabel }: Drawing, markers: () => Drawing["markers"]): uPlot.Options {
  // A canvas cannot read the theme's variables, so an element works them out.
  const paint = (name: string, percent = 100) => (): string => {
    parent.style.outlineColor = `color-mix(in srgb, var(--color-${name}) ${percent}%, transparent)`;
    return getComputedStyle(parent).outlineColor;
  };
  const amount = isBytes ? bytes : cores;
  const axis = { stroke: paint("muted"), font: FONT, grid: { stroke: paint("line"), width: 1 }, ticks: { show: false } };
  const band = lines.findIndex((line) => line.stroke === "band") + 1;
  const latest = (plot: uPlot, series: number): number | null => plot.data[series]?.at(-1) ?? null;
  return {
    width: parent.clientWidth,
    height: HEIGHT,
    padding: [16, 20, 0, 0],
    cursor: { y: false, drag: { x: false, y: false }, sync: { key: "usage", scales: ["x", null] } },
    scales: { y: { range: (_plot, _least, most) => [0, most > 0 ? most * 1.08 : isBytes ? 2 ** 26 : 0.1] } },
    axes: [
      { ...axis, size: 28, space: 70, values: (_plot, times, _axis, _space, step) => times.map((time) => clock(time, step)) },
      { ...axis, size: 64, values: (_plot, values) => values.map(amount), ...(isBytes && { incrs: BYTE_STEPS }) },
    ],
    series: [
      { label: timeLabel, value: (plot, time, series, index) => clock((index === null ? latest(plot, series) : time) ?? 0, 0) },
      ...lines.map(({ label, stroke }): uPlot.Series => ({
        label,
        ...STROKES[stroke],
        stroke: paint(STROKES[stroke].colour, stroke === "band" ? 40 : 100),
        points: { show: false, ...(stroke === "main" && { filter: lonePoints, fill: paint("accent") }) },
        value: (plot, value, series, index): string => amount(index === null ? latest(plot, series) : value),
      })),
    ],
    bands: band > 0 ? [{ series: [band + 1, band], fill: paint("accent", 16) }] : [],
    hooks: { draw: [(plot): void => drawMarkers(plot, markers(), paint("ink", 70)())] },
  };
}

/** A value between two gaps has no line to show it. */
function lonePoints(plot: uPlot, series: number): number[] {
  const values = Array.from(plot.data[series] ?? []);
  return values.flatMap((value, index) => (value !== null && (values[index - 1] ?? values[index + 1] ?? null) === null ? [index] : []));
}

function drawMarkers(plot: uPlot, markers: Drawing["markers"], colour: string): void {
  const { ctx, bbox } = plot;
  let taken = Infinity;
  ctx.save();
  Object.assign(ctx, { strokeStyle: colour, fillStyle: colour, lineWidth: uPlot.pxRatio, textAlign: "right", textBaseline: "bottom" });
  ctx.font = FONT.replace("11", String(11 * uPlot.pxRatio));
  ctx.setLineDash([3, 3]);
  for (const [time, label] of markers.toSorted(([left], [right]) => right - left)) {
    const x = Math.min(plot.valToPos(time, "x", true), bbox.left + bbox.width);
    ctx.stroke(new Path2D(`M${x} ${bbox.top}v${bbox.height}`));
    // The newest keeps its label where several are close.
    if (x > taken) continue;
    ctx.fillText(label, x, bbox.top);
    taken = x - ctx.measureText(`${label}  `).width;
  }
  ctx.restore();
}

/** As much of a time as tells apart two that are `step` seconds from each other. */
function clock(time: number, step: number): string {
  const [day, hour] = [{ month: "short", day: "numeric" }, { hour: "2-digit", minute: "2-digit", hourCycle: "h23" }] as const;
  const parts = step === 0 ? { ...day, ...hour, second: "2-digit" as const } : step >= 86_400 ? day : step >= 43_200 ? { ...day, ...hour } : hour;
  return new Date(time * 1000).toLocaleString(document.documentElement.lang, parts);
}

const round = (value: number): number => Number(value.toPrecision(value < 1000 ? 3 : 4));

function cores(value: number | null): string {
  return value === null ? "–" : value > 0 && value < 1 ? `${round(value * 1000)}m` : String(round(value));
}

function bytes(value: number | null): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(value ?? 1, 1)) / 10), BYTE_UNITS.length - 1);
  return value === null ? "–" : `${round(value / 1024 ** power)} ${BYTE_UNITS[power] ?? ""}`;
}
