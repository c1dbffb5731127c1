import type { Problem } from '../binding/index.js'
import type { Assembly, Message } from './adapter/dsh.js'
import type { Conversation } from './step/conversation.mjs'

/**
 * Why sources are asked to refresh: a report is wanted, a turn begins, `invalidate` was called, the surface was
 * rewritten, or a tool touched a path. Of several, only the first in that order is given.
 */
export type Cause = 'report' | 'turn' | 'invalidated' | 'surface' | 'touch'

/** Returns an edited copy of an assembly, before demotion. It runs on every step, so it applies a cached decision. */
export type Shaper = (assembly: Assembly) => Assembly

/** A feature's part in each step. If a hook throws, the host's own assembly goes through for the rest of the turn. */
export interface Feature {
  /** Offers its items to `conversation.native`. It does not run on a step where nothing has happened. */
  refresh?(conversation: Conversation, cause: Cause): void | Promise<void>
  /** How it edits each assembly, if at all, until the next refresh. */
  shaper?(conversation: Conversation): Shaper | undefined
  /** Filters the messages that enter a step, when there are any. It returns the same array to change nothing. */
  admit?(conversation: Conversation, messages: Message[]): Message[]
  /** What is wrong outside any one conversation. */
  problems?(): Problem[]
}
