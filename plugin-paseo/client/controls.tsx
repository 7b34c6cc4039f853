import type { Colors } from "@getpaseo/plugin/client";
import { Icon, TextInput, useToast } from "@getpaseo/plugin/client/react-native";
import type { ReactNode } from "react";
import {
  Platform,
  Pressable,
  type PressableProps,
  processColor,
  Text,
  type TextInputProps,
  type TextProps,
  View,
  type ViewStyle,
} from "react-native";
import type { Counts } from "turnback/protocol";
import { type Badge, formatCounts, reveal, splitPath, type Tone } from "turnback/view";
import { useUi } from "./context.js";
import { onSpace, setTooltip } from "./web.js";

export const MONOSPACE = Platform.select({
  ios: "Menlo",
  web: 'ui-monospace, Menlo, Consolas, "Liberation Mono", monospace',
  default: "monospace",
});

const TONES: Record<Tone, keyof Colors> = {
  neutral: "foregroundMuted",
  added: "statusSuccess",
  removed: "statusDanger",
  warning: "statusWarning",
  accent: "foreground",
};

/** Themes have no colours for diffs, so those are thinned from the ones there are. */
export function tint(color: string, alpha: number): string {
  const packed = Number(processColor(color));
  return `rgba(${(packed >> 16) & 255}, ${(packed >> 8) & 255}, ${packed & 255}, ${alpha})`;
}

export function frameOf(colors: Colors): ViewStyle {
  return { borderWidth: 1, borderColor: colors.border, borderRadius: 10, backgroundColor: colors.surface1 };
}

export function Row({ style, children }: { style?: ViewStyle; children: ReactNode }) {
  return <View style={[{ flexDirection: "row", alignItems: "center", gap: 8 }, style]}>{children}</View>;
}

/** A strip along the top of a panel. Its controls wrap where it is narrow. */
export function Bar({ children }: { children: ReactNode }) {
  const { colors } = useUi();
  const edge = { borderBottomWidth: 1, borderColor: colors.border };
  return (
    <Row style={{ flexWrap: "wrap", paddingHorizontal: 10, paddingVertical: 6, ...edge }}>{children}</Row>
  );
}

export function Label({ tone, strong, style, ...props }: TextProps & { tone?: Tone; strong?: boolean }) {
  const { colors } = useUi();
  const color = colors[tone ? TONES[tone] : "foreground"];
  return (
    <Text
      {...props}
      style={[{ color, fontSize: 13, lineHeight: 19, fontWeight: strong ? "600" : "400" }, style]}
    />
  );
}

export function Note({ warns, children }: { warns?: boolean; children: string }) {
  const { colors } = useUi();
  const backgroundColor = warns ? tint(colors.statusWarning, 0.14) : undefined;
  return (
    <View
      role={warns ? "alert" : undefined}
      style={{ paddingHorizontal: 12, paddingVertical: 8, backgroundColor }}
    >
      <Label tone={warns ? undefined : "neutral"}>{children}</Label>
    </View>
  );
}

interface ButtonProps {
  label: string;
  /** What it acts on, for a screen reader. */
  subject?: string;
  icon?: string;
  iconOnly?: boolean;
  primary?: boolean;
  disabled?: boolean;
  /** Disables it too. Shown on hover and on a press, since phones cannot hover. */
  unavailable?: string;
  onPress(): void;
  /** The pointer has come over it, or a finger down on it. */
  onApproach?(): void;
}

