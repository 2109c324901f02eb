export type Triple = [number, number, number];

export function clamp(value: number, min: number, max: number): number {
  return Math.min(Math.max(value, min), max);
}

export function round(value: number, decimals: number): number {
  // Adding zero turns -0 into 0.
  return Number(value.toFixed(decimals)) + 0;
}

/** Short enough for a narrow field, but never shows a small number as zero. */
export function formatNumber(value: number): string {
  return String(Math.abs(value) < 0.001 ? Number(value.toPrecision(2)) : round(value, 3));
}
