/** The situations in which undo tools lose work, for any host to be put through. They use real files. */
import { attribution } from "./conformance/attribution.js";
import { fileKinds } from "./conformance/file-kinds.js";
import { laterWork } from "./conformance/later-work.js";
import { repositories } from "./conformance/repositories.js";
import { reviewState } from "./conformance/review-state.js";
import { Stage, type StartHost } from "./conformance/stage.js";

export { snapshot } from "./conformance/snapshot.js";
export type { CallUnderTest, HostUnderTest, StartHost } from "./conformance/stage.js";

export interface Scenario {
  name: string;
  /** Rejects with an assertion error if the host gets it wrong. */
  run(start: StartHost): Promise<void>;
}

const plays = { ...laterWork, ...attribution, ...reviewState, ...fileKinds, ...repositories };

export const scenarios: Scenario[] = Object.entries(plays).map(([name, play]) => ({
  name,
  async run(start) {
    const stage = new Stage(start);
    try {
      await play(stage);
    } finally {
      await stage.strike();
    }
  },
}));