export function Button({
  label,
  subject,
  icon,
  iconOnly,
  primary,
  disabled,
  unavailable,
  onPress,
  onApproach,
}: ButtonProps) {
  const { colors, compact } = useUi();
  const toast = useToast();
  const color = primary ? colors.accentForeground : colors.foreground;
  const size = compact ? 36 : 28;
  return (
    <Pressable
      ref={(node) => setTooltip(node, unavailable ?? (iconOnly ? label : undefined))}
      role="button"
      aria-label={subject ? `${label} ${reveal(subject)}` : label}
      accessibilityHint={unavailable}
      disabled={disabled}
      onPress={unavailable ? () => toast.show(unavailable) : onPress}
      onHoverIn={onApproach}
      onPressIn={onApproach}
      style={({ pressed }) => ({
        flexDirection: "row",
        alignItems: "center",
        justifyContent: "center",
        gap: 5,
        minHeight: size,
        minWidth: size,
        paddingHorizontal: iconOnly ? 0 : 10,
        borderRadius: 6,
        borderWidth: iconOnly || primary ? 0 : 1,
        borderColor: colors.border,
        backgroundColor: primary ? colors.accent : pressed ? colors.surface2 : undefined,
        opacity: disabled || unavailable ? 0.45 : 1,
      })}
    >
      {icon && <Icon name={icon} size={iconOnly ? 16 : 14} color={color} />}
      {!iconOnly && <Label style={{ color }}>{label}</Label>}
    </Pressable>
  );
}

/** A whole line that can be pressed. */
export function ListRow({
  chosen,
  indent = 0,
  ...props
}: PressableProps & { chosen?: boolean; indent?: number; onPress(): void }) {
  const { colors, compact } = useUi();
  return (
    <Pressable
      role="button"
      {...props}
      {...(props.role && onSpace(props.onPress))}
      style={({ pressed }) => ({
        flexDirection: "row",
        alignItems: "center",
        gap: 8,
        minHeight: compact ? 40 : 30,
        paddingLeft: 12 + indent,
        paddingRight: 12,
        backgroundColor: chosen || pressed ? colors.surface2 : undefined,
      })}
    />
  );
}

export function Field({ label, style, ...props }: TextInputProps & { label: string }) {
  const { colors } = useUi();
  const box = {
    borderWidth: 1,
    borderColor: colors.border,
    borderRadius: 6,
    paddingHorizontal: 8,
    paddingVertical: 6,
  };
  return (
    <TextInput
      aria-label={label}
      placeholder={props.multiline ? undefined : label}
      placeholderTextColor={colors.foregroundMuted}
      autoCapitalize="none"
      autoCorrect={false}
      spellCheck={false}
      {...props}
      style={[box, { color: colors.foreground, backgroundColor: colors.surface1, fontSize: 13 }, style]}
    />
  );
}

/** Nothing where no lines changed, or none are known to have. */
export function LineCounts({ counts }: { counts: Counts }) {
  const { added, removed } = formatCounts(counts);
  if (counts.added + counts.removed === 0) return null;
  return (
    <Label numberOfLines={1} style={{ flexShrink: 0 }}>
      <Label tone="added">{added}</Label> <Label tone="removed">{removed}</Label>
    </Label>
  );
}

export function Badges({ badges }: { badges: Badge[] }) {
  const { colors } = useUi();
  return badges.map(({ label, tone, detail }) => (
    <View
      key={label}
      ref={(node) => setTooltip(node, detail)}
      style={{ paddingHorizontal: 6, borderRadius: 9, backgroundColor: tint(colors[TONES[tone]], 0.14) }}
    >
      <Label tone={tone} numberOfLines={1} style={{ fontSize: 11 }}>
        {label}
      </Label>
    </View>
  ));
}

/** The folder gives way before the name does. An earlier name gets a line of its own. */
export function PathLabel({ path, from }: { path: string; from?: string | null }) {
  const { folder, name } = splitPath(reveal(path));
  return (
    <View ref={(node) => setTooltip(node, folder + name)} style={{ flex: 1, minWidth: 60 }}>
      {!!from && <Label tone="neutral" style={{ fontSize: 12 }}>{`${reveal(from)} →`}</Label>}
      <View style={{ flexDirection: "row" }}>
        <Label tone="neutral" numberOfLines={1} style={{ flexShrink: 1 }}>
          {folder}
        </Label>
        <Label numberOfLines={1} style={{ flexShrink: 0, maxWidth: "100%" }}>
          {name}
        </Label>
      </View>
    </View>
  );
}
