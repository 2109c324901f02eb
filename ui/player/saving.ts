import type { Player } from "./engine";

/** The saved game, in the browser's storage. Where that is forbidden, it lasts as long as the page. */
export class Saving {
  private readonly key: string;
  private latest: string | null = null;
  private hasWarned = false;

  constructor(project: string) {
    this.key = `weft-games/${project}/saved`;
    this.attempt(() => (this.latest = localStorage.getItem(this.key)));
  }

  /** One that the game cannot take is set aside, and never written over. */
  restore(player: Player) {
    const text = this.latest;
    try {
      if (text !== null) player.restore_saved(text);
    } catch (error) {
      console.warn(error);
      this.latest = null;
      this.attempt(() => {
        localStorage.setItem(`${this.key}.${Date.now()}`, text ?? "");
        localStorage.removeItem(this.key);
      });
    }
  }

  follow(player: Player) {
    const text = player.take_saved();
    if (text === undefined) return;
    this.latest = text;
    this.attempt(() => localStorage.setItem(this.key, text));
  }

  private attempt(action: () => unknown) {
    try {
      action();
    } catch (error) {
      if (!this.hasWarned) console.warn("The game cannot be saved in this browser.", error);
      this.hasWarned = true;
    }
  }
}
