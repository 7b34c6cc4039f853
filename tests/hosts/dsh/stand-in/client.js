// A later release's session rows and right sidebar, drawn in slots that the pinned one has.
window.__ModuleLoader__.load({
  id: "dsh-stand-in",
  factory(require) {
    const { createElement, useState } = require("react");
    const ROW = "sidebar.workspaces.session.row.action";
    const TAB = "sidebar.right.pane.tab";
    const tabs = new Map();
    let show;

    function Rows({ renderSlot, useSessions }) {
      const ids = useSessions(({ ids }) => ids);
      return ids.map((id) =>
        createElement("div", { key: id, "data-row": id }, renderSlot(ROW, { sessionId: id })),
      );
    }

    function Sidebar({ renderSlot }) {
      const [entryKey, setKey] = useState();
      show = setKey;
      return createElement(
        "aside",
        { style: { width: 600, height: entryKey && 300 } },
        renderSlot(TAB, {}, { entryKey }),
      );
    }

    function apply(ctx) {
      const fill = (name, children, component) =>
        ctx.slots.inject(name, () => ctx.slots.register({ name, id: "stand-in", children }, component));
      fill("sidebar.footer.action", { [ROW]: { kind: "list", scope: "root" } }, Rows);
      fill("conversation.input.dock", { [TAB]: { kind: "keyed", scope: "session" } }, Sidebar);
      const register = ({ kind, id }) => tabs.set(kind, id) && (() => tabs.delete(kind));
      ctx.provide("sidebarRightTabs", { register });
      ctx.provide("sidebarRight", { openTab: (kind) => show(tabs.get(kind)) });
    }
    return { inject: ["slots"], apply };
  },
});
