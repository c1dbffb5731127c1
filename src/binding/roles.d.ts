import type { Conversation } from './conversation.js'
import type { Audience, Engine } from './engine.js'

/** All that the host would give an agent. */
export interface Catalogue {
  sections: readonly { name: string; text: string }[]
  contexts: readonly { name: string; text: string }[]
  tools: readonly { name: string; description: string; parameters: unknown }[]
}

export interface RoleSituation {
  preset: string | null
  /** Whether the conversation's requests so far have had each tool. These stay as they are. */
  settled: Record<string, boolean>
  /** The host can hide a tool only by blocking it. */
  blocking: boolean
  /** Tools that the host has refused to block. */
  unblockable: string[]
}

/** The names that an agent does not see. */
export interface Hidden {
  sections: string[]
  contexts: string[]
  tools: string[]
}

export interface InventoryEntry {
  name: string
  /** The text of a section or a context, empty if it has none outside a conversation; a tool's description. */
  text: string
  /** The start of `text`, on one line. */
  preview: string
  /** Of the text, or of a tool's whole schema. */
  chars: number
  /** An estimate. */
  tokens: number
  audience: Audience
  /** Where `audience` comes from. No setting changes what is `required`; `tool` is guidance that follows its tools. */
  by: 'required' | 'setting' | 'roster' | 'tool' | 'unknown'
  /** Who sees it. This is narrower than `audience` where guidance is assigned to an agent without its tool. */
  main: boolean
  subagent: boolean
}

export interface Inventory {
  /** Whether `roles.presets` lists the preset. The assignments are given either way. */
  rolesApply: boolean
  sections: (InventoryEntry & { place: 'keep' | 'demote' | 'drop' })[]
  contexts: InventoryEntry[]
  tools: InventoryEntry[]
}

/** Whether new conversations on this preset are split into roles. */
export function rolesApply(engine: Engine, preset: string | undefined): boolean

/** What the conversation hides. It is offered the coordinator prompt, and a withheld item for each thing hidden. */
export function castRole(
  engine: Engine,
  conversation: Conversation,
  catalogue: Catalogue,
  situation: RoleSituation,
): Hidden

/**
 * @param complete the sections are the preset's complete system prompt
 * @param settings unsaved settings to use in place of those in force
 */
export function takeInventory(
  engine: Engine,
  preset: string | undefined,
  catalogue: Catalogue,
  complete: boolean,
  settings?: unknown,
): Inventory

/** Whether a new top-level conversation on this preset starts with a bootstrap turn. */
export function bootstrapApplies(engine: Engine, preset: string | undefined): boolean

/** The bootstrap turn's shell and editor, which may not be among `available`. */
export function bootstrapTools(available: string[]): [shell: string, editor: string]
