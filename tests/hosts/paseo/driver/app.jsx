/** A stand-in for Paseo's app, on React Native Web: a conversation, a pane, a modal and a command centre. */
import { icons } from "lucide-react";
import * as React from "react";
import * as jsxRuntime from "react/jsx-runtime";
import { createRoot } from "react-dom/client";
import * as ReactNative from "react-native";
import * as zod from "zod";

const { FlatList, Pressable, ScrollView, Text, TextInput, useWindowDimensions, View } = ReactNative;
const { agent, rows, later, theme, source } = globalThis.setup;
const { colors } = theme;
const COMPACT_BELOW = 600;

let state = { modals: {} };
const listeners = new Set();
function update(change) {
  state = { ...state, ...change };
  for (const listener of listeners) listener();
}
function subscribe(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
const useAppState = (select) => React.useSyncExternalStore(subscribe, () => select(state));

function iconNamed(name) {
  const Icon = icons[name];
  if (!Icon) throw new Error(`Unknown icon: ${name}`);
  return Icon;
}

/** Like a phone's sheet, it is drawn at the root, away from the plugin's own contexts. */
function Modal(props) {
  const id = React.useId();
  React.useLayoutEffect(() => {
    update({ modals: { ...state.modals, [id]: props } });
    return () => update({ modals: { ...state.modals, [id]: undefined } });
  });
  return null;
}
Modal.Content = ({ scrollable = true, contentContainerStyle, children }) =>
  scrollable ? (
    <ScrollView contentContainerStyle={contentContainerStyle}>{children}</ScrollView>
  ) : (
    <View style={[{ height: window.innerHeight * 0.8 }, contentContainerStyle]}>{children}</View>
  );

const toast = { show: (text) => update({ toast: text }), error: (text) => update({ toast: text }) };
const MODULES = {
  react: React,
  "react/jsx-runtime": jsxRuntime,
  "react-native": ReactNative,
  zod,
  "@getpaseo/plugin": { defineRpc: (contract) => contract },
  "@getpaseo/plugin/client": { useAgent: (id, select) => (id === agent.id ? select(agent) : null) },
  "@getpaseo/plugin/client/react-native": {
    Modal,
    FlatList,
    ScrollView,
    TextInput,
    Icon: ({ name, ...props }) =>
      React.createElement(iconNamed(name), { ...props, style: { flexShrink: 0 } }),
    useToast: () => toast,
    copyText: async (text) => Object.assign(globalThis, { copied: text }),
  },
};

const added = { panels: new Map(), commands: new Map(), screens: new Map(), renderers: new Map() };
const adder = (kind) => (entry) => {
  const id = entry.id ?? entry.kind;
  if (!/^[a-z][a-z0-9-]*$/.test(id) || added[kind].has(id)) throw new Error(`Invalid id: ${id}`);
  if (kind !== "renderers") iconNamed(entry.icon);
  if (kind !== "commands" && typeof entry.Component !== "function")
    throw new Error(`${id} has no component.`);
  added[kind].set(id, entry);
  return () => added[kind].delete(id);
};

function openPanel(id, { location = "workspace" } = {}) {
  const panel = added.panels.get(id);
  if (!panel.locations.includes(location)) throw new Error(`${id} cannot open in ${location}.`);
  if (location === "workspace") update({ main: panel });
  else if (window.innerWidth >= COMPACT_BELOW) update({ side: panel });
}

const client = {
  async rpc({ name, input, output }, request) {
    const response = await fetch(`/rpc/${name}`, {
      method: "POST",
      body: JSON.stringify(input.parse(request)),
    });
    if (!response.ok) throw new Error(await response.text());
    return output.parse(await response.json());
  },
  openPanel,
  [later ? "addAgentPanel" : "addWorkspacePanel"]: adder("panels"),
  addCommandCenterItem: adder("commands"),
  addSettingsScreen: adder("screens"),
  addTimelineRenderer: adder("renderers"),
};

function Modals({ compact }) {
  const modals = Object.entries(useAppState(({ modals }) => modals)).filter(([, modal]) => modal?.open);
  if (modals.length > 1) throw new Error("A phone cannot stack two modals.");
  return modals.map(([id, { title, onOpenChange, children }]) => (
    <View
      key={id}
      style={{
        position: "absolute",
        inset: 0,
        backgroundColor: "#0007",
        alignItems: "center",
        justifyContent: compact ? "flex-end" : "center",
      }}
    >
      <View
        role="dialog"
        aria-label={title}
        style={{
          width: "100%",
          maxWidth: compact ? undefined : 520,
          maxHeight: "92%",
          borderRadius: 12,
          backgroundColor: colors.surface0,
        }}
      >
        <View style={{ flexDirection: "row", padding: 12 }}>
          <Text style={{ flex: 1, fontWeight: "600", color: colors.foreground }}>{title}</Text>
          <Pressable role="button" aria-label="Dismiss" onPress={() => onOpenChange(false)}>
            <icons.X size={18} color={colors.foreground} />
          </Pressable>
        </View>
        {children}
      </View>
    </View>
  ));
}

function Toast() {
  const text = useAppState(({ toast }) => toast);
  return (
    text && (
      <Text role="status" style={{ padding: 8, color: colors.foreground, backgroundColor: colors.surface2 }}>
        {text}
      </Text>
    )
  );
}

function TimelineRow({ item, host }) {
  if (item.text)
    return (
      <Text style={{ color: item.type === "user_message" ? colors.foreground : colors.foregroundMuted }}>
        {item.text}
      </Text>
    );
  if (item.type !== "plugin") return null;
  const { Component, schema, version } = added.renderers.get(item.kind);
  if (version !== item.version) throw new Error("No renderer has this version.");
  return <Component {...host} agentId={agent.id} item={{ ...item, data: schema.parse(item.data) }} />;
}

function App() {
  const { width } = useWindowDimensions();
  const main = useAppState(({ main }) => main);
  const side = useAppState(({ side }) => side);
  const compact = width < COMPACT_BELOW;
  const host = { theme, layout: { compact, platform: "web" } };
  const tab = React.useMemo(
    () => ({ setModified: (modified) => Object.assign(globalThis, { modified }) }),
    [],
  );
  const panel = { ...host, ...(later ? { params: { agentId: agent.id }, tab } : { agentId: agent.id }) };
  const sideWidth = Math.min(width, globalThis.setup.sideWidth);
  return (
    <View style={{ height: "100vh", backgroundColor: colors.surface0 }}>
      <View style={{ flex: 1, minHeight: 0, flexDirection: "row" }}>
        <View
          role="main"
          style={{
            flex: 1,
            minWidth: 0,
            overflow: "hidden",
            borderColor: colors.border,
            borderRightWidth: side && sideWidth < width ? 1 : 0,
          }}
        >
          {main ? (
            <main.Component {...panel} />
          ) : (
            <ScrollView contentContainerStyle={{ padding: compact ? 12 : 20, gap: 12 }}>
              {rows.map(({ item, seqEnd }) => (
                <TimelineRow key={seqEnd} item={item} host={host} />
              ))}
            </ScrollView>
          )}
        </View>
        {side && (
          <View role="complementary" style={{ width: sideWidth }}>
            <side.Component {...panel} />
          </View>
        )}
      </View>
      <Toast />
      <Modals compact={compact} />
    </View>
  );
}

function require(name) {
  if (!MODULES[name]) throw new Error(`Module "${name}" is not available in plugin client code`);
  return MODULES[name];
}

// Phones have none.
globalThis.WebAssembly = undefined;
const cleanup = new Function(`return ${source}`)()(require).default(client);
if (typeof cleanup !== "function") throw new Error("The entry must return a cleanup function.");
globalThis.host = {
  closeSide: () => update({ side: undefined }),
  runCommand: (title) =>
    [...added.commands.values()]
      .find((command) => command.title === title)
      .onSelect({ openPanel, openSettings: (id) => update({ main: added.screens.get(id) }) }),
};
createRoot(document.getElementById("root")).render(<App />);
