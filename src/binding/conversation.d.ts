import type { Engine, Note, Problem } from './engine.js'

/** Something from the log that triggers and conditions depend on. */
export type Fact = { seq: number } & (
  | { kind: 'turn' | 'compacted' | 'answered' }
  | { kind: 'said'; text: string }
  | { kind: 'called'; tool: string; /** The arguments, as JSON. */ text: string }
)

/** A message of ours in the log. */
export interface Told {
  seq: number
  turn: number
  text: string
}

/** The host's compaction limits, at its own four characters a token. */
export interface Window {
  thresholdChars: number
  /** What a compaction cannot remove: the system prompt, the tools and the retained tail. */
  fixedChars: number
}

export interface Assembly {
  sections: readonly { name: string; text: string; interpolate?: boolean }[]
  variables: Record<string, string | undefined>
  /** The sections are not ours to move. */
  fixed: boolean
  lastSystemPrompt?: string | undefined
}

/** A message to append. One with a title is a notice. */
export interface Outgoing {
  text: string
  title?: string
}

export interface Circumstances {
  /** Every message of ours in the log. */
  told: Told[]
  agent: 'idle' | 'running' | 'gone'
  /** Problems from outside the conversation. */
  problems: Problem[]
}

export type Origin = 'section' | 'role' | 'file' | 'prompt' | 'pin'

export interface Row {
  id: string
  title: string
  origin: Origin
  state: 'inContext' | 'pending' | 'waiting' | 'cut' | 'withheld' | 'failed'
  reason: Note
  /** Whether the model can see `text` now, in the system prompt or in a message. */
  inContext: boolean
  /** The turn that sent the copy that the model can see. */
  turn: number | null
  text: string
  chars: number
  /** An estimate. */
  tokens: number
}

export interface Change {
  turn: number | null
  action: 'added' | 'replaced' | 'withdrawn' | 'restored' | 'notice'
  id: string
  origin: Origin
  chars: number
}

export interface Report {
  summary: Note
  problems: Problem[]
  items: Row[]
  /** What the next request will add, as far as that does not depend on the user's next message. */
  next: Change[]
  timeline: Change[]
  sentChars: number
  /** Against re-sending every standing item in each reminder. */
  savedChars: number
}

export class Conversation {
  constructor(engine: Engine, subagent: boolean, cwd: string)
  record(facts: Fact[]): void
  /** These messages of ours have become visible. */
  see(told: Told[]): void
  /** The surface was rewritten, and of our messages only these are visible. */
  seeOnly(visible: Told[]): void
  setWindow(window: Window | undefined): void
  /** Offers the sections, and returns the indexes of those that stay in the system prompt. */
  place(engine: Engine, assembly: Assembly): number[]
  /** What to append before the next request, given what the user typed for it. */
  plan(engine: Engine, incoming: string[]): Outgoing[]
  /** A {@link Report}. */
  reportJson(engine: Engine, circumstances: Circumstances): string
  reportText(engine: Engine, circumstances: Circumstances): string
  /** Frees its memory ahead of the garbage collector. */
  release(): void
}
