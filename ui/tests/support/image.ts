import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync, gzipSync } from "node:zlib";

const SIGNATURE = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a]);
const SIDE = 4;

function chunk(type: string, data: Buffer): Buffer {
  const length = Buffer.alloc(4);
  length.writeUInt32BE(data.length);
  const body = Buffer.concat([Buffer.from(type), data]);
  // Node 18 has no CRC-32 of its own, but a gzip stream ends with one and then a length.
  const checksum = gzipSync(body).subarray(-8, -4).reverse();
  return Buffer.concat([length, body, checksum]);
}

/** A 4 × 4 PNG of one colour. */
export function png(color: [number, number, number]): Buffer {
  const header = Buffer.from([0, 0, 0, SIDE, 0, 0, 0, SIDE, 8, 2, 0, 0, 0]);
  const line = [0, ...Array.from({ length: SIDE }, () => color).flat()];
  const pixels = deflateSync(Buffer.from(Array.from({ length: SIDE }, () => line).flat()));
  return Buffer.concat([SIGNATURE, chunk("IHDR", header), chunk("IDAT", pixels), chunk("IEND", Buffer.alloc(0))]);
}

export function writePng(folder: string, name: string, color: [number, number, number]): string {
  const path = join(folder, `${name}.png`);
  writeFileSync(path, png(color));
  return path;
}
