import { errorNotice, type Notice, type ReviewStore } from "../view.js";

export async function copyText(store: ReviewStore, text: string, notice: Notice): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    store.notify(notice);
  } catch (cause) {
    store.notify(errorNotice(cause));
  }
}
