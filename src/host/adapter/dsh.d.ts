// The parts of the host that we use. Its own packages cannot be imported: a second copy breaks every tool call.

export interface Source {
  kind: string
  plugin?: string
  form?: string
  summary?: string
  /** On a system message that changes some sections only. A retired one has no `contentIndex`. */
  sections?: readonly { name: string; order?: number; contentIndex?: number }[]
  /** No earlier section applies. */
  reset?: boolean
  senderSessionId?: string
  /** On a message of the host's AGENTS.md loader. */
  changes?: { action: string; path: string }[]
}

export interface Message {
  id: string
  role: string
  content: readonly { type: string; text?: string; content?: Message['content'] }[]
  source: Source
}

export interface SessionEvent {
  type: string
  seq: number
  time: number
  data: any
  surfaceOp?: 'append' | Replacement
}

/** The first and the last of the visible messages that an event replaces. */
export type Replacement = { startSeq: number; endSeq: number } | { start: number; end: number }

export interface SessionHeader {
  id: string
  version: number
  cwd?: string
  origin?: string
  delegationDepth?: number
  parentSession?: string
  seedLength?: number
}

export interface ToolSchema {
  name: string
  description: string
  parameters: unknown
}

export interface Session {
  readonly id: string
  readonly header: SessionHeader
  readonly seq: number
  readonly inheritedEventCount?: number
  readonly surface: { readonly replaceGeneration: number }
  readonly events?: readonly SessionEvent[]
  snapshotEvents?(): readonly SessionEvent[]
  deriveMessages(): Message[]
  append(type: 'user/message', message: Message, options: { surfaceOp: 'append' }): unknown
  requestHeader(): { system?: string; tools?: ToolSchema[]; config: Record<string, any> } | undefined
  requestContext(): { contextWindow?: number } | undefined
}

export interface CompactionPolicy {
  provider?: string
  model?: string
  thresholdRatio?: number
  headroomTokens?: number
  retainRatio?: number
  retainTokens?: number | undefined
}

export type InboxTarget = 'next-turn' | 'next-step'

export interface Agent {
  readonly id: string
  readonly ctx: Context
  readonly session: Session
  readonly status: 'idle' | 'running'
  readonly inbox: {
    readonly nextTurn: readonly Message[]
    readonly nextStep: readonly Message[]
    append(target: InboxTarget, message: Message): void
    prepend(target: InboxTarget, message: Message): void
    remove(id: string): boolean
  }
  steer(message: Message): void
  followup(message: Message): void
  runMaintenance<T>(task: (signal: AbortSignal) => Promise<T>): Promise<T>
  whenIdle(): Promise<void>
}

export interface Section {
  name: string
  text: string
  order?: number
  interpolate?: boolean
  /** The host's own notice that a section has ended. */
  retire?: boolean
}

export interface Assembly {
  sections: Section[]
  contexts: { name: string; text: string }[]
  tools?: ToolSchema[]
  variables: Record<string, string | undefined>
}

export interface AssembleContext {
  agent?: Agent
  scope?: unknown
  signal?: AbortSignal
}

export interface Step {
  agent: Agent
  turn: number
  step: number
  signal: AbortSignal
}

export type Decision = { kind: 'reject' } | { kind: 'enter'; messages: Message[] }

type Waterfall<Payload extends unknown[], Result> = (
  ...args: [...Payload, next: () => Promise<Result>]
) => Result | Promise<Result>

/** A piece of the model's streamed reply. */
export interface Chunk {
  type: string
  index?: number
  name?: string
  block?: { name: string; arguments: string }
}

export interface Execution {
  readonly agent?: Agent
  readonly callId: string
  readonly name: string
  readonly signal: AbortSignal
  /** Set on a call that another call has made. */
  readonly parent?: unknown
}

/** What a tool's `execute` is given. */
export interface RunningCall extends Execution {
  deferContext(message: Message): void
  concludeTurn(): void
}

/** From 0.2.3, the tools that are registered for each scope. */
export interface ToolSource {
  get(name: string, scope: unknown): ToolSchema | undefined
  getAll(scope: unknown): readonly ToolSchema[]
}

export interface Events {
  'llm/stream': (
    request: { sessionId?: string; purpose?: string },
    next: () => AsyncIterable<Chunk>,
  ) => AsyncIterable<Chunk>
  'system-prompt/assemble': Waterfall<[assembly: Assembly, context: AssembleContext], Assembly>
  'system-prompt/change': () => void
  'agent/pre-step': Waterfall<[step: Step & { messages: Message[] }], Decision>
  'agent/request': Waterfall<[step: Step], unknown>
  'agent/request-error': Waterfall<[step: Step], { kind: string } | undefined>
  'agent/created': (event: { agent: Agent }) => void
  'agent/disposed': (event: { agent: Agent }) => void
  'agent/status': (event: { agent: Agent; status: Agent['status'] }) => void
  'agent/error': (event: { agent: Agent; error: unknown }) => void
  'agent/turn-stopping': (event: { agent: Agent }) => unknown
  'agent/inbox/inserted': (event: { agent: Agent; message: Message }) => void
  'agent/inbox/discarded': (event: { agent: Agent; message: Message }) => void
  'agent/inbox/claimed': (event: { agent: Agent; message: Message; turn: number }) => void
  'session/event': (session: Session, event: SessionEvent) => void
  'tools/pre-execute': Waterfall<[execution: Execution], { kind: string; reason?: string }>
  'tools/change': () => void
  'tools/result': (execution: { agent?: Agent }) => void
}

export type Dispose = () => unknown

export interface Fiber extends PromiseLike<unknown> {
  readonly entry?: { readonly options: { id: string; name: string } }
  dispose(): Promise<void>
}

export interface Command {
  name: string
  description: string
  input?: { hint: string }
  handler(invocation: { agent: Agent; rawInput: string; signal: AbortSignal }): CommandResult | Promise<CommandResult>
}

export interface CommandResult {
  kind: 'success' | 'error'
  text: string
}

/** A cordis context. A service is a property only where it was injected; `get` reads any. */
export interface Context {
  readonly fiber: Fiber
  readonly systemPrompt: {
    assemble(context: AssembleContext): Promise<Assembly>
    section(section: { name: string; order: number; text: string | ((context: AssembleContext) => string) }): Dispose
  }
  readonly commands: { register(command: Command): Dispose }
  get(service: string): any
  provide(service: string, value: unknown): Dispose
  on<Name extends keyof Events>(
    name: Name,
    listener: Events[Name],
    options?: { prepend?: boolean; global?: boolean },
  ): Dispose
  effect(start: () => Dispose, label?: string): Dispose
  inject(services: string[], apply: (ctx: Context) => void): Fiber
  plugin(plugin: unknown, config?: unknown): Fiber
}
