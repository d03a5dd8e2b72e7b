// uPlot, set up for CPU, memory and other figures over time; see src/ui/chart.rs.

import uPlot from "uplot";

export interface Chart {
  draw(drawingJson: string): void;
  destroy(): void;
}

interface Drawing {
  description: string;
  timeLabel: string;
  unit: "cores" | "bytes" | "number";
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
  let plot: uPlot | undefined;
  let drawing: Drawing | undefined;
  const redraw = (): void => plot?.redraw();
  const sizes = new ResizeObserver(() => plot?.setSize({ width: parent.clientWidth, height: HEIGHT }));
  const themes = new MutationObserver(redraw);
  const scheme = matchMedia("(prefers-color-scheme: dark)");
  sizes.observe(parent);
  themes.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  scheme.addEventListener("change", redraw);
  return {
    draw(drawingJson: string): void {
      const last = drawing;
      const next = JSON.parse(drawingJson) as Drawing;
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

function options(parent: HTMLElement, { lines, unit, timeLabel }: Drawing, markers: () => Drawing["markers"]): uPlot.Options {
  // A canvas cannot read the theme's variables, so an element works them out.
  const themeColour = (name: string, percent = 100) => (): string => {
    parent.style.outlineColor = `color-mix(in srgb, var(--color-${name}) ${percent}%, transparent)`;
    return getComputedStyle(parent).outlineColor;
  };
  const isBytes = unit === "bytes";
  const formatValue = { cores, bytes, number }[unit];
  const axis = { stroke: themeColour("muted"), font: FONT, grid: { stroke: themeColour("line"), width: 1 }, ticks: { show: false } };
  const band = lines.findIndex((line) => line.stroke === "band") + 1;
  const latest = (plot: uPlot, series: number): number | null => plot.data[series]?.at(-1) ?? null;
  return {
    width: parent.clientWidth,
    height: HEIGHT,
    padding: [16, 20, 0, 0],
    cursor: { y: false, drag: { x: false, y: false }, sync: { key: "usage", scales: ["x", null] } },
    scales: { y: { range: (_plot, _least, most) => [0, most > 0 ? most * 1.08 : isBytes ? 2 ** 26 : 0.1] } },
    axes: [
      { ...axis, size: 28, space: 70, values: (_plot, times, _axis, _space, step) => times.map((time) => formatTime(time, step)) },
      { ...axis, size: 64, values: (_plot, values) => values.map(formatValue), ...(isBytes && { incrs: BYTE_STEPS }) },
    ],
    series: [
      { label: timeLabel, value: (plot, time, series, index) => formatTime((index === null ? latest(plot, series) : time) ?? 0, 0) },
      ...lines.map(({ label, stroke }): uPlot.Series => ({
        label,
        ...STROKES[stroke],
        stroke: themeColour(STROKES[stroke].colour, stroke === "band" ? 40 : 100),
        points: { show: false, ...(stroke === "main" && { filter: isolatedPoints, fill: themeColour("accent") }) },
        value: (plot, value, series, index): string => formatValue(index === null ? latest(plot, series) : value),
      })),
    ],
    bands: band > 0 ? [{ series: [band + 1, band], fill: themeColour("accent", 16) }] : [],
    hooks: { draw: [(plot): void => drawMarkers(plot, markers(), themeColour("ink", 70)())] },
  };
}

/** A value between two gaps has no line to show it, so it is drawn as a point. */
function isolatedPoints(plot: uPlot, series: number): number[] {
  const values = Array.from(plot.data[series] ?? []);
  const hasValue = (index: number): boolean => (values[index] ?? null) !== null;
  return [...values.keys()].filter((index) => hasValue(index) && !hasValue(index - 1) && !hasValue(index + 1));
}

function drawMarkers(plot: uPlot, markers: Drawing["markers"], colour: string): void {
  const { ctx, bbox } = plot;
  let labelsStartAt = Infinity;
  ctx.save();
  Object.assign(ctx, { strokeStyle: colour, fillStyle: colour, lineWidth: uPlot.pxRatio, textAlign: "right", textBaseline: "bottom" });
  ctx.font = FONT.replace("11", String(11 * uPlot.pxRatio));
  ctx.setLineDash([3, 3]);
  for (const [time, label] of markers.toSorted(([left], [right]) => right - left)) {
    const x = Math.min(plot.valToPos(time, "x", true), bbox.left + bbox.width);
    ctx.stroke(new Path2D(`M${x} ${bbox.top}v${bbox.height}`));
    // Where markers are too close for their labels, only the newest gets one.
    if (x > labelsStartAt) continue;
    ctx.fillText(label, x, bbox.top);
    labelsStartAt = x - ctx.measureText(`${label}  `).width;
  }
  ctx.restore();
}

/** Formats a time just precisely enough to tell apart two that are `step` seconds from each other. */
function formatTime(time: number, step: number): string {
  return new Date(time * 1000).toLocaleString(document.documentElement.lang, timeParts(step));
}

function timeParts(step: number): Intl.DateTimeFormatOptions {
  const day = { month: "short", day: "numeric" } as const;
  const hour = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
  if (step === 0) return { ...day, ...hour, second: "2-digit" };
  if (step >= 86_400) return day;
  if (step >= 43_200) return { ...day, ...hour };
  return hour;
}

const round = (value: number): number => Number(value.toPrecision(value < 1000 ? 3 : 4));

function number(value: number | null): string {
  return value === null ? "–" : String(round(value));
}

function cores(value: number | null): string {
  if (value === null) return "–";
  return value > 0 && value < 1 ? `${round(value * 1000)}m` : String(round(value));
}

function bytes(value: number | null): string {
  if (value === null) return "–";
  const power = Math.min(Math.floor(Math.log2(Math.max(value, 1)) / 10), BYTE_UNITS.length - 1);
  return `${round(value / 1024 ** power)} ${BYTE_UNITS[power] ?? ""}`;
}
