import type { Commands } from "./generated";
import { token } from "./token";

export class ApiError extends Error {
  /** `status` is null when Weft did not answer at all. */
  constructor(
    message: string,
    readonly status: number | null,
  ) {
    super(message);
  }
}

async function post(path: string, body: BodyInit, type: string, signal?: AbortSignal): Promise<unknown> {
  const headers = { Authorization: `Bearer ${token ?? ""}`, "Content-Type": type };
  const response = await fetch(path, { method: "POST", headers, body, signal }).catch(() => {
    throw new ApiError("Weft is not answering. Check that it is still running, then try again.", null);
  });
  if (response.ok) return response.json();
  const refusal = (await response.json().catch(() => null)) as { error?: { message?: string } } | null;
  throw new ApiError(refusal?.error?.message ?? `Weft refused the request (${response.status}).`, response.status);
}

/** What a command acts on. Else the copy's current workspace, and its main scene. */
export interface Target {
  workspace?: string;
  scene?: string;
}

export function call<Name extends keyof Commands>(name: Name, input: Commands[Name]["input"], target: Target = {}) {
  const query = new URLSearchParams();
  if (target.workspace) query.set("workspace", target.workspace);
  if (target.scene) query.set("scene", target.scene);
  const address = `/api/commands/${name}?${query}`;
  return post(address, JSON.stringify(input), "application/json") as Promise<Commands[Name]["output"]>;
}

/** Files of one batch land in one folder, so that a model finds its buffers and textures. Gives the file's path. */
export async function upload(batch: string, name: string, file: Blob, signal: AbortSignal): Promise<string> {
  const address = `/api/upload?batch=${batch}&name=${encodeURIComponent(name)}`;
  const answer = (await post(address, file, "application/octet-stream", signal)) as { path: string };
  return answer.path;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
