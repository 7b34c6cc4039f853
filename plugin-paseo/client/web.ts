/** All that touches a browser. On a phone each does nothing. */
import { Platform } from "react-native";

type Listener = (event: { preventDefault(): void }) => void;
declare const window: Record<
  "addEventListener" | "removeEventListener",
  (name: string, listener: Listener) => void
>;

/** React Native Web passes no `title` on. */
export function setTooltip(node: unknown, text: string | undefined): void {
  if (Platform.OS === "web" && node) (node as { title: string }).title = text ?? "";
}

/** React Native Web presses only buttons with Space, and not what has another role. */
export function onSpace(press: () => void): object {
  const onKeyDown = (event: { key: string; preventDefault(): void }) => {
    if (event.key !== " ") return;
    event.preventDefault();
    press();
  };
  return Platform.OS === "web" ? { onKeyDown } : {};
}

/** Returns a function that ends the warning. */
export function warnBeforeUnload(): (() => void) | undefined {
  if (Platform.OS !== "web") return undefined;
  const warn: Listener = (event) => event.preventDefault();
  window.addEventListener("beforeunload", warn);
  return () => window.removeEventListener("beforeunload", warn);
}
