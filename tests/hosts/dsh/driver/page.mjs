/** DSH's page in a browser, past its first-run dialog. Uncaught errors collect in `errors`. */
export async function openPage(browser, host, options = {}) {
  const page = await browser.newPage({
    viewport: { width: 1400, height: 1000 },
    locale: "en-US",
    ...options,
  });
  const errors = [];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on(
    "console",
    (message) => /slot.*crashed|turnback/i.test(message.text()) && errors.push(message.text()),
  );
  await page.addLocatorHandler(page.getByRole("button", { name: /^(Continue|继续)$/ }), (button) =>
    button.click(),
  );
  await page.goto(host.url);

  const button = (name, within = page) =>
    within.getByRole("button", { name, exact: typeof name === "string" });
  const rows = (kind) => page.locator(`[data-chat-flow-kind="turnback-${kind}"]`);
  const dialog = page.locator("turnback-view dialog[open]");
  async function send(prompt, steps) {
    host.model.script(prompt, steps);
    await page.locator("textarea").fill(prompt);
    await page.locator("textarea").press("Enter");
  }
  return {
    send,
    /** The kinds of the chat's rows, from the top. */
    kinds: () =>
      page
        .locator("[data-chat-flow-kind]:visible")
        .evaluateAll((all) => all.map((row) => row.dataset.chatFlowKind)),
    page,
    errors,
    button,
    rows,
    dialog,
    column: page.locator(".turnback-column"),
    card: (turn) => page.getByRole("group", { name: `Turn ${turn}`, exact: true }),
    /** Not one of its forks, whose titles go on with a number. */
    openSession: (title) => page.getByRole("treeitem", { name: new RegExp(`${title}(?! \\()`) }).click(),

    /** Types a prompt, and waits for the footer of DSH's turn of that number. */
    async play(turn, prompt, steps) {
      await send(prompt, steps);
      await page.locator(`[data-turn-tail="${turn}"]`).waitFor();
    },

    /** Presses the open dialog's button once it can be, and waits until the dialog is gone. */
    async confirm(name) {
      await button(name, dialog).click();
      await dialog.waitFor({ state: "detached" });
    },
  };
}
