export interface Progress {
  /** Sets how much is done, in the unit that the work was started with. */
  update(done: number): void;
  stop(): void;
}

/** How long-running work tells the user about itself, since only the command line prints. */
export interface Observer {
  note(message: string): void;
  warn(message: string): void;
  start(label: string, work: { total: number; done?: number; unit: "trials" | "bytes" | "cells" }): Progress;
}

export const silentObserver: Observer = {
  note() {},
  warn() {},
  start: () => ({ update() {}, stop() {} }),
};
