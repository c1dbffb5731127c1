/** One sentence for the user, in both languages. */
interface Sentence {
  en: string
  zh: string
}

/** An instruction file, a rule file or one of their imports. */
export interface InstructionFile {
  /** Relative to the project root; outside it, absolute or from `~`. */
  id: string
  /** Absolute, with forward slashes. */
  path: string
  layer: 'global' | 'parents' | 'project' | 'cwd' | 'nested'
  /** `plain` is `AGENTS.md` and its like; `verbatim` is `.cursorrules` or `copilot-instructions.md`. */
  format: 'plain' | 'dsh' | 'claude' | 'cursor' | 'copilot' | 'verbatim'
  /** `conditional` waits for a path, a keyword or its trigger; `listed` is sent as one line of description. */
  state: 'always' | 'conditional' | 'listed' | 'withheld' | 'failed'
  /** Why it is withheld or failed. */
  reason: Sentence | null
  trigger: 'always' | 'everyTurn' | 'postCompaction'
  audience: 'main' | 'subagent' | 'both'
  paths: string[]
  keywords: string[]
  /** The id of the file that imports it. */
  importedBy: string | null
  /** What the model would get, before any cut for `maxBytes`. */
  text: string
  /** The size of `text` in UTF-8. */
  bytes: number
}

export interface InstructionFiles {
  /** The project root: absolute, with forward slashes. */
  root: string
  /** From broad to specific. */
  files: InstructionFile[]
  problems: { subject: string; reason: Sentence }[]
}

/** Instruction file discovery for other plugins: `ctx.get('prompterInstructions')`. */
export interface InstructionsService {
  /**
   * What a new conversation in `workspace` would find, whether or not its preset is listed.
   * @param draft Settings to use in place of the saved ones, in the shape of the whole configuration.
   */
  preview(workspace: string, draft?: unknown): Promise<InstructionFiles>
  /** The same under the configuration in force, with the nested files of the `touched` paths. */
  discover(workspace: string, options?: { touched?: string[] }): Promise<InstructionFiles>
}

export {}
