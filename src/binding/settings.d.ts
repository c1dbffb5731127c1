import type { Engine, Note, Problem } from './engine.js'

export interface SettingsStatus {
  /** Names the file's content. A save must quote the revision that its draft started from. */
  revision: string
  /** The file cannot be read or parsed. Its last good version stays in force, and it is not overwritten. */
  broken: boolean
  problems: Problem[]
}

export type SaveOutcome =
  | { outcome: 'saved' }
  | { outcome: 'conflict' }
  | { outcome: 'refused'; /** Each subject is a key of the draft. */ refused: Problem[] }
  | { outcome: 'failed'; reason: Note }

/** Keeps an engine's configuration in step with `$DSH_HOME/prompter/settings.yaml`. */
export class SettingsStore {
  /** Reads the file and puts it in force. */
  constructor(engine: Engine)
  status(): SettingsStatus
  /** Takes in any change to the file, and says whether there was one. With none, it costs one `stat`. */
  sync(engine: Engine): boolean
  /** Makes `draft`, a whole configuration, the one in force, unless the file is no longer at `revision`. */
  save(engine: Engine, draft: unknown, revision: string): SaveOutcome
}

/** The section names that an entry of `keep` or `drop` matches. */
export function namesMatching(pattern: string, names: string[]): string[]
