import { clamp, round, type Triple } from "./numbers";

/** Of the sRGB colour; each from 0 to 1. */
export interface Hsv {
  hue: number;
  saturation: number;
  value: number;
}

function encode(linear: number): number {
  const channel = clamp(linear, 0, 1);
  return channel <= 0.0031308 ? channel * 12.92 : 1.055 * channel ** (1 / 2.4) - 0.055;
}

/** Five decimals tell all 256 sRGB levels apart, and keep scene files readable. */
function decode(srgb: number): number {
  return round(srgb <= 0.04045 ? srgb / 12.92 : ((srgb + 0.055) / 1.055) ** 2.4, 5);
}

export function linearToHex(linear: Triple): string {
  const bytes = linear.map((channel) => Math.round(encode(channel) * 255));
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

/** Takes three or six digits, with or without the `#`. */
export function hexToLinear(text: string): Triple | null {
  const digits = /^#?([0-9a-f]{3}|[0-9a-f]{6})$/i.exec(text.trim())?.[1];
  if (!digits) return null;
  const full = digits.length === 3 ? digits.replace(/./g, "$&$&") : digits;
  const channel = (start: number) => decode(parseInt(full.slice(start, start + 2), 16) / 255);
  return [channel(0), channel(2), channel(4)];
}

export function linearToHsv(linear: Triple): Hsv {
  const [red, green, blue] = linear.map(encode) as Triple;
  const value = Math.max(red, green, blue);
  const chroma = value - Math.min(red, green, blue);
  if (chroma === 0) return { hue: 0, saturation: 0, value };
  let sector = (red - green) / chroma + 4;
  if (value === red) sector = ((green - blue) / chroma + 6) % 6;
  else if (value === green) sector = (blue - red) / chroma + 2;
  return { hue: sector / 6, saturation: chroma / value, value };
}

export function hsvToLinear({ hue, saturation, value }: Hsv): Triple {
  const channel = (offset: number) => {
    const sector = (offset + hue * 6) % 6;
    return decode(value * (1 - saturation * clamp(Math.min(sector, 4 - sector), 0, 1)));
  };
  return [channel(5), channel(3), channel(1)];
}

/** Black or white, whichever reads better on `background`. */
export function inkOn(background: string): string {
  const [red, green, blue] = hexToLinear(background) ?? [0, 0, 0];
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.22 ? "#15151a" : "#ffffff";
}
