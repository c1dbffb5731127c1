import type { InstructionFiles } from '../host/instructions/service.js'
import type { Conversation } from './conversation.js'
import type { Engine } from './engine.js'

export type Question = { ask: 'stat' | 'list'; path: string } | { ask: 'read'; path: string; limit: number }

export type Answer =
  | { is: 'absent' | 'tooLarge' }
  | { is: 'present'; real: string; kind: 'file' | 'directory' | 'other'; size: number; version: string }
  | { is: 'names'; names: string[] }
  | { is: 'failed'; message: string }

/** What only the host knows of a conversation. */
export interface FilesSituation {
  preset: string | null
  /** The visible messages of the host's built-in loader. */
  builtIn: { text: string; changes: { action: string; path: string }[] }[]
}

/** One look at the filesystem. */
export class Scan {
  /** A scan of a workspace that belongs to no conversation. */
  constructor(engine: Engine, draft: unknown, workspace: string, touched: string[], user?: number, agentsHome?: string)
  /** Runs off the event loop. Through a provider, it is finished only when it returns no questions. */
  run(throughProvider: boolean): Promise<Question[]>
  answer(question: Question, answer: Answer): void
  answerBytes(question: Question, bytes: Uint8Array): void
  preview(): InstructionFiles
}

/** One conversation's instruction files. */
export class Discovery {
  constructor(user?: number, agentsHome?: string)
  /** The scan that is due, if any. */
  plan(engine: Engine, conversation: Conversation, everywhere: boolean): Scan | null
  accept(scan: Scan): void
  /** Without `situation`, the last one holds. */
  offer(conversation: Conversation, situation: FilesSituation | undefined): void
}

/** Whether we load the files of agents with this preset, in place of the built-in loader. */
export function loadsFiles(engine: Engine, preset: string | undefined): boolean

/** Withdraws every file that the conversation was offered. */
export function offerNoFiles(conversation: Conversation): void
