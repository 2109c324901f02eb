import { effect, signal, untracked } from "@preact/signals";
import { call, type Target } from "../api/client";
import type { MakeLink } from "../api/generated";
import { send } from "../api/view";
import { JoinDialog } from "../dialogs/JoinDialog";
import { copyText } from "../lib/clipboard";
import { goToThread } from "./comments";
import { openDialog } from "./overlays";
import { goTo, goToWorkspace } from "./place";
import { connected, status, workspaceName } from "./project";
import { home, refreshHome } from "./session";
import { notify, notifyError } from "./toasts";
import { openReview } from "./workspaces";

/** Followed once the page shows the project, which may take a new connection. */
const pending = signal<string | null>(null);

export async function copyLink(subject: MakeLink, target: Target = {}) {
  await offerLink((await call("makeLink", subject, target)).link);
}

export async function offerLink(link: string) {
  notify("info", (await copyText(link)) ? "Copied the link. It works for members only." : link);
}

export async function openLink(link: string) {
  // After whatever dialog asked for the link has closed.
  if (/weft:\/\/join\//i.test(link)) return void setTimeout(() => openDialog(<JoinDialog invite={link} />));
  const { url } = await call("openLinked", { link });
  if (url) return location.assign(`${url}&link=${encodeURIComponent(link)}`);
  await refreshHome();
  pending.value = link;
}

async function follow(link: string) {
  const { workspace, scene, entity, comment, review, moment } = await call("followLink", { link });
  if (workspace !== workspaceName.value) goToWorkspace(workspace);
  goTo({ scene, entity });
  if (comment) goToThread(comment);
  if (review) openReview(review);
  if (moment) send({ type: "openCapsule", source: link });
}

effect(() => {
  const link = pending.value;
  if (link === null || !connected.value || status.value?.folder !== home.value?.open) return;
  untracked(() => {
    pending.value = null;
    follow(link).catch(notifyError);
  });
});
