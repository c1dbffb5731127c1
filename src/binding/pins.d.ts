import type { Conversation } from './conversation.js'
import type { Engine, Note, Problem } from './engine.js'

export type PinSource = 'user' | 'agent'

export interface PinRow {
  id: string
  text: string
  /** When it was pinned, in ISO 8601. */
  at: string
  source: PinSource
  sent: boolean
  /** Why it is not sent, or not whole. */
  reason: Note | null
}

export interface PinListing {
  path: string
  /** Why pins are off, if they are. */
  off: Note | null
  /** Newest first, so those that are sent come first. */
  pins: PinRow[]
  /** What the sent pins use of `pins.limit` and `pins.maxChars`. */
  budget: { count: number; limit: number; chars: number; maxChars: number }
  /** Lines of another version or kind, which are kept but not sent. */
  foreignLines: number
  /** Damaged lines, or why the store cannot be read. */
  problems: Problem[]
}

export interface PinRefusal {
  ok: false
  message: Note
}

/** With `ok`, the change is on the disk. `message` is one line that names what it pushed out or let in. */
export type PinOutcome = { ok: true; id: string; sent: boolean; message: Note } | PinRefusal

/** The store as it was when it was read. */
export class PinSnapshot {
  private constructor()
  /** Whether reading again would give the same. It costs one `stat`. */
  isCurrent(engine: Engine): boolean
  /** Offers the pins, and returns the section's text if they belong in the system prompt's slot. */
  offer(conversation: Conversation, slot: boolean, lastSystemPrompt: string | undefined): string | null
  problems(): Problem[]
  /** A {@link PinListing}. */
  listingJson(): string
  listingText(): string
}

/** The store under the engine's configuration of the moment. */
export class PinStore {
  constructor(engine: Engine)
  /** If the store cannot be read, the pins of `previous` stay. */
  read(previous: PinSnapshot | undefined): Promise<PinSnapshot>
  /** Resolves to a {@link PinOutcome} as JSON. */
  add(text: string, source: PinSource): Promise<string>
  /** Resolves to a {@link PinOutcome} as JSON. */
  remove(id: string): Promise<string>
}

export function wantsPinSection(engine: Engine, lastSystemPrompt: string | undefined): boolean
/** The text as it would be stored. */
export function vetPin(engine: Engine, text: string, source: PinSource): { ok: true; text: string } | PinRefusal
