// The configuration with every default filled in, as `src/core/config` serialises it.

export type Audience = 'main' | 'subagent' | 'both'
export type Trigger = 'everyTurn' | 'postCompaction' | 'always'

export interface Prompt {
  /** Stays the same across edits. Without it, a prompt goes by its title or a hash of its text. */
  id?: string
  title: string
  text: string
  enabled: boolean
  trigger: Trigger
  /** For `everyTurn`: 3 means turns 1, 4 and 7. */
  every: number
  /** Only if the user's message has one of these, or a tool has touched one of `paths`. */
  keywords: string[]
  paths: string[]
  audience: Audience
}

export interface PinsConfig {
  enabled: boolean
  dataPath: string
  limit: number
  /** In code points. */
  maxChars: number
  /** The place of the `pinboard` section when `keep` holds it in the system prompt. */
  order: number
}

export interface InstructionsConfig {
  /** Preset ids; `*` is every agent, headless included. */
  presets: string[]
  scanCwd: boolean
  /** Up to the project root. */
  scanProject: boolean
  /** Up to the filesystem root. */
  scanParents: boolean
  scanGlobal: boolean
  instructionFileCandidates: string[]
  localInstructionFileCandidates: string[]
  projectRootMarkers: string[]
  dshHome: string
  /** Also load the rule folders of dsh, Claude Code, Cursor and Copilot. */
  rules: boolean
  maxBytes: number
  maxSourceBytes: number
}

export interface RolesConfig {
  presets: string[]
  /** Names or globs, over the built-in roster. */
  sections: Record<string, Audience>
  contexts: Record<string, Audience>
  tools: Record<string, Audience>
  /** Instruction files, by project-relative glob. */
  files: Record<string, Audience>
  /** For sections, contexts and tools that no one has assigned. */
  unknown: Audience
  coordinatorPrompt: string
}

export interface BootstrapConfig {
  presets: string[]
  message: string
  systemPrompt: string
}

export interface ResolvedConfig {
  enabled: boolean
  demote: boolean
  /** Section names or globs that stay in the system prompt. */
  keep: string[]
  /** Sections that are not sent at all. */
  drop: string[]
  /** The reminder's place beside the user's message. */
  position: 'before' | 'after'
  /** No `everyTurn` prompts on a bare acknowledgement. */
  skipTrivial: boolean
  prompts: Prompt[]
  pins: PinsConfig
  instructions: InstructionsConfig
  roles: RolesConfig
  bootstrap: BootstrapConfig
}
