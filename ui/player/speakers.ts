import type { Player } from "./engine";

/** Sound is mixed this far ahead, or further while frames take longer. */
const LEAD_SECONDS = 0.07;
const MOST_LEAD_SECONDS = 0.5;

/**
 * Queues the mix in pieces that join to the sample. A worklet would need shared memory, and so special headers.
 * Make it in answer to a click, or the browser keeps it silent.
 */
export class Speakers {
  private readonly context = new AudioContext({ latencyHint: "interactive" });
  /** The first frame that is not queued yet. */
  private next = 0;

  feed(player: Player, frameSeconds: number) {
    const { context } = this;
    if (context.state !== "running") return;
    const [rate, now] = [context.sampleRate, Math.ceil(context.currentTime * context.sampleRate)];
    this.next = Math.max(this.next, now);
    const count = now + Math.round(Math.min(LEAD_SECONDS + frameSeconds, MOST_LEAD_SECONDS) * rate) - this.next;
    if (count < 128) return;

    const [samples, buffer] = [player.mix(rate, count), context.createBuffer(2, count, rate)];
    const sides = [buffer.getChannelData(0), buffer.getChannelData(1)];
    samples.forEach((sample, index) => (sides[index & 1]![index >> 1] = sample));
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(this.next / rate);
    this.next += count;
  }

  setPaused(isPaused: boolean) {
    (isPaused ? this.context.suspend() : this.context.resume()).catch(console.warn);
  }
}
