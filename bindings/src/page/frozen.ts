import { connect, type ReviewService } from "../protocol.js";

/** A service whose history never changes, and that has only the methods given. */
export function frozenService(methods: Partial<ReviewService>): ReviewService {
  return {
    ...connect((method) => Promise.reject(new Error(`This page cannot answer "${method}".`))),
    status: async () => ({ root: "", revision: 0, running: [], droppedThrough: 0, canRedo: false }),
    wait: () => new Promise(() => {}),
    ...methods,
  };
}
