import type { Prompt, ResolvedConfig } from './src/binding/config.js'

export type { Audience, Trigger } from './src/binding/config.js'
export type * from './src/host/instructions/service.js'

/** A prompt as a row writes it: only `text` is required. */
export type PromptConfig = Partial<Prompt> & Pick<Prompt, 'text'>

type Group = 'pins' | 'instructions' | 'roles' | 'bootstrap'

/** The `config` of the `prompter` row. Every key is optional. */
export type Config = Partial<Omit<ResolvedConfig, Group | 'prompts'>> & {
  [Key in Group]?: Partial<ResolvedConfig[Key]>
} & { prompts?: PromptConfig[] }

/** The row id, and the name that the host shows. */
export const name: 'prompter'

/** The host services that must exist before the plugin starts. */
export const inject: string[]

/** A [Standard Schema](https://standardschema.dev) whose issues name the key and its valid values. */
export const Config: {
  readonly '~standard': {
    readonly version: 1
    readonly vendor: 'dsh-prompter'
    validate(value: unknown): { value: Config; issues?: undefined } | { issues: { message: string }[] }
  }
}

/** Starts the plugin in a cordis context. It never rejects: if it cannot run, it says why on stderr. */
export function apply(ctx: object, config?: Config): Promise<void>
