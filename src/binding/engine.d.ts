import type { ResolvedConfig } from './config.js'

export type * from './config.js'

/** One sentence for the user, in both languages. */
export interface Note {
  en: string
  zh: string
}

/** An item, a file or a config key, and what is wrong with it. */
export interface Problem {
  subject: string
  reason: Note
}

export interface Homes {
  user: string
  dsh: string
}

/** The keys of a profile row that are refused. */
export function checkRow(homes: Homes, row: unknown): Problem[]

/** The tools whose arguments can name a path. */
export function touchingTools(): string[]

export class Engine {
  /** @throws if a key of the row is refused */
  constructor(homes: Homes, row: unknown)
  /** The configuration in force: the row with the settings over it. */
  config(): ResolvedConfig
  /** The defaults with the row over them. */
  row(): ResolvedConfig
  /** Whether touching a path can change what is wanted. */
  followsTouches(): boolean
  /** The indexes of the prompts that would fire under these settings, for a message and a path in the workspace. */
  tryPrompts(settings: unknown, message: string, path: string): number[]
}
