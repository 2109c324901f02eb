import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import type { Page } from "playwright-core";

const TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
const SUBFOLDER = "/games/mine/";

/** The plainest of hosts, with the folder below its root. Gives it with the folder's address. */
export async function host(folder: string): Promise<[Server, string]> {
  const server = createServer(({ url = "" }, response) => {
    const file = url.split("?")[0]!.slice(SUBFOLDER.length) || "index.html";
    const reading = url.startsWith(SUBFOLDER) ? readFile(join(folder, file)) : Promise.reject(new Error(url));
    reading.then(
      (bytes) =>
        response.writeHead(200, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" }).end(bytes),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return [server, `http://127.0.0.1:${(server.address() as AddressInfo).port}${SUBFOLDER}`];
}

/** The colour at each of some points of the game, which go from 0 to 1 across it. */
export async function colorsAt(page: Page, points: [number, number][]): Promise<number[][]> {
  const png = (await page.locator("canvas").screenshot()).toString("base64");
  return page.evaluate(
    async ([png, points]) => {
      const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob());
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d")!;
      context.drawImage(image, 0, 0);
      return points.map(([x, y]) => [
        ...context.getImageData(x * image.width, y * image.height, 1, 1).data.slice(0, 3),
      ]);
    },
    [png, points] as const,
  );
}
