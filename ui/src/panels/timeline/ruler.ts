const STEPS = [0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600];
const LEAST_PIXELS = 56;

/** The round times to label on a ruler that is `width` pixels long. */
export function marksOf(duration: number, width: number): number[] {
  const step = STEPS.find((seconds) => (seconds / duration) * width >= LEAST_PIXELS) ?? duration;
  const count = Math.floor(duration / step + 1e-9) + 1;
  return Array.from({ length: count }, (_, index) => Number((index * step).toFixed(2)));
}
