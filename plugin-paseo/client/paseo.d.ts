/** The part of Paseo's client SDK that this plugin uses. Members that only some releases have are optional. */
declare module "@getpaseo/plugin/client" {
  import type { RpcContract } from "@getpaseo/plugin";
  import type { ReactNode } from "react";
  import type { input, output, ZodType } from "zod";

  export type Colors = Record<
    | "surface0"
    | "surface1"
    | "surface2"
    | "border"
    | "foreground"
    | "foregroundMuted"
    | "accent"
    | "accentForeground"
    | "statusSuccess"
    | "statusWarning"
    | "statusDanger",
    string
  >;

  export interface HostProps {
    theme: { colors: Colors };
    layout: { compact: boolean };
  }

  export interface PanelProps extends HostProps {
    agentId?: string;
    params?: { agentId: string };
    tab?: { setModified(modified: boolean): void };
  }

  export interface TimelineItemProps<Data> extends HostProps {
    agentId: string;
    item: { data: Data };
  }

  interface Titled {
    id: string;
    title: string;
    icon: string;
  }

  export interface Panel extends Titled {
    locations: ("workspace" | "explorer")[];
    Component(props: PanelProps): ReactNode;
  }

  type Command = Titled & { keywords: string[] } & (
      | { context: "global"; onSelect(context: { openSettings(id: string): void }): void }
      | { context: "agent"; onSelect(context: { openPanel(id: string): void }): void }
    );

  type Remover = () => void;

  export interface PluginClientContext {
    rpc<Input extends ZodType, Output extends ZodType>(
      contract: RpcContract<Input, Output>,
      request: input<Input>,
    ): Promise<output<Output>>;
    openPanel(id: string, options: { workspaceId: string; agentId: string; location: "explorer" }): void;
    addWorkspacePanel(panel: Panel & { context: "agent" }): Remover;
    addAgentPanel?(panel: Panel): Remover;
    addCommandCenterItem(command: Command): Remover;
    addSettingsScreen(screen: Titled & { Component(props: HostProps): ReactNode }): Remover;
    addTimelineRenderer<Schema extends ZodType>(renderer: {
      kind: string;
      version: number;
      schema: Schema;
      Component(props: TimelineItemProps<output<Schema>>): ReactNode;
    }): Remover;
  }

  export function useAgent<Value>(
    id: string,
    select: (agent: { workspaceId: string | null }) => Value,
  ): Value | null;
}

declare module "@getpaseo/plugin/client/react-native" {
  import type { ReactNode } from "react";
  import type { ViewStyle } from "react-native";

  /** Unlike React Native's own, these work inside a sheet. */
  export { FlatList, ScrollView, TextInput } from "react-native";

  export function Icon(props: { name: string; size?: number; color?: string }): ReactNode;
  export const Modal: {
    (props: {
      title: string;
      open: boolean;
      onOpenChange(open: boolean): void;
      children: ReactNode;
    }): ReactNode;
    Content(props: {
      scrollable?: boolean;
      contentContainerStyle?: ViewStyle;
      children: ReactNode;
    }): ReactNode;
  };
  export function copyText(text: string): Promise<void>;
  export function useToast(): { show(message: string): void; error(message: string): void };
}
